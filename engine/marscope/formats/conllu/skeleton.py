"""A new CoNLL-U file with its words, trees and layout, but no coreference yet."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

from marscope.core.document import Block, Layout
from marscope.formats.conllu.reader import DEFAULT_HEADER
from marscope.formats.names import distinct
from marscope.formats.patching import Revision

BLOCK_NAMES = {Layout.HEADING: "head", Layout.ITEM: "item"}
UNFIT_FOR_SENTENCE_ID = re.compile(r"[\s/]+")


def skeleton(revisions: Sequence[Revision]) -> Iterator[str]:
    ids = distinct([" ".join(revision.document.id.split()) for revision in revisions])
    id_prefixes = distinct([UNFIT_FOR_SENTENCE_ID.sub("_", id_) for id_ in ids])
    for revision, id_, id_prefix in zip(revisions, ids, id_prefixes, strict=True):
        for line in _document(revision, id_, id_prefix):
            # The format demands that an accent be one character with its letter.
            yield unicodedata.normalize("NFC", line)


def _document(revision: Revision, id_: str, id_prefix: str) -> Iterator[str]:
    document = revision.document
    yield f"# newdoc id = {id_}"
    yield f"# global.Entity = {DEFAULT_HEADER}"
    if document.genre:
        yield f"# meta::genre = {document.genre}"
    if document.prose.language and not document.prose.is_english:
        yield f"# meta::language = {document.prose.language}"

    word_starts = {word.start for word in revision.words}
    for block, numbers in _sentences_by_block(revision).items():
        yield "# newpar"
        if block.layout in BLOCK_NAMES:
            yield f"# newpar_block = {BLOCK_NAMES[block.layout]} ({len(numbers)} s)"
        for number in numbers:
            yield f"# sent_id = {id_prefix}-{number + 1}"
            yield from _sentence(revision, number, word_starts)
            yield ""


def _sentences_by_block(revision: Revision) -> dict[Block, list[int]]:
    """The numbers of the sentences that begin in each block."""
    numbers = defaultdict(list)
    for number, sentence in enumerate(revision.sentences):
        numbers[revision.document.prose.block_at(sentence[0].start)].append(number)
    return numbers


def _sentence(revision: Revision, number: int, word_starts: set[int]) -> list[str]:
    prose = revision.document.prose
    words = zip(revision.sentences[number], revision.trees[number], strict=True)
    text = ""
    rows = []
    for position, (word, parse) in enumerate(words, 1):
        token = next((spelling.token for spelling in prose.spellings_in(word)), word)
        surface = " ".join(prose.text[token.start : token.end].split())
        is_spaced = token.end not in word_starts
        form, misc = surface, "_" if is_spaced else "SpaceAfter=No"
        if word.start == token.start:
            text += f"{surface} " if is_spaced else surface
        if word != token:
            if word.start == token.start:
                last = position + len(prose.spellings_in(token)) - 1
                rows.append("\t".join([f"{position}-{last}", surface, *"_" * 7, misc]))
            form, misc = prose.quote(word), "_"
        tags = f"{parse.lemma}\t{parse.upos}\t{parse.xpos}\t{parse.feats}"
        rows.append(f"{position}\t{form}\t{tags}\t{parse.head}\t{parse.deprel}\t_\t{misc}")
    return [f"# text = {text.rstrip()}", *rows]
