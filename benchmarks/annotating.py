"""What it takes to annotate whole chains: python benchmarks/annotating.py CORPUS OUT [SHARE]

A script that knows the gold of a CoNLL-U corpus annotates copies without gold, through the app's
keys, with `plus` proposing. It decides every mention, and adds those of a chain that were not
proposed. With a SHARE such as 0.2, it decides only that share, the least certain first, and accepts
the rest. The result is exported to OUT as jsonlines.
"""

import asyncio
import os
import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import copy
from pathlib import Path

import numpy as np
from textual import events

from marscope.annotate import edits, moving
from marscope.annotate.marker import Marker
from marscope.annotate.session import Session
from marscope.core.clusters import Clusters, Convention
from marscope.core.document import Document, Mention, Scope, Span, Spans
from marscope.corpus.loading import read_documents
from marscope.evaluation.chains.heads import Placer
from marscope.evaluation.chains.metrics import ChainScores
from marscope.evaluation.chains.truth import ChainTruth
from marscope.export.files import Export, Target
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset
from marscope_tui.app import Marscope

GOLD = re.compile(r"(Entity|SplitAnte|Bridge)=[^|\n]*")
NAMES = {
    "[": "left_square_bracket",
    "]": "right_square_bracket",
    "{": "left_curly_bracket",
    "}": "right_curly_bracket",
    "+": "plus",
    "/": "slash",
    ";": "semicolon",
}
Keys = list[str]


class Plan:
    """The chain of each mention to be annotated. A proposal stands for the gold mention with its
    words or its head, and is left with its own boundaries."""

    def __init__(self, gold: Document, session: Session) -> None:
        self.placer = Placer(gold, session.entry.analysis.syntax)
        proposed = {m.spans: m for m in session.overview.markables.walk((), 1)}
        self.proposals = len(proposed)
        wanted = gold.annotation.entity_at
        by_head = defaultdict(list)
        for spans in sorted(proposed.keys() - wanted.keys()):
            by_head[self.placer.place(Mention(spans)).head].append(spans)
        self.chain_of: dict[Spans, str] = {}
        for spans, entity in wanted.items():
            if len(entity.mentions) > 1:
                same_head = by_head[self.placer.place(Mention(spans)).head]
                stand_in = same_head.pop() if spans not in proposed and same_head else spans
                self.chain_of[stand_in] = entity.id

    def earlier(self, mention: Mention) -> list[Spans]:
        chain = self.chain_of.get(mention.spans)
        return sorted(s for s, own in self.chain_of.items() if own == chain and s < mention.spans)


