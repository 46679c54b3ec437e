"""Edits and corrections as the JSON that a review file holds. docs/review-file.md describes it.

The names in the classes that end in Json are the file's keys. They must stay as they are, and a
key that is added needs a default.
"""

import json
import re
from dataclasses import dataclass, replace
from typing import NamedTuple

import msgspec

from marscope.core.document import Category, Form, Mention, Scope, Span, Spans
from marscope.core.edits import WHOLE_DOCUMENT, Action, Edit
from marscope.core.text import storable
from marscope.store.anchors import Anchor, Context, UnwrappedText
from marscope.store.signing import in_changed_text, signed_sentences
from marscope.verbs.classes import Correction, VerbClass

# The characters shown on each side of a mention.
CONTEXT_SHOWN = 24


class MentionJson(msgspec.Struct):
    spans: Spans
    heads: Spans
    form: Form | None
    before: str
    quote: str
    after: str
    unique: tuple[Context, ...]
    offsets: Spans


class EditJson(msgspec.Struct):
    """`pronoun` is the edit's mention, of whatever kind. A sign-off has none, but has the
    checksums of the `sentences` that it covers."""

    action: Action
    pronoun: MentionJson | None
    antecedents: tuple[MentionJson, ...]
    category: Category | None
    suggested: bool
    unsure: bool
    note: str
    excerpts: tuple[str, ...] = ()
    later: bool = False
    name: str = ""
    type: str = ""
    scope: Scope | None = None
    blind: bool = False
    sentences: tuple[str, ...] = ()
    seen: str = ""

    def __post_init__(self) -> None:
        if (self.pronoun is None) != (self.action is Action.SIGN_OFF):
            raise ValueError("only a sign-off has no mention")
        takes_two = self.action in (Action.MERGE, Action.RESIZE, Action.RELATE)
        if takes_two and len(self.antecedents) != 1:
            raise ValueError("it takes two mentions")


class CorrectionJson(msgspec.Struct):
    verb: str
    verb_class: VerbClass | None = msgspec.field(name="class")


class AnchoredMention(NamedTuple):
    """`offsets` has the mention's spans and then its heads, counted in the anchor's quote."""

    mention: Mention
    anchor: Anchor
    offsets: Spans

    def moved_to(self, text: UnwrappedText) -> Mention | None:
        at = text.locate(self.anchor)
        if at is None:
            return None
        moved = tuple(text.to_source(Span(at + start, at + end)) for start, end in self.offsets)
        count = len(self.mention.spans)
        return replace(self.mention, spans=moved[:count], heads=moved[count:])

    def possible_places(self, text: UnwrappedText) -> list[Span]:
        """Where it now is, or if that is in doubt, wherever its words are."""
        if mention := self.moved_to(text):
            return [mention.extent]
        found = re.finditer(rf"(?<!\w){re.escape(self.anchor.quote)}(?!\w)", text.text)
        return [text.to_source(Span(*words.span())) for words in found]


@dataclass(frozen=True)
class StoredEdit:
    """An edit with what it takes to find its `mentions` again, its own first, and `excerpts` from
    all over its text, by which to know that text again."""

    edit: Edit
    mentions: tuple[AnchoredMention, ...]
    excerpts: tuple[str, ...]
    sentences: tuple[str, ...]

    def moved_to(self, text: UnwrappedText) -> Edit | None:
        """The same edit in a changed text, if all its words are still there."""
        if self.edit.action is Action.SIGN_OFF:
            return in_changed_text(self.edit, self.sentences, text)
        moved = []
        for anchored in self.mentions:
            mention = anchored.moved_to(text)
            if mention is None:
                return None
            moved.append(mention)
        return _with_mentions(self.edit, moved)

    @property
    def gist(self) -> str:
        edit = self.edit
        if edit.action is Action.SIGN_OFF:
            return f"signed off: {'pronouns' if edit.scope is Scope.PRONOUNS else 'all mentions'}"
        words, *others = (mention.anchor.quote for mention in self.mentions)
        match edit.action:
            case Action.MERGE:
                return f"{words} = {others[0]}"
            case Action.RESIZE:
                return f"{words}: now “{others[0]}”"
            case Action.SPLIT if edit.later:
                return f"{words} and all later → a new entity"
            case Action.SPLIT if others:
                return f"{words} and {len(others)} more → a new entity"
            case Action.SPLIT | Action.ADD:
                return f"{words} → a new entity"
            case Action.REMOVE:
                return f"{words}: no mention"
            case Action.DESCRIBE:
                said = [f"named “{edit.name}”"] if edit.name else []
                if edit.type:
                    said.append(f"type “{edit.type}”")
                return f"{words}: {', '.join(said) or 'no name and no type'}"
            case Action.RELATE if edit.type:
                return f"{words}: related to “{others[0]}” as “{edit.type}”"
            case Action.RELATE:
                return f"{words}: not related to “{others[0]}”"
            case Action.ATTRIBUTE if edit.type:
                return f"{words}: {edit.name} is “{edit.type}”"
            case Action.ATTRIBUTE:
                return f"{words}: no {edit.name}"
            case Action.DISMISS:
                return f"{words}: finding dismissed"
            case Action.REMARK:
                return f"{words}: {_remarks(edit)}"
        return f"{words} → {' + '.join(others) or edit.category or 'no antecedent'}"

    @property
    def context(self) -> str:
        if not self.mentions:
            return ""
        anchor = self.mentions[0].anchor
        return f"…{anchor.before[-CONTEXT_SHOWN:]}[{anchor.quote}]{anchor.after[:CONTEXT_SHOWN]}…"

    def __str__(self) -> str:
        return f"{self.gist} in “{self.context}”" if self.mentions else self.gist


