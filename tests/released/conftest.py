import shutil
import sys
from contextlib import asynccontextmanager

import pytest
from textual.app import App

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


@pytest.fixture
def start(run, monkeypatch):
    """Give a command that opens the app, and get a pilot in place of the terminal."""

    @asynccontextmanager
    async def start(*words):
        apps = []
        with monkeypatch.context() as patch:
            patch.setattr(App, "run", lambda app, **_: apps.append(app))
            for stream in (sys.stdin, sys.stdout, sys.stderr):
                patch.setattr(stream, "isatty", lambda: True)
            status, _, errors = run(*words)
        assert status == 0, errors
        async with apps[0].run_test(size=(120, 40)) as pilot:
            yield pilot

    return start
