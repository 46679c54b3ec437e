"""Findings about types, attributes and relations that the project's scheme does not have."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import get_close_matches

from marscope.core.document import NONREFERENTIAL
from marscope.core.edits import Action, Edit
from marscope.core.project import Scheme
from marscope.evaluation.corpus import CorpusEntry
from marscope.studies.checking.findings import Finding, Kind, Mend, quoted


def breaches_in(entry: CorpusEntry, scheme: Scheme) -> Iterator[Finding]:
    """A file may have attributes besides the scheme's, so only the values of those are checked."""
    gold = entry.key.gold
    for entity in gold.entities():
        mentions = [mention for mention in map(entry.key.placed, entity.mentions) if mention.heads]
        if mentions and entity.type != NONREFERENTIAL:
            edit = Edit(Action.DESCRIBE, mentions[0], name=entity.name, type=entity.type)
            yield from _if_unlisted(entry, edit, "type", scheme.types)
        for mention in mentions:
            for name, value in gold.attributes(mention).items():
                edit = Edit(Action.ATTRIBUTE, mention, name=name, type=value)
                yield from _if_unlisted(entry, edit, name, scheme.attributes.get(name, ()))
    for *ends, label in gold.relations():
        mention, antecedent = map(entry.key.placed, ends)
        if mention.heads and antecedent.heads:
            edit = Edit(Action.RELATE, mention, (antecedent,), type=label)
            yield from _if_unlisted(entry, edit, "relation", scheme.relations)


def _if_unlisted(
    entry: CorpusEntry, edit: Edit, what: str, listed: Sequence[str]
) -> Iterator[Finding]:
    """The `edit` gives the value that gold has now."""
    if not (listed and edit.type) or edit.type in listed:
        return
    meant = _meant(edit.type, listed)
    sentence = f"Change it to {quoted(meant)}." if meant else f"Take the {what} away."
    reason = f"The scheme has no {what} {quoted(edit.type)}."
    mend = Mend(sentence, replace(edit, type=meant))
    yield Finding(entry, edit.mention, Kind.SCHEME, reason, 1.0, mend, *edit.antecedents)


def _meant(value: str, listed: Sequence[str]) -> str:
    """The listed value that it is a misspelling of, if any."""
    spellings = {one.casefold(): one for one in listed}
    close = get_close_matches(value.casefold(), spellings, n=1, cutoff=0.8)
    return spellings[close[0]] if close else ""
