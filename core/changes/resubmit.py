"""Putting a proposal back in the inbox once its acceptance has been rolled back.

It waits as a new order, since the old one's steps stay in its note's history.
"""

import json
from collections.abc import Sequence

from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.changes import events, write_protocol
from signoff.core.changes.context import Context
from signoff.core.changes.orders import Kind, Order, State
from signoff.core.trust.actors import Role


def resubmit(context: Context, typed: Sequence[str]) -> list[Order]:
    context.actors.require("reopen orders", Role.REVIEWER)
    with write_protocol.locked(context):
        groups = (context.orders.with_group(_undone(context, name)) for name in typed)
        undone = {order.id: order for group in groups for order in group}
        new_groups: dict[str, str] = {}
        ids, records = [], []
        for order in sorted(undone.values(), key=context.orders.position):
            gist = context.orders.as_proposed(order).gist
            alike = context.orders.alike(order.target, State.PENDING, gist or "")
            if back := [each.id for each in alike if order.id in each.meta.resubmits]:
                ids += back
                continue
            proposed, new_id = _as_proposed(context, order), context.new_id()
            meta = proposed.meta.model_copy(update={"resubmits": (*order.meta.resubmits, order.id)})
            group = order.group and new_groups.setdefault(order.group, new_id)
            again = proposed.model_copy(update={"id": new_id, "group": group, "meta": meta})
            records.append(events.opened(again, gist)._replace(actor=context.actor))
            ids.append(new_id)
        context.ledger.append(*records)
        return [context.fresh(order_id) for order_id in ids]


def _undone(context: Context, typed: str) -> Order:
    order = context.orders.find(typed)
    group = context.orders.with_group(order)
    was_proposed = order.kind in (Kind.MUTATION, Kind.PROPOSAL)
    text = order.meta.text
    has_text = not any(each.redacted for each in group) and (not text or context.blobs.has(text))
    if not (order.state is State.ROLLED_BACK and was_proposed and has_text):
        raise SignoffError(
            ErrorCode.INVALID_VALUE,
            f"Order {order.id} cannot wait again.",
            "Only a proposal that was rolled back, and still has its text, can.",
        )
    return order


def _as_proposed(context: Context, order: Order) -> Order:
    opening = "SELECT data FROM records JOIN orders USING (seq) WHERE id = ?"
    data = json.loads(context.db.value(opening, order.id))
    data.pop("gist", None)
    if data["action"] == order.action:
        # Its note may have been renamed while it waited.
        data |= {"target": order.target, "path": order.path}
    return Order.model_validate({**data, "reason": order.reason})
