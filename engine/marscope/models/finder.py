"""One document on its way through the trained network, in use and in training alike."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from marscope.core.arrays import Floats, Ints
from marscope.core.document import Form
from marscope.language.discourse import Discourse
from marscope.models.choosing import AT_LAST, CERTAIN, fitting_together, likely_spans
from marscope.models.coreference import Known, Network
from marscope.models.detector import LONGEST_SPAN, Described
from marscope.models.frozen import FrozenReader, Window
from marscope.models.layers import Output

WANTED = Form.PRONOUN, Form.COORDINATION


class Given(NamedTuple):
    """Spans that do not depend on the detector, each array (spans, 2) with first and last words.
    Those that are `certain` are mentions, and the `wanted` get links if they fit among them.
    If they `are_all`, the detector adds none."""

    certain: Ints
    wanted: Ints
    are_all: bool = False

    @classmethod
    def of(cls, text: Discourse, certain: Sequence[tuple[int, int]] = ()) -> "Given":
        """In English every third-person pronoun is wanted, since each gets an answer. So is every
        coordination: GUM marks only those that are mentioned again, which no detector foresees."""
        wanted = [(p.first, p.last) for p in text.phrases if p.form in WANTED]
        if text.given:
            certain, wanted = text.given.spans, []
        certain_, wanted_ = (np.array(spans, int).reshape(-1, 2) for spans in (certain, wanted))
        return cls(certain_, wanted_, are_all=bool(text.given))


class Detected(NamedTuple):
    """The mentions of a window's own words. Each has its first and last word among the `spans`,
    its word among the `heads`, and its log `odds`. `scores` are the detector's for all spans."""

    spans: Ints
    heads: Ints
    odds: Floats
    described: Described
    scores: Tensor


class Finder:
    """It is shown the windows in order. For each, it must `read`, then `detect` or `take` the
    mentions, and then it can `link` them to all that it knows."""

    def __init__(self, network: Network, reader: FrozenReader) -> None:
        self._network = network
        self._reader = reader
        self.known: Known | None = None

    def read(self, window: Window, states: Tensor, frozen: Sequence[Output] = ()) -> None:
        """`states` are those of the last of the `frozen` layers."""
        adapted = self._network.adapted(self._reader.roberta.model.encoder.layer, states)
        self._window, self._states, self._outputs = window, states, [*frozen, *adapted]
        self._words = adapted[-1].states[window.places]

    def detect(self, given: Given, other_guidelines: bool = False) -> Detected:
        detector, tensor = self._network.detector, self._reader.tensor
        assert detector
        start, own, _ = self._window.stretch
        words = detector.read(self._words)
        scores = detector.score_spans(words, self._window.sentences, other_guidelines)
        table = scores.detach().cpu().numpy().copy()
        table[: own - start] = -np.inf

        certain, wanted = (spans[self._is_own(spans)] for spans in (given.certain, given.wanted))
        likely = certain[:0] if given.are_all else likely_spans(table) + start
        spans = np.concatenate([certain, likely, wanted])
        first, last = spans.T - start
        odds = table[first, (last - first).clip(max=LONGEST_SPAN - 1)]
        ranks = odds.copy()
        ranks[: len(certain)], ranks[len(spans) - len(wanted) :] = CERTAIN, AT_LAST

        described = detector.describe(words, tensor(first), tensor(last), other_guidelines)
        heads = described.heads.argmax(dim=1).cpu().numpy() + start
        kept = fitting_together(spans, heads, ranks)
        described = described.only(tensor(kept))
        pooled = torch.softmax(described.heads, dim=1) @ self._words.float()
        self._add(spans[kept], heads[kept], pooled, described.vectors)
        return Detected(spans[kept], heads[kept], odds[kept], described, scores)

    def take(self, spans: Ints, heads: Ints, kinds: Ints) -> None:
        """For a network without a detector: the parser's mentions in the window's own words."""
        assert self._network.kinds
        words = self._words[self._reader.tensor(heads - self._window.stretch.start)]
        self._add(spans, heads, words, self._network.kinds(self._reader.tensor(kinds)))

    def link(self, anaphors: Tensor) -> Tensor:
        """The `anaphors` index the known mentions, and the window's own are the last of those."""
        assert self.known
        return self._network.score_pairs(self._window, self._outputs, self.known, anaphors)

    def leave(self) -> None:
        """Forget all of the window that the next does not need."""
        del self._window, self._states, self._outputs, self._words
        self.known = self.known and self.known.within_reach()

    def _is_own(self, spans: Ints) -> Ints:
        _, own, end = self._window.stretch
        return np.asarray((spans[:, 0] >= own) & (spans[:, 1] < end))

    def _add(self, spans: Ints, heads: Ints, head_vectors: Tensor, described: Tensor) -> None:
        mentions = self._reader.mentions(spans[:, 0], spans[:, 1], heads)
        phrases = self._window.masks(mentions.first, mentions.last)
        new = Known(mentions, self._network.vectors(head_vectors, phrases, self._states, described))
        self.known = self.known.then(new) if self.known else new
