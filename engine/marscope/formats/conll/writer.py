"""Write CoNLL-2012."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from marscope.formats import remarks
from marscope.formats.conll.reader import (
    COVERAGE,
    UNDERSCORE,
    ConllWord,
    Part,
    chain_of,
    mentions_in,
    parts_of,
)
from marscope.formats.patching import (
    FileLines,
    Labels,
    Revision,
    fresh_labels,
    names_and_parts,
    ordered_brackets,
)

BRACKET_WITHOUT_BAR = re.compile(r"[^|]\(|\)[^|]")
# The tag, parse bit, predicate, frameset, word sense, speaker, named entities and coreference.
EMPTY_COLUMNS = "-\t*\t-\t-\t-\t-\t*\t-"


class ConllMention(NamedTuple):
    """A mention as the file has it: its entity's label, its first word and its last."""

    label: str
    first: int
    last: int


def skeleton(revisions: Sequence[Revision]) -> Iterator[str]:
    headings = names_and_parts([revision.document for revision in revisions])
    for (name, part), revision in zip(headings, revisions, strict=True):
        yield f"#begin document ({name}); part {part:03}"
        # A row that began with # would be a comment.
        first_cell = name.lstrip("#") or "_"
        for sentence in revision.sentences:
            for number, word in enumerate(sentence):
                form = revision.document.prose.quote(word)
                yield f"{first_cell}\t{part}\t{number}\t{form}\t{EMPTY_COLUMNS}"
            yield ""
        yield "#end document"


def patch(lines: FileLines, revisions: Sequence[Revision]) -> list[Labels]:
    """Returns each document's labels of its entities."""
    labels = []
    for part, revision in zip(parts_of(lines.unified), revisions, strict=True):
        labels.append(_patch_document(lines, part.words, revision))
        _patch_coverage(lines, part, remarks.coverage_value(revision.after))
    return labels


def _patch_coverage(lines: FileLines, part: Part, coverage: str | None) -> None:
    mark = f" {remarks.COVERAGE}={coverage}" if coverage else ""
    if part.end:
        lines[part.end] = COVERAGE.sub("", lines[part.end]) + mark
    elif mark:
        lines.put_after(part.words[-1].line, f"#end document{mark}")


def _patch_document(lines: FileLines, words: list[ConllWord], revision: Revision) -> Labels:
    old = [ConllMention(*mention) for mention in mentions_in(words)]
    labels = revision.labels(fresh_labels("", (mention.label for mention in old), first=0))
    removed = {ConllMention(id_, *revision.word_range(spans[0])) for id_, spans in revision.removed}
    added = {
        ConllMention(labels[entity.id], *revision.continuous_range(mention))
        for entity, mention in revision.added
    }
    kept = [each for each in old if each._replace(label=chain_of(each.label)) not in removed]
    mentions = kept + sorted(added)

    with_edge_at: dict[int, list[ConllMention]] = defaultdict(list)
    for mention in sorted(mentions, key=lambda mention: (mention.first, -mention.last)):
        for index in {mention.first, mention.last}:
            with_edge_at[index].append(mention)

    separator, empty_cell = _conventions(lines, words)
    for index in {edge for mention in removed | added for edge in (mention.first, mention.last)}:
        cell = separator.join(_brackets(index, with_edge_at[index])) or empty_cell
        before, _, after = _around_brackets(lines, words[index])
        lines[words[index].line] = before + cell + after
    return labels


def _conventions(lines: FileLines, words: list[ConllWord]) -> tuple[str, str]:
    """What the file puts between two brackets, and in place of none.

    The shared task has a bar and a hyphen, but GUM and LitBank differ.
    """
    has_no_bars = any(BRACKET_WITHOUT_BAR.search(word.brackets) for word in words)
    separator = "" if has_no_bars else "|"
    if any(UNDERSCORE.search(word.brackets) for word in words):
        separator = "_"
    for word in words:
        if not word.brackets:
            _, empty_cell, _ = _around_brackets(lines, word)
            return separator, empty_cell
    return separator, "-"


def _brackets(index: int, mentions: list[ConllMention]) -> list[str]:
    """Of one word, from the mentions that begin or end there, outermost first."""
    return ordered_brackets(
        closing=[f"{label})" for label, first, _ in reversed(mentions) if first < index],
        opening=[f"({label}" for label, _, last in mentions if last > index],
        single=[f"({label})" for label, first, last in mentions if first == last],
    )


def _around_brackets(lines: FileLines, word: ConllWord) -> tuple[str, str, str]:
    """The word's line before its cell of coreference, that cell, and the rest."""
    line = lines[word.line]
    cells = re.finditer(r"(?<![^\t])[^\t]*" if "\t" in line else r"\S+", line)
    cell = list(cells)[word.column]
    return line[: cell.start()], cell[0], line[cell.end() :]
