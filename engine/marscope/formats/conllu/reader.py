"""CoNLL-U: words, sentences and layout. `corefud` reads the coreference in its MISC column."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from marscope.core.document import (
    Block,
    Document,
    Layout,
    Prose,
    Span,
    Spans,
    Spelling,
    TreeWord,
    Voice,
)
from marscope.core.errors import FormatError
from marscope.core.text import is_count, numbered_lines
from marscope.formats.conllu import corefud, stanza
from marscope.formats.conllu.corefud import ENTITY, Node
from marscope.formats.finding import default_id
from marscope.formats.layout import BLANK_LINE, TextBuilder, with_voices

DEFAULT_HEADER = "eid-etype-head-other"
# For a file without a header whose brackets read as in "(person-1".
TYPE_FIRST_HEADER = "etype-GRP"
TYPE_FIRST = re.compile(r"[\t|]Entity=\([^\W\d_]+-\d")
ID = re.compile(r"(?P<position>\d{1,9})(?:-(?P<covers>\d{1,9})|(?P<empty>\.\d{1,9}))?")
HEADING = re.compile(r"(?:^|\| )head\b[^|]*\((\d{1,9}) s\)")
ITEM = re.compile(r"(?:^|\| )item\b")
LANGUAGE_COMMENTS = ("meta::language", "meta::lang", "language", "lang")
OTHER_COREFERENCE = re.compile(r"coref(?!_chains)|cluster|antecedent", re.IGNORECASE)


@dataclass
class Sentence:
    comments: dict[str, str] = field(default_factory=dict)
    nodes: list[Node] = field(default_factory=list)

    def comment(self, name: str) -> str | None:
        """The value of `# name` or `# name id`."""
        return self.comments.get(f"{name} id", self.comments.get(name))


class ConlluDocument(NamedTuple):
    """One document of a file. `header` names the fields of its `Entity=` brackets."""

    sentences: list[Sentence]
    header: str
    prose: Prose


def read(text: str, name: str) -> list[Document]:
    parts = parts_of(text)
    return [
        _document(part, default_id(name, number, len(parts)))
        for number, part in enumerate(parts, 1)
    ]


def _document(part: ConlluDocument, unnamed_id: str) -> Document:
    first = part.sentences[0]
    nodes = [sentence.nodes for sentence in part.sentences]
    document = Document(
        id=first.comment("newdoc") or unnamed_id,
        prose=part.prose,
        annotation=corefud.read_annotation(nodes, part.header),
        genre=first.comment("meta::genre") or "",
        trees=_trees(part.sentences),
    ).in_language(next(filter(None, map(first.comment, LANGUAGE_COMMENTS)), None))
    if document.annotation.entities:
        return document
    annotation = stanza.read_annotation(nodes)
    if annotation.entities:
        annotation = annotation.remarked(document.annotation.remarks)
        return replace(document, annotation=annotation, format="stanza")
    return replace(document, warnings=_unread_coreference(nodes))


def _unread_coreference(sentences: list[list[Node]]) -> tuple[str, ...]:
    """The warning for a document without chains, if its MISC column seems to hold some."""
    items = (item for nodes in sentences for node in nodes for item in node.misc.split("|"))
    for name in dict.fromkeys(item.partition("=")[0] for item in items):
        if OTHER_COREFERENCE.search(name):
            return (f"marscope cannot read its “{name}=”; give chains as CorefUD's “Entity=”",)
    return ()


def parts_of(text: str) -> list[ConlluDocument]:
    groups: list[list[Sentence]] = []
    for sentence in _sentences(text):
        if not groups or sentence.comment("newdoc") is not None:
            groups.append([])
        groups[-1].append(sentence)
    parts = []
    header = TYPE_FIRST_HEADER if TYPE_FIRST.search(text) else DEFAULT_HEADER
    for sentences in groups:
        header = sentences[0].comment("global.entity") or header
        parts.append(ConlluDocument(sentences, header, _lay_out(sentences)))
    return parts


def _trees(sentences: list[Sentence]) -> tuple[tuple[TreeWord, ...], ...]:
    """The file's own trees, if every word is in one."""
    trees = tuple(_tree(sentence.nodes) for sentence in sentences)
    return () if any(word.deprel == "_" for tree in trees for word in tree) else trees


def _tree(nodes: list[Node]) -> tuple[TreeWord, ...]:
    """A word that got no characters of its token is left out, so the heads are counted anew."""
    words = [node for node in nodes if node.is_word]
    if words[-1].position == len(words):
        return tuple(word.tree for word in words)
    positions = [0, *(word.position for word in words)]
    return tuple(word.tree._replace(head=bisect_left(positions, word.tree.head)) for word in words)


def _sentences(text: str) -> Iterator[Sentence]:
    """A sentence ends where the numbering starts again, so stray blank lines do no harm."""
    sentence = Sentence()
    word_count = 0
    comments: dict[str, str] = {}
    for number, line in numbered_lines(text):
        line = line.strip()
        if not line:
            continue
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments[" ".join(key.lower().replace("_id", " id").split())] = value.strip()
            continue
        node = _node(line, number)
        # The empty node 0.1 comes before the first word, and 1.1 after it.
        starts_again = node.position == 0 or (node.position == 1 and not node.is_empty)
        if word_count and starts_again:
            yield sentence
            sentence = Sentence()
            word_count = 0
        if not sentence.nodes:
            sentence.comments = comments
            comments = {}
        if node.is_word:
            word_count += 1
            if node.position != word_count:
                raise FormatError(
                    number, f"word {node.position} should be word {word_count}; renumber"
                )
        sentence.nodes.append(node)
    if word_count:
        yield sentence


