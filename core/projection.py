"""Sends each ledger record to the part whose tables follow it."""

from importlib import import_module

from signoff.core.changes import events
from signoff.core.ledger.blobs import Blobs
from signoff.core.ledger.database import Database
from signoff.core.ledger.records import Record
from signoff.core.notes.index import NoteIndex

_FOLLOWERS = {
    "actor": "signoff.core.trust.actors",
    "tier": "signoff.core.trust.policy",
    "token": "signoff.core.trust.tokens",
    "gate": "signoff.core.trust.track_record",
    "request": "signoff.core.trust.requests",
    "suggestion": "signoff.core.recall.suggesting.events",
    "progress": "signoff.core.progress.storage.events",
    "finding": "signoff.core.closure.events",
    "backup": "signoff.core.backups.events",
    "upkeep": "signoff.core.upkeep.events",
}
"""From the first word of a record's type to the module whose `apply(db, record)` follows it."""


class Tables:
    """The derived tables in `db`. For a rebuild, `blobs` are another database's."""

    def __init__(self, db: Database, blobs: Blobs) -> None:
        self._db = db
        self._blobs = blobs
        self.index = NoteIndex(db, blobs)

    def apply(self, record: Record) -> None:
        subject = record.type.partition(".")[0]
        if subject in ("order", "notes"):
            events.apply(self._db, self.index, record)
        else:
            import_module(_FOLLOWERS[subject]).apply(self._db, record)

    def catch_up(self) -> None:
        from signoff.core.recall.search import search_index

        search_index.follow(self._db, self._blobs, self.index.catch_up())
