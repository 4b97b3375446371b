"""Creating and opening a store's `.signoff/`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from signoff.core.api import on_demand
from signoff.core.base.clock import Clock, NewId, random_id, system_clock
from signoff.core.base.errors import ErrorCode, SignoffError, disk_error
from signoff.core.base.next_step import Hint, Step
from signoff.core.base.requirements import check_system
from signoff.core.base.settings import SETTINGS_FILE, Settings, load_settings, starter
from signoff.core.changes.adopt import Progress, adopt
from signoff.core.changes.context import Context
from signoff.core.changes.orders import Order
from signoff.core.ledger import schema
from signoff.core.ledger.blobs import Blobs
from signoff.core.ledger.database import RECOVER, SET_ASIDE, Database
from signoff.core.ledger.ledger import LEDGER_FILE, Ledger
from signoff.core.ledger.lock import WriteLock
from signoff.core.maintenance.projection import DerivedTables, migrate
from signoff.core.notes.folder import HOME, Folder, Skipped
from signoff.core.notes.home import data_folder
from signoff.core.notes.scope import Scope
from signoff.core.system.git.clean_guard import guard_from_clean
from signoff.core.system.shared_folders import how_shared
from signoff.core.trust.actors import checked_name
from signoff.core.trust.risk import Risk

if TYPE_CHECKING:
    from signoff.core.changes.draft import Draft

_UNFINISHED = "init-unfinished"
"""Tells an init that was cut short from a ledger that was emptied."""


def open_existing(folder: Path, actor: str, clock: Clock | None, new_id: NewId | None) -> Context:
    check_system()
    root = _real(folder)
    try:
        _ledger_file(root).stat()
    except (FileNotFoundError, NotADirectoryError):
        raise _lost_ledger(root) or _no_store(root) from None
    except OSError as error:
        raise disk_error(error, f"open {root / HOME}") from error
    context = _context(root, actor, clock, new_id)
    if schema.version_of(context.db) == 0:
        raise _lost_ledger(root) or _no_store(root)
    _take_into_use(context)
    _upgrade(context)
    _settle_intents(context)
    return context


def close(context: Context) -> None:
    if context.unsynced:
        context.unsynced.clear()
        with suppress(SignoffError):
            _settle_intents(context)
    context.db.close()


def _settle_intents(context: Context) -> None:
    """A live writer settles its own intent, and reading never waits for one."""
    if context.db.value("SELECT 1 FROM intents"):
        # What stops recovery stops the next write too, which then reports it.
        with suppress(SignoffError), on_demand.write_protocol.locked(context, wait=False):
            pass


def create(
    folder: Path,
    actor: str,
    clock: Clock | None,
    new_id: NewId | None,
    progress: Progress | None,
    hold_high_risk: bool = False,
) -> tuple[Context, tuple[Skipped, ...]]:
    check_system()
    root = _real(folder)
    checked_name(actor)
    _make_home(root, hold_high_risk)
    context = _context(root, actor, clock, new_id)
    with context.lock.held():
        is_new = schema.version_of(context.db) == 0
        if is_new:
            if lost := _lost_ledger(root):
                raise lost
            context.db.run("PRAGMA journal_mode = WAL")
            # One transaction, so an init that is cut short leaves a folder that is no store yet.
            with context.db.roomy(), context.blobs.remembering(), context.ledger.transaction():
                schema.migrate(context.db)
                skipped = adopt(context, progress)
            context.db.run("PRAGMA wal_checkpoint(TRUNCATE)")
        (root / HOME / _UNFINISHED).unlink(missing_ok=True)
    _take_into_use(context)
    if not is_new:
        _upgrade(context)
        skipped = on_demand.write_notes.scan(context).skipped
    return context, tuple(skipped)


def recover(folder: Path, actor: str, backups: Path | None) -> on_demand.Recovered:
    check_system()
    root = _real(folder)
    if not (_has_had_a_ledger(root / HOME) or (backups and root.is_dir())):
        raise _no_store(root)
    _make_home(root)
    context_on = partial(_context, root, checked_name(actor), None, None)
    recovered = on_demand.recover(root / HOME, backups, context_on)
    (root / HOME / _UNFINISHED).unlink(missing_ok=True)
    return recovered


def sharing_warning(root: Path) -> str | None:
    """Given once for each way in which the store's folder is shared with other machines."""
    how = how_shared(root)
    told = root / HOME / "warned-of-sharing"
    with suppress(OSError):
        if how and not (told.exists() and told.read_text(encoding="utf-8") == how):
            told.write_text(how, encoding="utf-8")
            return (
                f"This store is {how}, where its ledger can be damaged or lose writes."
                f" Keep the store on a local disk, or leave {HOME}/ out of the sync."
            )
    return None


