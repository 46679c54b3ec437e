"""The genetic search for indicator scores (section 2.4 of the paper)."""

import operator
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from statistics import fmean
from typing import NamedTuple

import numpy as np
from deap import algorithms, base, tools

from marscope.core.arrays import Ints
from marscope.core.errors import MarscopeError
from marscope.evaluation.corpus import Corpus
from marscope.scoring.preset import Preset
from marscope.scoring.resolver import Rescorer, resolve

POPULATION = 40
GENERATIONS = 60
# Generations without a better best, after which the search ends early.
PATIENCE = 15
ELITE = 2
CROSSOVER, MUTATION = 0.7, 0.6
LIMIT = 5.0


class Generation(NamedTuple):
    """Success rates, in percent. Generation 0 is the starting preset alone."""

    number: int
    best: float
    mean: float


Watch = Callable[[Generation], None]


class Fitness(base.Fitness):  # type: ignore[misc]
    weights = (1.0,)


class Chromosome(list[float]):
    """One real gene for each outcome of each indicator that is on."""

    def __init__(self, genes: Sequence[float]) -> None:
        super().__init__(genes)
        self.fitness = Fitness()


def search(corpus: Corpus, preset: Preset, seed: int, watch: Watch) -> Preset:
    """The preset with the scores that resolve most anaphors of this very corpus.

    The starting scores are in the first population, so the result is never worse than they are.
    """
    indicators = [rule for rule in preset.active_indicators if rule.is_searched]
    right = [truth.heads for truth in corpus.truths]
    anaphors = sum(map(bool, right))
    if not indicators:
        raise MarscopeError(f"preset {preset.name} has no indicator that is on, so none to tune")
    if not anaphors:
        raise MarscopeError("no pronoun has an antecedent in gold, so there is nothing to tune on")
    sizes = {rule.id: len(preset.own_scores(rule)) for rule in indicators}
    untuned = {id_: weight for id_, weight in preset.weights.items() if id_ not in sizes}
    batches = Batches(corpus, preset)
    known: dict[tuple[float, ...], int] = {}

    def preset_of(genes: Sequence[float]) -> Preset:
        stream = iter(genes)
        scores = {id_: tuple(islice(stream, size)) for id_, size in sizes.items()}
        return replace(preset, weights=untuned, rescored={**preset.rescored, **scores})

    def resolved(chromosomes: list[Chromosome]) -> list[int]:
        """How many anaphors each gets right."""
        new = [genes for genes in dict.fromkeys(map(tuple, chromosomes)) if genes not in known]
        for genes, heads in zip(new, batches.heads(list(map(preset_of, new))), strict=True):
            known[genes] = sum(map(operator.contains, right, heads.tolist()))
        return [known[tuple(chromosome)] for chromosome in chromosomes]

    best = Chromosome([float(score) for rule in indicators for score in preset.scores(rule)])
    breeder, found_at = Breeder(seed), 0
    at_the_start = 100 * resolved([best])[0] / anaphors
    watch(Generation(0, best=at_the_start, mean=at_the_start))
    population = breeder.first_population(best)
    for number in range(1, GENERATIONS + 1):
        counts = resolved(population)
        for chromosome, count in zip(population, counts, strict=True):
            chromosome.fitness.values = (count,)
        if max(counts) > known[tuple(best)]:
            best, found_at = population[counts.index(max(counts))], number
        watch(Generation(number, 100 * max(counts) / anaphors, 100 * fmean(counts) / anaphors))
        if number - found_at >= PATIENCE:
            break
        population = breeder.breed(population)
    seen = frozenset(entry.document.short_digest for entry in corpus.entries)
    return replace(preset_of(best), tuned_on=preset.tuned_on | seen)


class Breeder:
    """DEAP's operators: tournament selection, blend crossover and Gaussian mutation."""

    _lock = threading.Lock()

    def __init__(self, seed: int) -> None:
        self._state = random.Random(seed).getstate()
        self._toolbox = base.Toolbox()
        self._toolbox.register("clone", Chromosome)
        self._toolbox.register("mate", tools.cxBlend, alpha=0.3)
        self._toolbox.register("mutate", tools.mutGaussian, mu=0, sigma=0.8, indpb=0.15)

    def first_population(self, ancestor: Chromosome) -> list[Chromosome]:
        scatter = partial(tools.mutGaussian, mu=0, sigma=1, indpb=0.7)
        with self._own_generator():
            offspring = [_tidy(*scatter(Chromosome(ancestor))) for _ in range(POPULATION - 1)]
        return [ancestor, *offspring]

    def breed(self, population: list[Chromosome]) -> list[Chromosome]:
        with self._own_generator():
            parents = tools.selTournament(population, POPULATION - ELITE, tournsize=3)
            children = algorithms.varAnd(parents, self._toolbox, CROSSOVER, MUTATION)
        return [*tools.selBest(population, ELITE), *map(_tidy, children)]

    @contextmanager
    def _own_generator(self) -> Iterator[None]:
        """DEAP draws from the one global generator, which other searches and programs also use."""
        with self._lock:
            theirs = random.getstate()
            random.setstate(self._state)
            try:
                yield
            finally:
                self._state = random.getstate()
                random.setstate(theirs)


def _tidy(genes: Sequence[float]) -> Chromosome:
    """Two decimals read well on the screen and in a file, and are just what was measured."""
    within_limits = np.array(genes).clip(-LIMIT, LIMIT).tolist()
    # Adding 0 turns -0.0 into 0.0.
    return Chromosome([round(gene, 2) + 0 for gene in within_limits])


# A batch is full once it reaches either. Larger ones are no quicker, and take more memory.
MOST_COPIES, MOST_ROWS = 12, 50_000


class Batches:
    """On a small corpus, most of the resolver's time goes on calling NumPy and not on the rows.

    So copies of the corpus are laid end to end, and resolved in one pass. Scores go by the kind of
    anaphor, so each copy has kinds of its own.
    """

    def __init__(self, corpus: Corpus, preset: Preset) -> None:
        self._size = min(MOST_COPIES, MOST_ROWS // (corpus.tables.rows + 1) + 1)
        self._copies = Corpus(corpus.entries * self._size)
        tables, kinds = self._copies.tables, preset.method.kinds
        copy = np.arange(self._size).repeat(corpus.tables.anaphors)
        own_kinds = tables.anaphor_kind + copy * len(kinds)
        self._method = replace(preset.method, kinds=kinds * self._size)
        first = resolve(replace(tables, anaphor_kind=own_kinds), self._together([preset]))
        self._rescorer = Rescorer(first)

    def heads(self, trials: Sequence[Preset]) -> Iterator[Ints]:
        """As `Corpus.heads`, under each of these presets. They differ only in their scores."""
        for first in range(0, len(trials), self._size):
            batch = trials[first : first + self._size]
            heads = self._copies.heads(self._rescorer.resolve(self._together(batch)))
            yield from heads.reshape(self._size, -1)[: len(batch)]

    def _together(self, batch: Sequence[Preset]) -> Preset:
        """Any copies that are left over repeat the first."""
        full = [*batch, *[batch[0]] * (self._size - len(batch))]
        scores = {
            rule.id: tuple(chain.from_iterable(trial.own_scores(rule) for trial in full))
            for rule in batch[0].active_indicators
        }
        return replace(batch[0], method=self._method, rescored=scores)
