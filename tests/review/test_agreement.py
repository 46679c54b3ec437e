import json

import pytest
from sklearn.metrics import cohen_kappa_score

from marscope.annotate import recording
from support.reviews import antecedents, begin, exported, mark
from support.screens import shown, until

TEXT = "The lamp stood on a table. It was green. It shone. It fell. It rained. It broke. It went.\n"
ANN = ["The lamp", "The lamp", "a table", None, "The lamp", "The lamp"]
BOB = ["The lamp", "a table", "a table", None, None]


@pytest.fixture
def texts(write):
    paths = write("ann/a.txt", TEXT), write("bob/a.txt", TEXT)
    for path, choices in zip(paths, (ANN, BOB), strict=True):
        session = begin(path)
        for number, words in enumerate(choices):
            session.open(0, number)
            if words:
                mark(session, number, words)
            else:
                recording.record(session, session.question.denial())
    return paths


@pytest.mark.parametrize("formats", [None, ("conllu", "brat"), ("jsonlines", "conll")])
def test_agreement_of_reviews_and_of_gold_files(texts, run, formats):
    sides = (
        map(exported, texts, formats)
        if formats
        else (p.with_name("review.marscope") for p in texts)
    )
    result = json.loads(run("agree", *sides, "--format", "json")[1])
    kappa = cohen_kappa_score(*([bool(words) for words in one[:5]] for one in (ANN, BOB)))
    assert result["class"] == {"pronouns": 5, "observed": 80, "kappa": round(kappa, 4)}
    kappa = cohen_kappa_score(ANN[:3], BOB[:3])
    assert result["antecedent"] == {"pronouns": 3, "observed": 66.6667, "kappa": round(kappa, 4)}
    told = [(row["a"], row["b"]) for row in result["disagreements"]]
    assert told == [("The lamp", "a table"), ("The lamp", "no antecedent")]
    assert (result["only_a"], result["only_b"]) == (1, 0)


def test_other_words_are_pointed_at(texts, write, run):
    other = write("other.txt", TEXT.replace("shone", "glowed"))
    status, _, message = run("agree", exported(texts[0], "conllu"), other)
    assert (status, "offset 44" in message, "word 12" in message) == (2, True, True)


def test_two_corpora_of_one_text_agree_in_part(corpora, run):
    sides = corpora / "gum/dev/GUM_bio_byron.conllu", corpora / "gum/dev-ontogum-conll"
    assert 0.5 < json.loads(run("agree", *sides, "--format", "json")[1])["antecedent"]["kappa"] <= 1


async def test_adjudication_takes_one_key_each_and_ends_with_whole_gold(texts, tmp_path, start):
    sides, out = (
        [path.with_name("review.marscope") for path in texts],
        tmp_path / "settled.marscope",
    )
    async with start("agree", *sides, "--adjudicate", "--review", out) as pilot:
        await until(pilot, "2 of 6")
        assert "b bob  a table" in shown(pilot)
        assert "Are these one entity?" in shown(pilot)
        await pilot.press("equals_sign")
        assert "5 of 6" in shown(pilot)
        await pilot.press("u", "b", "a")
        assert "that was the last" in shown(pilot)
    settled = antecedents(begin(exported(texts[0], "conllu", review=out)))
    assert settled == ["The lamp", "a table", "a table", "", "The lamp", "The lamp"]
