"""From saving a rule to its figures on screen: python benchmarks/own_rules.py CORPUS [PRESET...]

CORPUS has gold, such as GUM's development set. The baseline is what the user would do without the
app: run "marscope evaluate --rules" again after the same kind of edit, with everything else cached.
The rule is a slow one, since it reads all the text before each candidate.
"""

import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from unittest import mock

from marscope.language.parser import Parser
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset
from marscope.scoring.rules import Rule
from marscope_tui.app import Marscope

SAVES = 7
RULES = """
from marscope import Finding, indicator

@indicator("PAREN", "in parentheses", no=0, yes=-2)
def in_parentheses(pronoun, candidate, text):
    before = [word.form for word in text.words[: candidate.head.index]]
    if before.count("(") > before.count(")"):
        return Finding("yes", "inside parentheses, version {}")

@indicator("SAME", "a rule that is never edited", no=0, yes=0)
def never_edited(pronoun, candidate, text):
    return None
"""


async def until(holds: Callable[[], object]) -> None:
    async with asyncio.timeout(600):
        while not holds():
            await asyncio.sleep(0.005)


async def in_the_app(corpus: Path, name: str, file: Path) -> list[tuple[float, float]]:
    """For each save, the seconds on the clock and those of this process's own work."""
    inputs = Inputs([corpus], review=file.with_name("review.marscope"), rules=[file])
    app = Marscope(inputs, load_preset(name, rules=file))
    async with app.run_test(size=(120, 40)) as pilot:
        await until(lambda: app.review and app.review.trials.trial)
        assert app.review
        trials, times = app.review.trials, []
        for version in range(SAVES):
            await until(lambda: not app.workers)
            before = trials.trial
            others = [r for r in trials.session.preset.method.rules if r.id != "PAREN"]
            with ExitStack() as watching:
                calls = [watching.enter_context(spy) for spy in spies(others)]
                started = time.perf_counter(), time.process_time()
                file.write_text(RULES.format(version))
                await until(lambda before=before: trials.trial is not before)  # type: ignore[misc]
                await pilot.pause(0)
                times.append((time.perf_counter() - started[0], time.process_time() - started[1]))
            parses, *examinations = calls
            ran = {call.args[0].id for spy in examinations for call in spy.call_args_list}
            if parses.called or ran != {"PAREN"}:
                sys.exit(f"Parsed: {parses.called}. Rules that ran: {sorted(ran)}.")
    return times


def spies(rules: list[Rule]) -> list[Any]:
    """On the parser, and then on each kind of rule."""
    kinds = {next(kind for kind in type(r).__mro__ if "examine" in vars(kind)) for r in rules}
    methods = [(Parser, "parse"), *((kind, "examine") for kind in kinds)]
    return [
        mock.patch.object(kind, method, autospec=True, side_effect=getattr(kind, method))
        for kind, method in methods
    ]


def by_command(corpus: Path, name: str, file: Path) -> float:
    file.write_text(RULES.format(time.time()))
    command = ["evaluate", str(corpus), "--preset", name, "--rules", str(file), "--no-review"]
    started = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "marscope_tui", *command], check=True, capture_output=True
    )
    return time.perf_counter() - started


def main(corpus: Path, names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MARSCOPE_DATA"] = scratch
        file = Path(scratch, "mine.py")
        for name in names:
            file.write_text(RULES.format("first"))
            clock, work = zip(*asyncio.run(in_the_app(corpus, name, file)), strict=True)
            baseline, median = by_command(corpus, name, file), statistics.median(clock)
            print(
                f"{name}: median {median:.2f} s, slowest {max(clock):.2f} s, of which "
                f"{statistics.median(work):.2f} s is CPU; {median / baseline:.2f} × the command's "
                f"{baseline:.1f} s. No text was parsed, and no other rule ran."
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["mars", "plus"])
