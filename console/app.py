"""The console: its tabs, and what keeps them in step with the store."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from textual.app import InvalidModeError, SystemCommand
from textual.markup import escape
from textual.screen import Screen
from textual.widget import AwaitMount

from signoff.console.screens.next_steps import in_keys
from signoff.console.screens.shell import Shell
from signoff.console.screens.tab import Tab
from signoff.console.screens.tabs import ACROSS_STORES, SCREENS, TABS, build_tab
from signoff.console.views.text.escape import one_line
from signoff.console.views.text.formats import counted
from signoff.console.widgets.bars import TabBar
from signoff.core.api import SignoffError, Store, Stores

if TYPE_CHECKING:
    from signoff.console.demo.tour import Example

POLL_SECONDS = 0.2
_FILES_NAMED = 3


class SignoffApp(Shell):
    """`preferences` is the file that remembers the theme. `watch` records outside edits."""

    MODES = {name: partial(build_tab, name) for name in SCREENS}  # noqa: RUF012
    DEFAULT_MODE = next(iter(TABS))

    def __init__(
        self,
        store: Store | Stores,
        *,
        preferences: Path | None = None,
        watch: bool = True,
        on_first_rows: Callable[[], object] = lambda: None,
        examples: Sequence["Example"] = (),
    ) -> None:
        super().__init__(store if isinstance(store, Stores) else Stores([store]), preferences)
        self.examples = {one.tab: one for one in examples}
        self._watches = watch
        self._after_first_rows = on_first_rows
        self._follows = False
        self._counted_at: tuple[int, str] | None = None
        self._closing_down = Event()
        self._said_left_out: set[Path] = set()

    def switch_mode(self, mode: str) -> AwaitMount:
        """Another tab opens on the store of the row that was selected in the inbox."""
        if self.screen_stack and isinstance(tab := self.screen_stack[0], Tab):
            self.store = tab.store
        return self._open_tab(mode)

    def show_store(self, store: Store) -> None:
        self.store, tab = store, self.screen_stack[0].name
        self._open_tab("History" if tab is None or tab in ACROSS_STORES else tab)

    def _open_tab(self, name: str) -> AwaitMount:
        """Each store has tabs of its own, which keep their filter and their place."""
        if name in ACROSS_STORES or self.stores.is_one:
            return super().switch_mode(name)
        mode = f"{name} {self.store.root}"
        # It is refused if the tab was opened before.
        with suppress(InvalidModeError):
            self.add_mode(mode, partial(build_tab, name))
        return super().switch_mode(mode)

    def on_ready(self) -> None:
        self.call_after_refresh(self.has_drawn.set)
        if self.examples:
            from signoff.console.screens.tour import TourDialog

            self.push_screen(TourDialog(list(self.examples.values())))

    async def follow_the_store(self) -> None:
        if not self._follows:
            self._follows = True
            self._after_first_rows()
            self.set_interval(POLL_SECONDS, self.catch_up)
            if self._watches:
                self.run_worker(self._record_outside_edits, group="watch", thread=True)
        await self.catch_up()

    def on_unmount(self) -> None:
        self._closing_down.set()

    async def catch_up(self) -> None:
        try:
            revision, now = await asyncio.to_thread(
                lambda: (self.stores.revision(), self.store.now())
            )
        except SignoffError as error:
            self.exit(return_code=1, message=one_line(f"{error.message} {error.hint}"))
            return
        self._name_left_out()
        for screen in self.screen_stack:
            if isinstance(screen, Tab):
                screen.catch_up(revision, now)
        if (revision, self.current_mode) != self._counted_at:
            self._counted_at = revision, self.current_mode
            self.in_background(self._count_fresh_marks, group="counts", exclusive=True)

    def _name_left_out(self) -> None:
        left_out = dict(self.stores.unreachable)
        if new := sorted(left_out.keys() - self._said_left_out):
            self._said_left_out.update(new)
            self.warn(
                f"Left out: {counted(len(new), 'store')}",
                *(f"{root}: {left_out[root].message}" for root in new[:_FILES_NAMED]),
                "`signoff stores` says what to do.",
            )

    async def _count_fresh_marks(self) -> None:
        from signoff.console.screens.notes.seen import fresh_count

        with suppress(SignoffError):
            fresh = await asyncio.to_thread(fresh_count, self.store)
            for screen in self.screen_stack:
                for bar in screen.query(TabBar):
                    bar.show_counts({"Notes": fresh})

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        if isinstance(screen, Tab):
            bindings = {
                each.binding.action: each.binding for each in screen.active_bindings.values()
            }
            for action, binding in bindings.items():
                if binding.id and action in screen.own_actions:
                    run = partial(self.run_action, action, screen)
                    title = f"{binding.tooltip}  ({self.get_key_display(binding)})"
                    yield SystemCommand(title, "", run)
        for store in [] if self.stores.is_one else self.stores.reachable():
            title = one_line(f"Store: {self.store_name(store)}")
            yield SystemCommand(escape(title), "", partial(self.show_store, store))
        for name in self.available_themes:
            choose = partial(setattr, self, "theme", name)
            yield SystemCommand(f"Theme: {name}", "", choose)

    def _record_outside_edits(self) -> None:
        try:
            for store, scan in self.stores.watch(self._closing_down):
                if scan.skipped:
                    self.warn(
                        f"{counted(len(scan.skipped), 'problem')} in recording outside edits",
                        self.store_name(store),
                        *(f"{each.path}: {each.reason}" for each in scan.skipped[:_FILES_NAMED]),
                    )
        except SignoffError as error:
            self.warn("Outside edits are no longer watched", error.message, in_keys(error.hint))
