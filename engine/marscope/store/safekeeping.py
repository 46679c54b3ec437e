"""Keep a review file whole, though other programs delete, replace, damage or lock it."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import dropwhile, islice
from pathlib import Path

from marscope.core.errors import MarscopeError
from marscope.core.folders import data_folder
from marscope.store.database import DamagedError, LockedError, News, Record, Store
from marscope.store.spare import Spare, spare_file

# In seconds: long enough for another marscope to finish a save, and too short to be noticed.
MOMENT = 0.2
RESTORE = "“marscope history PATH --restore”"


class ReviewFile:
    """A store with its spare copy. `notices` gathers what the user must be told."""

    def __init__(self, path: Path, spare: Spare | None = None) -> None:
        self.path = path
        self.store = Store(path)
        # It is read first, or a save by another terminal might seem to be missing from the file.
        self.spare = spare or Spare(spare_file(path))
        self.notices: list[str] = []
        self._copied_to_spare = 0
        self._last_trouble = ""

    def open(self) -> News:
        """The first reading, which changes nothing on the disk."""
        try:
            return self.store.read(MOMENT)
        except LockedError as error:
            return self._read_past(error)
        except DamagedError as error:
            if not self.spare.records:
                raise
            raise MarscopeError(f"{error}. {RESTORE} rebuilds it from a spare copy") from error

    def _read_past(self, lock: LockedError) -> News:
        try:
            news = self.store.read(ignore_locks=True)
        except MarscopeError as error:  # The other program is halfway through a change.
            raise lock from error
        self.store.distrust()
        self.notices.append(
            f"{lock}. Until then, its edits are read as they stand, and none is saved."
        )
        return news

    def save(self, records: Sequence[Record], late: Sequence[Record] = ()) -> News:
        try:
            return self._write(records, late, wait=True)
        except MarscopeError as error:
            message = f"Not saved: {error}"
            if "--review" not in message:
                message += ", or start with --review FILE to keep edits elsewhere."
            raise MarscopeError(message) from error

    def catch_up(self, is_last: bool = False) -> News:
        """Read what is new, and write back what is missing. Only the last time, which is the last
        chance to save, does this check the whole file and wait to write."""
        if is_last:
            self.store.distrust()
            self._last_trouble = ""
        news = []
        try:
            try:
                with suppress(LockedError):
                    news += self.store.read()
                is_whole = not self.store.missing
            except DamagedError:
                is_whole = False
            if not is_whole:
                news += self._write([], [], wait=is_last)
            self._last_trouble = ""
        except MarscopeError as error:
            self._report(error)
        self._update_spare()
        return news

    # What was lost while no marscope was running

    def lost(self) -> list[Record]:
        """The records that only the spare copy has."""
        return [record for record in self.spare.records if record not in self.store.known]

    def expect_rolled_back(self) -> bool:
        """If the file is an older copy of itself, have the next write bring it up to date.

        A file that shares no beginning with the spare copy may have been deleted on purpose, to
        start again. What came before it is only restored on request.
        """
        known = self.store.known
        since_shared = dropwhile(lambda record: record not in known, self.spare.records)
        rolled_back = [record for record in since_shared if record not in known]
        if rolled_back:
            self.store.expect(rolled_back)
        return bool(rolled_back)

    def restore(self) -> None:
        """Write back all that the spare copy has, to a new file if this one is damaged."""
        if self.spare.records:
            self.store.expect(self.spare.records)
            self._write([], [], wait=True)

    # Writing

    def _write(self, records: Sequence[Record], late: Sequence[Record], wait: bool) -> News:
        if self.path.parent == data_folder():
            with suppress(OSError):  # The write itself reports the failure.
                self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            news, written_back = self.store.append(records, late, wait)
        except DamagedError:
            if not self.store.known:
                raise
            self._set_aside()
            news, written_back = self.store.append(records, late, wait)
        if written_back:
            self.notices.append(
                f"{self.path} was deleted or replaced, so marscope wrote "
                f"{counted_edits(len(written_back))} back to it."
            )
        self._update_spare()
        return news

    def _set_aside(self) -> None:
        """A damaged file may still hold someone else's edits, so it is never overwritten."""
        stamp = datetime.now().strftime("%Y%m%d-%H%M%S-%f")
        aside = self.path.with_name(f"{self.path.name}.damaged-{stamp}")
        try:
            self.path.rename(aside)
        except OSError as error:
            raise MarscopeError(
                f"{self.path} is damaged and cannot be renamed ({error.strerror}). Move it away"
            ) from error
        self.notices.append(f"{self.path} was damaged, and is kept as {aside.name}.")

    def _update_spare(self) -> None:
        if len(self.store.known) > self._copied_to_spare:
            self.spare.keep(islice(self.store.known, self._copied_to_spare, None), self.path)
            self._copied_to_spare = len(self.store.known)

    def _report(self, error: MarscopeError) -> None:
        """A trouble that lasts is told once."""
        if str(error) == self._last_trouble:
            return
        self._last_trouble = str(error)
        if not self.store.known:
            self.notices.append(str(error))
            return
        self._update_spare()
        notice = f"The review file may lack saved edits: {error}."
        if self.spare.path.exists():
            notice += f" They are safe in a spare copy, and {RESTORE} writes them back."
        self.notices.append(notice)


def counted_edits(count: int) -> str:
    return "1 edit" if count == 1 else f"{count:,} edits"
