"""The highlighted row's scores, each with its reason in plain words."""

from collections.abc import Sequence

from marscope.annotate.choices import Choice
from marscope.annotate.figures import chain_change
from marscope.annotate.question import Question
from marscope.annotate.session import Session
from marscope.evaluation.significance import difference
from marscope.scoring.breakdown import Candidate, Term
from marscope.scoring.rules import Rule
from marscope.scoring.terms import Indicator
from marscope.studies.diagnosis.ablation import Flip
from marscope_tui.widgets.lines import Line, Lines, packed, style_of_sign, wrapped_all
from marscope_tui.wording import classifiers_verdict, described, outcome_scores, shorten, signed

FEW_TERMS = 9
NO_PRONOUNS = "This document has no third-person pronouns (he, she, it, they and their forms)."


def _with_clues(reason: str) -> str:
    _, _, clues = reason.removesuffix(")").partition(" (")
    verdict = classifiers_verdict(reason)
    return f"{verdict} Its strongest clues: {clues}." if clues else verdict


class ReasonsPane(Lines):
    """While the switches have the focus, it explains the highlighted switch instead."""

    choice: Choice | None = None
    paragraphs: Sequence[Line] = ()
    note = ""
    leaders: Sequence[Candidate] = ()

    def show(self, case: Question | None, choice: Choice | None) -> None:
        if not case:
            self._show(None, [[(NO_PRONOUNS, "muted")]])
            return
        self.note = case.remark.note
        self.leaders = case.breakdown.ranked[:2]
        findings = case.breakdown.objections + case.breakdown.clearances
        sentences = [_with_clues(finding.reason) for finding in findings]
        self._show(choice, [[(sentence, "muted")] for sentence in sentences])

    def clear(self) -> None:
        self._show(None, [])

    def show_rule(self, rule: Rule, session: Session, flip: Flip | None) -> None:
        run = session.run
        paragraphs: list[Line] = []
        if session.change and run.reference is not None and session.scores().P:
            made = difference(run.reference_verdicts, run.verdicts, run.documents, session.in_slice)
            label = "Since the pin: " if session.pin else "Last change: "
            paragraphs.append([(label, "strong"), (described(made, chain_change(session)), "")])
        if flip:
            effect = described(flip.difference, flip.conll)
            paragraphs.append([("If flipped: ", "strong"), (effect, "")])
        paragraphs.append([(f"{rule.id}, {rule.name}. ", "strong"), (rule.about, "")])
        if isinstance(rule, Indicator):
            scores = outcome_scores(rule, session.preset.switched(on=[rule.id]))
            paragraphs.append([(scores, "accent")])
        self._show(None, paragraphs)

    def _show(self, choice: Choice | None, paragraphs: Sequence[Line]) -> None:
        self.choice = choice
        self.paragraphs = paragraphs
        self.scroll_to_line(0)
        self.redraw()

    def lay_out(self, width: int) -> Sequence[Line]:
        """A line for each reason if they fit, or else the reasons run on."""
        choice = self.choice
        if choice is None:
            return wrapped_all(self.paragraphs, width)
        note: list[Line] = [[("Note: ", "gold"), (self.note, "")]] if self.note else []
        name = shorten(f"“{choice.text}”", 2 * width - 20)
        title: list[Line] = [[(name, "strong")]] if choice.spans or choice.candidate else []
        remarks: list[Line] = [[(choice.remark, "muted")]] if choice.remark else []
        remarks += self.paragraphs
        listed = [
            *wrapped_all(note + title, width),
            *wrapped_all(self._reasons(choice.candidate, as_list=True), width, indent=9),
            *wrapped_all(remarks, width),
        ]
        if len(listed) <= self.size.height:
            return listed
        reasons = self._reasons(choice.candidate, as_list=False)
        return packed(note + reasons + remarks, width, gap=" · ")

    def _reasons(self, candidate: Candidate | None, as_list: bool) -> list[Line]:
        """A list lines up its scores, and has room for those that are zero."""
        if not candidate:
            return []
        reasons: list[Line] = [
            [(f"Ruled out by {rule.name}: " if rule else "Ruled out: ", "bad"), (reason, "")]
            for rule, reason in candidate.objections
        ]
        score_width = max((len(signed(term.score)) for term in candidate.terms), default=0)
        for indicator, score, reason in self._most_telling_first(candidate):
            if as_list:
                label = f"{indicator.id:5} {signed(score):>{score_width}} "
            elif score:
                label = f"{indicator.id} {signed(score)} "
            else:
                continue
            reasons.append([(label, style_of_sign(score)), (reason, "")])
        return reasons

    def _most_telling_first(self, candidate: Candidate) -> Sequence[Term]:
        """Of many terms, first those that set it apart from its best rival."""
        rival = next((other for other in self.leaders if other is not candidate), None)
        if rival is None or len(candidate.terms) <= FEW_TERMS:
            return candidate.terms
        return sorted(
            candidate.terms, key=lambda term: -abs(term.score - rival.score(term.indicator))
        )
