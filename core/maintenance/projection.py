"""Sends each ledger record to the part whose tables follow it.

Every command opens a store through this, so a part is imported only when it has a record.
"""

from collections.abc import Iterable

from signoff.core.changes import events
from signoff.core.ledger import schema
from signoff.core.ledger.blobs import Blobs
from signoff.core.ledger.database import Database
from signoff.core.ledger.records import Record
from signoff.core.notes.index import NoteIndex

_CHANGE_WHAT_IS_UNDONE = (
    events.OrderEvent.ROLLED_BACK,
    events.OrderEvent.REINSTATED,
    events.OrderEvent.REDACTED,
)


def migrate(db: Database) -> None:
    """Bring a ledger to the latest format, with what that format works out from notes' text."""
    from signoff.core.changes.undo import fingerprints

    with db.transaction():
        was = schema.version_of(db)
        schema.migrate(db)
        if was == 1:
            fingerprints.fill(db, Blobs(db))
            NoteIndex(db, Blobs(db)).read_again()


class DerivedTables:
    """The derived tables in `db`. For a rebuild, `blobs` are another database's."""

    def __init__(self, db: Database, blobs: Blobs) -> None:
        self._db = db
        self._blobs = blobs
        self.index = NoteIndex(db, blobs)
        self._to_fingerprint: set[str] = set()

    def apply(self, records: Iterable[Record]) -> None:
        # Imported late, as a command that only reads has no record to follow.
        from signoff.core.changes.follow_records import OrderFollower, impossible

        orders = OrderFollower(self._db, self.index)
        for record in records:
            subject = record.type.partition(".")[0]
            try:
                if subject in ("order", "notes"):
                    orders.follow(record)
                    if record.type in _CHANGE_WHAT_IS_UNDONE:
                        self._to_fingerprint.add(record.data["id"])
                elif subject != "lint":
                    orders.save()
                    _follow(subject, self._db, record)
            except (LookupError, TypeError, ValueError) as error:
                raise impossible(record, "cannot be followed") from error
        orders.save()

    def catch_up(self) -> None:
        from signoff.core.recall.search import search_index

        search_index.follow(self._db, self._blobs, self.index.catch_up())
        if self._to_fingerprint and schema.has_fingerprints(self._db):
            from signoff.core.changes.undo import fingerprints

            order_ids, self._to_fingerprint = self._to_fingerprint, set()
            fingerprints.follow(self._db, self._blobs, order_ids)


def _follow(subject: str, db: Database, record: Record) -> None:  # noqa: C901
    match subject:
        case "actor":
            from signoff.core.trust.actors import apply
        case "tier":
            from signoff.core.trust.policy import apply
        case "token":
            from signoff.core.trust.tokens import apply
        case "gate":
            from signoff.core.trust.agent_stats import apply
        case "request":
            from signoff.core.trust.requests import apply
        case "digest":
            from signoff.core.changes.digest import apply
        case "suggestion":
            from signoff.core.recall.suggestions.events import apply
        case "progress":
            from signoff.core.goals.storage.events import apply
        case "finding":
            from signoff.core.findings.events import apply
        case "backup":
            from signoff.core.maintenance.backups.events import apply
        case "upkeep":
            from signoff.core.maintenance.events import apply
        case _:
            raise KeyError(subject)
    apply(db, record)
