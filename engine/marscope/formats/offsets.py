"""Annotation that points into a raw text by offsets, as the JSON of several tools does."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from marscope.core.document import Annotation, Document, Entity, Mention, Span
from marscope.core.errors import MarscopeError
from marscope.core.pronouns import PRONOUNS
from marscope.core.text import DoubleCounting, double_line_ends, unify_line_ends
from marscope.formats import plain
from marscope.formats.chains import joined, names_coreference, unread_relations
from marscope.formats.layout import trimmed

# Only for the Latin alphabet, since other scripts may have no spaces.
INSIDE_A_WORD = re.compile("(?<=[A-Za-z])[a-z]")


class RawText:
    """A text as a tool saved it, with the way from the tool's offsets to the document's."""

    def __init__(self, saved: str) -> None:
        self.prose = plain.prose_of(unify_line_ends(saved))
        self._counting = DoubleCounting(double_line_ends(saved))

    def span(self, start: int, end: int) -> Span:
        """The document's span for two of the tool's offsets, with no white space at its edges."""
        first, after = self._counting.to_text(start), self._counting.to_text(end)
        if not 0 <= first <= after <= len(self.prose.text):
            raise MarscopeError(f"the offsets {start} to {end} are not in the text; mend them")
        span = trimmed(self.prose.text, Span(first, after))
        if span is None:
            raise MarscopeError(f"there is no word at the offsets {start} to {end}; mend them")
        return span

    def warnings(self, spans: Collection[Span]) -> tuple[str, ...]:
        """These formats do not quote their mentions, so wrong offsets show only by cut words."""
        text = self.prose.text
        cut = [span for span in spans if any(INSIDE_A_WORD.match(text, edge) for edge in span)]
        if not cut or len(cut) < len(spans) / 2:
            return ()
        return (
            f"many mentions begin or end inside a word, such as “{self.prose.quote(cut[0])}”; "
            "check that the offsets count the characters of this very text",
        )


class SpanRelation(NamedTuple):
    """Between two marked spans, by their ids."""

    source: str
    target: str
    labels: Sequence[str]

    @property
    def corefers(self) -> bool:
        """A project with only one kind of relation need not name it."""
        return not self.labels or any(map(names_coreference, self.labels))


def from_relations(
    id_: str, text: RawText, spans: Mapping[str, Span], relations: Sequence[SpanRelation]
) -> Document:
    """As in brat, a pronoun that is not linked may simply not have been reached."""
    links = [(each.source, each.target) for each in relations if each.corefers]
    for link in links:
        for end in link:
            if end not in spans:
                raise MarscopeError(f"a relation ends at {end}, which is no span; mend or drop it")
    # One span may be marked twice, with two labels.
    linked = [(spans[source], spans[target]) for source, target in links]
    entities: list[Entity] = []
    for chain in joined(sorted(spans.values()), linked):
        is_lone_pronoun = len(chain) == 1 and text.prose.quote(chain[0]).lower() in PRONOUNS
        if not is_lone_pronoun:
            mentions = tuple(Mention((span,)) for span in sorted(chain))
            entities.append(Entity(str(len(entities) + 1), mentions))
    unread = [] if links else [label for each in relations for label in each.labels]
    warnings = (*unread_relations(unread), *text.warnings(spans.values()))
    return Document(id_, text.prose, Annotation(tuple(entities)), warnings=warnings)
