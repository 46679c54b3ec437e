"""Count the pronouns that rewriting replaces, and those that get the name of a wrong entity:
python scripts/measure_rewriting.py CORPUS [PRESET]"""

import sys
from collections.abc import Iterator

import marscope
from marscope.core.document import Document, Scope
from marscope.evaluation.key import Key, State
from marscope.pipeline.analysing import Pipeline
from marscope.rewriting.referents import MIN_CONFIDENCE, referents_in
from marscope.rewriting.replacing import changes_to
from marscope.rules.preset_files import load_preset
from marscope.rules.presets import PRESET_FOR_USE
from marscope.scoring.chains import Chains, chains_of

CONFIDENCES = (MIN_CONFIDENCE, 0.8, 0)


def verdicts(document: Document, chains: Chains, min_confidence: float) -> Iterator[bool]:
    """For each replaced pronoun that has gold, whether the mention that names it is gold's."""
    text, analysis = Pipeline().discourse(document, chains.pronouns.preset.method), chains.analysis
    truths = Key(document.annotation, analysis).truths
    referents = referents_in(text, chains, min_confidence)
    replaced = {changes[0].span.start for changes in changes_to(text, referents)}
    for number, truth in enumerate(truths):
        pronoun = text.words[analysis.anaphor_word(number)]
        named = pronoun.span.start in replaced and referents.naming_mention(pronoun, text)
        if named and truth.state is not State.UNKNOWN:
            yield truth.accepts(named.head.index)


def main(corpus: str, name: str = PRESET_FOR_USE) -> None:
    documents, preset = marscope.read(corpus), load_preset(name, Scope.ALL)
    chains = [chains_of(each, preset) for each in Pipeline().analyses(documents, preset.method)]
    for least in CONFIDENCES:
        right = [v for pair in zip(documents, chains, strict=True) for v in verdicts(*pair, least)]
        wrong = right.count(False) / max(len(right), 1)
        print(f"at {least}: {len(right)} replaced, {wrong:.0%} wrong")


if __name__ == "__main__":
    main(*sys.argv[1:])
