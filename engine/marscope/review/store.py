"""One review file: an append-only log in SQLite. docs/formats.md describes it."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from marscope.document import Document, Form, Mention, Span
from marscope.errors import MarscopeError
from marscope.gold import Action, Category, Edit

APPLICATION_ID = int.from_bytes(b"MARS")
VERSION = 1
CONTEXT = 40
SCHEMA = (
    """CREATE TABLE log (
        id INTEGER PRIMARY KEY,
        kind TEXT NOT NULL,
        step TEXT NOT NULL,
        time TEXT NOT NULL,
        annotator TEXT NOT NULL,
        document TEXT NOT NULL,
        file TEXT NOT NULL,
        digest TEXT NOT NULL,
        edit TEXT
    )""",
    *(
        f"CREATE TRIGGER no_{change} BEFORE {change} ON log "
        "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
        for change in ("update", "delete")
    ),
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)
COLUMNS = "kind, step, time, annotator, document, file, digest, edit"


class Kind(StrEnum):
    EDIT = "edit"
    UNDO = "undo"
    REDO = "redo"


@dataclass(frozen=True)
class Record:
    """`step` names the key press that made an edit; its undo and redo repeat that name."""

    kind: Kind
    step: str
    time: str
    annotator: str
    document: str
    file: str
    digest: str
    edit: Edit | None


def read_records(path: Path) -> list[Record]:
    if not path.exists():
        return []
    try:
        with _connection(path, "rw") as db:
            rows = db.execute(f"SELECT {COLUMNS} FROM log ORDER BY id") if _check(db, path) else ()
            return [
                Record(Kind(kind), step, time, who, doc, file, digest, edit and _load(edit))
                for kind, step, time, who, doc, file, digest, edit in rows
            ]
    except sqlite3.OperationalError as error:
        raise MarscopeError(f"{path}: cannot be opened as a review file: {error}") from error
    except (sqlite3.Error, ValueError, KeyError, TypeError) as error:
        raise MarscopeError(
            f"{path}: damaged, or not a review file, so left as it is; "
            "restore it, or name another with --review"
        ) from error


def append_record(path: Path, record: Record, document: Document) -> None:
    """When this returns, the record is on the disk."""
    values = {**vars(record), "edit": record.edit and _dump(record.edit, document.text)}
    try:
        with _connection(path, "rwc") as db:
            db.execute("PRAGMA synchronous = FULL")
            db.execute("BEGIN IMMEDIATE")
            if not _check(db, path):
                for statement in SCHEMA:
                    db.execute(statement)
            db.execute(
                f"INSERT INTO log ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [*values.values()]
            )
            db.execute("COMMIT")
    except sqlite3.Error as error:
        raise MarscopeError(
            f"Not saved: cannot write {path} ({error}). "
            "If the folder is read-only, start with --review FILE to keep edits elsewhere."
        ) from error


@contextmanager
def _connection(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    """Nothing stays open between edits, so the file can be copied or shared at any time."""
    uri = f"{path.absolute().as_uri()}?mode={mode}"
    with closing(sqlite3.connect(uri, uri=True, isolation_level=None)) as db:
        yield db


def _check(db: sqlite3.Connection, path: Path) -> bool:
    """Whether the database has a log yet. One that is not ours to use is refused."""
    if not db.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
        return False
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise MarscopeError(f"{path}: another program's database; name a new file with --review")
    if db.execute("PRAGMA user_version").fetchone()[0] > VERSION:
        raise MarscopeError(f"{path}: written by a newer marscope; upgrade to open it")
    return True


def _dump(edit: Edit, text: str) -> str:
    def quoted(mention: Mention) -> dict[str, object]:
        start, end = mention.spans[0].start, mention.spans[-1].end
        return {
            "spans": mention.spans,
            "heads": mention.heads,
            "form": mention.form,
            "quotes": [text[span.start : span.end] for span in mention.spans],
            "before": text[max(start - CONTEXT, 0) : start],
            "after": text[end : end + CONTEXT],
        }

    mentions = {"pronoun": quoted(edit.pronoun), "antecedents": [*map(quoted, edit.antecedents)]}
    return json.dumps(vars(edit) | mentions, ensure_ascii=False)


def _load(source: str) -> Edit:
    def mention(stored: dict[str, Any]) -> Mention:
        spans, heads = (tuple(Span(*span) for span in stored[key]) for key in ("spans", "heads"))
        return Mention(spans, heads, stored["form"] and Form(stored["form"]))

    stored = json.loads(source)
    return Edit(
        Action(stored["action"]),
        mention(stored["pronoun"]),
        tuple(map(mention, stored["antecedents"])),
        stored["category"] and Category(stored["category"]),
        stored["suggested"],
        stored["unsure"],
        stored["note"],
    )
