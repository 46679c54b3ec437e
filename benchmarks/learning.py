"""What learning saves: python benchmarks/learning.py CORPUS PRESET [DOCUMENTS]

The script of annotating.py decides every mention of copies without gold, in a project, and signs
each document off. The PRESET is `project`, or for learning off the one that it starts from. A
correction is any edit but Enter and the sign-off. The script waits for each fit, as a person
would never need to, and has its proposals from the document after the next.
"""

import asyncio
import os
import sys
import tempfile
from dataclasses import replace
from multiprocessing import resource_tracker
from pathlib import Path

from annotating import Annotator, opened, write_without_gold
from marscope.core.document import Document, Scope
from marscope.corpus.loading import for_editing, read_documents
from marscope.pipeline.inputs import Inputs
from marscope.studies.learning.project import is_project, preset_for
from marscope_tui.app import Marscope
from marscope_tui.screens.review.annotating import AnnotatingScreen

NO_CORRECTIONS = ("Enter", "moving", "signing off", "accepting a paragraph")


async def annotate(folder: Path, golds: list[Document], name: str) -> None:
    inputs = for_editing(Inputs([folder], mentions=Scope.ALL).in_project())
    preset = preset_for([folder], name, Scope.ALL)
    app = Marscope(replace(inputs, learns=is_project(name)), preset, screen=AnnotatingScreen)
    async with opened(app) as pilot:
        assert isinstance(app.review, AnnotatingScreen)
        annotator, learning = Annotator(app, golds), app.review.learning
        print("document\tmentions\tcorrections\tkeys")
        for gold in golds:
            annotator.ways.clear()
            annotator.keys.clear()
            mentions = len(annotator.plan.entity_at)
            with app.batch_update():
                await annotator.annotate_document(is_reader=False)
            ways = annotator.ways.items()
            corrections = sum(times for way, times in ways if way not in NO_CORRECTIONS)
            print(gold.id, mentions, corrections, annotator.keys.total(), sep="\t", flush=True)
            learning.catch_up()
            while learning.is_busy and gold not in golds[-2:]:
                await pilot.pause(0.1)


def main(corpus: Path, preset: str, count: str = "") -> None:
    resource_tracker.ensure_running()
    golds = read_documents(Inputs([corpus]))[: int(count) if count else None]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MARSCOPE_DATA"] = str(Path(scratch, "data"))
        folder = Path(scratch, "project")
        write_without_gold(golds, folder / "texts")
        (folder / "marscope.toml").write_text('version = 1\ndocuments = ["texts"]\n')
        asyncio.run(annotate(folder, golds, preset))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
