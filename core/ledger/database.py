"""The SQLite file: one connection a thread, transactions, and SQLite's errors as ours."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.base.next_step import Hint, Step
from signoff.core.base.requirements import unfit_sqlite
from signoff.core.ledger.file_identity import FileIdentity, inode_of

Row = tuple[Any, ...]

_BUSY_SECONDS = 30
_ROOMY_KIB = 64 * 1024
RECOVER = Hint("{} mends the store in place, and changes no note.", Step("recover"))
SET_ASIDE = "set-aside"
"""The folder in `.signoff/` for ledgers that were damaged or replaced."""
_PERMISSIONS = "Check the permissions of .signoff/ and of the files in it."
_REFUSALS = {
    sqlite3.SQLITE_FULL: (ErrorCode.DISK_FULL, "Free some space, then try again."),
    sqlite3.SQLITE_IOERR: (ErrorCode.IO_ERROR, "Check the disk and its free space, and try again."),
    sqlite3.SQLITE_READONLY: (ErrorCode.READ_ONLY, _PERMISSIONS),
    sqlite3.SQLITE_CANTOPEN: (ErrorCode.READ_ONLY, _PERMISSIONS),
    sqlite3.SQLITE_BUSY: (ErrorCode.STORE_BUSY, "Close other programs that hold it, and retry."),
}


def _refusal(error: sqlite3.DatabaseError) -> SignoffError:
    if "no such module: fts5" in str(error):
        return unfit_sqlite("this Python's has no FTS5")
    primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    code, hint = _REFUSALS.get(primary_code, (ErrorCode.LEDGER_CORRUPT, RECOVER))
    return SignoffError(code, f"The ledger could not be used: {error}.", hint)


def new_set_aside_folder(home: Path) -> Path:
    """Their names sort by age."""
    folder = home / SET_ASIDE / f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}"
    folder.parent.mkdir(exist_ok=True)
    folder.mkdir()
    return folder


class SharedCommitError(Exception):
    """Nothing of a shared transaction is kept. It is no `SignoffError`, so no writer catches it."""


class _ThisThread(threading.local):
    shared: ExitStack | None = None
    """Closing it commits the shared transaction."""
    is_spoilt = False
    connection: sqlite3.Connection | None = None
    log_inode: int | None = None


class Database:
    def __init__(self, path: Path | None, *, damaged: bool = False) -> None:
        """With no path it is a temporary database on disk, which goes when it is closed."""
        self.path = path or Path()
        self._name = path or ""
        self._thread = _ThisThread()
        self._damaged = damaged
        self._identity: FileIdentity | None = None
        self._refusal: SignoffError | None = None

    def pin(self) -> None:
        """From now on, commit only to the file that stands at the path now."""
        self._identity = FileIdentity(self.path)
        self._thread.log_inode = inode_of(f"{self.path}-wal")

    def check_in_place(self) -> None:
        """Refuse, for good, once the file that is open is not the store's ledger any more."""
        if self._identity is None:
            return
        log = self._thread.log_inode
        is_log_replaced = log and log != inode_of(f"{self.path}-wal")
        if self._refusal is None and (is_log_replaced or not self._identity.is_as_seen()):
            if is_log_replaced or self._identity.is_replaced():
                self._refusal = self._replaced("replaced or removed")
                self._save_a_copy()
            elif not self.in_transaction and self._identity.has_unexplained_change():
                self._check_afresh(self._identity)
        if self._refusal:
            raise self._refusal.with_traceback(None)

    def _check_afresh(self, identity: FileIdentity) -> None:
        with suppress(SignoffError):
            self.run("PRAGMA shrink_memory")
            if self.path.stat().st_size and self.value("PRAGMA quick_check(1)") == "ok":
                identity.accept_as_it_is()
                return
        self._refusal = self._replaced("overwritten")

    def _save_a_copy(self) -> None:
        """This process may be the last that can read the old file. `recover` looks for the copy."""
        if self._thread.connection:
            with suppress(OSError, SignoffError):
                self.run(
                    "VACUUM INTO ?", str(new_set_aside_folder(self.path.parent) / self.path.name)
                )

    def _replaced(self, how: str) -> SignoffError:
        return SignoffError(
            ErrorCode.LEDGER_REPLACED,
            f"{self.path} was {how} while it was open here, so nothing more is recorded.",
            Hint(
                "Run {} to get back what it held. Then start this program again.", Step("recover")
            ),
        )

    @property
    def _connection(self) -> sqlite3.Connection:
        return self._thread.connection or self._connect()

    def _connect(self) -> sqlite3.Connection:
        if self._identity and self._identity.is_replaced():
            raise self._replaced("replaced or removed")
        connection = sqlite3.connect(self._name, timeout=_BUSY_SECONDS, isolation_level=None)
        if self._damaged:
            # With it, SQLite reads on in a file that is shorter than its header says.
            connection.execute("PRAGMA writable_schema = ON")
        connection.execute("PRAGMA synchronous = FULL")
        # On macOS a plain fsync leaves the data in the drive's cache.
        connection.execute("PRAGMA fullfsync = ON")
        # Above a checkpoint's worth: syncing a log that grows costs more than overwriting one.
        connection.execute("PRAGMA journal_size_limit = 8388608")
        self._thread.connection = connection
        self._thread.log_inode = inode_of(f"{self.path}-wal") if self._identity else None
        return connection

    def run(self, sql: str, *values: object) -> int:
        """Run one statement, and give the id of the last row inserted."""
        try:
            return self._connection.execute(sql, values).lastrowid or 0
        except sqlite3.DatabaseError as error:
            raise _refusal(error) from error

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        try:
            self._connection.executemany(sql, rows)
        except sqlite3.DatabaseError as error:
            raise _refusal(error) from error

    def rows(self, sql: str, *values: object) -> list[Row]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise _refusal(error) from error

    def stream(self, sql: str, *values: object) -> Iterator[Row]:
        """Rows one at a time, for tables too large to hold."""
        try:
            yield from self._connection.execute(sql, values)
        except sqlite3.DatabaseError as error:
            raise _refusal(error) from error

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def value(self, sql: str, *values: object) -> Any:
        """The first value of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    @property
    def in_transaction(self) -> bool:
        connection = self._thread.connection
        return connection is not None and connection.in_transaction

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """Commit all or nothing. Without `write`, read one state while others go on writing."""
        if self._thread.shared and not self.is_sharing:
            raise SharedCommitError
        if self.in_transaction:
            try:
                yield
            except BaseException:
                # Half of it may be written, which only the whole transaction can take back.
                self._thread.is_spoilt |= write
                raise
            return
        if write:
            self.check_in_place()
        self.run("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield
            self.run("COMMIT")
        finally:
            if self.in_transaction:
                self.run("ROLLBACK")
        if write and self._identity:
            # The commit may have checkpointed the file.
            if not (self._identity.is_as_seen() or self._identity.is_replaced()):
                self._identity.accept_as_it_is()
            self.check_in_place()

    @contextmanager
    def sharing(self) -> Iterator[None]:
        """This thread's transactions become one, which commits here or at `end_sharing`."""
        with ExitStack() as shared:
            shared.enter_context(self.transaction())
            self._thread.shared, self._thread.is_spoilt = shared, False
            try:
                yield
                self.end_sharing()
            finally:
                self._thread.shared = None

    @property
    def is_sharing(self) -> bool:
        """Whether a shared transaction is open, and can still commit."""
        return bool(self._thread.shared) and self.in_transaction and not self._thread.is_spoilt

    def end_sharing(self) -> None:
        """Commit what is shared, if anything is. Call it before a step outside the ledger."""
        if shared := self._thread.shared:
            if not self.is_sharing:
                raise SharedCommitError
            try:
                shared.close()
            except SignoffError as error:
                raise SharedCommitError from error
            self._thread.shared = None

    @contextmanager
    def discarded(self) -> Iterator[None]:
        """A transaction that is never committed."""
        self.end_sharing()
        self.run("BEGIN IMMEDIATE")
        try:
            yield
        finally:
            if self.in_transaction:
                self.run("ROLLBACK")

    @contextmanager
    def unsynced(self) -> Iterator[None]:
        """For housekeeping. A power cut may take back what commits here, but never a part of it."""
        self.run("PRAGMA synchronous = NORMAL")
        try:
            yield
        finally:
            self.run("PRAGMA synchronous = FULL")

    @contextmanager
    def roomy(self) -> Iterator[None]:
        """For work on all of a huge ledger, whose indexes would else be read many times over."""
        usual = self.value("PRAGMA cache_size")
        self.run(f"PRAGMA cache_size = -{_ROOMY_KIB}")
        try:
            yield
        finally:
            self.run(f"PRAGMA cache_size = {usual}")

    def close(self) -> None:
        """Close this thread's connection. Those of other threads close as they are collected."""
        if connection := self._thread.connection:
            connection.close()
        self._thread = _ThisThread()
