"""What gold says for the classifiers to learn from, and to be measured against."""

from marscope.core.document import Category, Form
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import State
from marscope.language.discourse import Discourse
from marscope.language.phrases import Phrase
from marscope.models.it import NOMINAL

ANIMATE_TYPES = ("person", "animal")


def it_class(entry: CorpusEntry, pronoun: int) -> str | None:
    """The class that gold names, or else the one that the shape of the pronoun's chain suggests."""
    truth, span = entry.key.truths[pronoun], entry.key.pronouns[pronoun].spans
    if truth.state is State.LINKED:
        return NOMINAL
    if truth.state is not State.NONE:
        return None
    if truth.category or not truth.entity:
        return (truth.category or Category.PLEONASTIC).value
    clauses = [m for m in truth.entity.mentions if entry.key.placed(m).form is Form.OTHER]
    if not clauses:
        return Category.TOPIC.value
    # GUM links an extraposed "it" forward to its clause.
    return (Category.CLAUSE if clauses[0].spans < span else Category.PLEONASTIC).value


def animacy_labels(entry: CorpusEntry, text: Discourse) -> dict[Phrase, bool]:
    """Whether each noun phrase is animate by the type of its gold entity, where it has one."""
    found = {}
    for number, phrase in zip(entry.analysis.syntax.noun_phrases, text.phrases, strict=True):
        entity = entry.key.gold.source.entity_at.get(entry.key.mention_for(number).spans)
        if phrase.form is Form.NOUN_PHRASE and entity and entity.type:
            found[phrase] = entity.type.lower() in ANIMATE_TYPES
    return found
