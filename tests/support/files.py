"""Small files in each format, and what is read from them."""

import logging

import udapi

import marscope


def layout(path, **options):
    (document,) = marscope.read(path, **options)
    return [(block.layout, document.prose.quote(block.span)) for block in document.prose.blocks]


def rows(*words):
    """CoNLL-U lines from "id form misc"."""
    lines = (word if word.startswith("#") or not word else row(*word.split()) for word in words)
    return "\n".join(lines) + "\n"


def row(id_, form, misc="_"):
    return "\t".join([id_, form, *"_" * 7, misc])


def chains(document):
    quote = document.prose.quote
    entities = (document.draft or document.annotation).entities
    return {e.id: [quote(*m.spans) for m in e.mentions] for e in entities}


BRAT_TEXT = "Ann has a red and a blue lamp.\nShe likes it. It rains on them.\n"


BRAT = """T1\tPerson 0 3\tAnn
T2\tMention 8 13;25 29\ta red lamp
T3\tMention {} {}\tShe
T4\tMention {} {}\tit
T5\tNonreferential {} {}\tIt
T6\tMention {} {}\tthem
#1\tAnnotatorNotes T1\ta note
*\tCoref T2 T4
R1\tCoreference Arg1:T3 Arg2:T1
R2\tappos Arg1:T1 Arg2:T2
"""


def assert_same_as_udapi(path):
    logging.disable(logging.WARNING)
    theirs = sorted(
        sorted("".join(w.form for w in m.words if not w.is_empty()) for m in entity.mentions)
        for entity in udapi.Document(str(path)).coref_entities
    )
    logging.disable(logging.NOTSET)
    (document,) = marscope.read(path)
    squeezed = (["".join(m.split()) for m in chain] for chain in chains(document).values())
    assert sorted(map(sorted, squeezed)) == [[m for m in chain if m] for chain in theirs]


CONLL = """#begin document (story); part 000
story 0 0 Ann NNP (0)
story 0 1 met VBD -
story 0 2 her PRP (1|(0)
story 0 3 aunt NN 1)
story 0 4 . . -

story 0 0 She PRP (1)
story 0 1 -LRB- -LRB- -
story 0 2 laughed VBD -
#end document
"""


WEBANNO = """#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.NamedEntity|value
#T_CH=de.tudarmstadt.CoreferenceLink|referenceType|referenceRelation

#Text=🙂Ann saw a\\_b lamp.
1-1\t0-5\t🙂Ann\t_\t_\t_\t
1-1.1\t2-5\tAnn\tPER\t*[1]\t*->1-1\t
1-2\t6-9\tsaw\t_\t_\t_\t
1-3\t10-13\ta\\_b\t_\t*[2]\t*->2-1\t
1-4\t14-18\tlamp\tOBJ[7]\t*[2]\t*->2-1\t
1-5\t18-19\t.\t_\t_\t_\t

#Text=She lit it
2-1\t23-26\tShe\t_\t*[1]\t*->1-2\t
2-2\t27-30\tlit\t_\t_\t_\t
2-3\t31-33\tit\t_\t*[2]\t*->2-2\t
"""


GAP_HEADER = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"


def gap_row(id_, text, pronoun, a, b, right):
    cells = [id_, text, pronoun, text.index(f" {pronoun} ") + 1]
    for name in (a, b):
        cells += [name, text.index(name), str(name == right).upper()]
    return "\t".join(map(str, [*cells, "url"])) + "\n"
