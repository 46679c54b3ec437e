"""What each document teaches the network, with the frozen layers' reading of it kept on disk."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors.torch import load_file, save
from torch import Tensor

from marscope.core.arrays import NOTHING, Bools, Floats, Ints
from marscope.core.document import Category
from marscope.core.folders import write_atomically
from marscope.core.gold import Completeness
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import State
from marscope.language.discourse import Discourse
from marscope.language.mentions import Kind
from marscope.models.coreference import FROZEN, Frozen, Mentions
from marscope.models.encoding import REACH
from marscope.models.frozen import FrozenReader
from marscope.models.roberta import Roberta
from marscope.models.windows import end_to_end
from marscope.studies.training.mentions import gold_entities

# What a mention counts for. Third-person pronouns are few, and are what most users ask about.
PRONOUN, OTHER = 3.0, 1.0
# Corpora differ on which nouns corefer. On these kinds they agree.
AGREED = (Kind.THIRD_PERSON, Kind.I, Kind.YOU, Kind.NAME)


@dataclass(frozen=True, eq=False)
class Example:
    """Each tensor goes by mention. One of no `weight` is only a candidate. `is_new` says that gold
    has no antecedent within reach, and `may_be_new` that the document can teach when that is so."""

    mentions: Mentions
    entities: Tensor
    weights: Tensor
    is_new: Tensor
    may_be_new: Tensor
    is_partial: bool
    files: list[Path]

    def windows(self) -> Iterator[Frozen]:
        for file in self.files:
            window = Frozen(**load_file(file, device=str(self.entities.device)))
            yield window._replace(states=window.states.float())


def example_of(
    entry: CorpusEntry, text: Discourse, roberta: Roberta, folder: Path, is_own: bool
) -> Example:
    """A document that is not the user's `own` follows other guidelines. It teaches only which
    earlier mention is right, and only for some kinds of mention."""
    reader = FrozenReader(roberta, text)
    kinds = np.array(list(Kind))[reader.mentions.kind.cpu().numpy().astype(int)]
    is_pronoun = kinds == Kind.THIRD_PERSON
    entities = gold_entities([(entry.key, entry.analysis.syntax)])
    is_linked = _has_antecedent(entities)

    is_partial = entry.key.completeness is Completeness.PARTIAL
    if is_own and (entry.key.is_complete or not is_partial):
        is_taught = may_be_new = np.ones(len(kinds), bool)
        if is_partial:
            is_taught[is_pronoun] = [t.state is not State.UNKNOWN for t in entry.key.truths]
    else:
        is_pleonastic = np.zeros(len(kinds), bool)
        is_pleonastic[is_pronoun] = [t.category is Category.PLEONASTIC for t in entry.key.truths]
        is_taught = is_pleonastic | (is_linked & np.isin(kinds, AGREED))
        may_be_new = is_pronoun & is_pleonastic.any()
    weights = is_taught * np.where(is_pronoun, PRONOUN, OTHER)

    wanted = weights if is_own else weights * is_pronoun
    files = _read(reader, text, wanted, folder / entry.document.short_digest)
    labels = map(reader.tensor, (entities, weights.astype(np.float32), ~is_linked, may_be_new))
    entity, weight, is_new, can_be_new = labels
    return Example(reader.mentions, entity, weight, is_new, can_be_new, is_partial, files)


def _has_antecedent(entities: Ints) -> Bools:
    found = np.zeros(len(entities), bool)
    latest: dict[int, int] = {}
    for number, entity in enumerate(entities.tolist()):
        if entity != NOTHING:
            found[number] = entity in latest and number - latest[entity] <= REACH
            latest[entity] = number
    return found


def _read(reader: FrozenReader, text: Discourse, wanted: Floats, stem: Path) -> list[Path]:
    """A file for each window with a `wanted` mention. Those of an interrupted run are used."""
    files = []
    for window in end_to_end(text, reader.pieces):
        numbers = reader.numbers_in(window)
        if not wanted[numbers.start : numbers.stop].any():
            continue
        file = Path(f"{stem}-{window.start}-{window.end}-{numbers.start}-{numbers.stop}")
        if not file.exists():
            frozen = reader.frozen(window, reader.layers(window, FROZEN))
            frozen = frozen._replace(states=frozen.states.half())
            write_atomically(file, save({k: v.contiguous() for k, v in frozen._asdict().items()}))
        files.append(file)
    return files
