"""How many keys it takes to set a pronoun's gold: python benchmarks/keys.py CORPUS [PRESET]

A script annotates copies without gold through the app, by the corpus's gold, and takes the first of
these that gives the right result: Enter, a digit or x, a nearby row, the list of entities, marking
by search. The baseline is SLATE, which takes 8 keys at best.
"""

import asyncio
import os
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

from textual import events

from marscope.annotate import edits
from marscope.annotate.marker import Marker
from marscope.annotate.session import Session
from marscope.core.document import Mention, Span
from marscope.corpus.loading import analyse_entries, read_documents
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import State, Truth
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset
from marscope_tui.app import Marscope

SLATE = 8
NEARBY = 4


def route(session: Session, gold: CorpusEntry) -> tuple[str, list[str]]:
    case, pronoun, entry = session.question, session.pronoun or 0, session.entry
    wanted = gold.key.truths[pronoun]
    assert case

    def is_right(mention: Mention | None) -> bool:
        heads = entry.analysis.syntax.words_in(*mention.heads) if mention else []
        return bool(wanted.heads.intersection(heads))

    if wanted.state is not State.LINKED:
        return "x", ["x"]
    rows = [row for row, choice in enumerate(case.choices) if is_right(choice.mention)]
    if case.start in rows:
        return "Enter", ["enter"]
    if number := next(filter(None, (case.choices[row].number for row in rows)), None):
        return "a digit", [str(number)]
    for row in (row for row in rows if abs(row - case.start) <= NEARBY):
        return "a row", [*("j" if row > case.start else "k") * abs(row - case.start), "enter"]
    for row, listed in enumerate(
        edits.entities_for(session.overview, case.mention, session.scope)[:NEARBY]
    ):
        if is_right(listed.nearest):
            return "the list", ["l", *["down"] * row, "enter"]
    return "marking", min(searches(entry, case.span, wanted), key=len)


def searches(entry: CorpusEntry, pronoun: Span, wanted: Truth) -> list[list[str]]:
    syntax, marker, found = entry.analysis.syntax, Marker(entry, pronoun), []
    for head in (span for span in map(syntax.word_span, wanted.heads) if span < pronoun):
        word = entry.document.prose.quote(head)
        for typed in {word[:size] for size in (1, 2, 3, 5)}:
            marker.find(typed, pronoun.start, -1)
            for again in range(50):
                if marker.span == head:
                    found.append(["m", "slash", *typed, "enter", *"n" * again, "enter"])
                    break
                marker.find(typed, marker.span.start, -1)
    return found


async def annotate(copy: Path, golds: list[CorpusEntry], name: str) -> None:
    app, ways, keys, right = Marscope(Inputs([copy]), load_preset(name)), Counter[str](), 0, 0
    async with app.run_test(size=(120, 40)) as pilot:
        await app.workers.wait_for_complete()
        await pilot.pause(0.5)
        assert app.review
        session = app.review.session
        for done in range(1, session.corpus.tables.anaphors + 1):
            way, pressed = route(session, golds[session.document])
            ways[way], keys = ways[way] + 1, keys + len(pressed)
            for key in pressed:
                app.post_message(events.Key(key, key if len(key) == 1 else None))
            async with asyncio.timeout(10):
                while session.reviewed() < done:
                    await asyncio.sleep(0.005)
    truths = [truth for gold in golds for truth in gold.key.truths]
    for made, wanted in zip(session.corpus.truths, truths, strict=True):
        right += bool(made.heads & wanted.heads) or not (made.heads or wanted.heads)
    mean = keys / len(truths)
    print(f"{len(truths)} pronouns, {right} of them now as in the corpus")
    print(f"{mean:.2f} keys each, {mean / SLATE:.2f} × the baseline")
    print(", ".join(f"{way} {count}" for way, count in ways.most_common()))


def main(corpus: Path, name: str = "mars") -> None:
    inputs = Inputs([corpus])
    golds = list(analyse_entries(inputs, read_documents(inputs), load_preset(name).method))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MARSCOPE_DATA"] = scratch
        for number, gold in enumerate(golds):
            bare = re.sub(r"(Entity|SplitAnte)=[^|\n]*", "Gold=No", gold.document.source.decode())
            Path(scratch, f"{number:04}.conllu").write_text(bare, encoding="utf-8")
        asyncio.run(annotate(Path(scratch), golds, name))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
