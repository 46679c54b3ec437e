"""Which mention of a chain lends its name, with the links and their confidences given."""

from types import SimpleNamespace

import numpy as np
import pytest

from marscope.core.arrays import NOTHING
from marscope.language.mentions import all_mentions
from marscope.language.syntax import syntax_of
from marscope.pipeline.analysing import Pipeline
from marscope.pipeline.batches import Resolved, document_of
from marscope.rewriting.sources import rewritten_string


def rewrite(source, *links):
    """Each link has the head of a mention, that of its antecedent, and a confidence. The first is
    the pronoun's. Of several mentions with one head, it joins the last to the first."""
    document = document_of(source)
    text = Pipeline().discourse(document)
    heads = [phrase.head.form for phrase in text.derived(all_mentions)]
    last = {head: number for number, head in enumerate(heads)}
    targets, confidences = np.full(len(heads), NOTHING), np.ones(len(heads))
    for anaphor, antecedent, confidence in links:
        target = heads.index(antecedent) if anaphor == antecedent else last[antecedent]
        targets[last[anaphor]], confidences[last[anaphor]] = target, confidence
    tables = SimpleNamespace(anaphor_phrase=np.array([last[links[0][0]]]))
    analysis = SimpleNamespace(syntax=syntax_of(text), tables=tables)
    chains = SimpleNamespace(
        analysis=analysis, links=targets, antecedents=targets, confidences=confidences
    )
    return rewritten_string(source, Resolved(document, text, chains), 0.5)


@pytest.mark.parametrize(("confidence", "name"), [(0.95, "Ida Berg"), (0.4, "The painter")])
def test_a_noun_gives_way_to_a_name_only_by_a_likely_link(confidence, name):
    text = "Ida Berg came. The painter won a prize. {} smiled."
    links = ("She", "painter", 1), ("painter", "Berg", confidence)
    assert rewrite(text.format("She"), *links) == text.format(name)


def test_every_link_on_the_way_must_be_likely():
    text = "Ida Berg came. The guest sat. The painter won. {} smiled."
    links = ("She", "painter", 1), ("painter", "guest", 1), ("guest", "Berg", 0.4)
    assert rewrite(text.format("She"), *links) == text.format("The painter")


@pytest.mark.parametrize(
    ("text", "pronoun", "antecedent", "link", "name"),
    [
        ("Ida Berg came. Berg won. {} smiled.", "She", "Berg", "Berg Berg", "Ida Berg"),
        ("Ida Berg came. Eva Berg won. {} smiled.", "She", "Berg", "Berg Berg", "Eva Berg"),
        ("Ida came. Eva won. {} smiled.", "She", "Eva", "Eva Ida", "Eva"),
        ("Tom Berg came. The painter won. {} smiled.", "She", "painter", "painter Berg", ""),
        ("The painter won. {} smiled. Ida Berg left.", "She", "painter", "Berg painter", ""),
        ("A guest came. The painter won. {} smiled.", "She", "painter", "painter guest", ""),
    ],
)
def test_a_name_must_come_earlier_and_must_not_clash(text, pronoun, antecedent, link, name):
    links = (pronoun, antecedent, 1), (*link.split(), 1)
    assert rewrite(text.format(pronoun), *links) == text.format(name or "The painter")
