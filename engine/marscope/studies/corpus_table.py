"""The table with which a paper describes its corpus."""

from collections import Counter
from collections.abc import Sequence
from math import inf
from statistics import fmean, median

from marscope.core.document import NONREFERENTIAL, Annotation, Entity
from marscope.core.table import Cell, Table
from marscope.evaluation.corpus import CorpusEntry
from marscope.export.singletons import but_singletons

# The fewest and the most mentions of the chains in each row.
LENGTHS = {
    "2": (2, 2),
    "3 to 5": (3, 5),
    "6 to 10": (6, 10),
    "11 to 20": (11, 20),
    "over 20": (21, inf),
}
NOTE = (
    "A chain is an entity with two mentions or more, and its length is their number. Words include "
    "punctuation. Mentions without text are not counted. Each percentage is of all documents, "
    "entities or chains."
)

Row = tuple[str, Cell, Cell]


def corpus_table(entries: Sequence[CorpusEntry], singletons: bool = True) -> Table:
    """Of gold as it stands, or without the `singletons` that an export would leave out. Each row's
    name is its own, since CSV tells the rows by that."""
    golds = [entry.key.gold for entry in entries]
    entities: list[Entity] = []
    for entry in entries:
        gold = Annotation(tuple(entry.key.gold.entities()))
        kept = gold.entities if singletons else but_singletons(gold, entry)
        entities += (entity for entity in kept if entity.type != NONREFERENTIAL)
    sizes = [len(entity.mentions) for entity in entities]
    chains = [size for size in sizes if size > 1]
    sentences = [length for entry in entries for length in _sentence_lengths(entry)]
    complete = sum(entry.key.is_complete for entry in entries)

    rows: list[Row] = [
        ("documents", len(entries), None),
        _share("complete documents", complete, len(entries)),
        ("sentences", len(sentences), None),
        ("words", sum(sentences), None),
        ("mentions", sum(sizes), None),
        ("entities", len(entities), None),
        _share("singletons", sizes.count(1), len(entities)),
        _share("chains", len(chains), len(entities)),
        ("mean chain length", fmean(chains) if chains else None, None),
        ("median chain length", float(median(chains)) if chains else None, None),
        ("longest chain", max(chains, default=None), None),
    ]
    for name, (fewest, most) in LENGTHS.items():
        count = sum(fewest <= length <= most for length in chains)
        rows.append(_share(f"chains of {name} mentions", count, len(chains)))
    rows.append(("split antecedents", sum(len(entity.parts) > 1 for entity in entities), None))
    rows.append(("relations", sum(len(gold.relations()) for gold in golds), None))

    types = Counter(entity.type for entity in entities if entity.type)
    for type_, count in types.most_common():
        rows.append(_share(f"entities of type {type_}", count, len(entities)))
    if 0 < types.total() < len(entities):
        rows.append(_share("entities without a type", len(entities) - types.total(), len(entities)))
    return Table("corpus", "The corpus", NOTE, ["measure", "value", "%"], rows)


def _share(name: str, count: int, total: int) -> Row:
    return name, count, 100 * count / total if total else None


def _sentence_lengths(entry: CorpusEntry) -> list[int]:
    """In the file's own words and sentences, or else in the parser's."""
    if sentences := entry.document.prose.sentences:
        return list(map(len, sentences))
    return list(Counter(entry.analysis.syntax.word_sentence.tolist()).values())
