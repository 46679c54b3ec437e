"""All that `agree` reports, as plain values."""

from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from marscope.agreement import measures
from marscope.agreement.disputes import Dispute, Statement
from marscope.agreement.labels import Label
from marscope.agreement.measures import Agreement, Pair
from marscope.agreement.units import Unit, Units
from marscope.core.clusters import Convention
from marscope.core.document import Mention
from marscope.evaluation.corpus import CorpusEntry

Json = dict[str, Any]


def on_pronouns(documents: Sequence[Units], names: Sequence[str]) -> Json:
    """With more than two sides, the figures at the top are the means over the pairs."""
    pairs = _pairs(names)
    by_class = [measures.on_class(documents, pair) for pair in pairs]
    by_antecedent = [measures.on_antecedent(documents, pair) for pair in pairs]
    alone = _alone([unit for units in documents for unit in units.pronouns], names)
    return {
        "annotators": list(names),
        "class": _figures(*by_class),
        "antecedent": _figures(*by_antecedent),
        "pairs": [
            _named(pair, names) | {"class": _figures(first), "antecedent": _figures(second)}
            for pair, first, second in zip(pairs, by_class, by_antecedent, strict=True)
        ],
        "only_a": alone[0],
        "only_b": alone[1],
        "alone": alone,
    }


def on_chains(documents: Sequence[Units], names: Sequence[str], convention: Convention) -> Json:
    pairs: list[Json] = []
    for pair in _pairs(names):
        mentions = measures.on_mentions(documents, pair)
        chains = measures.conll(documents, pair, convention)
        found = {
            "in_a": mentions.first,
            "in_b": mentions.second,
            "in_both": mentions.shared,
            "F1": _rounded(mentions.f1(mentions.shared)),
            "exact_F1": _rounded(mentions.f1(mentions.exact)),
        }
        conll = _rounded(chains.CoNLL) if chains else None
        pairs.append(_named(pair, names) | {"mentions": found, "CoNLL": conll})
    units, alpha = measures.alpha(documents)
    return {
        "mentions": {
            name: _mean([pair["mentions"][name] for pair in pairs]) for name in ("F1", "exact_F1")
        },
        "CoNLL": _mean([pair["CoNLL"] for pair in pairs]),
        "alpha": _rounded(alpha),
        "units": units,
        "pairs": pairs,
        "alone": _alone([unit for units in documents for unit in units.all], names),
    }


def on_scheme(documents: Sequence[Units], names: Sequence[str]) -> Json:
    """With more than two sides, these are the means over the pairs."""
    pairs = _pairs(names)
    mentions, observed, kappa = zip(*(measures.on_types(documents, p) for p in pairs), strict=True)
    f1 = [measures.on_relations(documents, pair) for pair in pairs]
    return {
        "types": {"mentions": max(mentions), "observed": _mean(observed), "kappa": _mean(kappa)},
        "relations": {"F1": _mean(f1)},
    }


def disagreements(disputes: Sequence[Dispute | Label]) -> list[Json]:
    """`pronoun` is the number of the word that heads the mention, whatever kind it is."""
    rows = []
    for dispute in disputes:
        entry, said = dispute.entry, told_apart(dispute)
        rows.append(
            {
                "doc": entry.document.id,
                "pronoun": _word(entry, dispute.mention),
                "pronoun_text": entry.document.prose.quote(*dispute.mention.spans),
                "a": said[0],
                "b": said[1],
                "said": said,
                "is_open_question": dispute.question is not None,
            }
        )
    return rows


def questions(disputes: Sequence[Dispute | Label]) -> list[Json]:
    """Each pair of entities of which nobody has said whether they are one."""
    found: dict[object, Json] = {}
    for dispute in disputes:
        if dispute.question:
            entry = dispute.entry
            first, second = sorted(dispute.question, key=lambda mention: mention.spans)
            words = [_word(entry, first), _word(entry, second)]
            texts = [entry.document.prose.quote(*mention.spans) for mention in (first, second)]
            blank = {"doc": entry.document.id, "words": words, "texts": texts, "disagreements": 0}
            found.setdefault((entry, *words), blank)["disagreements"] += 1
    return list(found.values())


def told_apart(dispute: Dispute | Label) -> list[str | None]:
    """Each side's words. Where they name different mentions alike, their places are added."""
    statements = [statement for statement in dispute.statements if statement]
    syntax = dispute.entry.analysis.syntax

    def told(statement: Statement) -> str:
        namesakes = (
            other for other in statements if other.words.lower() == statement.words.lower()
        )
        if all(other.places == statement.places for other in namesakes):
            return statement.words
        words = (str(word) for place in statement.places for word in syntax.words_in(place)[:1])
        return f"{statement.words} (word {', '.join(words)})"

    return [told(statement) if statement else None for statement in dispute.statements]


def _word(entry: CorpusEntry, mention: Mention) -> int:
    return entry.analysis.syntax.words_in(*mention.heads)[0]


def _pairs(names: Sequence[str]) -> list[Pair]:
    return list(combinations(range(len(names)), 2))


def _named(pair: Pair, names: Sequence[str]) -> Json:
    return {"a": names[pair[0]], "b": names[pair[1]]}


def _alone(units: Sequence[Unit], names: Sequence[str]) -> list[int]:
    """How many units each side is the only one to speak of."""
    return [sum(unit.judgements.keys() == {side} for unit in units) for side in range(len(names))]


def _figures(*agreements: Agreement) -> Json:
    """Over several pairs of annotators it is the mean, which for kappa is Light's figure."""
    pronouns, observed, kappa = zip(*agreements, strict=True)
    return {"pronouns": max(pronouns), "observed": _mean(observed), "kappa": _mean(kappa)}


def _mean(values: Sequence[float | None]) -> float | None:
    defined = [value for value in values if value is not None]
    return _rounded(fmean(defined)) if defined else None


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