def _take_into_use(context: Context) -> None:
    context.db.pin()
    # A store that cannot be written still opens.
    with suppress(OSError):
        guard_from_clean(context.home)


def _ledger_file(root: Path) -> Path:
    return Path(data_folder(root), LEDGER_FILE)


def _has_had_a_ledger(home: Path) -> bool:
    signs = (_ledger_file(home.parent), home / "backups", home / SET_ASIDE)
    return any(map(os.path.lexists, signs))


def _lost_ledger(root: Path) -> SignoffError | None:
    """For a folder without a ledger's tables: None if it never had them."""
    home = root / HOME
    if not _has_had_a_ledger(home) or (home / _UNFINISHED).exists():
        return None
    return SignoffError(
        ErrorCode.LEDGER_CORRUPT, f"{_ledger_file(root)} is empty or gone.", RECOVER
    )


def _make_home(root: Path, hold_high_risk: bool = False) -> None:
    home = root / HOME
    try:
        settings = starter(hold_high_risk=hold_high_risk and not _ledger_file(root).exists())
        root.mkdir(parents=True, exist_ok=True)
        home.mkdir(mode=0o700, exist_ok=True)
        if not _has_had_a_ledger(home):
            (home / _UNFINISHED).touch()
        for name, text in ((".gitignore", "*\n"), (SETTINGS_FILE, settings)):
            if not (home / name).exists():
                (home / name).write_text(text, encoding="utf-8")
        on_demand.sync_folder(root)
    except OSError as error:
        raise disk_error(error, f"create {home}") from error


def _upgrade(context: Context) -> None:
    if schema.version_of(context.db) < schema.VERSION:
        try:
            with context.lock.held(), context.ledger.transaction():
                migrate(context.db)
                on_demand.unrated.rate_waiting(context)
        except SignoffError as error:
            # These formats serve as they are, where they cannot be written or wait for a rebuild.
            is_stuck = error.code in (ErrorCode.READ_ONLY, ErrorCode.LEDGER_CORRUPT)
            if not is_stuck or schema.version_of(context.db) not in (1, 2):
                raise


def _context(
    root: Path, actor: str, clock: Clock | None, new_id: NewId | None, file: Path | None = None
) -> Context:
    settings = load_settings(root / HOME)
    db = Database(file or _ledger_file(root))
    blobs = Blobs(db)
    tables = DerivedTables(db, blobs)
    clock = clock or system_clock
    ledger = Ledger(db, blobs, tables, clock)
    context: Context = Context(
        actor=checked_name(actor),
        settings=settings,
        now=clock,
        new_id=new_id or random_id,
        ledger=ledger,
        lock=_lock(
            root / HOME / "lock",
            ledger,
            settings,
            lambda since: on_demand.alerts.announce_write(context, since),
        ),
        folder=Folder(
            root, settings.ignore, Scope.of(settings.include, only=settings.include_only)
        ),
        index=tables.index,
        on_new_note=_mark_superseded,
        notes_holding=_notes_holding,
        rate_unrated=_rate_unrated,
    )
    return context


def _lock(
    file: Path, ledger: Ledger, settings: Settings, on_written: Callable[[int], None]
) -> WriteLock:
    if not settings.notice:
        return WriteLock(file)
    return on_demand.LockWithNotices(file, ledger, settings, on_written)


def _mark_superseded(draft: Draft, order: Order, path: str) -> None:
    on_demand.stage_marks(draft, order, path)


def _rate_unrated(context: Context, order: Order) -> tuple[Risk, tuple[str, ...]]:
    return on_demand.unrated.rating(context, order)


def _notes_holding(
    db: Database, phrases: Iterable[Sequence[str]], limit: int | None, since: int = 0
) -> list[str]:
    return on_demand.search_index.holding(db, phrases, limit, since)


def _real(folder: Path) -> Path:
    return Path(os.path.realpath(folder))


def _no_store(root: Path) -> SignoffError:
    return SignoffError(
        ErrorCode.NO_STORE,
        f"{root} is not a Signoff store.",
        Hint("{} adopts a folder as it is, and {} opens a sample.", Step("init"), Step("demo")),
    )
