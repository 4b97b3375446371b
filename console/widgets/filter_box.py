"""The line in which a list's filter is typed."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import Input


class FilterBox(Input):
    DEFAULT_CSS = """
    FilterBox, FilterBox.-textual-compact { display: none; background: $panel; padding: 0 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "keep the filter"),
        Binding("escape", "screen.back", "clear it", priority=True),
        Binding("down", "screen.step(1)", "next row"),
        Binding("up", "screen.step(-1)", show=False),
    ]

    def __init__(self, placeholder: str) -> None:
        super().__init__(placeholder=placeholder, compact=True, select_on_focus=False)
        self.cursor_blink = False
