"""A user's rule may score the row "no antecedent", and may ask about a candidate's entity."""

import pytest

import marscope
from marscope import Finding, MarscopeError, indicator, no_antecedent
from marscope.pipeline import known_entities
from support.screens import LAMP

NONE_RULE = """from marscope import Finding, no_antecedent
@no_antecedent("MINE", "mine", no=0, yes=30)
def mine(pronoun, candidates, text):
    if pronoun.head.form == "It":
        return Finding("yes", f"{len(candidates)} to choose from")
"""
STORY = "Nora Keel rowed the ferry. She was tired. Keel slept, and she dreamt of the ferry."


def test_it_scores_that_row_alone(write):
    first, *others = marscope.resolve_text(LAMP, rules=write("a.py", NONE_RULE), explain=True)
    found = [
        (c.text, r.score, r.reason) for c in first.candidates for r in c.reasons if r.id == "MINE"
    ]
    assert found == [("no antecedent", 30, "2 to choose from")]
    assert first.antecedent is None
    assert others[1].antecedent_text == "Susan"


def test_with_all_mentions_it_scores_a_new_entity():
    @no_antecedent("MINE", "mine", mentions="all", no=0, yes=30)
    def mine(mention, candidates, text):
        candidates.clear()
        return Finding("yes", "always new") if mention.noun == "ferry" else None

    def last(**options):
        return marscope.resolve_text(STORY, preset="mars", mentions="all", **options)[-1]

    assert (last().antecedent_text, last(rules=mine).antecedent_text) == ("the ferry", None)


def test_a_preset_without_the_row_says_so_and_keeps_its_answers(write, run):
    given = "resolve", write("a.txt", LAMP), "--preset", "mars"
    status, output, errors = run(*given, "--rules", write("a.py", NONE_RULE))
    assert (status, output) == run(*given)[:2]
    assert "mars has no row “no antecedent”" in errors


def test_the_cache_tells_the_two_decorators_apart(write):
    source = NONE_RULE.replace("import", "import indicator,").replace("len(candidates)", "1")
    text, answers = write("a.txt", LAMP), []
    for decorator in ("@no_antecedent", "@indicator"):
        rules = write("a.py", source.replace("@no_antecedent", decorator))
        answers.append(marscope.resolve(text, rules=rules)[0].antecedent_text)
    assert answers == [None, "The lamp"]


def test_the_name_of_a_parameter_changes_nothing():
    @indicator("MINE", "mine", no=0, yes=9)
    def mine(pronoun, candidates, text):
        return Finding("yes", "a table") if candidates.noun == "table" else None

    assert marscope.resolve_text(LAMP, rules=mine)[0].antecedent_text == "a table"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("no=0", "no=1", "line 2: the first outcome of MINE stands for all.*write no=0"),
        ("candidates, ", "", "line 2: MINE must take three arguments: pronoun, candidates, text"),
        ("pronoun.head", "candidates.head", "line 4: AttributeError.*MINE met this for “It”"),
        (
            "pronoun.head",
            "text.entity(candidates)",
            "line 4: text.entity takes a Phrase, not a list",
        ),
        ("pronoun.head", "text.entity(pronoun).nmae", "line 4: AttributeError.*mean “name”"),
    ],
)
def test_a_mistake_is_one_line(write, old, new, message):
    with pytest.raises(MarscopeError, match=message):
        marscope.resolve_text(LAMP, rules=write("a.py", NONE_RULE.replace(old, new)))


def entities_seen(ask, score=0, **options):
    """By the candidate's head, for the last pronoun."""
    seen = {}

    @indicator("SPY", "spy", no=0, yes=score)
    def spy(pronoun, candidate, text):
        entity = ask(pronoun, candidate, text)
        seen[candidate.head.form] = entity._replace(mentions=[m.head.form for m in entity.mentions])
        return Finding("yes", "a ferry") if candidate.noun == "ferry" else None

    marscope.resolve_text(STORY, rules=spy, **options)
    return seen


def test_an_entity_is_known_up_to_the_candidate_or_before_the_pronoun():
    seen = entities_seen(lambda pronoun, candidate, text: text.entity(candidate))
    assert seen["She"] == (["Keel", "She"], "Nora Keel", "feminine", "singular", "person")
    assert seen["ferry"] == (["ferry"], "the ferry", None, "singular", "object")
    seen = entities_seen(lambda pronoun, candidate, text: text.entity(candidate, before=pronoun))
    assert seen["She"].mentions == ["Keel", "She", "Keel"]


def test_entities_depend_neither_on_the_preset_nor_on_the_rule():
    def ask(pronoun, candidate, text):
        return text.entity(candidate, before=pronoun)

    assert entities_seen(ask) == entities_seen(ask, score=50, preset="recent", off=["gender"])


def test_entities_are_worked_out_only_if_a_rule_asks(write, monkeypatch):
    monkeypatch.setattr(known_entities, "analyse", None)
    assert marscope.resolve_text(LAMP, rules=write("a.py", NONE_RULE))[0].antecedent is None


def test_gold_plays_no_part_in_an_entity(write, samples):
    @indicator("SIZE", "size", no=0, yes=0)
    def size(pronoun, candidate, text):
        return Finding("yes", str(len(text.entity(candidate).mentions)))

    def sizes(path):
        candidates = [
            c for a in marscope.resolve(path, rules=size, explain=True) for c in a.candidates
        ]
        return [r.reason for c in candidates for r in c.reasons if r.id == "SIZE"]

    annotated = samples / "river-ferry.conllu"
    blind = write("blind.conllu", annotated.read_text("utf-8").replace("Entity=", "Other="))
    assert sizes(annotated) == sizes(blind) != []
