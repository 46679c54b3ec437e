"""One verb: its class, the grounds for it, and where the document has it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from marscope.annotate.verbs import Verb
from marscope.core.document import Span
from marscope.verbs.classes import EXAMPLES, VerbClass, classification_of
from marscope.verbs.lexicon import grounds_of
from marscope_tui.widgets.lines import Line, Lines, packed, wrapped, wrapped_all
from marscope_tui.wording import counted, in_context

if TYPE_CHECKING:
    from marscope.verbs.classifier import VerbProfile

OCCURRENCES_SHOWN = 200
KEYS = [
    [(f"  {key} ", "accent"), (name, "")] for key, name in [*enumerate(VerbClass, 1), (0, "none")]
]


class VerbDetails(Lines):
    verb: Verb | None = None
    profile: "VerbProfile | None" = None
    text = ""

    def show(self, verb: Verb | None, profile: "VerbProfile | None", text: str) -> None:
        if verb != self.verb:
            self.scroll_to_line(0)
        self.verb = verb
        self.profile = profile
        self.text = text
        self.redraw()

    def lay_out(self, width: int) -> Sequence[Line]:
        verb = self.verb
        if verb is None:
            return wrapped([("This document has no verbs. Esc goes back.", "muted")], width)
        lines = wrapped_all(_summary(verb), width)
        lines += [[], [("To correct the class, press", "strong")], *packed(KEYS, width, gap="")]
        for title, entries in self._sections(verb).items():
            lines += [[], *wrapped([(title, "strong")], width)]
            for entry in entries:
                lines += wrapped([(f"  {entry}", "")], width, indent=4)
        lines += [[], [(f"{counted(len(verb.occurrences), 'use')} in this document", "strong")]]
        return lines + [self._quoted(span, width) for span in verb.occurrences[:OCCURRENCES_SHOWN]]

    def _sections(self, verb: Verb) -> dict[str, Sequence[str]]:
        sections: dict[str, Sequence[str]] = {}
        profile = self.profile
        if not profile:
            return {"Loading the counts…": []}
        by_the_paper = "By the paper's method, which the indicator THEME uses"
        sections[by_the_paper] = [str(classification_of(verb.lemma, {}))]
        uses = counted(profile.uses, "counted use")
        sections[f"By the classifier, from {uses}"] = [str(profile.classification)]
        return sections | profile.sections()

    def _quoted(self, span: Span, width: int) -> Line:
        before, word, after = in_context(self.text, span, width - 2)
        return [(f"  {before}", "muted"), (word, "accent strong"), (after, "muted")]


def _summary(verb: Verb) -> list[Line]:
    sense = verb.sense
    parts: list[Line] = [[(str(sense), "accent strong")]]
    if sense.verb_class:
        parts.append([(f"As in: {EXAMPLES[sense.verb_class]}", "muted")])
    parts += [[(sentence, "")] for sentence in grounds_of(sense)]
    if sense.source is None:
        parts.append([("Press c to learn from its uses in the open documents.", "muted")])
    return parts