class Annotator:
    def __init__(self, app: Marscope, golds: list[Document]) -> None:
        assert app.review
        self.app = app
        self.session = session = app.review.session
        self.keys = Counter[str]()
        self.ways = Counter[str]()
        self.plans = []
        for number, gold in enumerate(golds):
            session.open_document(number)
            self.plans.append(Plan(gold, session))
        session.open_document(0)
        app.review.draw()

    async def press(self, way: str, keys: Keys) -> None:
        """It returns when the keys have made an edit, or moved."""
        self.ways[way] += 1
        self.keys[way] += len(keys)
        before = self._state
        for key in keys:
            self.app.post_message(events.Key(NAMES.get(key, key), key if len(key) == 1 else None))
        async with asyncio.timeout(120):
            while self._state == before or self.app.screen is not self.app.review:
                await asyncio.sleep(0.002)

    @property
    def _state(self) -> tuple[int, int, Mention | None]:
        return len(self.session.log.steps), self.session.document, self.session.mention

    async def decide_all(self) -> int:
        """Returns the number of mentions that it has visited."""
        session, visited = self.session, 0
        while session.question and not session.question.is_decided:
            if missing := self._missing():
                await self.press("adding", ["+", *self._marking(missing), "enter"])
            visited += 1
            await self.press(*self._decision())
            if moving.is_ready_to_sign_off(session):
                await self.press("signing off", ["Z"])
        return visited

    async def decide_share(self, share: float) -> int:
        count = round(share * sum(plan.proposals for plan in self.plans))
        for number in range(count):
            if number == 0 or moving.is_ready_to_sign_off(self.session):
                await self.press("moving", ["z"])
            await self.press(*self._decision())
        for _ in self.plans:
            is_ready = moving.is_ready_to_sign_off(self.session)
            await self.press("accepting the rest", ["Z"] if is_ready else ["Z", "2"])
        return count

    def _missing(self) -> Span | None:
        """A mention of a chain that was passed without being proposed."""
        markables, here = self.session.overview.markables, self.session.mention
        assert here
        is_last = all(
            mention.spans in markables.decided for mention in markables.walk(here.spans, 1)
        )
        for spans in sorted(self.plans[self.session.document].chain_of):
            if (
                len(spans) == 1
                and (spans < here.spans or is_last)
                and Mention(spans) not in markables
            ):
                return spans[0]
        return None

    def _decision(self) -> tuple[str, Keys]:
        session, case = self.session, self.session.question
        assert case
        overview = session.overview
        earlier = self.plans[session.document].earlier(case.mention)
        earlier = [spans for spans in earlier if Mention(spans) in overview.markables]
        if not earlier:
            return ("Enter", ["enter"]) if not case.choices[case.start].mention else ("x", ["x"])

        def is_right(mention: Mention | None) -> bool:
            return mention is not None and mention.spans in earlier

        rows = [n for n, choice in enumerate(case.choices) if is_right(choice.mention)]
        if case.start in rows:
            return "Enter", ["enter"]
        if rows and (number := case.choices[rows[0]].number):
            return "a digit", [str(number)]
        listed = edits.entities_for(overview, case.mention, Scope.ALL)
        if right := next((each for each in listed if is_right(each.nearest)), None):
            if right.referent.number:
                return "a letter", [";", *right.referent.letter]
            words = re.findall("[a-z]+", right.words)
            prefixes = {word[:size] for word in words for size in range(1, 6)}
            ways = (
                [*typed, *["down"] * found.index(right)]
                for typed in sorted({"", *prefixes})
                if right in (found := edits.narrowed(listed, typed))
            )
            return "the list", ["l", *min(ways, key=len), "enter"]
        return "marking", ["m", *self._marking(earlier[-1][0], is_antecedent=True), "enter"]

    def _marking(self, wanted: Span, is_antecedent: bool = False) -> Keys:
        """The fewest keys that it can find to mark a span."""
        entry, case = self.session.entry, self.session.question
        assert case
        syntax = entry.analysis.syntax
        start = case.mention.heads[0]
        if is_antecedent:
            spans = case.choices[case.start].spans
            word_before = syntax.word_span(max(syntax.words_in(case.span)[0] - 1, 0))
            start = spans[0] if spans else word_before
        marker = Marker(entry, start)
        goal = syntax.words_in(wanted)
        ways = []
        for keys, moved in self._approaches(marker, start, goal, is_antecedent):
            for enclosing in range(3):
                words = syntax.words_in(moved.span)
                if words[0] <= goal[-1] and goal[0] <= words[-1]:
                    left, right = words[0] - goal[0], goal[-1] - words[-1]
                    edges = "[" * left + "]" * right + "{" * -left + "}" * -right
                    ways.append([*keys, *"+" * enclosing, *edges])
                moved.enclose()
        return min(ways, key=len)

    def _approaches(
        self, marker: Marker, start: Span, goal: list[int], is_antecedent: bool
    ) -> Iterator[tuple[Keys, Marker]]:
        """Ways to reach a word of the goal: by words, by phrases, or by a search."""
        entry = self.session.entry
        syntax = entry.analysis.syntax
        here = syntax.words_in(marker.span)
        for word in goal:
            moved = copy(marker)
            moved.go_to(syntax.word_span(word))
            if word > here[-1]:
                yield ["right"] * (word - here[-1]), moved
            elif word < here[0]:
                yield ["left"] * (here[0] - word), moved
            text = entry.document.prose.quote(syntax.word_span(word)).lower()
            for typed in (text[:size] for size in range(1, 5) if text[:size].isalpha()):
                moved = copy(marker)
                if is_antecedent and self.session.question:
                    moved.find(typed, self.session.question.span.start, -1)
                else:
                    moved.find_nearest(typed, start.start)
                if typed.isascii() and syntax.words_in(moved.span) == [word]:
                    yield ["/", *typed, "enter"], moved
                    break
        for direction, key in ((-1, "up"), (1, "down")):
            moved = copy(marker)
            for steps in range(5):
                fresh = copy(moved)
                fresh.go_to(moved.span)
                yield [key] * steps, fresh
                moved.step_phrase(direction)

    def conll(self, golds: list[Document]) -> float | None:
        counts = []
        for gold, plan, entry in zip(golds, self.plans, self.session.corpus.entries, strict=True):
            truth = ChainTruth(gold.annotation.entities, plan.placer, Convention())
            counts.append(truth.counts(Clusters.of(entry.key.gold.entities())))
        return ChainScores(np.arange(len(golds)), np.array(counts)).CoNLL


async def annotate(folder: Path, golds: list[Document], share: float) -> None:
    app = Marscope(Inputs([folder], mentions=Scope.ALL), load_preset("plus", Scope.ALL))
    async with app.run_test(size=(80, 24)) as pilot:
        await app.workers.wait_for_complete()
        while not app.review or app.review.work or app.screen is not app.review:
            await pilot.pause(0.1)
        annotator = Annotator(app, golds)
        with app.batch_update():  # Nobody is looking, so nothing need be painted.
            work = annotator.decide_share(share) if share < 1 else annotator.decide_all()
            visited = await work
    keys = annotator.keys.total()
    print(f"{visited} mentions visited with {keys} keys: {keys / visited:.2f} each")
    for way, count in annotator.ways.most_common():
        print(f"  {way}: {count} times, {annotator.keys[way]} keys")
    print(f"CoNLL F1 against the corpus: {annotator.conll(golds):.2f}")


def main(corpus: Path, out: Path, share: float = 1) -> None:
    golds = read_documents(Inputs([corpus]))
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["MARSCOPE_DATA"] = str(Path(scratch, "data"))
        folder = Path(scratch, "copies")
        folder.mkdir()
        for number, gold in enumerate(golds):
            bare = GOLD.sub("Gold=No", gold.source.decode())
            (folder / f"{number:04}.conllu").write_text(bare, encoding="utf-8")
        asyncio.run(annotate(folder, golds, share))
        Export(Inputs([folder]), Target.JSONLINES, out).run()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *map(float, sys.argv[3:]))
