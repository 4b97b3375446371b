"""Checking a ledger against itself, and rebuilding its derived tables."""

from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.base.model import Model
from signoff.core.changes import unrated
from signoff.core.changes.adopt import Progress
from signoff.core.changes.context import Context
from signoff.core.ledger import schema
from signoff.core.ledger.blobs import ABSENT, Blobs
from signoff.core.ledger.database import Database
from signoff.core.ledger.records import Event, Record
from signoff.core.maintenance import derived_tables, events, indexed_notes, shared_state
from signoff.core.maintenance.chain import Chain, corrupt, head_of
from signoff.core.maintenance.projection import DerivedTables
from signoff.core.maintenance.version_uses import NEEDED, STORED, WITH_USES
from signoff.core.system.workers import Workers, cores, working
from signoff.core.trust.actors import Role

_PROGRESS_EVERY = 1000
_LARGER_CACHE = "PRAGMA cache_size = -16384"  # KiB
_BYTES_FOR_WORKERS = 16 * 2**20
"""A smaller ledger is checked in about the time that workers need to start."""

_Check = Callable[[Database, Database], None]
"""It is given the ledger and the replayed tables. Of those, a worker has only `notes`."""


class Verified(Model):
    records: int
    blobs: int
    head: str
    """The hash of the last record. Kept elsewhere, it shows if the whole chain is rewritten."""
    rebuilt: bool = False


def verify(file: Path, progress: Progress | None = None) -> Verified:
    """Check one state of a ledger or a snapshot, whoever writes meanwhile."""
    with (
        # It closes after the workers have ended, as the last to close tidies SQLite's log away.
        closing(Database(file)) as db,
        working(_workers_for(file)) as workers,
        shared_state.reading(db, workers) as is_shared,
        closing(Database(None)) as replayed,
    ):
        db.run(_LARGER_CACHE)
        definitions = _prepare(replayed, schema.version_of(db))
        check = _share_out(workers if is_shared else None, db, replayed)
        verified = _check_records(db, replayed, progress)
        check(_check_earlier_versions)
        _check_nothing_is_lost(Blobs(db), replayed)
        try:
            derived_tables.compare_recorded(db, replayed, definitions)
        except SignoffError:
            # A damaged file would be the cause, and no rebuild cures that.
            check(_check_file)
            raise
        check(_check_file)
        check(_check_read_from_text)
    return verified


def is_large(file: Path) -> bool:
    with suppress(OSError):
        return file.stat().st_size >= _BYTES_FOR_WORKERS
    return False


def _workers_for(file: Path) -> int:
    # This process keeps one core busy with the records, which can only be followed in order.
    # Beside that, one worker reads the notes' text, and a second is enough for all the rest.
    return min(cores() - 1, 2) if is_large(file) else 0


def _share_out(
    workers: Workers | None, db: Database, replayed: Database
) -> Callable[[_Check], None]:
    """Start the checks that need no replay, and give the function that sees one of them through.

    Only a check that a worker has passed is spared here, so a fault reads the same either way.
    """
    longest_first = _check_read_from_text, _check_file, _check_earlier_versions
    given = {c: workers.submit(_passes, c, db.path) for c in longest_first} if workers else {}

    def see_through(check: _Check) -> None:
        if check not in given or given[check].cancel() or not given[check].result():
            check(db, replayed)

    return see_through


def _passes(check: _Check, file: Path) -> bool:
    """In a worker. It has no replay, so a check that turns to one fails, and its caller does it."""
    db = shared_state.opened(file)
    with closing(Database(None)) as replayed:
        _prepare(replayed, schema.version_of(db))
        check(db, replayed)
    return True


