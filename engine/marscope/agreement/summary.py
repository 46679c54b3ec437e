"""All that `agree` reports, as plain values."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from marscope.agreement import chain_measures, kappa
from marscope.agreement.adjudication import Adjudication
from marscope.agreement.disputes import Dispute, told_apart
from marscope.agreement.kappa import Agreement, Pair
from marscope.core.clusters import Convention
from marscope.core.document import Mention
from marscope.evaluation.corpus import Entry

Json = dict[str, Any]


def on_pronouns(adjudications: Sequence[Adjudication], names: Sequence[str]) -> Json:
    """With more than two sides, the figures at the top are the means over the pairs."""
    items = [item for adjudication in adjudications for item in adjudication.items]
    pairs = _pairs(names)
    by_class = [kappa.on_class(items, pair) for pair in pairs]
    by_antecedent = [kappa.on_antecedent(items, pair) for pair in pairs]
    alone = Counter(item.opinions.index(item.given[0]) for item in items if len(item.given) == 1)
    return {
        "annotators": list(names),
        "class": _figures(kappa.mean_of(by_class)),
        "antecedent": _figures(kappa.mean_of(by_antecedent)),
        "pairs": [
            _named(pair, names) | {"class": _figures(first), "antecedent": _figures(second)}
            for pair, first, second in zip(pairs, by_class, by_antecedent, strict=True)
        ],
        "only_a": alone[0],
        "only_b": alone[1],
        "alone": [alone[side] for side in range(len(names))],
    }


def on_chains(
    adjudications: Sequence[Adjudication], names: Sequence[str], convention: Convention
) -> Json:
    documents = [adjudication.mentions.units for adjudication in adjudications]
    pairs: list[Json] = []
    for pair in _pairs(names):
        mentions = chain_measures.on_mentions(documents, pair)
        chains = chain_measures.conll(documents, pair, convention)
        found = {
            "in_a": mentions.first,
            "in_b": mentions.second,
            "in_both": mentions.shared,
            "F1": _rounded(mentions.F1),
            "exact_F1": _rounded(mentions.exact_F1),
        }
        conll = _rounded(chains.CoNLL) if chains else None
        pairs.append(_named(pair, names) | {"mentions": found, "CoNLL": conll})
    units, alpha = chain_measures.alpha(documents)
    spoken_of = [unit for document in documents for unit in document.all]
    alone = Counter(min(unit.marked) for unit in spoken_of if len(unit.marked) == 1)
    return {
        "mentions": {
            name: _mean([pair["mentions"][name] for pair in pairs]) for name in ("F1", "exact_F1")
        },
        "CoNLL": _mean([pair["CoNLL"] for pair in pairs]),
        "alpha": _rounded(alpha),
        "units": units,
        "pairs": pairs,
        "alone": [alone[side] for side in range(len(names))],
    }


def disagreements(disputes: Sequence[Dispute]) -> list[Json]:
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


def questions(disputes: Sequence[Dispute]) -> list[Json]:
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


def _word(entry: Entry, mention: Mention) -> int:
    return entry.analysis.outline.words_in(*mention.heads)[0]


def _pairs(names: Sequence[str]) -> list[Pair]:
    return list(combinations(range(len(names)), 2))


def _named(pair: Pair, names: Sequence[str]) -> Json:
    return {"a": names[pair[0]], "b": names[pair[1]]}


def _figures(agreement: Agreement) -> Json:
    pronouns, observed, kappa = agreement
    return {"pronouns": pronouns, "observed": _rounded(observed), "kappa": _rounded(kappa)}


def _mean(values: Sequence[float | None]) -> float | None:
    return _rounded(kappa.mean_of_defined(values))


def _rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 4)
