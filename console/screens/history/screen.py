"""The History tab."""

from asyncio import Lock, to_thread
from collections.abc import Sequence
from functools import partial
from typing import ClassVar

from textual.binding import BindingType

from signoff.console.screens.browser import Browser
from signoff.console.screens.dialog import Dialog
from signoff.console.screens.history.entries import HistoryEntry, arrange, batch_key, entry_row
from signoff.console.screens.history.page import SettledOrder, batch_page, read_record, record_page
from signoff.console.screens.history.rollback_agent import one_agent_dialog
from signoff.console.screens.orders.rollback_flow import RollbackFlow
from signoff.console.screens.orders.rows import ORDER_FILTERS, ORDER_LEGEND, matching
from signoff.console.screens.orders.undo import undo_last
from signoff.console.screens.panes import DIFF_KEYS
from signoff.console.views.blocks import Block
from signoff.console.views.notes import BlameView
from signoff.console.views.review import title
from signoff.console.views.text.formats import counted
from signoff.console.widgets.keys import key
from signoff.console.widgets.list_row import ListRow
from signoff.core.api import BlameLine, Order, RollbackStatus, SignoffError, State

_MOST_ROWS = 20_000


class HistoryScreen(Browser[HistoryEntry, SettledOrder]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("r", "roll_back", "Preview a rollback, then do it", "roll back"),
        key("r", "leftovers", "Find what a rollback left, and remove it", "leftovers"),
        key("o", "reopen", "Put a rejected order back in the inbox", "reopen"),
        key("enter", "expand", "Open or close a batch", "open/close"),
        key("R", "roll_back_agent", "Roll back all that this agent did", "whole agent"),
        key("t", "timeline", "Show this note's orders only, or all again", "timeline"),
        key("b", "blame", "Show who wrote each line of the note", "blame"),
        key("u", "undo", "Undo the last decision", "undo", spare=True),
        *DIFF_KEYS,
    ]
    FILTERS = ORDER_FILTERS
    LEGEND = (
        ("✓ clean", "A rollback restores the earlier bytes"),
        ("≈ merges", "A rollback undoes this order's changes and keeps later work"),
        ("✗ conflict", "Later work changed the same words: you choose at each place"),
        ("○ expired", "The earlier text is no longer kept"),
        ("▸ batch", "Ten or more outside edits, or rollbacks, that came together"),
        *ORDER_LEGEND,
    )
    EMPTY = (
        "Nothing has happened yet",
        "Decide an order in the Inbox, or edit a note in any editor.\n"
        "Each change is listed here, ready to be rolled back.",
    )

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._is_cut = False
        self._note: str | None = None
        self._expanded: set[str] = set()
        self._statuses: dict[str, RollbackStatus] = {}
        self._up_to_date: set[str] = set()
        self._status_lock = Lock()

    def read_rows(self, query: str, limit: int | None) -> Sequence[HistoryEntry]:
        rows = self.store.changes.history_rows(self._note, limit or _MOST_ROWS)
        self._is_cut = len(rows) == _MOST_ROWS
        return arrange(matching(rows, query), self._expanded)

    def read_detail(self, row: HistoryEntry) -> SettledOrder:
        return read_record(self.store.changes, row)

    def list_row(self, row: HistoryEntry) -> ListRow:
        return entry_row(row, self._statuses.get(row.key), self.now)

    def page(self, detail: SettledOrder) -> Sequence[Block]:
        if detail.entry.batch:
            self.title_page(detail.entry.batch_title)
            return batch_page(detail.entry, self.now)
        self.title_page(title(detail.review.order), detail.review.order.id)
        return record_page(detail, self.now, self.diff_style)

    def rows_shown(self) -> None:
        self._up_to_date.clear()
        heading = f"Timeline of {self._note}" if self._note else "Last decided first"
        older = " · `signoff log` has older ones" if self._is_cut else ""
        self.title_list(heading, counted(len(self.list.rows), "row") + older)

    def applies(self, action: str, *arguments: object) -> bool:
        entry = self.list.selected
        match action:
            case "roll_back":
                return entry is not None and bool(entry.in_effect)
            case "leftovers":
                return entry is not None and bool(entry.undone) and not entry.in_effect
            case "reopen":
                return entry is not None and entry.row.state is State.REJECTED
            case "expand":
                return entry is not None and bool(entry.tie.strip())
            case "timeline" | "blame":
                return entry is not None and not entry.batch
            case "roll_back_agent":
                return entry is not None
            case "back" if self._note:
                return True
        return super().applies(action)

    def action_roll_back(self) -> None:
        if record := self.drawn():
            RollbackFlow(self, lambda: record.entry.in_effect).begin()

    def action_leftovers(self) -> None:
        if record := self.drawn():
            RollbackFlow(self, lambda: record.entry.undone).begin()

    async def action_roll_back_agent(self) -> None:
        if record := self.drawn():
            await self.app.push_screen(one_agent_dialog(self, record.review.order))

    def action_reopen(self) -> None:
        def reopened(orders: list[Order]) -> None:
            self.release(order.id for order in orders)
            self.report(f"Back in the inbox: {', '.join(order.target for order in orders)}")

        if record := self.seen():
            self.perform(partial(self.store.changes.reopen, record.entry.key), reopened)

    def action_expand(self) -> None:
        if entry := self.list.selected:
            self._expanded ^= {batch_key(entry.row)}
            self.select_next(batch_key(entry.row))
            self.relist()

    def action_timeline(self) -> None:
        if entry := self.list.selected:
            self._note = None if self._note else entry.row.target
            self.relist()

    def action_blame(self) -> None:
        if entry := self.list.selected:
            note = entry.row.target
            self.perform(partial(self.store.changes.blame, note), partial(self._show_blame, note))

    def action_back(self) -> None:
        if self._note and not self.filter.display:
            self._note = None
            self.relist()
        else:
            super().action_back()

    def action_undo(self) -> None:
        undo_last(self)

    def on_row_list_moved(self) -> None:
        self.shell.in_background(self._read_statuses)

    def _show_blame(self, note: str, lines: list[BlameLine]) -> None:
        self.app.push_screen(Dialog(f"Who wrote {note}", [BlameView(lines)], wide=True))

    async def _read_statuses(self) -> None:
        """A status costs a trial merge, so only the rows in view get one."""
        async with self._status_lock:
            while entry := next(filter(self._lacks_status, self.list.in_view), None):
                self._up_to_date.add(entry.key)
                try:
                    status = await to_thread(self.store.changes.rollback_status, entry.key)
                except SignoffError:
                    # The row goes without. Selecting it shows the error.
                    self._statuses.pop(entry.key, None)
                else:
                    self._statuses[entry.key] = status
            self.list.refresh()

    def _lacks_status(self, entry: HistoryEntry) -> bool:
        return not entry.batch and bool(entry.in_effect) and entry.key not in self._up_to_date
