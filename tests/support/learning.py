"""Texts for a project that marks only people."""

import random
from pathlib import Path

from support.chains import jsonlines

NAMES = "Ann Eva Ida Nora Clara Olga Ruth Vera".split()
THINGS = "lamp ladder bucket kettle basket clock mirror blanket hammer bottle".split()
VERBS = "bought found dropped cleaned carried sold".split()
UNSEEN = "Greta took a spoon. The boy thanked her for the cup."


def marked(seed, sentences=12):
    lots = random.Random(seed)
    parts = []
    for _ in range(sentences):
        name, verb, (one, other) = lots.choice(NAMES), lots.choice(VERBS), lots.sample(THINGS, 2)
        number = NAMES.index(name)
        parts.append(f"[{number} {name}] {verb} a {one} , and [{number} she] kept the {other} .")
    return " ".join(parts)


def make_project(write, documents, settings=""):
    """The documents are marked texts by their names."""
    for name, text in documents.items():
        write(f"project/texts/{name}.jsonlines", jsonlines(text, name))
    file = write("project/marscope.toml", f'version = 1\ndocuments = ["texts"]\n{settings}')
    return Path(file).parent
