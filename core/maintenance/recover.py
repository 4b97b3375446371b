"""Mending a store's ledger in place, from all that can still be read. No note is changed.

A new ledger is put together beside the old one, which is then set aside and never deleted. So a
recovery that is cut short can be run again, and finds the same sources.
"""

import json
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from datetime import datetime
from pathlib import Path

from signoff.core.base.errors import SignoffError, on_disk
from signoff.core.base.model import Model
from signoff.core.changes import events as order_events, outside_edits
from signoff.core.changes.adopt import adopt
from signoff.core.changes.context import Context
from signoff.core.ledger import schema
from signoff.core.ledger.blobs import ABSENT, Blobs
from signoff.core.ledger.database import SET_ASIDE, Database, new_set_aside_folder
from signoff.core.ledger.ledger import LEDGER_FILE
from signoff.core.ledger.lock import WriteLock
from signoff.core.ledger.records import Event
from signoff.core.maintenance import events, salvage, version_uses
from signoff.core.maintenance.backups import snapshot
from signoff.core.maintenance.backups.files import content_of, sync
from signoff.core.maintenance.backups.results import Receipt
from signoff.core.maintenance.chain import head_of
from signoff.core.maintenance.projection import DerivedTables
from signoff.core.maintenance.redaction_holders import BACKUPS
from signoff.core.maintenance.verify import verify
from signoff.core.notes.durable_write import sync_folder
from signoff.core.notes.folder import FileState
from signoff.core.notes.home import data_folder
from signoff.core.trust.actors import Role

_WORK = "recovering"
_LOG = f"{LEDGER_FILE}-wal"


class Recovered(Model):
    changed: bool = True
    """False where the ledger was sound and whole, and so was left as it is."""
    records: int
    """How many of the old records the ledger holds now."""
    set_aside: Path | None = None
    backup: Receipt | None = None
    lost_records: int | None = 0
    """None where nothing that could be read tells how many there were."""
    kept_until: datetime | None = None
    """The time of the last record that was kept."""
    lost_versions: int = 0
    """Earlier texts that no source holds. The orders that need them cannot be rolled back."""
    outside_edits: tuple[str, ...] = ()
    """The orders that record how the notes now differ from the history that was kept."""


def recover(home: Path, backups: Path | None, context_on: Callable[[Path], Context]) -> Recovered:
    """`context_on` opens the store with another file as its ledger."""
    with WriteLock(home / "lock").held(), on_disk("recover the ledger"), ExitStack() as stack:
        work = home / _WORK
        shutil.rmtree(work, ignore_errors=True)
        work.mkdir()
        stack.callback(shutil.rmtree, work, ignore_errors=True)
        ledgers = [stack.enter_context(closing(db)) for db in _copies(home, work)]
        if whole := _sound_and_whole(home, ledgers):
            return whole
        file, receipt = _newest_sound_backup(backups or home / BACKUPS)
        sources = [*ledgers, stack.enter_context(closing(Database(file)))] if file else ledgers
        context = context_on(work / LEDGER_FILE)
        with closing(context.db):
            recovered = _rebuild(context, sources, _last_known(ledgers))
            context.db.run("PRAGMA journal_mode = WAL")
        verify(work / LEDGER_FILE)
        aside = _swap_in(home, work / LEDGER_FILE)
        return recovered.model_copy(update={"set_aside": aside, "backup": receipt})


def _ledger_folder(home: Path) -> Path:
    return Path(data_folder(home.parent))


def _copies(home: Path, work: Path) -> Iterator[Database]:
    """Of the present ledger, then of each that was set aside. Reading would alter the files.

    Each also comes without its log, which may belong to a file that it has replaced.
    """
    folders = [_ledger_folder(home), *sorted((home / SET_ASIDE).glob("*/"), reverse=True)]
    for number, folder in enumerate(folders):
        if not (folder / LEDGER_FILE).is_file():
            continue
        for has_log in (True, False)[not (folder / _LOG).exists() :]:
            copy = shutil.copyfile(folder / LEDGER_FILE, work / f"{number}-{has_log}.db")
            if has_log:
                shutil.copyfile(folder / _LOG, f"{copy}-wal")
            yield Database(copy, damaged=True)


