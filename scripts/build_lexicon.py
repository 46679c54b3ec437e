"""Rebuild the lexicon and the animacy learner: python scripts/build_lexicon.py WORDNET GUM_TRAIN

WORDNET is the folder of WordNet 3.0's database files, such as nltk_data/corpora/wordnet.
"""

import gzip
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from marscope.corpus.loading import analyse_entries, read_documents
from marscope.evaluation.labels import animacy_labels
from marscope.language.arguments import Role
from marscope.language.discourse import Discourse
from marscope.language.lexicon import FREQUENCIES_FILE, SENSES_FILE
from marscope.language.phrases import Phrase
from marscope.models import animacy
from marscope.models.animacy import AnimacyCounts, classify_nodes
from marscope.models.learners import Memory
from marscope.models.storage import save_learner
from marscope.pipeline.analysing import pipeline_for
from marscope.pipeline.inputs import Inputs
from marscope.rules.presets import BARE

ANIMATE_BEGINNERS = """noun.animal noun.person noun.relation
verb.cognition verb.communication verb.emotion verb.social""".split()
PARTS = {"n": "noun", "v": "verb"}
Labelled = list[tuple[Discourse, dict[Phrase, bool]]]


def records(path: Path) -> Iterator[list[str]]:
    """The licence at the top of each file is indented."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return (line.partition("|")[0].split() for line in lines if not line.startswith(" "))


def sense_lines(wordnet: Path, part: str, seen: Counter[tuple[str, bool]]) -> Iterator[str]:
    files = {number: name for number, name, _ in records(wordnet / "lexnames")}
    beginners, parents = {}, {}
    for synset, file, *fields in records(wordnet / f"data.{PARTS[part]}"):
        beginners[synset] = files[file]
        parents[synset] = [fields[n + 1] for n, f in enumerate(fields) if f in ("@", "@i")]
    senses = {
        fields[0]: fields[-int(fields[2]) :]
        for fields in records(wordnet / f"index.{PARTS[part]}")
        if fields[0].isalpha()
    }
    # WordNet keeps the beginners "person" and "animal" themselves in a file of top nodes.
    for top in ("person", "animal") if part == "n" else ():
        beginners[senses[top][0]] = f"noun.{top}"

    # GUM marks no senses, so a word's count goes to its first, the most frequent.
    counts: dict[str, AnimacyCounts] = {}
    for lemma in senses.keys() & {lemma for lemma, _ in seen}:
        animate, inanimate = counts.get(senses[lemma][0], (0, 0))
        counts[senses[lemma][0]] = AnimacyCounts(
            animate + seen[lemma, True], inanimate + seen[lemma, False]
        )
    classes = classify_nodes(without_cycles(parents), counts)

    for lemma, synsets in senses.items():
        by_rule = [beginners[synset] in ANIMATE_BEGINNERS for synset in synsets]
        learned = [
            r if classes[s] is None else classes[s] for s, r in zip(synsets, by_rule, strict=True)
        ]
        first = beginners[synsets[0]].partition(".")[2].lower()
        yield f"{part} {lemma}\t{first}\t{len(synsets)}\t{sum(by_rule)}\t{learned.count(True)}"


def without_cycles(parents: dict[str, list[str]]) -> dict[str, list[str]]:
    """In WordNet 3.0 "inhibit" and "restrain" are each other's hypernym."""
    return {node: [p for p in above if node not in parents[p]] for node, above in parents.items()}


def write(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes(gzip.compress("\n".join(lines).encode(), mtime=0))


def main(wordnet: Path, corpus: Path) -> None:
    inputs = Inputs([corpus])
    gold: Labelled = []
    for entry in analyse_entries(inputs, read_documents(inputs), BARE):
        text = pipeline_for(inputs).discourse(entry.document)
        gold.append((text, animacy_labels(entry, text)))

    labels = [pair for _, found in gold for pair in found.items() if pair[0].head.pos == "NOUN"]
    nouns = Counter((phrase.noun, label) for phrase, label in labels)
    verbs = Counter(
        (p.verb.lemma, label) for p, label in labels if p.verb and p.role is Role.SUBJECT
    )
    write(SENSES_FILE, [*sense_lines(wordnet, "n", nouns), *sense_lines(wordnet, "v", verbs)])

    spread = Counter(n for text, _ in gold for n in {"", *(p.noun for p in text.nominals)})
    write(FREQUENCIES_FILE, (f"{noun}\t{n}" for noun, n in sorted(spread.items()) if n > 1))

    examples = [
        (row, animacy.ANIMATE if found[phrase] else animacy.INANIMATE)
        for text, found in gold
        for phrase, row in animacy.features(text)
        if phrase in found
    ]
    learner = Memory.fit(
        [row for row, _ in examples], [label for _, label in examples], neighbours=5
    )
    save_learner(animacy.LEARNER_FILE, animacy.TASK, learner)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
