"""The genetic search for indicator scores (section 2.4 of the paper)."""

import operator
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np
from deap import algorithms, base, tools

from marscope.core.errors import MarscopeError
from marscope.evaluation.corpus import Corpus
from marscope.scoring.settings import Settings
from marscope.studies.tuning.batches import Batches

POPULATION = 40
GENERATIONS = 60
# Generations without a better best, after which the search ends early.
PATIENCE = 15
ELITE = 2
CROSSOVER, MUTATION = 0.7, 0.6
LIMIT = 5.0


class Generation(NamedTuple):
    """Success rates, in percent. Generation 0 is the starting settings alone."""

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


def search(corpus: Corpus, settings: Settings, seed: int, watch: Watch) -> Settings:
    """The settings with the scores that resolve most anaphors of this very corpus.

    The starting scores are in the first population, so the result is never worse than they are.
    """
    indicators = [rule for rule in settings.active_indicators if rule.is_searched]
    right = [truth.heads for truth in corpus.truths]
    anaphors = sum(map(bool, right))
    if not indicators:
        raise MarscopeError(f"preset {settings.name} has no indicator that is on, so none to tune")
    if not anaphors:
        raise MarscopeError("no pronoun has an antecedent in gold, so there is nothing to tune on")
    sizes = {rule.id: len(settings.own_scores(rule)) for rule in indicators}
    untuned = {id_: weight for id_, weight in settings.weights.items() if id_ not in sizes}
    batches = Batches(corpus, settings)
    known: dict[tuple[float, ...], int] = {}

    def settings_of(genes: Sequence[float]) -> Settings:
        stream = iter(genes)
        scores = {id_: tuple(islice(stream, size)) for id_, size in sizes.items()}
        return replace(settings, weights=untuned, rescored={**settings.rescored, **scores})

    def resolved(chromosomes: list[Chromosome]) -> list[int]:
        """How many anaphors each gets right."""
        new = [genes for genes in dict.fromkeys(map(tuple, chromosomes)) if genes not in known]
        for genes, heads in zip(new, batches.heads(list(map(settings_of, new))), strict=True):
            known[genes] = sum(map(operator.contains, right, heads.tolist()))
        return [known[tuple(chromosome)] for chromosome in chromosomes]

    best = Chromosome([float(score) for rule in indicators for score in settings.scores(rule)])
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
    return replace(settings_of(best), tuned_on=settings.tuned_on | seen)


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