def _sound_and_whole(home: Path, ledgers: Sequence[Database]) -> Recovered | None:
    """Whole means that no ledger which was set aside goes on where this one ends."""
    if not (_ledger_folder(home) / LEDGER_FILE).is_file():
        return None
    try:
        if not schema.version_of(ledgers[0]):
            return None
        sound = verify(ledgers[0].path)
    except SignoffError as error:
        salvage.unless_damage(error)
        return None
    if any(next(salvage.rows_after(db, sound.records, sound.head), None) for db in ledgers):
        return None
    return Recovered(changed=False, records=sound.records)


def _newest_sound_backup(backups: Path) -> tuple[Path | None, Receipt | None]:
    """`backups` is a folder of them, or one."""
    files = [backups] if backups.is_file() else sorted(backups.glob("generation-*.db"))
    for file in reversed(files):
        try:
            return file, snapshot.checked(file, content_of(file))
        except SignoffError as error:
            salvage.unless_damage(error)
    return None, None


def _last_known(ledgers: Sequence[Database]) -> int | None:
    heads = []
    for db in ledgers:
        with suppress(SignoffError):
            heads.append(head_of(db))
    return max(heads, default=None)


def _rebuild(context: Context, sources: Sequence[Database], last_known: int | None) -> Recovered:
    db = context.db
    with db.roomy(), db.transaction():
        schema.migrate(db)
        salvage.copy_records(sources, db)
        kept = head_of(db)
        if not kept:
            adopt(context, None)
            return Recovered(records=0, lost_records=last_known or None)
        kept_until = db.value("SELECT at FROM records WHERE seq = ?", kept)
        without_words = salvage.settle_redactions(db)
        tables = DerivedTables(db, context.blobs)
        tables.apply(salvage.records_of(db))
        context.actors.require("recover the store", Role.REVIEWER, Role.OPERATOR)
        lost = _copy_versions(context, sources)
        context.ledger.append(*_stand_ins(context, lost, without_words))
        tables.catch_up()
        edits = outside_edits.record(context, outside_edits.survey(context).suspects).orders
        lost = [version for version in lost if not context.blobs.has(version)]
        data = {"records": kept, "last_known": last_known, "versions": lost}
        context.ledger.append(Event(events.RECOVERED, context.actor, data))
    return Recovered(
        records=kept,
        lost_records=None if last_known is None or last_known < kept else last_known - kept,
        kept_until=kept_until,
        lost_versions=len(lost),
        outside_edits=tuple(order.id for order in edits),
    )


def _copy_versions(context: Context, sources: Sequence[Database]) -> list[str]:
    """Only those in use, so that a backup brings back nothing redacted. Gives the lost ones."""
    readers, lost = [Blobs(source) for source in sources], []
    needed = set(context.db.column(version_uses.NEEDED))
    dropped: dict[str, int] = dict(context.db.rows("SELECT version, seq FROM dropped"))
    named = version_uses.named_by_other_parts(context.db)
    for version in sorted(needed | {v for v, seq in named if seq > dropped.get(v, 0)}):
        if (data := salvage.version_in(readers, version)) is not None:
            context.blobs.put(data)
        elif version in needed:
            lost.append(version)
    return lost


def _stand_ins(context: Context, lost: list[str], without_words: list[str]) -> Iterator[Event]:
    """A note whose recorded text is lost is adopted anew, and a lost reason counts as redacted."""
    among = "SELECT path FROM notes WHERE hash IN (SELECT value FROM json_each(?))"
    notes = []
    for path in context.db.column(among, json.dumps(lost)):
        state = context.folder.read_or_skip(path, lambda _: None)
        data, mode, _ = state or FileState(None)
        notes.append((path, ABSENT if data is None else context.blobs.put(data), mode))
    if notes:
        yield order_events.adopted(context.actor, notes)
    for order in without_words:
        redacted = order_events.OrderEvent.REDACTED
        yield order_events.step(redacted, order, context.actor, redacted=True)


def _swap_in(home: Path, new: Path) -> Path | None:
    sync(new)
    ledger = _ledger_folder(home) / LEDGER_FILE
    old = [file for end in ("", "-wal", "-shm") if (file := Path(f"{ledger}{end}")).exists()]
    aside = None
    if old:
        aside = new_set_aside_folder(home)
        for file in old:
            sync(shutil.copyfile(file, aside / file.name))
        sync_folder(aside)
        sync_folder(aside.parent)
        # The file goes first, as without its log it would pass for a sound, older ledger.
        for file in old:
            file.unlink()
        sync_folder(ledger.parent)
    new.rename(ledger)
    sync_folder(ledger.parent)
    return aside
