"""What every tab has: the bars around it, its keys, and a way to say how things went."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from math import inf
from typing import ClassVar, cast

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from signoff.console.screens.next_steps import in_keys
from signoff.console.screens.shell import Shell, Undoable
from signoff.console.screens.tabs import TABS
from signoff.console.views.text.styled import Span
from signoff.console.widgets.bars import KeyBar, StatusLine, TabBar
from signoff.console.widgets.keys import key
from signoff.core.api import SignoffError, Store


class Tab(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            key(str(number), f"app.switch_mode({name!r})", f"Go to {name}")
            for number, name in enumerate(TABS, 1)
        ),
        key("question_mark", "help", "Show the keys", "help"),
        key("q", "app.quit", "Quit", "quit", spare=True),
    ]
    LEGEND: ClassVar[Sequence[tuple[str, str]]] = ()
    """Signs and words on this tab, each with its meaning, for the help."""
    TERMINAL_ONLY: ClassVar[Sequence[str]] = ()
    """Actions that reach the host's programs or files. A browser is not offered them."""
    in_view_since = inf
    """When its page was drawn with nothing over it, by `Shell.timer`."""
    UNDER: ClassVar[str] = ""
    """For a screen that is no tab itself: the tab that it belongs to."""

    def __init__(self, name: str) -> None:
        super().__init__(name=name)
        self._store = self.shell.store

    @property
    def shell(self) -> Shell:
        return cast("Shell", self.app)

    @property
    def store(self) -> Store:
        return self._store

    @property
    def place(self) -> str:
        """What the tab bar calls that which is shown."""
        return self.shell.store_name(self.store) or self.store.root.name

    def store_of(self, key: str) -> Store:
        """The store of the row with this key."""
        return self.store

    def by_store(self, keys: Iterable[str]) -> dict[Store, list[str]]:
        found: dict[Store, list[str]] = {}
        for each in keys:
            found.setdefault(self.store_of(each), []).append(each)
        return found

    def note_decision(self, decision: Undoable) -> None:
        """For `u`, which may be pressed when another store is shown."""
        self.shell.store = decision.store or self.store
        self.shell.decisions.append(decision._replace(store=self.shell.store))

    @property
    def own_actions(self) -> dict[str, Binding]:
        """The bindings of this tab and its bases, the most particular first."""
        return {
            binding.action: binding
            for base in type(self).__mro__
            if issubclass(base, Tab)
            for binding in vars(base).get("BINDINGS", ())
            if self.is_offered(binding.action)
        }

    def is_offered(self, action: str) -> bool:
        return not (self.app.is_web and action in self.TERMINAL_ONLY)

    def compose(self) -> ComposeResult:
        yield TabBar(list(TABS), self.UNDER or self.name or "", self.place, self.store.actor)
        yield from self.compose_body()
        yield StatusLine()
        yield KeyBar()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def catch_up(self, revision: int, now: datetime) -> None:
        """Called several times a second while the tab is open."""
        raise NotImplementedError

    def say(self, text: str) -> None:
        self.query_one(StatusLine).say(Span(text, "muted"))

    def report(self, outcome: str, aside: str = "") -> None:
        self.query_one(StatusLine).say(Span(f"✓ {outcome}", "good"), Span(f"  {aside}", "muted"))

    def refuse(self, error: SignoffError, advice: str = "") -> None:
        self.query_one(StatusLine).say(Span(f"✗ {error.message}", "danger"), about_row=True)
        self.shell.warn("Refused", error.message, in_keys(error.hint), advice)
