"""The remarks of an export: all that a reader of its chains would miss, or get wrong."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from marscope.core.document import Coverage, Entity, Form, Mention, Remark, Span, StatedGold
from marscope.core.edits import Action
from marscope.core.gold import Completeness
from marscope.evaluation.corpus import CorpusEntry
from marscope.evaluation.key import Key, State
from marscope.formats.conllu.corefud import mention_in_tree
from marscope.formats.selective import seems_selective

Remarks = defaultdict[Span, Remark]


def remarks_for(entry: CorpusEntry, entities: Sequence[Entity], to: str) -> dict[Span, Remark]:
    key = entry.key
    heads = {head for entity in entities for m in entity.mentions for head in m.heads[:1]}
    remarks = defaultdict(Remark, key.gold.remarks)
    for word, remark in remarks.items():
        remarks[word] = remark._replace(
            is_head=remark.is_head and word in heads,
            is_no_mention=remark.is_no_mention and word not in heads and not key.is_complete,
            coverage=None,
        )

    seeming = _seeming_coverage(entry.document.text, entities, to)
    if len(entry.analysis.syntax.word_start) and key.coverage is not seeming:
        first_word = entry.analysis.syntax.word_span(0)
        remarks[first_word] = remarks[first_word]._replace(coverage=key.coverage)

    seems_complete = seeming is not Coverage.PARTIAL or key.is_complete
    is_read_as_complete = seems_complete and key.coverage is not Coverage.SELECTIVE
    _remark_on_pronouns(remarks, key, entities, is_read_as_complete)
    _remark_on_picked_heads(remarks, entry, entities, to)
    if not key.is_complete:
        _remark_on_removed(remarks, key, heads)
    return {word: remark for word, remark in remarks.items() if remark != Remark()}


def _seeming_coverage(text: str, entities: Sequence[Entity], to: str) -> Coverage:
    """What a reader takes the file for, without a word to the contrary."""
    if not entities or to in ("brat", "html"):
        return Coverage.PARTIAL
    return Coverage.SELECTIVE if seems_selective(text, entities) else Coverage.COMPLETE


def _remark_on_pronouns(
    remarks: Remarks, key: Key, entities: Sequence[Entity], is_read_as_complete: bool
) -> None:
    """Say “unknown” or “none” of each pronoun that a reader of the export would get wrong."""
    goes_without_saying = is_read_as_complete and key.completeness is Completeness.COMPLETE
    written = {entity.id for entity in entities}

    for pronoun, truth in zip(key.pronouns, key.truths, strict=True):
        word = pronoun.heads[0]
        is_in_chain = truth.entity is not None and truth.entity.id in written
        if truth.state is State.UNKNOWN:
            if is_read_as_complete or is_in_chain:
                remarks[word] = remarks[word]._replace(gold=StatedGold.UNKNOWN)
            continue
        if remarks[word].gold is StatedGold.UNKNOWN:
            remarks[word] = remarks[word]._replace(gold=None)
        if truth.state is State.NONE and not is_in_chain:
            remarks[word] = remarks[word]._replace(category=truth.category)
            if not goes_without_saying:
                remarks[word] = remarks[word]._replace(gold=StatedGold.NONE)


def _remark_on_picked_heads(
    remarks: Remarks, entry: CorpusEntry, entities: Sequence[Entity], to: str
) -> None:
    """What was picked for a pronoun must stay a right answer, whatever another parse says."""
    key = entry.key
    written = {entity.id for entity in entities}
    edits = (edit for edit in key.gold.history if key.pronoun_of(edit.mention) is not None)
    for mention in {mention for edit in edits for mention in edit.antecedents}:
        entity = key.gold.entity_of(mention)
        is_noun_phrase = entity and entity.id in written and mention.form is Form.NOUN_PHRASE
        if is_noun_phrase and not _reads_back(entry, mention, to):
            head = with_heads_inside(mention).heads[0]
            remarks[head] = remarks[head]._replace(is_head=True)


def _remark_on_removed(remarks: Remarks, key: Key, heads: set[Span]) -> None:
    for edit in key.gold.decisions.values():
        is_pronoun = key.pronoun_number(edit.head) is not None
        if edit.action is Action.REMOVE and edit.head not in heads and not is_pronoun:
            remarks[edit.head] = remarks[edit.head]._replace(is_no_mention=True)


def with_heads_inside(mention: Mention) -> Mention:
    """A mention may begin or end inside the word that heads it, as "Abc+" does in "Abc+/-"."""
    heads = tuple(
        Span(max(head.start, span.start), min(head.end, span.end))
        for head in mention.heads
        for span in mention.spans
        if head.start < span.end and span.start < head.end
    )
    return replace(mention, heads=heads)


def _reads_back(entry: CorpusEntry, picked: Mention, to: str) -> bool:
    """Whether a reader of the export would find the same head, and take it for a noun."""
    document = entry.document
    if to == "conllu" and document.format != to:
        # Its reader will go by the new file's trees.
        return False
    keeps_its_parse = document.format == to or (document.format == "text" and to == "brat")
    entity = document.annotation.entity_at.get(picked.spans)
    if entity is not None:
        read = next(mention for mention in entity.mentions if mention.spans == picked.spans)
    elif keeps_its_parse:
        read = mention_in_tree(document, picked.spans)
    else:
        return False
    read = entry.key.placed(read)
    return picked.heads[0] in read.heads and read.form is not None and read.form.is_nominal
