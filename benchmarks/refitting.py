"""How long a project's preset takes to fit: python benchmarks/refitting.py CORPUS [DOCUMENTS]

So many documents of the corpus, 50 by default, are the project's gold. The keys are timed in a
further document while the app fits in the background, and again when it is idle. The last key
goes to the next document, and so takes the new proposals over.
"""

import asyncio
import gc
import os
import shutil
import statistics
import sys
import tempfile
from multiprocessing import resource_tracker
from pathlib import Path

from annotating import write_without_gold
from marscope.core.document import Scope
from marscope.core.folders import cache_folder
from marscope.corpus.loading import analyse_entries, for_editing, read_documents
from marscope.pipeline.inputs import Inputs
from marscope.studies.learning.project import Learner, project_for
from marscope_tui.app import Marscope
from marscope_tui.screens.review.annotating import AnnotatingScreen
from speed import SIZE, milliseconds, press, report

PAUSE = 0.1
KEYS_WHEN_IDLE = 40


def time_fitting(folder: Path) -> None:
    learner, inputs = Learner(project_for([folder])), Inputs([folder / "gold"])
    documents = read_documents(inputs)
    baseline = milliseconds(lambda: list(analyse_entries(inputs, documents, learner.base.method)))
    fitting = milliseconds(learner.learn)
    print(f"Baseline: analysing {len(documents)} documents afresh, {baseline / 1000:.1f} s")
    print(f"  fitting on them: {fitting / 1000:.1f} s, {fitting / baseline:.2f} × baseline")


async def time_keys(folder: Path) -> None:
    inputs = for_editing(Inputs([folder], mentions=Scope.ALL, learns=True).in_project())
    preset = Learner(project_for([folder]), inputs).latest(Scope.ALL)
    app = Marscope(inputs, preset, screen=AnnotatingScreen)
    async with app.run_test(size=SIZE) as pilot:
        while not isinstance(app.review, AnnotatingScreen) or not app.review.learning.is_busy:
            await pilot.pause(PAUSE)
        learning, session = app.review.learning, app.review.session
        history = session.entry.key.gold.history

        async def edit() -> float:
            await asyncio.sleep(PAUSE)
            before = len(history)
            return await press(app, "enter", lambda: len(history) > before)

        await edit()  # The first one creates the review file, with or without learning.
        busy = []
        while learning.is_busy:
            busy.append(await edit())
        idle = [await edit() for _ in range(KEYS_WHEN_IDLE)]
        session.open_near(0, len(session.entry.document.text))
        taking_over = await press(app, "n", lambda: session.preset is not preset)
    baseline = statistics.median(idle)
    print(f"Baseline: an edit when the app is idle, {baseline:.1f} ms")
    report("an edit while it fits", busy, baseline)
    print(f"  the slowest of those {max(busy):.0f} ms, and taking over {taking_over:.0f} ms")


def main(corpus: Path, count: int = 50) -> None:
    resource_tracker.ensure_running()
    gc.set_threshold(100_000)  # As the command line does.
    documents = read_documents(Inputs([corpus]))
    with tempfile.TemporaryDirectory() as scratch:
        models = cache_folder() / "models"
        os.environ["MARSCOPE_DATA"] = os.environ["MARSCOPE_CACHE"] = scratch
        Path(scratch, "models").symlink_to(models)
        folder = Path(scratch, "project")
        write_without_gold(documents[count : count + 1], folder / "raw")
        (folder / "gold").mkdir()
        for document in documents[:count]:
            shutil.copy(str(document.path), folder / "gold")
        (folder / "marscope.toml").write_text('version = 1\ndocuments = ["raw", "gold"]\n')
        time_fitting(folder)
        asyncio.run(time_keys(folder))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
