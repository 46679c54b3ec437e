import pytest

import marscope
from marscope.core.samples import SAMPLES

TEXT = "Ann Lee moved to Paris in 1990.\r\nShe lost her keys there. They were in a red\nbox."


def summary(text, **options):
    found = marscope.entities(text, **options)
    return {each.name: [mention.text for mention in each.mentions] for each in found}


def test_an_entity_has_a_name_a_type_and_its_mentions():
    ann, *others = marscope.entities(TEXT)
    assert isinstance(ann, marscope.Entity)
    assert (ann.name, ann.type) == ("Ann Lee", "person")
    assert [(m.text, TEXT[slice(*m.span)], m.kind) for m in ann.mentions] == [
        ("Ann Lee", "Ann Lee", "name"),
        ("She", "She", "third_person"),
        ("her", "her", "third_person"),
    ]
    assert [(each.name, each.type) for each in others] == [
        ("Paris", "place"),
        ("1990", "time"),
        ("Ann Lee's keys", "object"),
        ("the red box", "object"),
    ]


def test_entities_are_the_chains_of_resolve_text():
    text = marscope.read(SAMPLES / "river-ferry.conllu")[0].text
    answers = marscope.resolve_text(text, mentions="all")
    assert {
        (number, m.text, m.span, m.kind, m.confidence)
        for number, entity in enumerate(marscope.entities(text), 1)
        for m in entity.mentions
    } == {
        (a.entity, a.pronoun_text, a.pronoun_span, a.kind, a.confidence)
        for a in answers
        if a.entity is not None
    }


@pytest.mark.parametrize(
    ("text", "name", "type_"),
    [
        ("Tom Okafor is a cook. Okafor came in.", "Tom Okafor", "person"),
        ("A doctor, Ann Lee, came in.", "Ann Lee", "person"),
        ("Tell me where my hat is.", "I", "person"),
        ("I think that I am late.", "I", "person"),
        ("Globex Inc. hired cooks. The company is growing.", "Globex Inc.", "organization"),
        ("Amazon hired cooks.", "Amazon", "organization"),
        ("Nikola Tesla built a motor.", "Nikola Tesla", "person"),
        ("A small dog barked. It was hungry.", "the small dog", "animal"),
        ("Ann and Bob came. They sat.", "Ann and Bob", "person"),
    ],
)
def test_the_first_entity_gets_its_best_name(text, name, type_):
    first, *_ = marscope.entities(text)
    assert (first.name, first.type) == (name, type_)


def test_what_refers_to_nothing_is_no_entity():
    assert summary("") == summary(" \n") == summary("It is raining.") == {}


def test_options_are_those_of_resolve_text():
    assert marscope.entities(TEXT, cache=True) == marscope.entities(TEXT)
    assert marscope.entities(TEXT, preset="mars") != marscope.entities(TEXT)
    dutch = "Anna kocht een lamp. Zij vond het licht mooi, en dat was ook zo."
    assert summary(dutch) == {} != summary(dutch, language="en")
    with pytest.raises(marscope.MarscopeError, match="text must be a string"):
        marscope.entities(None)
