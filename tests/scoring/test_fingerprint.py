"""A rule's fingerprint changes with all that the rule depends on."""

import os
import subprocess
import sys

import pytest

from marscope.core.folders import DATA
from marscope.rules.mars.classified import it_filter
from marscope.rules.own.files import EXAMPLES, STARTER, own_rules
from marscope.rules.plus.verdict import as_evidence
from marscope.rules.presets import MENTIONS, UNFITTED

SOURCE = """
import re
from marscope import Finding, indicator

NOUNS = {"ant", "bee"}
PATTERN = re.compile("a+")

def is_listed(noun):
    return noun in NOUNS or PATTERN.match(noun)

@indicator("MINE", "mine", no=0, yes=1)
def mine(pronoun, candidate, text, strict=True):
    if is_listed(candidate.noun) and strict:
        return Finding("yes", "listed")

@indicator("OTHER", "other", never=0, ever=1)
def other(pronoun, candidate, text):
    return None
"""


@pytest.fixture
def fingerprint(write):
    return lambda source: own_rules(write("mine.py", source))[0].rule.fingerprint


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (") and strict", ") or strict"),
        ('"bee"', '"cat"'),
        ("a+", "b+"),
        ("noun in NOUNS", "noun not in NOUNS"),
        ("strict=True", "strict=False"),
        ('"listed"', '"known"'),
        ("no=0, yes=1", "yes=1, no=0"),
    ],
)
def test_it_changes_with_anything_that_the_rule_uses(fingerprint, old, new):
    assert fingerprint(SOURCE.replace(old, new)) != fingerprint(SOURCE)


@pytest.mark.parametrize(
    ("old", "new"),
    [("return None", "pass"), ("yes=1", "yes=2"), ("import re", "# A comment.\n\nimport re")],
)
def test_it_stays_when_another_rule_or_a_score_changes(fingerprint, old, new):
    assert fingerprint(SOURCE.replace(old, new)) == fingerprint(SOURCE)


def test_it_follows_another_rule_that_it_calls(fingerprint):
    calling = SOURCE.replace("and strict", "and other.judge(pronoun, candidate, text)")
    assert fingerprint(calling.replace("return None", "pass")) != fingerprint(calling)


@pytest.mark.parametrize(
    "line",
    [
        "def words(): return open('words.txt').read()",
        "def words(): import os",
        "from pathlib import Path",
        "import numpy",
        "from marscope import read",
    ],
)
def test_a_file_that_could_read_something_else_is_never_known_again(fingerprint, line):
    assert fingerprint(SOURCE + line) != fingerprint(SOURCE + line)


@pytest.mark.parametrize("path", [STARTER, *EXAMPLES.values()], ids=lambda path: path.stem)
def test_the_examples_are_cached(fingerprint, path):
    assert fingerprint(path.read_bytes()) == fingerprint(path.read_bytes())


def test_it_follows_a_classifier_that_was_trained_again(write):
    found = set()
    for learner in ("logistic", "memory"):
        rule = it_filter(str(write("it.json.gz", (DATA / f"it-{learner}.json.gz").read_bytes())))
        found |= {rule.fingerprint, as_evidence(rule).fingerprint}
    assert len(found) == 4


def test_built_in_rules_differ():
    methods = MENTIONS, *(preset.method for preset in UNFITTED.values())
    rules = {rule for method in methods for rule in method.rules_and_ties}
    assert len({rule.fingerprint for rule in rules}) == len(rules)


def test_built_in_rules_and_searches_have_the_same_ones_in_every_process():
    code = (
        "from marscope.rules.presets import MENTIONS, UNFITTED\n"
        "from marscope.rules.neural.trained import trained\n"
        "print(trained(for_pronouns=False).fingerprint)\n"
        "for method in MENTIONS, *(preset.method for preset in UNFITTED.values()):\n"
        "    print(method.search_fingerprint, *(r.fingerprint for r in method.rules_and_ties))"
    )
    # The order of a set changes with this seed.
    environments = (os.environ | {"PYTHONHASHSEED": seed} for seed in "12")
    found = {subprocess.check_output([sys.executable, "-c", code], env=e) for e in environments}
    assert len(found) == 1
