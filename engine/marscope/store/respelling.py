"""Edits that were saved while a document's text had its contractions spelled out.

A review file may have them in a text with "dele" for French "du". That text can be rebuilt, so
none of them has to be searched for.
"""

from dataclasses import replace
from functools import lru_cache

from marscope.core.alignment import spelled_out
from marscope.core.document import Document, Mention, Prose, Span, Spans
from marscope.core.edits import Action, Edit


def respelled(edit: Edit, digest: str, document: Document) -> Edit | None:
    """The edit in the document's text, if `digest` is that of the spelled-out text."""
    if not document.prose.spellings:
        return None
    old_digest, offsets = _old_text(document)
    if digest != old_digest:
        return None
    if edit.action is Action.SIGN_OFF:
        return edit

    def carried(spans: Spans) -> Spans:
        return tuple(Span(offsets[start], offsets[end - 1] + 1) for start, end in spans)

    def moved(mention: Mention) -> Mention:
        return replace(mention, spans=carried(mention.spans), heads=carried(mention.heads))

    antecedents = tuple(map(moved, edit.antecedents))
    return replace(edit, mention=moved(edit.mention), antecedents=antecedents)


@lru_cache(maxsize=4)
def _old_text(document: Document) -> tuple[str, list[int]]:
    """Its digest, and where each of its characters now stands."""
    text, offsets = spelled_out(document.prose)
    return Document(document.id, Prose(text, ())).digest, offsets
