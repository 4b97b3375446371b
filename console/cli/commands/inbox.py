from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from signoff.console.cli.arguments.options import order_filters
from signoff.console.cli.arguments.pagination import CUT_SHORT, Page, limit_option, long_list, page
from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.commands._stores import Merger, with_unreachable
from signoff.console.cli.reply import Printer, Reply
from signoff.core import api

if TYPE_CHECKING:
    from signoff.console.cli.output.printer import Part
    from signoff.core.api import Order, Request, Stores

    StoreOf = Callable[[Order | Request], str]


@command(section="Review", example="signoff inbox --sort risk --actor planner")
@order_filters
@limit_option
@click.option(
    "--sort",
    type=click.Choice(["age", "risk"], case_sensitive=False),
    default="age",
    help="The oldest first (the default), or the riskiest.",
)
@click.option("--count", is_flag=True, help="Print only how many wait.")
@click.option("--all-stores", is_flag=True, help="From all your stores, wherever you are.")
def inbox(
    call: Call, limit: int | None, sort: str, count: bool, all_stores: bool, **filters: Any
) -> Reply:
    """List what waits for a person, oldest first.

    In a project, that is what waits in its memory and in its instruction files.
    """
    stores = call.all_stores if all_stores else call.stores
    is_plain = stores.is_one and not all_stores
    if count:
        number = sum(n for _, n in stores.each(lambda store: store.inbox.count(**filters)))
        reply = Reply({"count": number}, lambda out: out.line(str(number)))
    else:
        listing = _of_one if is_plain else _of_several
        reply = listing(call, stores, limit, filters, by_risk=sort == "risk")
        if not _is_filtered(filters):
            reply = _with_unread(reply, stores, api.Step("digest", all_stores=all_stores or None))
    return reply if is_plain else with_unreachable(reply, stores, aside=count)


def _is_filtered(filters: dict[str, Any]) -> bool:
    return any(value is not None for value in filters.values())


def _with_unread(reply: Reply, stores: Stores, digest: api.Step) -> Reply:
    def show(out: Printer) -> None:
        if reply.show:
            reply.show(out)
        if unread := sum(n for _, n in stores.each(lambda store: store.inbox.unread_count())):
            out.hint(f"{unread:,} landed unread: `{digest}` lists them.")

    return reply._replace(show=show)


def _of_one(
    call: Call, stores: Stores, limit: int | None, filters: dict[str, Any], *, by_risk: bool
) -> Reply:
    [store] = stores.all
    found = long_list(call, limit, partial(store.changes.inbox, by_risk=by_risk, **filters))
    return _listing(found, store.inbox.requests(**filters), limit, filters, None)


def _of_several(
    call: Call, stores: Stores, limit: int | None, filters: dict[str, Any], *, by_risk: bool
) -> Reply:
    merger = Merger(stores)

    def orders(most: int | None) -> list[Order]:
        found = merger.merged(lambda s: s.changes.inbox(limit=most, by_risk=by_risk, **filters))
        return sorted(found, key=lambda order: -api.RISK_RANK[order.risk]) if by_risk else found

    requests = merger.merged(lambda store: store.inbox.requests(**filters))
    found = page(call, limit, orders)
    reply = _listing(found, requests, limit, filters, merger.store_name)
    keys = {
        "orders": map(merger.with_store, found.items),
        "requests": map(merger.with_store, requests[:limit]),
    }
    return reply._replace(data={**reply.data, **keys})


def _listing(
    found: Page[Order],
    requests: Sequence[Request],
    limit: int | None,
    filters: dict[str, Any],
    store_of: StoreOf | None,
) -> Reply:
    empty = "No waiting order matches." if _is_filtered(filters) else "Nothing waits for review."
    orders = found.reply("orders", partial(_show_orders, store_of=store_of), empty=empty)
    listed = requests[:limit]
    has_more_requests = len(listed) < len(requests)

    def show(out: Printer) -> None:
        if listed:
            _show_requests(out, listed, store_of)
            out.line()
        if orders.show and (found.items or found.more or not requests):
            orders.show(out)
        elif listed:
            out.hint(f"`signoff show {listed[0].id}` has more. Then `accept` or `reject` it.")
        if has_more_requests and not found.more:
            out.hint(CUT_SHORT)

    return Reply({**orders.data, "more": found.more or has_more_requests, "requests": listed}, show)


def _show_requests(out: Printer, requests: Sequence[Request], store_of: StoreOf | None) -> None:
    # Views are imported here, since programs ask for the inbox often and need none.
    from signoff.console.views.text.formats import age

    now = datetime.now(UTC)
    headings = ("request", *["store"] * bool(store_of), "age", "actor", "kind", "about")
    rows: Iterable[Sequence[Part]] = (
        (
            (r.id, "bold"),
            *([store_of(r)] if store_of else []),
            age(r.created_at, now),
            r.actor,
            r.kind,
            r.title,
        )
        for r in requests
    )
    out.table(headings, rows, cut=("about",))


def _show_orders(out: Printer, orders: Sequence[Order], store_of: StoreOf | None) -> None:
    from signoff.console.views.orders import order_table

    out.show([order_table(orders, "flags", store_of)])
    out.line()
    out.hint(f"`signoff show {orders[0].id}` has the diff. Then `accept` or `reject` it.")
