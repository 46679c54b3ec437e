"""GAP: a passage a row, with gold for one pronoun and two names."""

import csv
import io
import re
from collections.abc import Collection

from marscope.core.document import (
    Annotation,
    Block,
    Document,
    Entity,
    GapQuestion,
    Mention,
    Prose,
    Span,
)
from marscope.core.errors import FormatError
from marscope.core.text import is_count

COLUMNS = "id text pronoun pronoun-offset a a-offset a-coref b b-offset b-coref".split()
TRUTHS = {"true": True, "false": False}


def read(text: str, name: str) -> list[Document]:
    rows = csv.reader(io.StringIO(text), delimiter="\t")
    documents = []
    header: list[str] = []
    try:
        for row in rows:
            if not header:
                header = _header(row, rows.line_num)
            elif "".join(row).strip():
                documents.append(_document(dict(zip(header, row, strict=False)), rows.line_num))
    except csv.Error as error:
        raise FormatError(rows.line_num, "a quotation mark is not closed; close it") from error
    return documents


def _header(row: list[str], line: int) -> list[str]:
    """The names of the columns, or none if the row is a title above them."""
    names = [cell.strip().lower() for cell in row]
    if "pronoun-offset" not in re.findall(r"[\w-]+", " ".join(names)):
        return []
    _check_columns(names, line)
    return names


def _check_columns(names: Collection[str], line: int) -> None:
    for column in COLUMNS:
        if column not in names:
            raise FormatError(line, f"the column {column} is missing; separate columns by tabs")


def _document(row: dict[str, str], line: int) -> Document:
    _check_columns(row, line)
    text = row["text"]

    def span(column: str) -> Span:
        words = row[column].strip()
        offset = row[f"{column}-offset"].strip()
        if not is_count(offset):
            raise FormatError(line, f"the {column}-offset is “{offset}”; write a whole number")
        if not (words and text.startswith(words, int(offset))):
            raise FormatError(
                line, f"the text at offset {offset} is not “{words}”; mend the offset"
            )
        return Span(int(offset), int(offset) + len(words))

    def refers(column: str) -> bool:
        value = row[f"{column}-coref"].strip()
        if value.lower() not in TRUTHS:
            raise FormatError(line, f"{column.upper()}-coref is “{value}”; write TRUE or FALSE")
        return TRUTHS[value.lower()]

    question = GapQuestion(span("pronoun"), ((span("a"), refers("a")), (span("b"), refers("b"))))
    # If the name follows, or is neither, the pronoun may still have an antecedent elsewhere.
    earlier = [name for name, right in question.names if right and name < question.pronoun]
    mentions = tuple(Mention((span,)) for span in (*sorted(earlier), question.pronoun))
    annotation = Annotation((Entity("1", mentions),) if earlier else (), question=question)
    return Document(row["id"].strip(), Prose(text, (Block(Span(0, len(text))),)), annotation)