def _node(line: str, number: int) -> Node:
    cells = line.split("\t")
    if len(cells) != 10:
        raise FormatError(
            number, f"CoNLL-U has 10 columns separated by tabs, but this line has {len(cells)}"
        )
    id_, form, lemma, upos, xpos, feats, head, deprel, _, misc = cells
    position, covers, is_empty = _position(id_, number)
    if not form.strip():
        raise FormatError(number, "the word's form is missing; write it in column 2")
    if head != "_" and not is_count(head):
        raise FormatError(number, f"the head “{head}” should be a word number or _")
    if covers and ENTITY.search(misc):
        raise FormatError(number, f"“Entity=” cannot stand on {id_}; move it to one of its words")
    tree = TreeWord(lemma, upos, xpos, feats, 0 if head == "_" else int(head), deprel)
    return Node(number, position, covers, is_empty, form, tree, misc)


def _position(id_: str, line: int) -> tuple[int, int, bool]:
    """A node's position, the last word that it covers, and whether it is empty."""
    if is_count(id_):
        return int(id_), 0, False
    found = ID.fullmatch(id_)
    if not found:
        raise FormatError(line, f"“{id_}” is no word number such as 3, 3-4 or 3.1")
    return int(found["position"]), int(found["covers"] or 0), bool(found["empty"])


def _lay_out(sentences: list[Sentence]) -> Prose:
    """Rebuild the text from the words, and give each word its span."""
    text = TextBuilder()
    blocks: list[Block] = []
    words: list[Spans] = []
    spellings: list[Spelling] = []
    # How many sentences of a heading are still to come.
    heading_left = 0
    for sentence in sentences:
        block_comment = sentence.comments.get("newpar_block", "")
        heading = HEADING.search(block_comment)
        has_newpar = sentence.comment("newpar") is not None
        if heading:
            heading_left = int(heading[1])
        elif has_newpar:
            heading_left = 0
        ends_heading = bool(blocks) and blocks[-1].layout is Layout.HEADING and not heading_left
        starts_block = not blocks or bool(heading) or has_newpar or ends_heading

        separator = BLANK_LINE if starts_block else " "
        for token, parts in _tokens(sentence.nodes):
            spellings += _add_token(text, separator, token, parts)
            separator = "" if "SpaceAfter=No" in token.misc else " "
        spans = tuple(node.span for node in sentence.nodes if node.is_word)
        words.append(spans)
        span = Span(spans[0].start, spans[-1].end)
        if not starts_block:
            blocks[-1] = blocks[-1]._replace(span=Span(blocks[-1].span.start, span.end))
        elif heading_left:
            blocks.append(Block(span, Layout.HEADING))
        elif ITEM.search(block_comment):
            blocks.append(Block(span, Layout.ITEM, "•"))
        else:
            blocks.append(Block(span))
        heading_left = max(heading_left - 1, 0)
    voices = (
        Voice(sentence.comment("speaker") or "", sentence.comment("addressee") or "")
        for sentence in sentences
    )
    prose = Prose(str(text), tuple(blocks), tuple(words), spellings=tuple(spellings))
    return with_voices(prose, voices)


def _tokens(nodes: list[Node]) -> list[tuple[Node, list[Node]]]:
    """Each token with its words. Most are their own only word."""
    tokens: list[tuple[Node, list[Node]]] = []
    for node in nodes:
        if node.covers:
            tokens.append((node, []))
        elif node.is_word and tokens and node.position <= tokens[-1][0].covers:
            tokens[-1][1].append(node)
        elif node.is_word:
            tokens.append((node, [node]))
    return [(token, words) for token, words in tokens if words]


def _add_token(text: TextBuilder, separator: str, token: Node, words: list[Node]) -> list[Spelling]:
    """Returns how its words are spelled, if the token is not just one after the other."""
    forms = [word.form for word in words]
    if token.form in ("".join(forms), "_"):
        for word in words:
            word.span = text.add(separator if word is words[0] else "", word.form)
        return []
    surface = "".join(token.form.split())
    whole = text.add(separator, surface)
    spellings = []
    start, unplaced = whole.start, ""
    for word, length in zip(words, lengths_in(surface, forms), strict=True):
        if length:
            word.span = Span(start, start + length)
            spellings.append(Spelling(word.span, unplaced + word.form, whole))
            start, unplaced = word.span.end, ""
        else:
            word.is_empty = True
            unplaced += f"{word.form} "
    return spellings


def lengths_in(token: str, words: Sequence[str]) -> list[int]:
    """How many characters each word gets of a multiword token, such as French "du": its own where
    it has them, and at least one.

    Portuguese "à" has too few for "a" and "a". The first words then get none, since a mention is
    more likely to need an article or a pronoun than the preposition before it.
    """
    without = max(len(words) - len(token), 0)
    waiting = deque(words[without:])
    first, last = [0] * without, []
    while len(waiting) > 1:
        most = len(token) - len(waiting) + 1
        if token[: min(len(waiting[0]), most)].lower() == waiting[0].lower():
            first.append(len(waiting.popleft()))
            token = token[first[-1] :]
        else:
            word = waiting.pop()
            endings = (n for n in range(min(len(word), most), 0, -1) if token[-n:] == word[-n:])
            last.append(next(endings, 1))
            token = token[: -last[-1]]
    return [*first, len(token), *reversed(last)]
