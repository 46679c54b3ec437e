"""What each document teaches the network, with the frozen layers' reading of it kept on disk."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from safetensors.torch import load_file, save
from torch import Tensor

from marscope.core.arrays import NOTHING
from marscope.core.document import NONREFERENTIAL, Category, Coverage
from marscope.core.folders import write_atomically
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import State
from marscope.language.discourse import Discourse
from marscope.language.entity_types import Types, types_named
from marscope.language.mentions import FOREIGN_KINDS, Kind
from marscope.models.encoding import ENGLISH, Design
from marscope.models.finder import Given
from marscope.models.frozen import FrozenReader, Window
from marscope.models.roberta import Roberta
from marscope.models.spans import Edges

TYPES = {type_: number for number, type_ in enumerate(Types)}
KIND_OF_TAG = {
    "PRON": Kind.FOREIGN_PRONOUN,
    "DET": Kind.FOREIGN_PRONOUN,
    "PROPN": Kind.FOREIGN_NAME,
}


class Labels(NamedTuple):
    """What gold says of a span. Each is NOTHING where it does not say."""

    entity: int = NOTHING
    head: int = NOTHING
    kind: int = NOTHING
    type: int = NOTHING
    has_no_antecedent: int = NOTHING


@dataclass(frozen=True, eq=False)
class Example:
    """If it `is_whole`, it teaches which spans are mentions, and which of those are new entities.
    Otherwise it teaches only which earlier mention is right, and any pronouns that have none. If
    it `is_partial`, a span that it lacks may be in any chain."""

    reader: FrozenReader
    labels: dict[Edges, Labels]
    given: Given
    is_own: bool
    is_whole: bool
    is_partial: bool
    windows: list[tuple[Window, Path]]

    def states(self, file: Path) -> Tensor:
        model = self.reader.roberta.model
        return load_file(file)["states"].to(model.device, model.dtype)


def example_of(
    entry: CorpusEntry, text: Discourse, roberta: Roberta, design: Design, stem: Path, is_own: bool
) -> Example:
    """The files of an interrupted run are used."""
    labels, coverage = _labels(entry, is_own, design.encoder == ENGLISH), entry.key.coverage
    is_whole = coverage is Coverage.COMPLETE or (is_own and coverage is Coverage.SELECTIVE)
    certain = [span for span, label in labels.items() if label.entity != NOTHING]
    given = Given.of(text, certain)

    reader, windows = FrozenReader(roberta, text), []
    for window in reader.windows():
        start, _, end = window.stretch
        if is_whole or any(start <= first < end for first, _ in labels):
            file = Path(f"{stem}-{start}-{end}")
            if not file.exists():
                states = reader.layers(window, design.frozen)[-1].states
                write_atomically(file, save({"states": states.half().cpu()}))
            windows.append((window, file))
    return Example(reader, labels, given, is_own, is_whole, coverage is Coverage.PARTIAL, windows)


def _labels(entry: CorpusEntry, is_own: bool, by_surname: bool) -> dict[Edges, Labels]:
    """Heads and kinds are learned only from files that give them, and never from a parse. A file's
    tree heads a name at its first word, and `by_surname` at its last, as our parser does."""
    syntax, key = entry.analysis.syntax, entry.key
    tags = [word.upos for tree in entry.document.trees for word in tree]
    has_tags = len(tags) == len(syntax.word_start) and not {"_", ""}.issuperset(tags)
    labels = {}
    for number, entity in enumerate(key.gold.entities()):
        type_ = TYPES.get(types_named([entity.type]), NOTHING)
        for mention in entity.mentions if entity.type != NONREFERENTIAL else ():
            if words := syntax.words_in(mention.extent):
                heads = [word for word in syntax.words_in(*mention.heads) if word in words]
                head = kind = NOTHING
                if heads and has_tags:
                    head, kind = max(heads) if by_surname else heads[0], _kind(tags[heads[0]])
                labels[words[0], words[-1]] = Labels(number, head, kind, type_)
    for pronoun, truth in enumerate(key.truths):
        # Other guidelines may leave out a pronoun that has an antecedent.
        if truth.state is State.NONE and (is_own or truth.category is Category.PLEONASTIC):
            word = entry.analysis.anaphor_word(pronoun)
            labels[word, word] = labels.get((word, word), Labels())._replace(has_no_antecedent=1)
    return labels


def _kind(tag: str) -> int:
    return FOREIGN_KINDS.index(KIND_OF_TAG.get(tag, Kind.FOREIGN_NOUN))
