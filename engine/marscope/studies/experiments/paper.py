"""The six tables of the paper, and the further measures. Each is one function."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from marscope.core.errors import MarscopeError
from marscope.core.table import Cell, Table
from marscope.evaluation.corpus import Corpus
from marscope.evaluation.details import Details, Share, share, total
from marscope.evaluation.labels import animacy_labels
from marscope.evaluation.measures import Scores, pool
from marscope.models import animacy
from marscope.pipeline.analysing import pipeline_for
from marscope.rules.presets import UNFITTED
from marscope.scoring.preset import Preset
from marscope.studies.experiments.lab import Lab
from marscope.studies.tuning.validation import cross_validate

ALL = "all"
CONFIGURATIONS = {
    "default": (),
    "no it": ("it",),
    "no agr": ("number", "gender"),
    "no syn": ("syntax",),
}
Row = Sequence[Cell]
# One cell for each group of documents, and a last one for them all.
Column = Sequence[Cell]


def corpus_statistics(lab: Lab) -> Table:
    columns = {
        "words": _counts(map(_word_count, lab.groups)),
        "anaphors": _counts(scores.A for scores in lab.scores(lab.preset)),
        "non-nominal it": _counts(map(_non_nominal_it_count, lab.details)),
        "it accuracy": _shares(lab, attrgetter("it_accuracy")),
    }
    note = "Words include punctuation. Accuracy is for telling nominal “it” from the rest."
    return _by_group(lab, "corpus", "The texts", note, columns)


def _word_count(group: Corpus) -> int:
    return sum(len(entry.analysis.syntax.word_start) for entry in group.entries)


def _non_nominal_it_count(group: list[Details]) -> int:
    return sum(details.non_nominal_it for details in group)


def success_rates(lab: Lab) -> Table:
    columns: dict[str, Column] = {"Old": _rates(lab.scores(UNFITTED["original"]))}
    for name, off in CONFIGURATIONS.items():
        columns[name] = _rates(lab.scores(lab.preset.switched(off)))
    for name, off in CONFIGURATIONS.items():
        columns[f"UB {name}"] = _rates_each_with(lab, lab.tuned(off))
    columns["MAX exact"] = _shares(lab, attrgetter("max_exact"))
    columns["MAX partial"] = _shares(lab, attrgetter("max_partial"))
    for baseline in ("recent", "random"):
        columns[baseline] = _rates(lab.scores(UNFITTED[baseline]))
    note = (
        "Old is the 1998 method. Four configurations follow: as set, and without the it filter, "
        "agreement or syntax. UB is an upper bound: each row is tuned on itself. MAX is the share "
        "of anaphors with a right candidate in reach."
    )
    return _by_group(lab, "success", "Success rates", note, columns)


def cross_evaluation(lab: Lab) -> Table:
    rows: list[Row] = []
    for name, group in zip(lab.names, lab.groups, strict=True):
        rates = [group.scores(preset).SR for preset in (lab.preset, *lab.tuned())]
        rows.append([name, *rates])
    note = "SR on each row with the scores tuned on each column. The diagonal is an upper bound."
    return Table("cross", "Cross-evaluation", note, [lab.by.value, "untuned", *lab.names], rows)


def importance(lab: Lab) -> Table:
    note = "SR minus SR without the indicator, in points."
    untuned = [lab.preset] * len(lab.groups)
    return _importance(lab, untuned, "importance", "Relative importance", note)


def tuned_importance(lab: Lab) -> Table:
    note = "The upper bound of each row, minus its SR without the indicator, in points."
    return _importance(lab, lab.tuned(), "tuned-importance", "Importance after tuning", note)


def _importance(lab: Lab, preset: list[Preset], id_: str, title: str, note: str) -> Table:
    """`preset` has that of each group."""
    with_all = _rates_each_with(lab, preset)
    columns = {}
    for rule in filter(lab.preset.is_on, lab.preset.method.indicators):
        lab.progress(f"Leaving out {rule.id}", None)
        without = _rates_each_with(lab, [own.flipped(rule) for own in preset])
        columns[rule.id] = list(map(_difference, with_all, without))
    return replace(_by_group(lab, id_, title, note, columns), differences=True)


def _difference(first: float | None, second: float | None) -> float | None:
    return None if first is None or second is None else first - second


def etiquette(lab: Lab) -> Table:
    on = lab.scores(lab.preset.switched(on=["it"]))
    off = lab.scores(lab.preset.switched(off=["it"]))
    columns = {
        "SR": _rates(on),
        "RE": _rates(on, "RE"),
        "SR, no it": _rates(off),
        "RE, no it": _rates(off, "RE"),
    }
    note = "With and without the it filter. SR sees only its mistakes; RE also sees its successes."
    return _by_group(lab, "etiquette", "SR against RE", note, columns)


def further_measures(lab: Lab) -> Table:
    columns = {
        "SR": _rates(lab.scores(lab.preset)),
        "link SR": _shares(lab, attrgetter("link")),
        "exact SR": _shares(lab, attrgetter("exact")),
        "non-trivial SR": _shares(lab, attrgetter("non_trivial")),
        "critical SR": _shares(lab, attrgetter("critical")),
    }
    note = (
        "Link: the chosen candidate, pronoun or not, is in the chain. Exact: the whole span "
        "matches. Non-trivial and critical: over anaphors with several candidates before, and "
        "after, agreement."
    )
    return _by_group(lab, "measures", "Further success rates", note, columns)


def decision_power(lab: Lab) -> Table:
    by_document = [details.decision_power for group in lab.details for details in group]
    rows: list[Row] = []
    for rule in filter(lab.preset.is_on, lab.preset.method.indicators):
        found = total(powers.get(rule.id, Share()) for powers in by_document)
        rows.append([rule.id, found.of, found.percent])
    note = (
        "An indicator applies when it scores an anaphor's candidates unequally. Its power is how "
        "often one that it scores highest is then in the chain. One that only "
        "penalises favours many candidates at once, so its power runs high."
    )
    return Table("power", "Decision power", note, ["indicator", "applies", "power"], rows)


def tuning(lab: Lab) -> Table:
    corpus, preset = lab.corpus, lab.preset
    tuned = lab.search(corpus, preset, "Tuning on all the texts", None)
    unseen = cross_validate(corpus, preset, lab.seed, lab.progress) if lab.can_tune else None
    results = {"untuned": corpus.scores(preset), "upper bound": corpus.scores(tuned)}
    rows: list[Row] = [[name, scores.SR, scores.RE] for name, scores in results.items()]
    rows.append(["cross-validated", unseen.SR if unseen else None, unseen.RE if unseen else None])
    note = "One set of scores for all the texts, measured on them and on held-out documents."
    return Table("tuning", "Tuning on the whole corpus", note, ["scores", "SR", "RE"], rows)


def animacy_accuracy(lab: Lab) -> Table:
    gold: list[bool] = []
    guesses: dict[str, list[bool]] = {name: [] for name in animacy.METHODS}
    pipeline = pipeline_for(lab.inputs)
    for number, entry in enumerate(lab.corpus.entries):
        lab.progress("Classifying animacy", number / len(lab.corpus.entries))
        if not any(entity.type for entity in entry.document.annotation.entities):
            continue
        text = pipeline.discourse(entry.document)
        labels = animacy_labels(entry, text)
        gold += labels.values()
        for name, method in animacy.METHODS.items():
            judged = method(text)
            guesses[name] += [phrase in judged and judged[phrase].is_animate for phrase in labels]
    guesses["never"] = [False] * len(gold)

    rows: list[Row] = []
    for name, guessed in guesses.items():
        pairs = list(zip(guessed, gold, strict=True))
        accuracy = share(guess == right for guess, right in pairs)
        precision = share(right for guess, right in pairs if guess)
        recall = share(guess for guess, right in pairs if right)
        rows.append([name, len(pairs), accuracy.percent, precision.percent, recall.percent])
    note = (
        "Noun phrases whose gold entity has a type; persons and animals are animate. Precision and "
        "recall are for animate. “Never” calls nothing animate."
    )
    return Table(
        "animacy", "Animacy", note, ["method", "phrases", "accuracy", "precision", "recall"], rows
    )


EXPERIMENTS: dict[str, Callable[[Lab], Table]] = {
    "corpus": corpus_statistics,
    "success": success_rates,
    "cross": cross_evaluation,
    "importance": importance,
    "tuned-importance": tuned_importance,
    "etiquette": etiquette,
    "measures": further_measures,
    "power": decision_power,
    "tuning": tuning,
    "animacy": animacy_accuracy,
}
# The others take a moment; these run the genetic search.
SEARCHING = ("cross", "tuned-importance", "success", "tuning")


def chosen(names: Iterable[str]) -> list[str]:
    """The tables named by id or by number; all of them if none is."""
    known = {}
    for number, id_ in enumerate(EXPERIMENTS, 1):
        known[id_] = id_
        known[str(number)] = id_
    words = ",".join(names).lower().replace(",", " ").split()
    if unknown := [word for word in words if word not in known]:
        raise MarscopeError(
            f"no table is called “{unknown[0]}”; choose from {', '.join(EXPERIMENTS)}"
        )
    return [known[word] for word in words] or list(EXPERIMENTS)


def _by_group(lab: Lab, id_: str, title: str, note: str, columns: Mapping[str, Column]) -> Table:
    rows = list(zip([*lab.names, ALL], *columns.values(), strict=True))
    return Table(id_, title, note, [lab.by.value, *columns], rows)


def _counts(counts: Iterable[int]) -> Column:
    found = list(counts)
    return [*found, sum(found)]


def _rates(scores: Iterable[Scores], measure: str = "SR") -> list[float | None]:
    found = list(scores)
    return [getattr(part, measure) for part in (*found, pool(found))]


def _rates_each_with(lab: Lab, preset: Sequence[Preset]) -> list[float | None]:
    """SR where each group has a preset of its own."""
    return _rates(group.scores(own) for group, own in zip(lab.groups, preset, strict=True))


def _shares(lab: Lab, pick: Callable[[Details], Share]) -> Column:
    found = [total(map(pick, group)) for group in lab.details]
    return [part.percent for part in (*found, total(found))]
