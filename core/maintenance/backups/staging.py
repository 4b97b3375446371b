"""A snapshot's notes as synced files, each named by its row, before any is put in its place."""

import stat
from collections.abc import Callable, Collection, Generator
from contextlib import closing
from functools import partial
from pathlib import Path

from signoff.core.ledger.blobs import Blobs
from signoff.core.ledger.database import Database
from signoff.core.maintenance.backups.files import write_synced
from signoff.core.notes.side_by_side import write_side_by_side


def stage(snapshot: Path, folder: Path, but: Collection[str] = ()) -> bool:
    """Make `folder` and fill it. It uses no path from the snapshot, which may be unchecked."""
    folder.mkdir()

    def writes(db: Database) -> Generator[Callable[[], None], None, None]:
        blobs = Blobs(db)
        for row, path, version, mode in db.stream("SELECT id, path, hash, mode FROM notes"):
            if path not in but:
                permissions = 0o600 if mode is None else stat.S_IMODE(mode)
                data = blobs.get(version) or b""
                yield partial(write_synced, folder / f"{row:d}", data, permissions)

    with closing(Database(snapshot)) as db, closing(writes(db)) as each:
        write_side_by_side(each, db.value("SELECT count(*) FROM notes"))
    return True
