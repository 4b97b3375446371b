"""Reading the records in order, each checked against the one before, and exporting them."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from pydantic_core import from_json

from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.changes.events import OrderEvent
from signoff.core.ledger.database import RECOVER, Database, Row
from signoff.core.ledger.ledger import Ledger
from signoff.core.ledger.records import FIRST_LINK, Record, hash_record, hash_words


def corrupt(message: str, hint: str = RECOVER, **details: object) -> SignoffError:
    return SignoffError(ErrorCode.LEDGER_CORRUPT, message, hint, **details)


def bad_record(seq: int, problem: str) -> SignoffError:
    return corrupt(f"Record {seq} {problem}.", record=seq)


def head_of(db: Database) -> int:
    return db.value("SELECT seq FROM sqlite_sequence WHERE name = 'records'") or 0


class Chain:
    """Iterate it inside one transaction. `seq` and `link` are those of the last sound record."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.seq = 0
        self.link = FIRST_LINK

    def __iter__(self) -> Iterator[Record]:
        for row in self._rows():
            yield self._checked(row)
        head = head_of(self._db)
        if self.seq < max(head, 1):
            raise bad_record(self.seq + 1, "is missing")
        if self.seq > head:
            raise bad_record(head + 1, "lies past the ledger's own count")

    def _rows(self) -> Iterator[Row]:
        try:
            yield from self._db.stream("SELECT * FROM records ORDER BY seq")
        except SignoffError as error:
            if error.code is not ErrorCode.LEDGER_CORRUPT:
                raise
            raise bad_record(self.seq + 1, "cannot be read") from error

    def _checked(self, row: Row) -> Record:
        seq, at, type_, actor, data, words, words_hash, link = row
        if seq != self.seq + 1:
            raise bad_record(self.seq + 1, "is missing")
        if link != hash_record(self.link, seq, at, type_, actor, data, words_hash):
            raise bad_record(seq, "does not match its hash")
        try:
            record = Record(seq, at, type_, actor, from_json(data), words or "")
        except ValueError as error:
            raise bad_record(seq, "is not JSON") from error
        if words is None:
            if words_hash and not self._is_redacted(record):
                raise bad_record(seq, "has lost its words, and no redaction says so")
        elif not isinstance(words, str) or hash_words(words) != words_hash:
            raise bad_record(seq, "has words that do not match their hash")
        self.seq, self.link = seq, link
        return record

    def _is_redacted(self, record: Record) -> bool:
        is_step = record.type.startswith("order.")
        return is_step and self._redactions.get(record.data["id"], 0) > record.seq

    @cached_property
    def _redactions(self) -> dict[str, int]:
        """Each redacted order's latest redaction. The chain checks these when it gets there."""
        return dict(
            self._db.rows(
                "SELECT json_extract(data, '$.id'), max(seq) FROM records"
                " WHERE type = ? AND json_valid(data) GROUP BY 1",
                OrderEvent.REDACTED,
            )
        )


_PAGE = 500


class ExportedRecord(NamedTuple):
    seq: int
    at: str
    type: str
    actor: str
    data: dict[str, Any]
    words: str | None
    """None where there were none, or where they are redacted: `words_hash` tells which."""
    words_hash: str | None
    record_hash: str

    def line(self) -> str:
        """ASCII, so that no reader finds a line break in it, and no terminal a control code."""
        return json.dumps(self._asdict(), separators=(",", ":"))


def export(ledger: Ledger) -> Iterator[ExportedRecord]:
    # Page by page: a slow reader must not pin the write-ahead log.
    head, seq = ledger.head(), 0
    page = "SELECT * FROM records WHERE seq > ? AND seq <= ? ORDER BY seq LIMIT ?"
    while rows := ledger.db.rows(page, seq, head, _PAGE):
        for row in rows:
            record = ExportedRecord(*row)
            seq = record.seq
            try:
                data = json.loads(row[4])
            except ValueError as error:
                raise bad_record(seq, "is not JSON") from error
            yield record._replace(data=data)
