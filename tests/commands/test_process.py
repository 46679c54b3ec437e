"""The ways that a command can begin and end."""

import os
import signal
import subprocess
import sys
from functools import partial
from subprocess import PIPE

from marscope.core.samples import SAMPLES
from marscope_tui.cli import command_line

COMMAND = [sys.executable, "-m", "marscope_tui"]


def test_a_closed_pipe_ends_quietly():
    with subprocess.Popen([*COMMAND, "resolve", SAMPLES], stdout=PIPE, stderr=PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_ctrl_c_ends_quietly(tmp_path):
    os.mkfifo(path := tmp_path / "a.txt")
    # A shell's background job ignores the signal, and its children would inherit that.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with (
        subprocess.Popen([*COMMAND, "resolve", path], stderr=PIPE, preexec_fn=heed) as process,
        path.open("w"),
    ):
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"")


def test_shell_completion():
    asking = {"_MARSCOPE_COMPLETE": "complete_bash", "COMP_WORDS": "marscope ev", "COMP_CWORD": "1"}
    assert subprocess.run(COMMAND, env=os.environ | asking, capture_output=True).stdout.split() == [
        b"evaluate"
    ]


def test_a_mistyped_command_is_named(run):
    assert "did you mean evaluate?" in run("evalute", SAMPLES)[2]


def test_on_windows_wildcards_are_expanded(write, tmp_path, monkeypatch):
    for name in ("b.txt", "a.txt", "[a].txt"):
        write(name, "")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["marscope", "resolve", "?.txt", "[a].txt", "*.conll"])
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line() == ["resolve", "a.txt", "b.txt", "[a].txt", "*.conll"]
