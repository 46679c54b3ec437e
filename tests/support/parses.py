"""Constructed parses, so that tests of rules do not depend on a model.

A sentence is a line of words written form/TAG/dep/head, where head counts from 1 and a root has 0.
A lemma that differs is written form=lemma. A blank line ends a paragraph, and # opens a heading.
"""

from marscope.core.document import Annotation, Block, Document, Entity, Layout, Mention, Prose, Span
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import Key
from marscope.language.discourse import Discourse
from marscope.language.tree import Token
from marscope.rules.preset_files import load_preset
from marscope.scoring.analysis import analyse
from marscope.scoring.breakdown import break_down
from marscope.scoring.resolver import resolve

# The classifier behind the it filter has no place in tests of rules.
RULES = load_preset().switched(["it"])
POS = {"NNP": "PROPN", "NN": "NOUN", "PRP": "PRON", "WP": "PRON", "VB": "VERB", "JJ": "ADJ"}
POS |= {"DT": "DET", "IN": "ADP", "CD": "NUM", ",": "PUNCT", ".": "PUNCT"}


def discourse(source):
    text, tokens, blocks = "", [], []
    for paragraph in source.strip().split("\n\n"):
        start, paragraph = len(text), paragraph.strip()
        for line in paragraph.removeprefix("#").splitlines():
            base = len(tokens)
            for word in line.split():
                written, tag, dep, head = word.split("/")
                form, _, lemma = written.partition("=")
                pos = next((pos for prefix, pos in POS.items() if tag.startswith(prefix)), "PART")
                pos = "AUX" if lemma == "be" else pos
                index = base + int(head) - 1 if int(head) else len(tokens)
                tokens.append(
                    Token(len(text), len(text + form), lemma or form, pos, tag, dep, index)
                )
                text += form + " "
        layout = Layout.HEADING if paragraph.startswith("#") else Layout.PARAGRAPH
        blocks.append(Block(Span(start, len(text) - 1), layout))
    return Discourse(Prose(text, tuple(blocks)), tokens)


def sees(subject, thing, verb="sees=see"):
    """A sentence such as "Ann sees the lamp". Capitals make a name, and -s a plural."""
    words = []

    def add(noun, dep, head):
        if noun in ("he", "she", "it", "they", "him", "her", "them", "you"):
            words.append(f"{noun}/PRP/{dep}/{head}")
        elif noun.istitle():
            words.append(f"{noun}/NNP/{dep}/{head}")
        else:
            words.append(f"the/DT/det/{len(words) + 2}")
            plural = f"={noun[:-1]}/NNS" if noun.endswith("s") else "/NN"
            words.append(f"{noun}{plural}/{dep}/{head}")

    add(subject, "nsubj", "@")
    words.append(f"{verb}/VBZ/ROOT/0")
    place = str(len(words))
    add(thing, "dobj", "@")
    return " ".join(words).replace("@", place) + "\n"


class Run:
    """What the resolver makes of a constructed text, by default for its last pronoun."""

    def __init__(self, source, preset=None, pronoun=-1):
        self.text, preset = discourse(source), preset or RULES
        self.analysis = analyse(self.text, preset.method)
        resolution = resolve(self.analysis.tables, preset)
        self.answers = [self.quote(p) if p >= 0 else None for p in resolution.antecedents]
        self.answer = self.answers[pronoun]
        self.why = break_down(resolution, pronoun % len(self.answers))

    def quote(self, phrase):
        return self.text.prose.quote(self.analysis.syntax.phrase_span(phrase))

    def scores(self, id_):
        """The indicator's scores other than 0, by candidate; of two alike, the worse ranked."""
        return {self.quote(c.phrase): t.score for c, t in self.terms(id_) if t.score}

    def reason(self, id_):
        return next(term.reason for _, term in self.terms(id_))

    def terms(self, id_):
        return [(c, t) for c in self.why.ranked for t in c.terms if t.indicator.id == id_]

    @property
    def competing(self):
        return {self.quote(candidate.phrase) for candidate in self.why.ranked}

    @property
    def ruled_out(self):
        found = ((c.phrase, c.objections[0].rule) for c in self.why.ruled_out)
        return {self.quote(phrase): rule and rule.id for phrase, rule in found}


def entry(source, *chains, path=None, completeness=None):
    """An analysed document. A chain lists its mentions as (first word, last word), or one word."""
    text = discourse(source)

    def mention(words):
        first, last = words if isinstance(words, tuple) else (words, words)
        return Mention((Span(text.words[first].span.start, text.words[last].span.end),))

    entities = tuple(Entity(f"e{n}", tuple(map(mention, c))) for n, c in enumerate(chains))
    annotation = Annotation(entities, complete=bool(chains))
    analysis = analyse(text, load_preset().method)
    document = Document("text", text.prose, annotation, path)
    return CorpusEntry(document, analysis, Key(annotation, analysis, completeness))
