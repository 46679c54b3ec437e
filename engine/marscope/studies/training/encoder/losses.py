"""How far the network's reading of one window is from gold."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from marscope.core.arrays import NOTHING
from marscope.language.mentions import FOREIGN_KINDS, Kind
from marscope.models.choosing import DOUBTFUL
from marscope.models.detector import LONGEST_SPAN
from marscope.models.finder import Detected, Finder
from marscope.models.frozen import Mentions, Window
from marscope.studies.training.encoder.examples import Example, Labels

# What each counts for, beside the link of a noun phrase. Pronouns are what most users ask about.
PRONOUN_LINK, SPAN, HEAD, KIND, TYPE = 2.5, 1.0, 0.3, 0.2, 0.3
# Partial gold has few links, which would be drowned by those of other documents.
RARE_PRONOUN_LINK = 10.0
PRONOUN = FOREIGN_KINDS.index(Kind.FOREIGN_PRONOUN)


class Judged(NamedTuple):
    """Beside the `loss`: how many of gold's links there are, and how many the network gets right;
    how many spans it and gold have together, and how many of those are in both."""

    loss: Tensor
    links: int = 0
    right_links: int = 0
    spans: int = 0
    right_spans: int = 0


class LabelColumns(NamedTuple):
    """The `Labels` of the known mentions, with a tensor for each field."""

    entity: Tensor
    head: Tensor
    kind: Tensor
    type: Tensor
    has_no_antecedent: Tensor


def judge(finder: Finder, example: Example, window: Window, file: Path) -> Judged:
    finder.read(window, example.states(file))
    detected = finder.detect(example.given, example.is_whole and not example.is_own)
    assert finder.known
    mentions = finder.known.mentions
    spans = zip(mentions.first.tolist(), mentions.last.tolist(), strict=True)
    table = np.array([example.labels.get(span, Labels()) for span in spans], int)
    gold = LabelColumns(*example.reader.tensor(table.reshape(-1, len(Labels._fields))).T)
    own = torch.arange(len(table) - len(detected.spans), len(table), device=gold.entity.device)

    links = _links(finder, example, mentions, gold, own, detected.described.kinds.argmax(dim=1))
    found = _spans(example, window, detected) if example.is_whole else Judged(torch.tensor(0))
    loss = links.loss + found.loss + _descriptions(detected, gold, own, window.stretch.start)
    finder.leave()
    return Judged(loss / 100, links.links, links.right_links, found.spans, found.right_spans)


def _spans(example: Example, window: Window, detected: Detected) -> Judged:
    start, _, end = window.stretch
    first, last = example.given.certain.T
    fits = (first >= start) & (last < end) & (last - first < LONGEST_SPAN)
    is_gold = np.zeros(detected.scores.shape, bool)
    is_gold[first[fits] - start, (last - first)[fits]] = True

    is_possible = detected.scores.isfinite()
    scores, wanted = detected.scores[is_possible], example.reader.tensor(is_gold)[is_possible]
    loss = functional.binary_cross_entropy_with_logits(scores, wanted.float(), reduction="sum")
    is_found = scores > DOUBTFUL
    together, both = is_found.sum() + fits.sum(), 2 * (is_found & wanted).sum()
    return Judged(SPAN * loss, spans=int(together), right_spans=int(both))


def _descriptions(detected: Detected, gold: LabelColumns, own: Tensor, start: int) -> Tensor:
    def loss(scores: Tensor, labels: Tensor) -> Tensor:
        return functional.cross_entropy(scores, labels, ignore_index=NOTHING, reduction="sum")

    heads, kinds, types, _ = detected.described
    of_heads = loss(heads, (gold.head[own] - start).clamp(min=NOTHING))
    return HEAD * of_heads + KIND * loss(kinds, gold.kind[own]) + TYPE * loss(types, gold.type[own])


def _links(
    finder: Finder,
    example: Example,
    mentions: Mentions,
    gold: LabelColumns,
    own: Tensor,
    kinds: Tensor,
) -> Judged:
    """Any mention of the right chain will do, so their probabilities are added."""
    is_taught = (gold.entity[own] >= 0) | (gold.has_no_antecedent[own] > 0) | example.is_whole
    anaphors = own[is_taught]
    if not len(anaphors):
        return Judged(torch.tensor(0))
    scores = finder.link(anaphors)
    in_chain = (gold.entity == gold.entity[anaphors, None]) & (gold.entity >= 0)
    in_chain &= scores[:, 1:].isfinite()
    is_linked = in_chain.any(dim=1)
    is_new = ~is_linked & ((gold.has_no_antecedent[anaphors] > 0) | example.is_whole)

    unknown = torch.zeros_like(in_chain)
    if example.is_partial:
        # Another phrase with the noun of an antecedent, or of the anaphor, may be right too.
        same_noun = mentions.noun[:, None] == mentions.noun
        has_right_noun = (in_chain.float() @ same_noun.float() > 0) | same_noun[anaphors]
        first, last = example.given.wanted.T
        is_pronoun = torch.isin(mentions.head, example.reader.tensor(first[first == last]))
        unknown = (gold.entity < 0) & (is_pronoun | has_right_noun) & is_linked[:, None]
    may_be_new = is_new | example.is_whole | example.is_own
    scores = scores.masked_fill(torch.cat([~may_be_new[:, None], unknown], dim=1), -math.inf)

    can_win = is_linked | is_new
    scores, right = scores[can_win], torch.cat([is_new[:, None], in_chain], dim=1)[can_win]
    losses = scores.logsumexp(dim=1) - scores.masked_fill(~right, -math.inf).logsumexp(dim=1)
    of_pronoun = RARE_PRONOUN_LINK if example.is_partial else PRONOUN_LINK
    weights = torch.where(kinds[is_taught][can_win] == PRONOUN, of_pronoun, 1)
    is_right = right.gather(1, scores.argmax(dim=1, keepdim=True))[:, 0] & is_linked[can_win]
    return Judged((losses * weights).sum(), int(is_linked.sum()), int(is_right.sum()))
