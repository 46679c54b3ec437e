"""Rebuild the broader words of each noun: python scripts/build_hypernyms.py WORDNET"""

import sys
from pathlib import Path

from build_lexicon import records, write

from marscope.language.lexicon import HYPERNYMS_FILE

# Rare senses would make nearly any noun a kind of any other.
SENSES, LEVELS = 2, 4
TOO_GENERAL = frozenset("entity object whole unit abstraction being cause matter relation".split())

wordnet = Path(sys.argv[1])
parents = {
    synset: [fields[n + 1] for n, field in enumerate(fields) if field in ("@", "@i")]
    for synset, *fields in records(wordnet / "data.noun")
}
senses: dict[str, list[str]] = {}
# For each synset, those of its words that SemCor has in use.
words: dict[str, list[str]] = {}
for lemma, _pos, count, *fields in records(wordnet / "index.noun"):
    if lemma.isalpha():
        senses[lemma] = fields[-int(count) :][:SENSES]
        is_in_use = fields[-int(count) - 1] != "0"
        for synset in senses[lemma] if is_in_use and lemma not in TOO_GENERAL else ():
            words.setdefault(synset, []).append(lemma)

lines = []
for lemma, level in senses.items():
    synsets = list(level)
    for _ in range(LEVELS):
        level = [parent for synset in level for parent in parents[synset]]
        synsets += level
    broader = dict.fromkeys(word for synset in synsets for word in words.get(synset, ()))
    broader.pop(lemma, None)
    if broader:
        lines.append(f"{lemma}\t{' '.join(broader)}")
write(HYPERNYMS_FILE, lines)
