"""The single lines above and below a screen: tabs, the last outcome, and the keys that apply."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum
from functools import partial
from typing import NamedTuple

from textual import events
from textual.binding import Binding
from textual.strip import Strip
from textual.widget import Widget

from signoff.console.views.text.spans import fit, spread, width_of
from signoff.console.views.text.styled import Line, Span
from signoff.console.widgets.keys import is_spare
from signoff.console.widgets.styles import paint

_ROOMY_WIDTH = 110
_LAST_ACTIONS = ("next_field", "recall", "zoom", "back", "filter", "app.quit", "help", "cancel")
_AT_THE_END = {action: place for place, action in enumerate(_LAST_ACTIONS, 1)}


class _Form(Enum):
    """How the other tabs are labelled: the first form that fits is used."""

    SPACED = " {number} {tab}{count} "
    TIGHT = " {number} {tab}{count}"
    NUMBERED = " {number}{count} "


class Button(NamedTuple):
    spans: Line
    click: Callable[[], object] = lambda: None


def _width(buttons: Iterable[Button]) -> int:
    return sum(width_of(button.spans) for button in buttons)


class ButtonBar(Widget):
    DEFAULT_CSS = "ButtonBar { height: 1; }"
    GROUND = "on-panel"

    def buttons(self) -> list[Button]:
        raise NotImplementedError

    def render_line(self, y: int) -> Strip:
        line = [span for button in self.buttons() for span in button.spans]
        return paint(self, fit(line, self.size.width), self.size.width, self.GROUND)

    def on_click(self, event: events.Click) -> None:
        edge = 0
        for button in self.buttons():
            edge += width_of(button.spans)
            if event.x < edge:
                button.click()
                return


class TabBar(ButtonBar):
    def __init__(self, tabs: Sequence[str], current: str, place: str, actor: str) -> None:
        super().__init__()
        self._tabs, self._current = tabs, current
        self._asides = f"{place} · {actor}", actor
        self._counts: Mapping[str, int] = {}

    def show_counts(self, counts: Mapping[str, int]) -> None:
        self._counts = {**self._counts, **counts}
        self.refresh()

    def buttons(self) -> list[Button]:
        roomy = self.size.width >= _ROOMY_WIDTH
        gap = Span(" " if roomy else "")
        buttons = [Button([Span(" ✓ ", "good bold"), Span("Signoff   ", "bold")])] if roomy else []
        for form in _Form:
            tabs = [
                Button([self._label(number, tab, form), gap], partial(self.app.switch_mode, tab))
                for number, tab in enumerate(self._tabs, 1)
            ]
            if _width(buttons + tabs) <= self.size.width:
                break
        buttons += tabs
        room = self.size.width - _width(buttons)
        asides = ([Span(f"  {aside} ", "muted")] for aside in self._asides)
        fitting = next((aside for aside in asides if width_of(aside) <= room), [])
        return [*buttons, Button(spread([], fitting, max(room, 0)))]

    def _label(self, number: int, tab: str, form: _Form) -> Span:
        count = f" ({self._counts[tab]:,})" if self._counts.get(tab) else ""
        if tab == self._current:
            return Span(f" {number} {tab}{count} ", "accent bold reverse")
        return Span(form.value.format(number=number, tab=tab, count=count), "muted")


class KeyBar(ButtonBar):
    """Keys that do not fit are dropped from the right, spare ones first, but never the last one."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def buttons(self) -> list[Button]:
        by_action: dict[str, Binding] = {}
        for active in self.screen.active_bindings.values():
            if active.binding.show or is_spare(active.binding):
                by_action.setdefault(active.binding.action, active.binding)
        ordered = sorted(by_action.values(), key=lambda each: _AT_THE_END.get(each.action, 0))
        buttons = {binding.action: self._button(binding) for binding in ordered}
        by_worth = sorted(ordered[:-1], key=is_spare)
        for binding in reversed(by_worth):
            if _width(buttons.values()) > self.size.width:
                del buttons[binding.action]
        return list(buttons.values())

    def _button(self, binding: Binding) -> Button:
        name = Span(f" {self.app.get_key_display(binding)}", "accent bold")
        return Button(
            [name, Span(f" {binding.description} ")], partial(self.app.simulate_key, binding.key)
        )


class StatusLine(Widget):
    DEFAULT_CSS = "StatusLine { height: 1; }"

    def __init__(self) -> None:
        super().__init__()
        self._spans: Sequence[Span] = ()
        self._hint: Sequence[Span] = ()
        self._is_about_row = False

    def hint(self, *spans: Span) -> None:
        """Shown until there is something to say."""
        self._hint = spans
        self.refresh()

    def say(self, *spans: Span, about_row: bool = False) -> None:
        self._spans, self._is_about_row = spans, about_row
        self.refresh()

    def row_changed(self) -> None:
        """What was said of one row must not be read as said of the next."""
        if self._is_about_row:
            self.say()

    def render_line(self, y: int) -> Strip:
        line = [Span(" "), *(self._spans or self._hint)]
        return paint(self, fit(line, self.size.width), self.size.width)
