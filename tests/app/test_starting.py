"""The start: the place where the last review was left, and the order of loading."""

import os
from pathlib import Path

import pytest

from marscope.core.document import Scope
from marscope_tui import loading
from support.screens import LAMP, review, shown, until


@pytest.fixture
def corpus(write):
    for name in "abc":
        path = write(f"corpus/{name}.txt", f"Part {name}.\n\n{LAMP}")
    return path.parent


async def leave(corpus, *keys):
    async with review(corpus) as pilot:
        await pilot.press(*keys, "q")


async def test_the_document_at_the_bookmark_is_analysed_first(corpus, monkeypatch):
    await leave(corpus, *"nnnn")
    analysed, analyse_entries = [], loading.analyse_entries

    def noting(inputs, documents, *rest):
        analysed.extend(document.id for document in documents)
        return analyse_entries(inputs, documents, *rest)

    monkeypatch.setattr(loading, "analyse_entries", noting)
    async with review(corpus, size=(100, 30)) as pilot:
        await until(pilot, "0/12")
        assert analysed == ["b", "c", "a"]
        assert "b · 2/3" in shown(pilot)
        assert [entry.document.id for entry in pilot.app.review.session.corpus.entries] == [*"abc"]


async def test_the_review_returns_to_the_second_of_two_files_with_one_text(write):
    write("twins/a.txt", LAMP)
    twins = write("twins/b.txt", LAMP).parent
    await leave(twins, *"nnnnn")
    async with review(twins) as pilot:
        await until(pilot, "b · 2/2")
        assert pilot.app.review.session.pronoun == 1


async def test_the_review_returns_to_a_renamed_file(corpus):
    await leave(corpus, *"nnnnn")
    (corpus / "b.txt").rename(corpus / "z.txt")
    async with review(corpus) as pilot:
        await until(pilot, "z · 3/3")
        assert pilot.app.review.session.pronoun == 1


@pytest.mark.parametrize(("keys", "words"), [("nN", "Ann"), ("n", "Ann and Bob")])
async def test_the_review_returns_to_the_very_mention_of_two_with_one_head(write, keys, words):
    path = write("a.txt", "Ann and Bob came. They sat.")
    async with review(path, mentions=Scope.ALL) as pilot:
        await pilot.press(*keys)
        assert pilot.app.review.session.question.text == words
    async with review(path, mentions=Scope.ALL) as pilot:
        assert pilot.app.review.session.question.text == words


@pytest.mark.parametrize("opened", ["corpus", "corpus/b.txt"])
@pytest.mark.parametrize("moved", ["corpus", "corpus/b.txt"])
async def test_reloading_follows_a_renaming(corpus, tmp_path, monkeypatch, opened, moved):
    monkeypatch.chdir(corpus if opened != moved == "corpus" else tmp_path)
    async with review(Path(os.path.relpath(tmp_path / opened))) as pilot:
        await pilot.press(*"nnnn" if opened == "corpus" else "", "x")
        (tmp_path / moved).rename((tmp_path / moved).with_stem("new"))
        await pilot.press("ctrl+l")
        await until(pilot, lambda: pilot.app.successor)
    async with pilot.app.successor.run_test(size=(120, 40)) as pilot:
        await until(pilot, "reviewed 1/12" if opened == "corpus" else "reviewed 1/4")
        assert "Part b." in shown(pilot)
