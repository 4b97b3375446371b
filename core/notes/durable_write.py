"""Replacing several files durably: all of them, or none.

Every new version is first written and synced beside its note. Then each is swapped in, which
leaves the old file under a scratch name. That makes undoing free, even on a full disk, and shows
whether an editor saved in the meantime. Bytes that are neither the old version nor the new one
are never deleted: they go back, or become a note of their own.
"""

import errno
import fcntl
import os
import signal
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from signoff.core.base.errors import disk_error
from signoff.core.ledger.blobs import Blobs
from signoff.core.notes.folder import Folder
from signoff.core.notes.side_by_side import write_side_by_side
from signoff.core.notes.slots import FileChangedError, Replacement, Slot

PATIENCE_SECONDS = 0.5
"""How long a write waits, in all, for programs that had one of its files open to finish."""
_LOOK_EVERY_SECONDS = 0.002


def sync_file(descriptor: int) -> None:
    if sys.platform == "darwin":
        # Not every file system has the full sync. SQLite then makes do with fsync, too.
        with suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def sync_folder(folder: str | Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        sync_file(descriptor)
    finally:
        os.close(descriptor)


def sync_folders(folders: Iterable[str]) -> None:
    """Those that are gone are passed over."""
    for folder in sorted(folders):
        with _doing(f"sync {folder}"), suppress(FileNotFoundError, NotADirectoryError):
            sync_folder(folder)


class DurableWrite:
    """`token` fixes the scratch names, so that another process can take up where this one died."""

    def __init__(
        self, folder: Folder, blobs: Blobs, changes: Sequence[Replacement], token: str
    ) -> None:
        self._folder = folder
        self._blobs = blobs
        slots = [Slot(folder, change, f"{token}-{number}") for number, change in enumerate(changes)]
        # Removals come last, so a moved note is never missing from both places.
        self._slots = sorted(slots, key=lambda slot: slot.removes)
        self._deadline: float | None = None
        self._may_be_cut_short = True
        self.synced: set[str] = set()
        """The folders that it has synced so far."""
        self.unsynced: set[str] = set()
        """Those that `tidy` has left for the caller to sync."""

    def apply(self) -> None:
        """Put every file in place. If this raises, `settle` must follow."""
        self._prepare(self._slots)
        for slot in self._slots:
            with _doing(f"replace {slot.change.path}"):
                slot.swap_in()
        for slot in self._slots:
            self._wait_for_writers(slot)
            if slot.displaced_a_save():
                raise FileChangedError(slot.change.path)
        self._sync(self._slots)
        self._may_be_cut_short = False

    def settle(self, *, finish: bool) -> bool:
        """Bring a write that stopped to one of its ends. Gives whether it is done.

        It goes forward if `finish` asks for that and nobody has edited a file in the way, or if
        there is no way back because somebody has edited one that is in place.
        """
        for slot in self._slots:
            with _doing(f"replace {slot.change.path}"):
                slot.complete_swap()
        placed = [slot for slot in self._slots if slot.is_placed()]
        if not placed:
            return False
        waiting = [slot for slot in self._slots if slot not in placed]
        free = [slot for slot in waiting if slot.holds_old()]
        unhindered = free == waiting and not any(slot.displaced_a_save() for slot in placed)
        if not (finish and unhindered) and all(slot.can_go_back() for slot in placed):
            for slot in reversed(placed):
                with _doing(f"put {slot.change.path} back"):
                    slot.swap_back()
            self._sync(placed)
            return False
        for slot in free:
            if not slot.is_prepared():
                with _doing(f"write {slot.change.path}"):
                    slot.discard_partial()
                self._prepare([slot])
            # A file that an editor takes just now is theirs, like those that are not free.
            with suppress(FileChangedError), _doing(f"replace {slot.change.path}"):
                slot.swap_in()
        self._sync(self._slots)
        return True

    def tidy(self) -> list[str]:
        """Remove scratch files and emptied folders. Gives the saves that became notes.

        A power cut can bring a scratch file back until its folder is synced. After a plain write
        that is left to the caller, who must keep `token` until then: see `unsynced`.
        """
        rescued = []
        for slot in self._slots:
            self._wait_for_writers(slot)
            with _doing(f"remove the scratch file of {slot.change.path}"):
                if self._may_be_cut_short:
                    slot.complete_swap()
                    slot.discard_partial()
                if path := slot.tidy():
                    rescued.append(path)
        if not (rescued or self._may_be_cut_short or any(s.folders[1:] for s in self._slots)):
            self.unsynced = {slot.folders[0] for slot in self._slots}
            return []
        self._sync(self._slots)
        for slot in self._slots:
            for folder in slot.folders[:-1]:
                _remove_if_empty(folder)
        return rescued

    def _prepare(self, slots: Sequence[Slot]) -> None:
        def write(slot: Slot, data: bytes | None) -> None:
            with _doing(f"write {slot.change.path}"):
                slot.prepare(data or b"", sync_file)

        written = [slot for slot in slots if not slot.removes]
        writes = (partial(write, slot, self._blobs.get(slot.change.new)) for slot in written)
        write_side_by_side(writes, len(written))

    def _wait_for_writers(self, slot: Slot) -> None:
        """Whoever opened the note before the swap now writes to the scratch file."""
        self._deadline = self._deadline or time.monotonic() + PATIENCE_SECONDS
        file = self._folder.full(slot.scratch)
        while _is_being_written(file) and time.monotonic() < self._deadline:
            time.sleep(_LOOK_EVERY_SECONDS)

    def _sync(self, slots: Iterable[Slot]) -> None:
        folders = {folder for slot in slots for folder in slot.folders}
        sync_folders(folders)
        self.synced |= folders


def _remove_if_empty(folder: str) -> None:
    try:
        os.rmdir(folder)
    except OSError as error:
        # Only a disk that fails is worth another try. A folder that is in use simply stays.
        if error.errno in (errno.EIO, errno.ENOSPC, errno.EROFS):
            raise disk_error(error, f"remove {folder}") from error


@contextmanager
def _doing(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise disk_error(error, what) from error


def _is_being_written(file: str) -> bool:
    """Whether another program has the file open for writing. Only Linux tells."""
    if sys.platform != "linux":
        return False
    try:
        descriptor = os.open(file, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        try:
            # A lease that is broken sends a signal: by default SIGIO, which would end the process.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            # A read lease is refused while the file has a writer. Closing gives it up again.
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        finally:
            os.close(descriptor)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
