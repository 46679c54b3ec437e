"""The marks of the annotator's layout: every mention in brackets, with its entity's letter."""

from marscope.annotate.choices import Choice
from marscope.annotate.letters import CAPITALS, SMALL
from marscope.annotate.overview import Overview, Referent
from marscope.annotate.question import Question
from marscope.core.document import Mention, Span, Spans
from marscope.evaluation.markables import LONG_MENTION
from marscope_tui.widgets.lines import HUES, Piece
from marscope_tui.widgets.marks import Marks
from marscope_tui.widgets.scheme_marks import RELATED

RAISED = str.maketrans(SMALL + CAPITALS, "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂ")


def hue_of(referent: Referent) -> str:
    return HUES[referent.number % len(HUES)] if referent.number else ""


def superscript(referent: Referent) -> str:
    return referent.letter.translate(RAISED)


def _marks_of_relations(overview: Overview, part: Span) -> dict[Spans, list[Piece]]:
    """What follows each bridging anaphor in this part of the text."""
    marks: dict[Spans, list[Piece]] = {}
    for mention, antecedent, _ in overview.key.gold.relations():
        if mention.extent.start <= part.end and part.start <= mention.extent.end:
            sign = RELATED + superscript(overview.referent(antecedent))
            marks.setdefault(mention.spans, []).append((sign, "muted"))
    return marks


class ChainMarks(Marks):
    """For a part of the text. Gold is in [square] brackets, and a proposal in ‹pointed› ones."""

    def __init__(
        self, overview: Overview, part: Span, case: Question | None, highlighted: Choice | None
    ) -> None:
        super().__init__(None, None)
        # Each span in brackets, with the number of glyphs that close it.
        self._bracketed: list[tuple[Span, int]] = []
        self._related = _marks_of_relations(overview, part)
        mentions = overview.markables.starting_in(Span(part.start - LONG_MENTION, part.end))
        current = case.mention if case else None
        if current and current not in overview.markables:
            mentions.append(current)
        chosen = highlighted.referent if highlighted else None
        lit = list(highlighted.spans) if highlighted and highlighted.parts else []
        # The outer mention first, so that brackets nest and the inner one keeps its colour.
        for mention in sorted(mentions, key=lambda m: (m.spans[0].start, -m.spans[-1].end)):
            referent = overview.referent(mention)
            if current and mention.spans == current.spans:
                self._bracket(mention, referent, "▶◀", "accent")
                continue
            if chosen and referent.identity == chosen.identity:
                lit += mention.spans
            hue = hue_of(referent)
            if overview.markables.is_open(mention) or not overview.key.gold.entity_of(mention):
                is_decided = mention.spans in overview.markables.decided
                self._bracket(mention, referent, "[]" if is_decided else "‹›", "muted")
            else:
                self._bracket(mention, referent, "[]", hue or "muted", text_style=hue)
        self.styles += [(span, "cursor") for span in lit]
        if case:
            self.styles += [(span, "pronoun") for span in case.mention.spans]
            self._name_answers(case)

    def _bracket(
        self, mention: Mention, referent: Referent, brackets: str, style: str, text_style: str = ""
    ) -> None:
        closing: list[Piece] = [(brackets[1], style)]
        if referent.letter:
            closing.append((superscript(referent), hue_of(referent) or "muted"))
        closing += self._related.get(mention.spans, [])
        for span in mention.spans:
            self.styles.append((span, text_style))
            self.before[span.start].append((brackets[0], style))
            self.after[span.end][:0] = closing
            self._bracketed.append((span, len(closing)))

    def _enclose(self, span: Span, style: str, brackets: str, bracket_style: str) -> None:
        """Inside the brackets of longer mentions and around all others, so that none cross."""
        longer = [
            (other, glyphs)
            for other, glyphs in self._bracketed
            if other != span and other.start <= span.start and span.end <= other.end
        ]
        opened = sum(other.start == span.start for other, _ in longer)
        to_close = sum(glyphs for other, glyphs in longer if other.end == span.end)
        self.styles.append((span, style))
        self.before[span.start].insert(opened, (brackets[0], bracket_style))
        after = self.after[span.end]
        after.insert(len(after) - to_close, (brackets[1], bracket_style))
