"""The ledger's events about orders and adopted notes."""

from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from pydantic_core import to_jsonable_python

from signoff.core.base.clock import stamp
from signoff.core.changes.orders import (
    STORED,
    Decision,
    Order,
    ScannerVerdict,
)
from signoff.core.ledger.records import Event
from signoff.core.text.text_facts import TextFacts

ADOPTED = "notes.adopted"


class OrderEvent(StrEnum):
    """Each but the first carries the order's id, and the fields that it changes."""

    OPENED = "order.opened"
    EXECUTED = "order.executed"
    REJECTED = "order.rejected"
    WITHDRAWN = "order.withdrawn"
    REOPENED = "order.reopened"
    WARNED = "order.warned"
    SCANNED = "order.scanned"
    GROUPED = "order.grouped"
    ATTRIBUTED = "order.attributed"
    KEPT = "order.kept"
    ROLLED_BACK = "order.rolled_back"
    REINSTATED = "order.reinstated"
    REDACTED = "order.redacted"


def adopted(actor: str, notes: Sequence[tuple[str, str, int | None]]) -> Event:
    """`notes` holds each one's path, version and mode."""
    return Event(ADOPTED, actor, {"notes": notes})


def opened(order: Order, gist: str | None = None, facts: TextFacts | None = None) -> Event:
    data = order.model_dump(mode="json", exclude_defaults=True, exclude={"reason", "scanner"})
    data.update(created_at=stamp(order.created_at), state=order.state)
    if order.risk_reasons:
        data["risk"] = order.risk
    if gist:
        data["gist"] = gist
    if facts:
        data["text_facts"] = facts.to_record()
    return Event(OrderEvent.OPENED, order.actor, data, order.reason)


def step(kind: OrderEvent, order_id: str, actor: str, **changed: object) -> Event:
    data: dict[str, Any] = {"id": order_id} | {
        name: _plain(value) for name, value in changed.items()
    }
    decision = changed.get("decision")
    if not isinstance(decision, Decision):
        return Event(kind, actor, data)
    data["decision"].pop("reason", None)
    return Event(kind, actor, data, decision.reason)


def scanned(order_id: str, actor: str, verdict: ScannerVerdict) -> Event:
    """The reason may quote the order, so it goes where a redaction reaches it."""
    data = {"id": order_id, "scanner": {"risk": verdict.risk}}
    return Event(OrderEvent.SCANNED, actor, data, verdict.reason)


def _plain(value: object) -> Any:
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if dump := getattr(value, "model_dump", None):
        return dump(mode="json", exclude_defaults=True, context=STORED)
    return to_jsonable_python(value)
