"""A tab that is a list beside a page about the selected row.

It knows what the reviewer has had in front of them. `seen` gives a detail only to a key that was
pressed after the page had been in view for long enough.
"""

from asyncio import Event, Lock, to_thread, wait_for
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from math import inf
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from signoff.console.screens.key_timing import TOO_SOON
from signoff.console.screens.next_steps import in_keys
from signoff.console.screens.panes import Panes
from signoff.console.screens.shell import KEY_CALLS
from signoff.console.views.blocks import GAP, Block, Callout, Centred
from signoff.console.views.text.styled import Span
from signoff.console.widgets.bars import StatusLine, TabBar
from signoff.console.widgets.row_list import Row
from signoff.core.api import SignoffError

FIRST_PAGE = 100
_UNNOTICED_SECONDS = 0.1
_AGES_LAST = timedelta(seconds=30)


class Fingerprinted(Protocol):
    @property
    def fingerprint(self) -> Hashable:
        """Differs between two details if a key would decide something else."""


Detail = TypeVar("Detail", bound=Fingerprinted)
Outcome = TypeVar("Outcome")


class _Shown(NamedTuple, Generic[Detail]):
    key: str
    detail: Detail


class Browser(Panes[Row], Generic[Row, Detail]):
    EMPTY: tuple[str, str]
    """A headline for the empty list, and how to fill it."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.now = datetime.now(UTC)
        self._revision: int | None = None
        self._shown: _Shown[Detail] | None = None
        self._drawn_at = inf
        self._asked_for: str | None = None
        self._example = self.shell.examples.get(name)
        self._select_next = self._example.row if self._example else None
        self._released: set[str] = set()
        self._busy = 0
        self._relist_waits = False
        self._list_lock, self._detail_lock = Lock(), Lock()

    def read_rows(self, query: str, limit: int | None) -> Sequence[Row]:
        """Runs off the UI thread."""
        raise NotImplementedError

    def read_detail(self, row: Row) -> Detail:
        """Runs off the UI thread."""
        raise NotImplementedError

    def page(self, detail: Detail) -> Sequence[Block]:
        raise NotImplementedError

    def rows_shown(self) -> None:
        """Called each time the list has been read again."""

    @property
    def detail(self) -> Detail | None:
        """What the page shows, which may lag behind the cursor. To decide, use `seen`."""
        return self._shown.detail if self._shown else None

    @property
    def is_busy(self) -> bool:
        return self._busy > 0

    def seen(self) -> Detail | None:
        """For a key that decides at once."""
        if self.shell.key_press.may_decide(self.in_view_since):
            return self.drawn()
        self.say(TOO_SOON)
        return None

    def drawn(self) -> Detail | None:
        """For a key that only opens a dialog. Dropped, it would turn a reason into commands."""
        row, shown = self.list.selected, self._shown
        on_screen = row is not None and shown is not None and shown.key == row.key
        if on_screen and not self.is_busy and self._drawn_at <= self.shell.key_press.at:
            return self.detail
        self.say(TOO_SOON)
        return None

    def perform(
        self,
        call: Callable[[], Outcome],
        done: Callable[[Outcome], object],
        refused: Callable[[SignoffError], object] | None = None,
    ) -> None:
        """Run an engine call off the UI thread, hand its outcome on, and read the list again."""

        async def run() -> None:
            async with self._list_lock:
                try:
                    outcome = await to_thread(call)
                except SignoffError as error:
                    (refused or self.refuse)(error)
                else:
                    done(outcome)
                await self._load_rows()
            self._busy -= 1
            await self._load_detail()

        self._busy += 1
        self.shell.in_background(run, KEY_CALLS)

    def release(self, keys: Iterable[str]) -> None:
        """These rows leave by the reviewer's own doing, so the cursor may move on from them."""
        self._released.update(keys)

    def select_next(self, key: str) -> None:
        self._select_next = key

    def relist(self) -> None:
        """Read the list again, because the reviewer asked for other rows."""

        def begin(_: None) -> None:
            self._relist_waits = False
            self.release(row.key for row in self.list.rows)

        if not self._relist_waits:
            self._relist_waits = True
            self.perform(lambda: None, begin)

    def catch_up(self, revision: int, now: datetime) -> None:
        behind = revision != self._revision or now - self.now > _AGES_LAST
        if behind and self._revision is not None and not self._list_lock.locked():
            # Noted here too, so that a read which fails is not tried again at every poll.
            self._revision, self.now = revision, now
            self.shell.in_background(self._reload)

    async def on_mount(self) -> None:
        self.title_list("Reading…")
        has_rows = Event()
        self.shell.in_background(partial(self._open_with_first_page, has_rows))
        # Rows that come at once are in the first frame, so no empty list flashes by.
        with suppress(TimeoutError):
            await wait_for(has_rows.wait(), _UNNOTICED_SECONDS)

    def on_screen_suspend(self) -> None:
        if self not in self.app.screen_stack:
            self.in_view_since = inf

    def on_screen_resume(self) -> None:
        self._note_in_view()
        if self._revision is not None:
            self.shell.in_background(self.shell.catch_up)

    def on_row_list_moved(self) -> None:
        if (row := self.list.selected) is not None and row.key != self._asked_for:
            self._asked_for = row.key
            self.query_one(StatusLine).row_changed()
            self.shell.in_background(partial(self._load_detail, row.key))

    async def _open_with_first_page(self, has_rows: Event) -> None:
        async with self._list_lock:
            await self._load_rows(FIRST_PAGE)
        has_rows.set()
        # The first detail loads much of the engine, which would hold that frame up.
        await self.shell.has_drawn.wait()
        await self._load_detail()
        await self.shell.follow_the_store()
        await self._reload()

    async def _reload(self) -> None:
        async with self._list_lock:
            await self._load_rows()
        await self._load_detail()

    async def _load_rows(self, limit: int | None = None) -> None:
        def read(query: str) -> tuple[int, datetime, int, Sequence[Row]]:
            # The revision comes first, so that a write in between causes another read.
            stores = self.shell.stores
            revision = stores.revision()
            waiting = sum(count for _, count in stores.each(lambda store: store.inbox.count()))
            return revision, self.shell.store.now(), waiting, self.read_rows(query, limit)

        try:
            self._revision, self.now, waiting, rows = await to_thread(read, self.filter.value)
        except SignoffError as error:
            self._revision = self._revision or 0
            self.refuse(error)
            return
        selected = self.list.selected
        hold = selected is not None and selected.key not in self._released
        self.list.show(rows, hold=hold, select=self._select_next)
        self._asked_for = self.list.selected.key if self.list.selected else None
        self._select_next = None
        self._released.clear()
        self.query_one(TabBar).show_counts({"Inbox": waiting})
        self.rows_shown()

    async def _load_detail(self, only_for: str | None = None) -> None:
        async with self._detail_lock:
            row = self.list.selected
            if row is None:
                self._show_instead(self.empty_page())
            elif only_for in (None, row.key):
                try:
                    detail = await to_thread(self.read_detail, row)
                except SignoffError as error:
                    self._show_instead([Callout("danger", error.message, in_keys(error.hint))])
                else:
                    self._show(_Shown(row.key, detail))
        self.refresh_bindings()

    def _show(self, shown: _Shown[Detail]) -> None:
        before, self._shown = self._shown, shown
        same_row = before is not None and before.key == shown.key
        self.document.show(self.page(shown.detail), keep_place=same_row)
        if not (before and same_row and before.detail.fingerprint == shown.detail.fingerprint):
            self._drawn_at = self.in_view_since = inf
        self.document.call_after_refresh(self._note_drawn, shown)
        if example := self._example:
            hint = Span("Demo: ", "accent bold"), Span(example.to_try)
            self.query_one(StatusLine).hint(*(hint if shown.key == example.row else ()))

    def _note_drawn(self, shown: _Shown[Detail]) -> None:
        if shown is self._shown:
            self._drawn_at = min(self._drawn_at, self.shell.timer())
            self._note_in_view()

    def _note_in_view(self) -> None:
        if self._drawn_at < inf and self.app.screen_stack[-1:] == [self]:
            self.in_view_since = min(self.in_view_since, self.shell.timer())

    def _show_instead(self, blocks: Sequence[Block]) -> None:
        self._shown = None
        self.title_page("")
        self.document.show(blocks)

    def empty_page(self) -> Sequence[Block]:
        headline, advice = self.EMPTY
        if self.filter.value.strip():
            headline, advice = "Nothing matches", "Press escape to clear the filter."
        return [GAP, GAP, Centred([Span(headline, "bold")]), GAP, Centred([Span(advice, "muted")])]

    def redraw_page(self) -> None:
        if self.detail is not None:
            self.document.show(self.page(self.detail), keep_place=True)


AnyBrowser = Browser[Any, Any]
