"""One line: the verbs that govern the mention and the highlighted candidate."""

from collections.abc import Sequence
from typing import NamedTuple

from marscope.annotate.choices import Choice
from marscope.annotate.verbs import Government, government
from marscope.evaluation.case import Case
from marscope.language.valency import PARTICLES
from marscope.verbs.lexicon import Source
from marscope_tui.widgets.lines import Line, Lines, Piece, width_of
from marscope_tui.wording import shorten


class Governed(NamedTuple):
    text: str
    government: Government


class Detail(NamedTuple):
    name_width: int
    # How many of the arguments have their verb's class.
    classes: int
    with_source: bool = False
    # How many of them say how sure the role is.
    confidences: int = 2


# The line takes the first of these that fits.
DETAILS = (
    Detail(24, 2, with_source=True),
    Detail(24, 2),
    Detail(24, 1),
    Detail(12, 1, confidences=1),
    Detail(12, 1, confidences=0),
    Detail(10, 0, confidences=0),
)


class Governors(Lines):
    arguments: Sequence[Governed] = ()

    def show(self, case: Case | None, choice: Choice | None) -> None:
        found = [(case.text, government(case.entry, case.phrase))] if case else []
        if case and choice and choice.candidate and choice.spans:
            found.append((choice.text, government(case.entry, choice.candidate.phrase)))
        # Anything can be the subject of "be", so that role tells nothing.
        arguments = [Governed(text, own) for text, own in found if own and own.verb != "be"]
        if arguments != self.arguments:
            self.arguments = arguments
            self.redraw()

    def lay_out(self, width: int) -> Sequence[Line]:
        for detail in DETAILS:
            line = self._line_with(detail)
            if width_of(line) <= width:
                break
        return [line]

    def _line_with(self, detail: Detail) -> Line:
        line: list[Piece] = []
        for number, (text, governed) in enumerate(self.arguments):
            if line:
                line.append((" │ ", "faint"))
            line += [(shorten(text, detail.name_width), ""), (": ", "muted")]
            line += _described(governed, number, detail)
        return line


def _described(government: Government, number: int, detail: Detail) -> Line:
    """As in "theme of melt, 97% sure (unaccusative, VerbNet)"."""
    verb, sense, argument = government
    particle = PARTICLES[argument.particle] if argument else ""
    line = [(f"{verb} {particle}".rstrip(), "strong")]
    verdict = government.verdict
    if verdict and verdict.role:
        line = [(verdict.role, "accent"), (" of ", "muted"), *line]
        if sense.source is not Source.CORRECTION and number < detail.confidences:
            # Rounding up would promise a certainty that there is not.
            line.append((f", {min(verdict.confidence, 0.99):.0%} sure", "muted"))
    if government.fits_class and number < detail.classes:
        source = f", {sense.source}" if sense.source and detail.with_source else ""
        line.append((f" ({sense.verb_class or 'no class'}{source})", "muted"))
    return line
