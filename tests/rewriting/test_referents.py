"""Which mention of a chain lends its name, with the links and their confidences given."""

from types import SimpleNamespace

import numpy as np
import pytest

import marscope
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


@pytest.mark.parametrize(("confidence", "name"), [(0.95, "Ida Berg"), (0.4, "The cook")])
def test_a_noun_gives_way_to_a_name_only_by_a_likely_link(confidence, name):
    text = "Ida Berg came. The cook won a prize. {} smiled."
    links = ("She", "cook", 1), ("cook", "Berg", confidence)
    assert rewrite(text.format("She"), *links) == text.format(name)


def test_every_link_on_the_way_must_be_likely():
    text = "Ida Berg came. The guest sat. The cook won. {} smiled."
    links = ("She", "cook", 1), ("cook", "guest", 1), ("guest", "Berg", 0.4)
    assert rewrite(text.format("She"), *links) == text.format("The cook")


@pytest.mark.parametrize(
    ("text", "pronoun", "antecedent", "link", "name"),
    [
        ("Ida Berg came. Berg won. {} smiled.", "She", "Berg", "Berg Berg", "Ida Berg"),
        ("Ida Berg came. Eva Berg won. {} smiled.", "She", "Berg", "Berg Berg", "Eva Berg"),
        ("Ida came. Eva won. {} smiled.", "She", "Eva", "Eva Ida", "Eva"),
        ("Tom Berg came. The cook won. {} smiled.", "She", "cook", "cook Berg", ""),
        ("The cook won. {} smiled. Ida Berg left.", "She", "cook", "Berg cook", ""),
        ("A guest came. The cook won. {} smiled.", "She", "cook", "cook guest", ""),
    ],
)
def test_a_name_must_come_earlier_and_must_not_clash(text, pronoun, antecedent, link, name):
    links = (pronoun, antecedent, 1), (*link.split(), 1)
    assert rewrite(text.format(pronoun), *links) == text.format(name or "The cook")


@pytest.mark.parametrize(
    ("before", "noun", "name"),
    [
        ("Ida Berg lived in Oslo.", "painter", "Ida Berg"),
        ("Ida Berg is a poet and a critic.", "writer", "Ida Berg"),
        ("Ida Berg went to the clinic.", "doctor", "The doctor"),
        ("Ida Berg met Eva Lund.", "painter", "The painter"),
        ("Ida Berg has a sister.", "painter", "The painter"),
        ("Tom Berg lived in Oslo.", "painter", "The painter"),
        ("A painter came. Ida Berg sat down.", "painter", "The painter"),
    ],
)
def test_a_calling_stands_for_the_one_person_who_was_just_named(before, noun, name):
    text = f"{before} The {noun} won a prize. {{}} smiled."
    assert rewrite(text.format("She"), ("She", noun, 1)) == text.format(name)


def test_the_resolver_and_the_rewriter_together_give_the_name():
    text = "Marie Curie was a physicist. The scientist won two prizes. {} died in 1934."
    assert marscope.rewrite_text(text.format("She")) == text.format("Marie Curie")
