import os
import shutil
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from hypothesis import settings
from textual.app import App

from marscope.core.folders import cache_folder, data_folder
from marscope.core.samples import SAMPLES
from marscope.corpus.loading import analyse_entries, read_documents
from marscope.language.model import find_model
from marscope.pipeline.inputs import Inputs
from marscope.rules.presets import MARS
from marscope_tui.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=30)
settings.load_profile("seeded")


def pytest_configure():
    find_model()  # Fetched once, before the workers start.


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    """The model comes from the user's cache. All else is the run's own."""
    cache = tmp_path_factory.mktemp("cache")
    (cache / "models").symlink_to(cache_folder() / "models")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MARSCOPE_CACHE", str(cache))
        patch.setenv("MARSCOPE_DATA", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(autouse=True)
def _own_data(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("MARSCOPE_DATA", str(tmp_path_factory.mktemp("data") / "marscope"))
    monkeypatch.setenv("MARSCOPE_SETTINGS", str(data_folder() / "settings.toml"))
    for name in ("MARSCOPE_ANNOTATOR", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def corpora():
    if "MARSCOPE_CORPORA" not in os.environ:
        pytest.skip("set MARSCOPE_CORPORA to the folder that holds gum/")
    return Path(os.environ["MARSCOPE_CORPORA"])


@pytest.fixture(scope="session")
def sample_entries():
    inputs = Inputs([SAMPLES])
    return list(analyse_entries(inputs, read_documents(inputs), MARS))


@pytest.fixture
def samples(tmp_path):
    """A copy of the samples, so that a review can write beside them."""
    return shutil.copytree(SAMPLES, tmp_path / "samples", ignore=shutil.ignore_patterns("__*"))


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def run(capsys, monkeypatch):
    """Run a command, and return its exit status, output and errors."""
    # A slow machine would add lines of progress.
    monkeypatch.setattr("marscope_tui.commands.output.LOG_SECONDS", float("inf"))

    def run(*words):
        with pytest.raises(SystemExit) as stop:
            main([str(word) for word in words])
        return stop.value.code or 0, *capsys.readouterr()

    return run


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


@pytest.fixture
def cold(tmp_path, monkeypatch):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/models").symlink_to(cache_folder() / "models")
    monkeypatch.setenv("MARSCOPE_CACHE", str(tmp_path / "cache"))