def rebuild(context: Context, progress: Progress | None) -> Verified:
    context.actors.require("rebuild the tables", Role.REVIEWER, Role.OPERATOR)
    db = context.db
    # An open intent stays open: settling it would rely on the tables that are in doubt.
    with context.lock.held(), db.transaction():
        with closing(Database(None)) as replayed:
            definitions = _prepare(replayed, schema.version_of(db))
            _check_records(db, replayed, progress)
            _check_blobs(db, replayed)
            _check_nothing_is_lost(Blobs(db), replayed)
        derived_tables.start_afresh(db, definitions)
        tables = DerivedTables(db, context.blobs)
        tables.apply(Chain(db))
        tables.catch_up()
        unrated.rate_waiting(context)
        context.ledger.append(Event(events.REBUILT, context.actor, {}))
    return verify(db.path).model_copy(update={"rebuilt": True})


def _prepare(replayed: Database, version: int) -> derived_tables.Definitions:
    """Make an empty database ready for a replay, and give the tables as a store must have them."""
    schema.migrate(replayed, version)
    definitions = derived_tables.definitions(replayed)
    replayed.run(_LARGER_CACHE)
    # A replay finds orders by id alone. SQLite's own check covers the store's other indexes.
    for index in replayed.column("SELECT name FROM pragma_index_list('orders') WHERE NOT [unique]"):
        replayed.run(f'DROP INDEX "{index}"')
    return definitions


def _check_records(db: Database, replayed: Database, progress: Progress | None) -> Verified:
    """It fills `replayed` with the tables that they give, less what is read from notes' text."""
    chain = Chain(db)
    with replayed.transaction():
        records = _reporting(chain, progress, head_of(db)) if progress else chain
        DerivedTables(replayed, Blobs(db)).apply(records)
        replayed.run("DELETE FROM notes WHERE hash = ?", ABSENT)
    blobs = db.value("SELECT count(*) FROM blobs")
    return Verified(records=chain.seq, blobs=blobs, head=chain.link)


def _reporting(chain: Chain, progress: Progress, total: int) -> Iterator[Record]:
    for record in chain:
        yield record
        if record.seq % _PROGRESS_EVERY == 0 or record.seq == total:
            progress(record.seq, total)


def _check_earlier_versions(db: Database, replayed: Database) -> None:
    """The latest are read for their text anyway."""
    _check_blobs(db, replayed, f"{STORED} EXCEPT SELECT hash FROM notes")


def _check_blobs(db: Database, replayed: Database, versions: str = STORED) -> None:
    blobs = Blobs(db)
    for (version,) in db.stream(versions):
        try:
            blobs.get(version)
        except SignoffError as error:
            if error.code in (ErrorCode.IO_ERROR, ErrorCode.STORE_BUSY):
                raise
            raise _bad_version(replayed, version, "does not match its hash") from error


def _check_nothing_is_lost(blobs: Blobs, replayed: Database) -> None:
    for (version,) in replayed.stream(NEEDED):
        if not blobs.has(version):
            raise _bad_version(replayed, version, "is gone, and was neither pruned nor redacted")


def _bad_version(replayed: Database, version: str, problem: str) -> SignoffError:
    found = replayed.rows(
        f"{WITH_USES} SELECT order_id, path FROM uses WHERE version = ? ORDER BY seq LIMIT 1",
        version,
    ) or replayed.rows("SELECT NULL, path FROM notes WHERE hash = ?", version)
    order, path = found[0] if found else (None, None)
    whose = (f" of {path}" if path else "") + (f", in order {order}," if order else "")
    message = f"The version {version[:12]}{whose} {problem}."
    return corrupt(message, blob=version, order=order, path=path)


def _check_read_from_text(db: Database, replayed: Database) -> None:
    if indexed_notes.are_sound(db):
        return
    _check_blobs(db, replayed)
    with replayed.transaction():
        DerivedTables(replayed, Blobs(db)).catch_up()
    derived_tables.compare_read_from_text(db, replayed)


def _check_file(db: Database, _: Database) -> None:
    with db.roomy():
        finding = db.value("PRAGMA integrity_check(1)")
    if finding != "ok":
        raise corrupt(f"SQLite finds the file damaged: {finding.splitlines()[-1]}.")
