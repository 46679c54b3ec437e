"""The genetic search as it runs: its figures, and a plot of fitness by generation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.message import Message
from textual_plotext import PlotextPlot

from marscope.annotate import recording
from marscope.annotate.session import Session
from marscope.evaluation.corpus import Corpus
from marscope.evaluation.measures import Scores
from marscope.scoring.preset import Preset
from marscope.studies.tuning import genetic
from marscope.studies.tuning.genetic import Generation
from marscope.studies.tuning.validation import cross_validate
from marscope_tui.background import cancellable, in_thread
from marscope_tui.widgets.lines import Line, Lines, wrapped_all
from marscope_tui.wording import rate

ABOUT = (
    "This search looks for the indicators' scores that get most pronouns right in these documents. "
    "It starts from the present switches. Press s to start it."
)


@dataclass(eq=False)
class Search:
    """The thread fills it in, and the pane draws what is there so far."""

    start: Preset
    seed: int
    status: str = "Searching"
    is_running: bool = True
    generations: list[Generation] = field(default_factory=list)
    tuned: Preset | None = None
    scores: dict[str, Scores] = field(default_factory=dict)


class Passage(Lines):
    paragraphs: Sequence[Line] = ()

    def lay_out(self, width: int) -> Sequence[Line]:
        return wrapped_all(self.paragraphs, width)


class TuningPane(Vertical):
    class Advanced(Message):
        """The thread has news."""

    def __init__(self, session: Session) -> None:
        super().__init__(id="search")
        self.session = session
        self.passage = Passage()
        self.plot = PlotextPlot()
        self.search: Search | None = None
        self._notice = ""

    def compose(self) -> ComposeResult:
        yield self.passage
        yield self.plot

    def start(self) -> None:
        """Each new search takes the next seed, so that searching again can find something else."""
        preset = self.session.untuned or self.session.preset
        if not any(map(preset.is_on, preset.method.indicators)):
            self.draw("No indicator is on, so there is nothing to tune.")
            return
        self.search = Search(preset, self.search.seed + 1 if self.search else 0)
        work = partial(self._run_search, self.search, self.session.corpus.snapshot())
        in_thread(self, work, "search")
        self.draw()

    def cancel(self) -> None:
        if self.search and self.search.is_running:
            self.workers.cancel_node(self)
            self.search.is_running = False
            self.draw("Cancelled.")

    def apply(self) -> None:
        if not (self.search and self.search.tuned):
            self.draw("There are no tuned scores to apply yet.")
        elif self.search.tuned.method != self.session.preset.method:
            self.draw(f"These scores belong to preset {self.search.start.name}.")
        else:
            if self.session.preset is not self.search.tuned:
                self.session.apply_tuned(self.search.tuned)
            self.draw("The review now uses these scores. Press u to take them back.")

    def undo(self) -> None:
        taken = self.session.untuned and recording.undo(self.session)
        self.draw("Taken back." if taken else "There are no tuned scores to take back.")

    def _run_search(self, search: Search, corpus: Corpus) -> None:
        def report(task: str, done: float | None) -> None:
            search.status = task
            self.post_message(self.Advanced())

        def watch(generation: Generation) -> None:
            search.generations.append(generation)
            progress(f"Searching: generation {generation.number}", None)

        def add_scores(name: str, scores: Scores) -> None:
            # A new dictionary, since the pane may be going through the old one.
            search.scores = {**search.scores, name: scores}

        progress = cancellable(report)
        add_scores("before tuning", corpus.scores(search.start))
        search.tuned = genetic.search(corpus, search.start, search.seed, watch)
        add_scores("tuned, an upper bound", corpus.scores(search.tuned))
        cross_validated = cross_validate(corpus, search.start, search.seed, progress)
        if cross_validated:
            add_scores("cross-validated", cross_validated)
        search.is_running = False
        report("Done" if cross_validated else "Done; cross-validation needs two documents", None)

    def on_tuning_pane_advanced(self) -> None:
        if self.screen.is_current:
            self.draw(self._notice)

    def draw(self, notice: str = "") -> None:
        self._notice = notice
        summary: list[Line] = _summary(self.search) if self.search else [[(ABOUT, "")]]
        self.passage.paragraphs = [*summary, [(notice, "gold")]]
        self.passage.redraw()
        self._draw_plot(list(self.search.generations) if self.search else [])

    def _draw_plot(self, generations: list[Generation]) -> None:
        self.plot.display = len(generations) > 1
        if self.plot.display:
            numbers, best, mean = zip(*generations, strict=True)
            plt = self.plot.plt
            plt.clear_data()
            plt.plot(numbers, mean, marker="dot", color="blue")
            plt.plot(numbers, best, marker="hd", color="green")
            plt.xticks(list(numbers[:: len(numbers) // 8 + 1]))
            plt.title("SR by generation: best ▄ and mean •")
            self.plot.refresh()


def _summary(search: Search) -> list[Line]:
    heading = f"{search.status} · preset {search.start.name} · seed {search.seed}"
    lines: list[Line] = [[(heading, "accent")]]
    for name, scores in search.scores.items():
        figures = f"SR {rate(scores.SR)}  RE {rate(scores.RE)}"
        lines.append([(f"{name:23}", ""), (figures, "strong")])
    if search.tuned:
        lines.append([("Only a cross-validated figure says what new text would get.", "muted")])
    return lines
