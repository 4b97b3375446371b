"""The app as its tabs see it: the store, and what is remembered until the console closes."""

import asyncio
from collections.abc import Awaitable, Callable, Container
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rich.console import RenderableType
from textual import events
from textual.message import Message

from signoff.console.screens.key_timing import KeyPress
from signoff.console.themed_app import ThemedApp
from signoff.core.api import KeptEdit, Store, Stores

if TYPE_CHECKING:
    from signoff.console.demo.tour import Example

KEY_CALLS = "key calls"
"""The group of the workers that do what a key asked for."""
_QUIT_WAITS_SECONDS = 5


class Undoable(NamedTuple):
    """A decision made in this console, with what `u` does to take it back."""

    label: str
    """What was done, as in `accepted runbooks/deploy`."""
    roll_back: tuple[str, ...] = ()
    reopen: tuple[str, ...] = ()
    was_accept: bool = False
    """What is rolled back then waits again, with the reviewer's `edit` of it."""
    edit: KeptEdit | None = None
    suggestion: str | None = None
    """One that was dismissed."""
    store: Store | None = None
    with_previous: bool = False
    """It is one store's part of a decision that spans several."""

    def part_in(self, store: Store, orders: Container[str], *, with_previous: bool) -> "Undoable":
        return self._replace(
            roll_back=tuple(each for each in self.roll_back if each in orders),
            reopen=tuple(each for each in self.reopen if each in orders),
            store=store,
            with_previous=with_previous,
        )

    @property
    def size(self) -> int:
        return len(self.roll_back) + len(self.reopen) + bool(self.suggestion)


class Shell(ThemedApp[None]):
    def __init__(self, stores: Stores, preferences: Path | None) -> None:
        super().__init__(preferences)
        self.stores = stores
        self.store = stores.all[0]
        """The one that is shown by the tabs that show only one."""
        self._names = {} if stores.is_one else stores.names()
        self.decisions: list[Undoable] = []
        self.reasons: list[str] = []
        """Those given for rejections, the latest first."""
        self.key_press = KeyPress()
        self.usual_reasons: list[str] = []
        """Those on record in the store."""
        self.examples: dict[str, Example] = {}
        """In the demo: what a tab opens on, by the tab's name."""
        self.has_drawn = asyncio.Event()
        self._is_quitting = False

    def store_name(self, store: Store) -> str:
        """Empty where there is no other to tell it from."""
        return self._names.get(store.root, "")

    def show_store(self, store: Store) -> None:
        """Open the current tab on another store."""
        raise NotImplementedError

    def timer(self) -> float:
        """Seconds, on the clock that stamps keys."""
        return Message().time

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown) and not event.is_forwarded:
            key = event.key if isinstance(event, events.Key) else "click"
            self.key_press = self.key_press.followed_by(key, event.time)
        await super().on_event(event)

    def in_background(
        self, work: Callable[[], Awaitable[None]], group: str = "default", exclusive: bool = False
    ) -> None:
        """It takes the function, as a coroutine that is cancelled unstarted prints a warning."""
        # While the console closes, a tab still gets messages but may have no widgets.
        if self.is_running and not self._is_quitting:
            self.run_worker(work, group=group, exclusive=exclusive)

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        """Keys that were typed after the one that quits do nothing."""
        return self._is_quitting or await super().run_action(*arguments, **options)

    async def action_quit(self) -> None:
        """A decision that was just made may still wait its turn behind a reading of the list."""
        calls = [each.wait() for each in self.workers if each.group == KEY_CALLS]
        with suppress(TimeoutError):
            async with asyncio.timeout(_QUIT_WAITS_SECONDS):
                await asyncio.gather(*calls, return_exceptions=True)
        await super().action_quit()

    def exit(
        self, result: None = None, return_code: int = 0, message: RenderableType | None = None
    ) -> None:
        if not self._is_quitting:
            self._is_quitting = True
            super().exit(result, return_code, message)

    async def follow_the_store(self) -> None:
        """Called once a tab has drawn its first rows, so that nothing here delays them."""
        raise NotImplementedError

    async def catch_up(self) -> None:
        """Have the open tab read again if the ledger has grown, or its ages are out of date."""
        raise NotImplementedError
