"""A program that follows the manual of d0a96cc keeps working. There may be more, but never less."""

import csv
import inspect
from operator import attrgetter

import pytest
import spacy
import typer.main

import marscope
import marscope.component
from marscope.language.model import find_model
from marscope_tui.commands.main import COMMANDS, application
from support.released import (
    assert_kept,
    commands_under,
    fields_in,
    keys_by_action,
    printed,
    recorded,
)

API, FIELDS = recorded("api"), recorded("fields")


def missing(names, result):
    return [name for name in names.split() if not hasattr(result, name)]


def test_commands_keep_their_options():
    found = commands_under(typer.main.get_command(application(COMMANDS)))
    then = recorded("commands")
    # In a project, it needs no argument, and the judge's file is the project's.
    del then["marscope agree"]["needs"], then["marscope agree"]["options"]["--review"]["default"]
    assert_kept(then, found)


@pytest.mark.parametrize("command", FIELDS["json"])
def test_json_keeps_its_fields(run, project, command):
    found = set(fields_in(printed(run, *command.split())))
    assert set(FIELDS["json"][command].split()) - found == set()


@pytest.mark.parametrize("command", FIELDS["csv"])
def test_csv_keeps_its_columns(run, project, command):
    status, output, errors = run(*command.split())
    assert status == 0, errors
    assert set(FIELDS["csv"][command].split()) - set(next(csv.reader(output.splitlines()))) == set()


def test_slices_and_baselines_keep_their_names(project):
    for query in API["slices"]:
        assert marscope.evaluate("corpus/lamp.txt", where=query).where == query
    for name in API["presets"].split():
        assert marscope.evaluate("corpus/lamp.txt", preset=name).preset == name


def test_actions_keep_their_ids_and_keys():
    assert_kept(recorded("keys"), keys_by_action())


def test_the_package_keeps_its_names():
    assert set(API["names"].split()) <= set(marscope.__all__)
    assert missing(API["names"], marscope) == []


@pytest.mark.parametrize("name", API["functions"])
def test_a_function_keeps_its_keywords(name):
    signature, then = inspect.signature(getattr(marscope, name)), API["functions"][name]
    signature.bind("the first argument", **dict.fromkeys(then["keywords"].split()))
    signature.bind("the first argument")
    assert_kept(then["defaults"], {key: p.default for key, p in signature.parameters.items()})


def test_an_argument_of_the_wrong_type_raises_both_errors():
    with pytest.raises(marscope.MarscopeError) as raised:
        marscope.resolve_text(["It works."])
    assert isinstance(raised.value, TypeError)


def test_results_keep_their_attributes(project):
    (document,) = marscope.read("corpus/ferry.txt")
    answer = marscope.resolve("corpus/well.txt", explain=True)[0]
    candidate = next(candidate for candidate in answer.candidates if candidate.reasons)
    evaluation = marscope.evaluate("corpus/ferry.txt", mentions="all")
    ((id_, scores),) = evaluation.documents
    assert id_ == "ferry"
    results = {
        "Document": document,
        "Answer": answer,
        "Evaluation": evaluation,
        "Scores": scores,
    }
    for name, result in results.items():
        assert isinstance(result, getattr(marscope, name))
    results |= {
        "candidate": candidate,
        "reason": candidate.reasons[0],
        "review": evaluation.review,
        "chains": evaluation.chains,
        "metric": evaluation.chains["MUC"],
    }
    for name, result in results.items():
        assert missing(API["attributes"][name], result) == [], name


def test_a_file_of_rules_scores_and_filters(project):
    def reasons(pronoun, candidate, **options):
        answers = marscope.resolve("corpus/ferry.txt", rules="mine.py", explain=True, **options)
        answer = [answer for answer in answers if answer.pronoun_text == pronoun][-1]
        found = next(each for each in answer.candidates if each.text == candidate)
        return found.total, {reason.id: reason.score for reason in found.reasons}

    assert reasons("She", "Nora", preset="mars")[1]["NAME"] == 1
    assert reasons("Nora", "Nora", preset="mars", mentions="all")[1]["SAME"] == 2
    total, by_id = reasons("it", "the girl", preset="mars")
    assert total is None
    assert "FAR" in by_id


def test_a_rule_can_ask_all_that_the_manual_lists():
    @marscope.indicator("ASK", "asks everything", no=0, yes=1)
    def asks(pronoun, candidate, text):
        """Names the first thing that it cannot ask."""
        for name, asked in (("Phrase", candidate), ("Word", candidate.head), ("Discourse", text)):
            assert isinstance(asked, getattr(marscope, name))
            attrgetter(*API["attributes"][name].split())(asked)
        words = [word.form for word in text.words_of(candidate)]
        return marscope.Finding("yes", f"{words} {candidate.role} {candidate.number}")

    rules = [asks, *API["examples"].split()]
    (answer,) = marscope.resolve_text("A lamp fell. It broke.", rules=rules, explain=True)
    reasons = [r.reason for c in answer.candidates for r in c.reasons if r.id == "ASK"]
    assert reasons == ["['A', 'lamp'] subject singular"]


def test_the_spacy_component_keeps_its_name_its_config_and_its_results():
    nlp = spacy.load(find_model().folder)
    config = {"preset": "plus", "off": [], "on": [], "mentions": "pronouns", "rules": []}
    nlp.add_pipe("marscope", config=config)
    doc = nlp("Ann lost her keys.")
    assert [mention.text for mention in doc.spans["coref_clusters_1"]] == ["Ann", "her"]
    assert doc[2]._.antecedent.text == "Ann"
