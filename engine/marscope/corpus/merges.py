"""Answers that may only name another mention of the right entity.

Where only pronouns are annotated, each pick makes an entity of its own until it is merged with the
others. So where "Dick" was picked, nobody has said whether the answer "the boy" is right. Such an
answer counts in no figure, if the two have the same head word or the resolver joins them.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from marscope.core.arrays import NOTHING, Bools
from marscope.core.document import Coverage, Form, Scope
from marscope.core.edits import Action, Edit
from marscope.core.progress import Progress, silent
from marscope.evaluation.chains.decided import links_more_than_pronouns
from marscope.evaluation.corpus import Entry
from marscope.evaluation.run import Run
from marscope.pipeline.analysing import pipeline_for
from marscope.pipeline.inputs import Inputs
from marscope.rules.preset_files import preset
from marscope.scoring.chains import chains_of

# These tools leave it to the project which mentions are linked.
ANNOTATION_TOOLS = ("brat", "doccano", "label-studio")


def may_lack_merges(entry: Entry) -> bool:
    """Whether it has gold for some pronouns, but its noun phrases may not all be linked."""
    key, document = entry.key, entry.document
    source = document.annotation
    if key.is_complete or not (key.reviewed or source.entities):
        return False
    if not source.entities or source.coverage is Coverage.PARTIAL:
        return True
    links_nouns = (links_more_than_pronouns(entity, document) for entity in source.entities)
    return document.format in ANNOTATION_TOOLS and not any(links_nouns)


def needs_chains(entry: Entry) -> bool:
    """Finding them takes as long as an analysis. Whoever mostly decides nouns can do without."""
    is_about_pronouns = 2 * len(entry.key.reviewed) >= len(entry.key.gold.decisions)
    return is_about_pronouns and not entry.proposed_chains and may_lack_merges(entry)


def note_lookalikes(entry: Entry) -> None:
    """Tell the key which noun phrases may be one entity."""
    outline = entry.analysis.outline
    groups: dict[str | int, set[int]] = defaultdict(set)
    for phrase in outline.noun_phrases.tolist():
        mention, head = outline.mention(phrase), int(outline.phrase_head[phrase])
        if mention.form is not Form.PRONOUN:
            groups[entry.document.prose.quote(*mention.heads).lower()].add(head)
            groups[entry.proposed_chains.get(head, NOTHING)].add(head)
    groups.pop(NOTHING, None)
    entry.key.set_lookalikes(groups.values())


def find_chains(inputs: Inputs, entries: Sequence[Entry], progress: Progress = silent) -> None:
    """Fill in the entries' `proposed_chains`. All presets share the rules for noun phrases, so
    the quickest serves."""
    if not entries:
        return
    settings = preset("mars", Scope.ALL)
    documents = [entry.document for entry in entries]
    analyses = pipeline_for(inputs, progress).analyses(documents, settings.method)
    for entry, analysis in zip(entries, analyses, strict=True):
        phrases = analysis.outline.noun_phrases
        heads = analysis.outline.phrase_head[phrases].tolist()
        entities = chains_of(analysis, settings).entities[phrases].tolist()
        entry.proposed_chains.update(zip(heads, entities, strict=True))


def likely_merge(run: Run, place: int) -> Edit | None:
    """The merge that would make the answer right, if the two look like one entity."""
    if int(run.heads[place]) not in run.truths[place].unmerged:
        return None
    document, pronoun = run.corpus.locate(place)
    entry = run.corpus.entries[document]
    answer, picked = run.answer(place), entry.key.antecedents(pronoun)
    if answer is None or not picked:
        return None
    return Edit(Action.MERGE, picked[0], (entry.key.matching(answer),))


def awaiting_merge(run: Run) -> Bools:
    pairs = zip(run.heads.tolist(), run.truths, strict=True)
    return np.array([head in truth.unmerged for head, truth in pairs], bool)
