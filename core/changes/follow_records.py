"""How the tables of orders, revisions and notes follow the ledger's records."""

import json
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from signoff.core.base.clock import stamp
from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.changes.events import ADOPTED, OrderEvent
from signoff.core.changes.orders import TRANSITIONS, Kind, State
from signoff.core.ledger.database import RECOVER, Database, Row
from signoff.core.ledger.records import Record, to_json
from signoff.core.notes.ids import fold
from signoff.core.notes.index import NoteIndex
from signoff.core.trust.risk import Risk, highest

# It must be an insert, which is what the trigger `citations_follow_orders` follows.
_SAVE = f"INSERT OR REPLACE INTO orders VALUES ({', '.join('?' * 26)})"
_MOST_UNSAVED = 500


@dataclass(slots=True)
class _Unsaved:
    order: dict[str, Any]
    latest: Record
    seq: int
    executed_seq: int | None = None
    settled_seq: int | None = None


class OrderFollower:
    """For one run of records. The table of orders is behind until `save` is called.

    An order's records mostly lie close together, and so its row is written once for all of them.
    """

    def __init__(self, db: Database, index: NoteIndex) -> None:
        self._db = db
        self._index = index
        self._unsaved: dict[str, _Unsaved] = {}

    def follow(self, record: Record) -> None:
        if len(self._unsaved) >= _MOST_UNSAVED:
            self.save()
        if record.type == ADOPTED:
            for path, version, mode in record.data["notes"]:
                self._index.record(path, version, mode)
        elif record.type == OrderEvent.OPENED:
            order = {**record.data, "reason": record.words}
            self._unsaved[order["id"]] = _Unsaved(order, record, record.seq)
        else:
            _advance(self._unsaved.get(record.data["id"]) or self._load(record), record)
            if record.type == OrderEvent.EXECUTED:
                self._note_revisions(record)

    def save(self) -> None:
        if self._unsaved:
            self._db.run_many(_SAVE, list(map(_row, self._unsaved.values())))
            self._unsaved.clear()

    def _load(self, record: Record) -> _Unsaved:
        sql = "SELECT body, seq, executed_seq, settled_seq FROM orders WHERE id = ?"
        for body, *places in self._db.rows(sql, record.data["id"]):
            found = self._unsaved[record.data["id"]] = _Unsaved(json.loads(body), record, *places)
            return found
        raise impossible(record, "names no order")

    def _note_revisions(self, record: Record) -> None:
        files = record.data["files"]
        moved_to = {file.get("moved_from"): file["path"] for file in files}
        for file in files:
            path = file["path"]
            self._index.record(path, file["after"], file.get("mode"))
            self._db.run(
                "INSERT INTO revisions VALUES (?, ?, ?, ?, ?, ?, ?)",
                *(path, record.seq, record.data["id"], file["before"], file["after"]),
                *(file.get("moved_from"), moved_to.get(path)),
            )


def _advance(held: _Unsaved, record: Record) -> None:
    order = held.order
    if "state" in record.data and record.data["state"] not in TRANSITIONS[order["state"]]:
        raise impossible(record, f"cannot follow the state {order['state']}")
    order.update(record.data)
    is_redaction = record.type == OrderEvent.REDACTED
    for part in ("decision", "scanner"):
        if record.data.get(part) or (is_redaction and order.get(part)):
            order[part] = {**order[part], "reason": "" if is_redaction else record.words}
    if is_redaction:
        order["reason"] = ""
    if "scanner" in order:
        order["risk"] = highest(order.get("risk", Risk.LOW), order["scanner"]["risk"])
    held.latest = record
    if record.type == OrderEvent.EXECUTED:
        held.executed_seq = record.seq
    if order["state"] == State.PENDING:
        held.settled_seq = None
    elif held.settled_seq is None:
        held.settled_seq = record.seq


def _row(held: _Unsaved) -> Row:
    order = held.order
    try:
        waiting = order["state"] == State.PENDING or bool(order.get("needs_attention"))
        return (
            *(held.seq, held.executed_seq, held.settled_seq, waiting),
            *(order["id"], order["kind"], order["action"], order["class"]),
            *(order["target"], fold(order["target"]), order["path"], order["base"]),
            *(order["actor"], order["state"], order["created_at"], order["reason"]),
            " ".join(order.get("flags", ())),
            *(order.get("run"), order.get("group"), order.get("batch"), order.get("gist")),
            *(order.get("plan"), order.get("caused_by"), *_verdict(order)),
            to_json(order),
        )
    except (LookupError, TypeError, ValueError) as error:
        raise impossible(held.latest, "cannot be followed") from error


def _verdict(order: dict[str, Any]) -> tuple[str | None, str | None]:
    """How a person judged an order that was proposed, and when."""
    decision = order.get("decision") or {}
    judged = decision.get("by") and order["state"] != State.WITHDRAWN
    if not judged or order["kind"] not in (Kind.MUTATION, Kind.PROPOSAL):
        return None, None
    verdict = "edited" if decision.get("edited") else "accepted"
    when = stamp(datetime.fromisoformat(decision["at"]))
    return "rejected" if order["state"] == State.REJECTED else verdict, when


def impossible(record: Record, problem: str) -> SignoffError:
    return SignoffError(
        ErrorCode.LEDGER_CORRUPT,
        f"Record {record.seq} ({record.type}) {problem}.",
        RECOVER,
        record=record.seq,
    )
