"""What the commands that decide orders share: each order has its own outcome."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from signoff.console.cli.reply import Reply, refusal_keys
from signoff.console.cli.views.orders import summary
from signoff.core.errors import SignoffError

if TYPE_CHECKING:
    from signoff.console.cli.printing.printer import Printer
    from signoff.core.changes.orders import Order
    from signoff.core.store import Store
    from signoff.core.trust.requests import Request


def decided(
    store: Store,
    named: Sequence[str],
    outcome: str,
    decide: Callable[..., Sequence[Order]],
    answer: Callable[[str], Request] | None = None,
) -> Reply:
    """`decide` is given the orders among `named`, and `answer` each of the requests.

    `outcome` is the word for one that went through, such as `Rejected`.
    """
    from signoff.core.changes.results import PartlyRefusedError

    refusals: dict[str, SignoffError] = {}
    requests: list[Request] = []
    order_names = []
    for name in dict.fromkeys(named):
        try:
            if answer and store.requests.is_request(name):
                requests.append(answer(name))
            else:
                order_names.append(name)
        except SignoffError as error:
            refusals[name] = error
    orders: Sequence[Order] = ()
    try:
        orders = decide(*order_names) if order_names else ()
    except PartlyRefusedError as partly:
        orders, refusals = partly.done, refusals | partly.refusals
    except SignoffError as error:
        if not requests:
            raise
        refusals |= dict.fromkeys(order_names, error)

    refused = [{**refusal_keys(refusal), "order": typed} for typed, refusal in refusals.items()]
    data = {"orders": orders, "requests": requests, "refused": refused}
    show = partial(_show, outcome=outcome, orders=orders, requests=requests, refusals=refusals)
    return Reply(data, show, next(iter(refusals.values()), None))


def _show(
    out: Printer,
    outcome: str,
    orders: Sequence[Order],
    requests: Sequence[Request],
    refusals: Mapping[str, SignoffError],
) -> None:
    for order in orders:
        out.line((f"{_word(order, outcome)}: ", "good bold"), *summary(order))
    for request in requests:
        out.line((f"{outcome}: ", "good bold"), f"{request.title} ({request.kind} {request.id})")
    if len(orders) + len(requests) + len(refusals) > 1:
        for typed, refusal in refusals.items():
            out.line((f"Refused {typed}: ", "danger bold"), refusal.message)


def _word(order: Order, outcome: str) -> str:
    if order.decision and order.decision.no_op:
        return "Closed, as it would change nothing"
    return "Kept" if order.kind == "external" and not order.waits else outcome
