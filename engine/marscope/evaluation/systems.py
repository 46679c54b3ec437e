"""Another resolver's output: its chains, and its antecedent for each of our pronouns."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from marscope.core.alignment import Alignment, counterparts
from marscope.core.clusters import Clusters
from marscope.core.document import Annotation, Document, Entity, Mention, Spans
from marscope.core.errors import MarscopeError, naming
from marscope.core.text import decode, unify_line_ends
from marscope.evaluation.answer_lists import (
    ListedAnswer,
    is_list_of_answers,
    listed_antecedents,
    listed_chains,
    read_answers,
)
from marscope.evaluation.key import Key, State
from marscope.evaluation.unresolved import Unresolved, if_unresolved
from marscope.formats.reading import PREDICTED_FIRST, find_documents, read_file, warnings_of
from marscope.formats.recognising import is_document
from marscope.formats.replies.reader import JSON_ENDINGS, Replies, said_in
from marscope.scoring.analysis import Analysis


class System:
    """Chains in any format that marscope reads, a language model's replies, or a list of answers
    such as `resolve` prints."""

    def __init__(self, path: Path, documents: Sequence[Document]) -> None:
        self.path = path
        self._counterparts: dict[Document, Document] = {}
        self._alignments: dict[Document, Alignment] = {}
        self._answers: dict[Document, list[ListedAnswer]] = {}
        self._replies = Replies(documents)
        if is_list_of_answers(path) and not said_in(path):
            with naming(path):
                self._answers = read_answers(unify_line_ends(decode(path.read_bytes())), documents)
            # A document without pronouns has no lines, so only a list that fits none is refused.
            missing = [] if self._answers else documents
        else:
            theirs = []
            for file in find_documents([path], wanted=_is_output):
                if said := said_in(file):
                    self._replies.add(said)
                else:
                    theirs += read_file(file, readers=PREDICTED_FIRST)
            with naming(path):
                replied_to = self._replies.counterparts()
            self._counterparts = replied_to | counterparts(documents, theirs)
            missing = [document for document in documents if document not in self._counterparts]
        if missing:
            raise MarscopeError(
                f"{path}: no document has the id or the words of {missing[0].id}; "
                "give output for every document, or leave that one out"
            )

    def chains(self, document: Document) -> tuple[Entity, ...] | None:
        """The system's chains as spans of the document's text, or None for a list of answers."""
        if document not in self._counterparts:
            return None
        return self._aligned(self._counterparts[document].annotation.entities, document)

    def clusters(self, document: Document, analysis: Analysis) -> Clusters:
        """The chains as they are scored: with their zeros, and of a list of answers too."""
        if document in self._counterparts:
            annotation = self._counterparts[document].annotation
            return Clusters.of(self._aligned(annotation.entities + annotation.zeros, document))
        with naming(self.path):
            return Clusters.of(listed_chains(self._answers.get(document, []), document, analysis))

    def _aligned(self, theirs: tuple[Entity, ...], document: Document) -> tuple[Entity, ...]:
        if document not in self._alignments:
            self._alignments[document] = Alignment(self._counterparts[document], document)
        alignment = self._alignments[document]
        entities = []
        for entity in theirs:
            carried = (_carried(mention, alignment) for mention in entity.mentions)
            mentions = tuple(mention for mention in carried if mention.spans)
            if mentions:
                entities.append(replace(entity, mentions=mentions))
        return tuple(entities)

    def answers(self, document: Document, analysis: Analysis) -> list[Mention | None]:
        """The noun phrase that the system gives to each of the analysis's pronouns."""
        chains = self.chains(document)
        if chains is not None:
            return _from_chains(chains, document, analysis)
        with naming(self.path):
            return listed_antecedents(self._answers.get(document, []), document, analysis)

    def if_unresolved(self, document: Document, analysis: Analysis) -> list[Unresolved]:
        """For each pronoun. A list of answers for pronouns alone cannot say, and gives nothing."""
        listed = self._answers.get(document, [])
        if document not in self._counterparts and not any(answer.span for answer in listed):
            return []
        return if_unresolved(self.clusters(document, analysis), document.prose, analysis)

    @property
    def warnings(self) -> list[str]:
        """Those about the system's files, and one if it links nothing at all."""
        theirs = self._counterparts.values()
        warnings = warnings_of(theirs) + [f"{self.path}: {one}" for one in self._replies.warnings]
        entities = (entity for document in theirs for entity in document.annotation.entities)
        answers = (answer for listed in self._answers.values() for answer in listed)
        has_chain = any(len(entity.mentions) > 1 for entity in entities)
        has_antecedent = any(answer.antecedent is not None for answer in answers)
        if not has_chain and not has_antecedent:
            warnings.append(
                f"{self.path}: it has no chains, so the system resolves no pronoun; "
                "check that this is its output and not its input"
            )
        return warnings


def _is_output(file: Path) -> bool:
    return is_document(file) or (file.suffix.lower() in JSON_ENDINGS and bool(said_in(file)))


def _carried(mention: Mention, alignment: Alignment) -> Mention:
    def carry(spans: Spans) -> Spans:
        return tuple(span for span in map(alignment, spans) if span.start < span.end)

    return replace(mention, spans=carry(mention.spans), heads=carry(mention.heads))


def _from_chains(
    chains: tuple[Entity, ...], document: Document, analysis: Analysis
) -> list[Mention | None]:
    """The answer is the nearest earlier noun phrase in the pronoun's chain."""
    key = Key(Annotation(_with_heads_of_gold(chains, document.annotation)), analysis)
    answers: list[Mention | None] = []
    for pronoun, truth in enumerate(key.truths):
        antecedents = key.antecedents(pronoun) if truth.state is State.LINKED else []
        answers.append(next(filter(key.is_nominal, antecedents), None))
    return answers


def _with_heads_of_gold(chains: tuple[Entity, ...], gold: Annotation) -> tuple[Entity, ...]:
    """A mention with the very span of a gold mention has that mention's head and form. Most
    formats hold neither, and a mistake of our parser must not count against the system."""
    known = {mention.spans: mention for entity in gold.entities for mention in entity.mentions}
    entities = []
    for entity in chains:
        mentions = tuple(known.get(mention.spans, mention) for mention in entity.mentions)
        entities.append(replace(entity, mentions=mentions))
    return tuple(entities)
