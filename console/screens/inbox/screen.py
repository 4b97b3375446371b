"""The Inbox tab."""

from asyncio import Lock, to_thread
from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar

from textual.binding import BindingType

from signoff.console.screens.across_stores import AcrossStores
from signoff.console.screens.inbox.entries import InboxContents, InboxEntry, entry_row
from signoff.console.screens.inbox.key_actions import (
    AT_ONCE,
    KeyActions,
    for_marked,
    for_order,
    for_request,
)
from signoff.console.screens.inbox.marks import Marks
from signoff.console.screens.inbox.order_detail import OrderDetail, detail_page, read_detail
from signoff.console.screens.inbox.requests import RequestDetail
from signoff.console.screens.orders.rows import ORDER_FILTERS, ORDER_LEGEND
from signoff.console.screens.panes import DIFF_KEYS
from signoff.console.views.blocks import Block
from signoff.console.views.review import title
from signoff.console.widgets.keys import key
from signoff.console.widgets.list_row import ListRow
from signoff.core.api import OrderRow, Request, Risk, SignoffError


class InboxScreen(AcrossStores[InboxEntry, OrderDetail | RequestDetail]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("a", "decide('accept')", "Accept the order, or all that are marked", "accept"),
        key("a", "decide('keep')", "Keep an outside edit, or a rollback", "keep"),
        key("a", "decide('answer')", "Answer a question, or route a signal", "answer"),
        key("r", "decide('reject')", "Reject, with a reason for the agent", "reject"),
        key("r", "decide('roll_back')", "Roll back what is already in the note", "roll back"),
        key("f", "decide('force')", "Force it over a conflict", "force"),
        key("e", "decide('edit')", "Edit, then accept", "edit"),
        key("h", "decide('hunks')", "Choose which hunks to accept", "hunks"),
        key("m", "decide('merge_into')", "Merge a proposal into a note", "merge into"),
        key("x", "decide('no_op')", "Close a proposal as nothing new", "nothing new"),
        key("space", "mark", "Mark or unmark, and move down", "mark"),
        key("space", "pass_over", "Pass over a request, which is answered alone"),
        key("u", "undo", "Undo the last decision", "undo"),
        key("L", "mark_low", "Mark every order of low risk", "mark low", spare=True),
        key("d", "app.switch_mode('Digest')", "Read what landed unread", "digest", spare=True),
        key("asterisk", "mark_all", "Mark or unmark every row of the list", "mark all", spare=True),
        key("E", "decide('edit_outside')", "Edit in $EDITOR, then accept", "editor", spare=True),
        *DIFF_KEYS,
        key("o", "sort", "Put the oldest first, or the riskiest", "sort", spare=True),
    ]
    TERMINAL_ONLY = ("decide('edit_outside')",)
    FILTERS = ORDER_FILTERS
    LEGEND = (
        ("╭ ╰", "Orders on one note, or of one group. A group is decided as one"),
        ("◆", "No order: a plan, notice, question, signal, contract or fix"),
        ("●", "Marked: a and r then decide all that are marked"),
        ("⇄", "Another waiting order changes the same lines"),
        ("▲ 9d", "It has waited for over a week"),
        *ORDER_LEGEND,
    )
    EMPTY = (
        "✓ Nothing waits for you",
        "When an agent proposes a change it appears here at once.\n"
        "`signoff note merge NOTE --text TEXT --as AGENT` proposes one.",
    )

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.marks = self.list.marked = Marks()
        self._waiting = InboxContents()
        self._unread = 0
        self._competes: dict[str, bool] = {}
        self._checked: set[str] = set()
        self._competes_lock = Lock()
        self._for_marked: KeyActions = {}

    def read_rows(self, query: str, limit: int | None) -> Sequence[InboxEntry]:
        if limit is None:
            each = self.shell.stores.each
            self._unread = sum(count for _, count in each(lambda store: store.inbox.unread_count()))
            usual = each(lambda store: store.inbox.usual_reasons())
            self.shell.usual_reasons = [reason for _, reasons in usual for reason in reasons]
        return self._waiting.read(self, query, limit)

    def read_detail(self, row: InboxEntry) -> OrderDetail | RequestDetail:
        if isinstance(row.item.source, OrderRow):
            return read_detail(self.store_of(row.key), row.item.source)
        return RequestDetail.read(self.store_of(row.key), row.key)

    def list_row(self, row: InboxEntry) -> ListRow:
        competes = self._competes.get(row.key, False)
        return self.with_store(row.key, entry_row(row, self.now, competes=competes))

    def page(self, detail: OrderDetail | RequestDetail) -> Sequence[Block]:
        if isinstance(detail, RequestDetail):
            self.title_item(detail.request.kind.capitalize(), detail.request.id)
            return list(detail.page(self.now, self.diff_style))
        self.title_item(title(detail.order), detail.order.id)
        has_draft = self.store_of(detail.order.id).edits.file(detail.order.id) is not None
        return detail_page(detail, self.now, self.diff_style, has_draft=has_draft)

    def rows_shown(self) -> None:
        orders = self._waiting.orders
        self.marks.keep_only(orders)
        self._for_marked = for_marked(self, [orders[o] for o in self.marks], self.marks)
        shown = f"{len(self.list.rows):,} of {self._waiting.count:,}" if self.filter.value else ""
        marked = f"{len(self.marks):,} marked" if self.marks else ""
        unread = f"{self._unread:,} landed unread (d)" if self._unread else ""
        heading = "Waiting" if self._waiting.by_risk else "Waiting, oldest first"
        self.title_list(heading, " · ".join(filter(None, (shown, marked, unread))))
        self._checked.clear()
        self.shell.in_background(self._find_competing)
        self.list.refresh()
        self.refresh_bindings()

    def applies(self, action: str, *arguments: object) -> bool:
        match action:
            case "decide":
                return arguments[0] in self._key_actions()
            case "mark" | "pass_over":
                kind = OrderRow if action == "mark" else Request
                return bool(self.list.selected and isinstance(self.list.selected.item.source, kind))
            case "mark_all" | "mark_low" | "sort":
                return bool(self.list.rows)
            case "back" if self.marks:
                return True
        return super().applies(action)

    async def action_decide(self, name: str) -> None:
        # A mark holds the version that was seen, and marked orders are always asked about.
        looked = self.seen if name in AT_ONCE else self.drawn
        if (self.marks or looked()) and (dialog := self._key_actions()[name]()):
            await self.app.push_screen(dialog)

    def action_mark(self) -> None:
        self.on_row_list_gutter_clicked()
        self.list.action_step(1)

    action_pass_over = action_mark

    def on_row_list_gutter_clicked(self) -> None:
        if self.list.selected:
            self._toggle_marks([self.list.selected])

    def action_mark_all(self) -> None:
        self._toggle_marks(self.list.rows)

    def action_mark_low(self) -> None:
        """A group goes whole, so it is marked only if all of it is of low risk."""
        waiting = self._waiting.orders
        risky = {row.group or row.id for row in waiting.values() if row.risk is not Risk.LOW}
        low = [
            each
            for each in self.list.rows
            if each.key in waiting and (each.item.group or each.key) not in risky
        ]
        if low:
            self._toggle_marks(low)
        else:
            self.say("No order here is of low risk.")

    def action_sort(self) -> None:
        self.perform(self._waiting.switch_order, lambda _: None)

    def on_row_list_moved(self) -> None:
        self.shell.in_background(self._find_competing)

    async def _find_competing(self) -> None:
        """It takes a diff of each order on the note, so only the rows in view are asked about."""
        await self.shell.has_drawn.wait()
        async with self._competes_lock:
            while entry := next(filter(self._is_unchecked, self.list.in_view), None):
                self._checked.add(entry.key)
                with suppress(SignoffError):
                    competes = await to_thread(self.store_of(entry.key).inbox.competes, entry.key)
                    self._competes[entry.key] = competes
                    self.list.refresh()

    def _is_unchecked(self, entry: InboxEntry) -> bool:
        may_compete = bool(entry.tie.strip() or self.filter.value or self._competes.get(entry.key))
        return may_compete and entry.key in self._waiting.orders and entry.key not in self._checked

    def action_back(self) -> None:
        if self.marks and self.focused is not self.filter:
            self.marks.clear()
            self.rows_shown()
        else:
            super().action_back()

    def action_undo(self) -> None:
        # Imported late, as a rollback's dialogs would delay the first frame.
        from signoff.console.screens.orders.undo import undo_last

        undo_last(self)

    def _key_actions(self) -> KeyActions:
        if self.marks:
            return self._for_marked
        match self.detail:
            case OrderDetail(waits=True) as detail:
                return for_order(self, detail)
            case RequestDetail(waits=True) as asked:
                return for_request(self, asked.request)
        return {}

    def _toggle_marks(self, chosen: Sequence[InboxEntry]) -> None:
        rows = [each.item.source for each in chosen if isinstance(each.item.source, OrderRow)]
        if not rows:
            self.say("Only orders can be marked. This is answered on its own.")
        on_page = self.detail.versions if isinstance(self.detail, OrderDetail) else {}
        still_here = [row for row in rows if row.id != self.list.departed]
        self.marks.toggle(still_here, self._waiting.orders.values(), on_page)
        self.rows_shown()