def _remarks(edit: Edit) -> str:
    remarks = []
    if edit.unsure:
        remarks.append("unsure")
    if edit.note:
        remarks.append(f"note “{edit.note}”")
    return ", ".join(remarks) or "no note, and sure"


def _with_mentions(edit: Edit, mentions: list[Mention]) -> Edit:
    if not mentions:
        return edit
    return replace(edit, mention=mentions[0], antecedents=tuple(mentions[1:]))


def dump_edit(edit: Edit, text: UnwrappedText) -> str:
    stored = EditJson(
        action=edit.action,
        pronoun=None if edit.action is Action.SIGN_OFF else _dump_mention(edit.mention, text),
        antecedents=tuple(_dump_mention(mention, text) for mention in edit.antecedents),
        category=edit.category,
        suggested=edit.suggested,
        unsure=edit.unsure,
        note=storable(edit.note),
        excerpts=text.excerpts,
        later=edit.later,
        name=storable(edit.name),
        type=storable(edit.type),
        scope=edit.scope,
        blind=edit.blind,
        seen=edit.seen,
        sentences=signed_sentences(text) if edit.action is Action.SIGN_OFF else (),
    )
    return _as_json(stored)


def load_edit(source: str) -> StoredEdit:
    stored = msgspec.convert(json.loads(source), EditJson)
    anchored = tuple(_load_mention(m) for m in (stored.pronoun, *stored.antecedents) if m)
    edit = Edit(
        action=stored.action,
        mention=WHOLE_DOCUMENT,
        category=stored.category,
        suggested=stored.suggested,
        unsure=stored.unsure,
        note=stored.note,
        later=stored.later,
        name=stored.name,
        type=stored.type,
        scope=stored.scope,
        blind=stored.blind,
        seen=stored.seen,
    )
    edit = _with_mentions(edit, [each.mention for each in anchored])
    return StoredEdit(edit, anchored, stored.excerpts, stored.sentences)


def dump_correction(correction: Correction) -> str:
    return _as_json(CorrectionJson(verb=correction.verb, verb_class=correction.verb_class))


def load_correction(source: str) -> Correction:
    stored = msgspec.convert(json.loads(source), CorrectionJson)
    return Correction(stored.verb, stored.verb_class)


def _dump_mention(mention: Mention, text: UnwrappedText) -> MentionJson:
    anchor = text.anchor(mention.extent)
    quote_start = text.from_source(mention.extent).start
    unwrapped = [text.from_source(span) for span in (*mention.spans, *mention.heads)]
    return MentionJson(
        spans=mention.spans,
        heads=mention.heads,
        form=mention.form,
        before=anchor.before,
        quote=anchor.quote,
        after=anchor.after,
        unique=anchor.unique,
        offsets=tuple(Span(start - quote_start, end - quote_start) for start, end in unwrapped),
    )


def _load_mention(stored: MentionJson) -> AnchoredMention:
    mention = Mention(stored.spans, stored.heads, stored.form)
    anchor = Anchor(stored.before, stored.quote, stored.after, stored.unique)
    return AnchoredMention(mention, anchor, stored.offsets)


def _as_json(stored: msgspec.Struct) -> str:
    return storable(json.dumps(msgspec.to_builtins(stored), ensure_ascii=False))
