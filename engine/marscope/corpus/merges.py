"""Answers that may only name another mention of the right entity.

Where only pronouns are annotated, each pick makes an entity of its own until it is merged with the
others. So where "Dick" was picked, nobody has said whether the answer "the boy" is right. Such an
answer counts in no figure, if the two have the same head word or the resolver joins them.
"""

from collections import defaultdict
from collections.abc import Sequence

from marscope.core.arrays import NOTHING
from marscope.core.document import Coverage, Form, Scope
from marscope.core.edits import Action, Edit
from marscope.core.progress import Progress, silent
from marscope.evaluation.case import Case
from marscope.evaluation.chains.truth import links_more_than_pronouns
from marscope.evaluation.corpus import CorpusEntry
from marscope.pipeline.analysing import pipeline_for
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import load_preset
from marscope.scoring.chains import chains_of

# These tools leave it to the project which mentions are linked.
ANNOTATION_TOOLS = ("brat", "doccano", "label-studio", "prodigy")


def may_lack_merges(entry: CorpusEntry) -> bool:
    """Whether it has gold for some pronouns, but its noun phrases may not all be linked."""
    key, document = entry.key, entry.document
    source = document.annotation
    if key.is_complete or not (key.reviewed or source.entities):
        return False
    if not source.entities or source.coverage is Coverage.PARTIAL:
        return True
    links_nouns = (links_more_than_pronouns(entity, document) for entity in source.entities)
    return document.format in ANNOTATION_TOOLS and not any(links_nouns)


def needs_chains(entry: CorpusEntry) -> bool:
    """Finding them takes as long as an analysis. Whoever mostly decides nouns can do without."""
    is_about_pronouns = 2 * len(entry.key.reviewed) >= len(entry.key.gold.decisions)
    return is_about_pronouns and not entry.proposed_chains and may_lack_merges(entry)


def note_lookalikes(entry: CorpusEntry) -> None:
    """Tell the key which noun phrases may be one entity."""
    syntax = entry.analysis.syntax
    groups: dict[str | int, set[int]] = defaultdict(set)
    for phrase in syntax.noun_phrases.tolist():
        mention, head = syntax.mention(phrase), int(syntax.phrase_head[phrase])
        if mention.form is not Form.PRONOUN:
            groups[entry.document.prose.quote(*mention.heads).lower()].add(head)
            groups[entry.proposed_chains.get(head, NOTHING)].add(head)
    groups.pop(NOTHING, None)
    entry.key.set_lookalikes(groups.values())


def find_chains(
    inputs: Inputs, entries: Sequence[CorpusEntry], progress: Progress = silent
) -> None:
    """Fill in the entries' `proposed_chains`. All presets share the rules for noun phrases, so
    the quickest serves."""
    if not entries:
        return
    preset = load_preset("mars", Scope.ALL)
    documents = [entry.document for entry in entries]
    analyses = pipeline_for(inputs, progress).analyses(documents, preset.method)
    for entry, analysis in zip(entries, analyses, strict=True):
        phrases = analysis.syntax.noun_phrases
        heads = analysis.syntax.phrase_head[phrases].tolist()
        entities = chains_of(analysis, preset).entities[phrases].tolist()
        entry.proposed_chains.update(zip(heads, entities, strict=True))


def awaits_merge(case: Case) -> bool:
    if case.number is None:
        return False
    return int(case.run.heads[case.number]) in case.run.truths[case.number].unmerged


def likely_merge(case: Case) -> Edit | None:
    """The merge that would make the answer right, if the two look like one entity."""
    if case.pronoun is None or case.answer is None or not awaits_merge(case):
        return None
    key = case.entry.key
    picked = key.antecedents(case.pronoun)
    return Edit(Action.MERGE, picked[0], (key.matching(case.answer),)) if picked else None
