"""The append-only ledger, and the promise that derived tables change with it."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Protocol

from signoff.core.base.clock import Clock, stamp
from signoff.core.ledger.blobs import Blobs
from signoff.core.ledger.database import Database
from signoff.core.ledger.records import FIRST_LINK, Event, Record, hash_record, hash_words, to_json

LEDGER_FILE = "ledger.db"


class Projection(Protocol):
    """Keeps the derived tables in step with the records."""

    def apply(self, records: Iterable[Record]) -> None:
        """Follow these records. It must not read a blob, which may be gone by a replay."""

    def catch_up(self) -> None:
        """Do what depends on the notes' latest text, once, just before the commit."""


class Ledger:
    def __init__(self, db: Database, blobs: Blobs, projection: Projection, clock: Clock) -> None:
        self.db = db
        self.blobs = blobs
        self._projection = projection
        self._clock = clock

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.db.transaction():
            yield
            self._projection.catch_up()

    def append(self, *events: Event) -> None:
        """Append events and update the derived tables: all of it, or none."""
        with self.transaction():
            last_link = "SELECT record_hash FROM records ORDER BY seq DESC LIMIT 1"
            link: str = self.db.value(last_link) or FIRST_LINK
            at = stamp(self._clock())
            records = []
            for seq, event in enumerate(events, self.head() + 1):
                data = to_json(event.data)
                words_hash = hash_words(event.words)
                link = hash_record(link, seq, at, event.type, event.actor, data, words_hash)
                self.db.run(
                    "INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    *(seq, at, event.type, event.actor, data),
                    *(event.words or None, words_hash, link),
                )
                records.append(Record(seq, at, *event))
            self._projection.apply(records)

    def head(self) -> int:
        """The number of the latest record ever appended."""
        return self.db.value("SELECT seq FROM sqlite_sequence WHERE name = 'records'") or 0

    def last_by(self, moment: datetime) -> int:
        """The number of the last record up to then, or 0. It assumes a clock that runs forward."""
        sql = "SELECT at FROM records WHERE seq = ?"
        numbers = range(1, self.head() + 1)
        return bisect_right(numbers, stamp(moment), key=lambda seq: self.db.value(sql, seq) or "")
