"""Make text from agents safe to print: what a terminal would obey or hide is spelled out."""

import re

from signoff.core import api

# Harmless in a file, so the engine lets them pass, but not fit to print.
_UNPRINTABLE = re.compile(r"[\r\ufeff\ud800-\udfff]")


def visible(text: str) -> str:
    """Show control codes and hidden characters as escapes. Newlines and tabs are kept."""
    if text.isascii() and text.isprintable():
        return text
    pieces, shown = [], 0
    for start, end in _hidden_runs(text):
        pieces += [text[shown:start], escape(text[start:end])]
        shown = end
    return "".join(pieces) + text[shown:]


def one_line(text: str) -> str:
    """As `visible`, with each run of line ends, tabs and spaces made one space."""
    return re.sub(r"[ \t\n]+", " ", visible(text.replace("\r\n", "\n"))).strip(" ")


def hidden_offsets(text: str) -> list[int]:
    """Where a reader would miss a character, by the same rule as the `hidden_text` flag."""
    return [offset for start, end in _hidden_runs(text) for offset in range(start, end)]


def escape(characters: str) -> str:
    """As Python would spell them in a string."""
    return characters.encode("unicode_escape").decode("ascii")


def _hidden_runs(text: str) -> list[tuple[int, int]]:
    return api.hidden_spans(_UNPRINTABLE.sub("\0", text))
