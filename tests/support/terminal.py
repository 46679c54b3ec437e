"""Run the installed `marscope` command in a real terminal, and read what it shows."""

import os
import select
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pyte
import pytest

pty = pytest.importorskip("pty")
termios = pytest.importorskip("termios")

MARSCOPE = Path(sys.executable).with_name("marscope")
COLUMNS, LINES = 120, 40
PATIENCE_SECONDS = 90
# A person pauses between keys. Some faults show only once the app has gone idle.
PAUSE_SECONDS = 0.15


class Terminal:
    """It is not the app's controlling terminal, so no signal comes when it closes, as under
    make."""

    def __init__(self, words):
        self._keyboard, terminal = pty.openpty()
        termios.tcsetwinsize(terminal, (LINES, COLUMNS))
        self._screen = pyte.Screen(COLUMNS, LINES)
        self._stream = pyte.ByteStream(self._screen)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        size = {"COLUMNS": str(COLUMNS), "LINES": str(LINES)}
        self.process = subprocess.Popen(
            [MARSCOPE, *words], env=os.environ | size, start_new_session=True, **streams
        )
        os.close(terminal)

    @property
    def shown(self):
        return "\n".join(self._screen.display)

    def press(self, *keys):
        for key in keys:
            self._read_for(PAUSE_SECONDS)
            self.type(key)

    def type(self, keys):
        """All at once, as a quick typist does."""
        os.write(self._keyboard, keys.encode())

    def until(self, text):
        self._wait(lambda: text in self.shown, f"“{text}” never came")

    def exit_status(self):
        self._wait(lambda: self.process.poll() is not None, "The app did not end")
        return self.process.returncode

    def close(self):
        if self._keyboard is not None:
            os.close(self._keyboard)
            self._keyboard = None

    def _wait(self, is_done, failure):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_done():
            if time.monotonic() > deadline:
                pytest.fail(f"{failure}:\n{self.shown}")
            self._read_for(0.02)

    def _read_for(self, seconds):
        end = time.monotonic() + seconds
        open_ends = [] if self._keyboard is None else [self._keyboard]
        while (left := end - time.monotonic()) > 0:
            if select.select(open_ends, [], [], left)[0]:
                try:
                    self._stream.feed(os.read(self._keyboard, 65536))
                except OSError:  # The app has ended.
                    open_ends = []


@contextmanager
def terminal(*words):
    opened = Terminal(words)
    try:
        yield opened
    finally:
        opened.process.kill()
        opened.process.wait()
        opened.close()
