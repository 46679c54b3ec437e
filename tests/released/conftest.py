import shutil

import pytest

from support.released import FILES


@pytest.fixture
def texts(tmp_path, monkeypatch):
    """Work in a copy of fa1da18's texts, with its review file beside them."""
    folder = shutil.copytree(FILES, tmp_path / "files") / "texts"
    shutil.copy(FILES / "edits.marscope", folder / "review.marscope")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Work in a copy of d0a96cc's files, with its review file in `corpus`."""
    folder = shutil.copytree(FILES / "d0a96cc", tmp_path / "project")
    (folder / "edits.marscope").rename(folder / "corpus/review.marscope")
    monkeypatch.chdir(folder)
    return folder
