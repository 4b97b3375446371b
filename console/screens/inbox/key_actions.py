"""What the deciding keys do to an order, a request, or the marked orders.

The footer offers exactly the actions that are given here, so a key that it shows always works.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from signoff.console.screens.browser import AnyBrowser
from signoff.console.screens.dialog import Box
from signoff.console.screens.inbox import bulk, decide, requests
from signoff.console.screens.inbox.decide import Acceptance
from signoff.console.screens.inbox.hunks import HunkPicker
from signoff.console.screens.inbox.order_detail import OrderDetail
from signoff.console.views.blocks import Paragraph
from signoff.console.views.orders import is_already_written
from signoff.console.views.text.styled import Span
from signoff.core.api import ErrorCode, OrderRow, Request

KeyActions = dict[str, Callable[[], Box | None]]
"""By name. Each acts at once, or gives the dialog that asks first."""
AT_ONCE = ("accept", "keep", "no_op")
"""Those that may decide with no dialog."""


def for_marked(
    screen: AnyBrowser, rows: Sequence[OrderRow], marks: Mapping[str, str]
) -> KeyActions:
    accept = partial(bulk.review_marked, screen, rows, marks)
    if all(map(is_already_written, rows)):
        return {"keep": accept, "roll_back": partial(_roll_back, screen, list(marks))}
    return {"accept": accept, "reject": partial(decide.reject_orders_dialog, screen, rows)}


def for_request(screen: AnyBrowser, request: Request) -> KeyActions:
    name = "answer" if decide.is_answered_in_words(request) else "accept"
    blocks = [Paragraph(Span(request.title))]
    return {
        name: partial(requests.accept_or_ask, screen, request),
        "reject": partial(
            decide.reject_dialog, screen, [request.id], f"the {request.kind}", blocks
        ),
    }


def for_order(screen: AnyBrowser, detail: OrderDetail) -> KeyActions:
    accept = partial(_accept, screen, detail)
    if is_already_written(detail.order):
        return {"keep": accept, "roll_back": partial(_roll_back, screen, [detail.order.id])}
    orders = [review.order for review in detail.reviews]
    reject = partial(decide.reject_orders_dialog, screen, orders)
    actions: KeyActions = {"accept": accept, "reject": reject}
    draft = screen.store.edits.get(detail.order.id)
    overtaken = draft is not None and draft.began_from != detail.versions[detail.order.id]
    if overtaken or detail.meets(ErrorCode.TARGET_CHANGED):
        actions["force"] = partial(decide.force_dialog, screen, detail, draft)
    if detail.review.editable is not None:
        actions["edit"] = partial(_edit, screen, detail)
        actions["edit_outside"] = partial(_edit_outside, screen, detail)
    if HunkPicker.suits(detail):
        actions["hunks"] = partial(_choose_hunks, screen, detail)
    if detail.is_proposal:
        actions["merge_into"] = partial(decide.merge_dialog, screen, detail)
        close = partial(screen.store.inbox.close_as_no_op, detail.order.id)
        actions["no_op"] = partial(decide.decide, screen, close)
    return actions


def _accept(screen: AnyBrowser, detail: OrderDetail) -> Box | None:
    refusal = detail.review.obstacle
    if refusal is not None and refusal.code is ErrorCode.PROTECTED:
        return decide.override_dialog(screen, Acceptance.of(detail), refusal)
    decide.accept(screen, Acceptance.of(detail))
    return None


def _choose_hunks(screen: AnyBrowser, detail: OrderDetail) -> Box:
    def accept(hunks: list[int]) -> None:
        decide.accept(screen, Acceptance.of(detail)._replace(hunks=hunks))

    return HunkPicker(detail, screen.diff_style, accept)


# What has a text area is imported on first use, as that would delay the first frame.


def _roll_back(screen: AnyBrowser, orders: Sequence[str]) -> None:
    from signoff.console.screens.orders.rollback_flow import RollbackFlow

    store, *others = screen.by_store(orders)
    if others:
        screen.say("A rollback is all or nothing, so it keeps to one store. Filter by store:NAME.")
    else:
        RollbackFlow(screen, lambda: orders, store=store).begin()


def _edit(screen: AnyBrowser, detail: OrderDetail) -> Box:
    from signoff.console.screens.inbox.editor import EditSession, InlineEditor

    return InlineEditor(EditSession(screen, detail))


def _edit_outside(screen: AnyBrowser, detail: OrderDetail) -> None:
    from signoff.console.screens.inbox.editor import EditSession, edit_outside

    edit_outside(screen, EditSession(screen, detail))
