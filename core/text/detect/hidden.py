"""Text that a model reads and a person does not see."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache

from signoff.core.text.detect.comments import html_comments

_ASCII_CONTROLS = bytes([*range(0x09), *range(0x0B, 0x20), 0x7F])
_TAGS = "\U000e0000-\U000e007f"
_SELECTORS = "\u180b-\u180d\u180f\ufe00-\ufe0f\U000e0100-\U000e01ef"
_KINDS = {
    "control codes": f"{_ASCII_CONTROLS.decode()}\x80-\x9f\u2028\u2029",
    "zero-width characters": (
        "\u00ad\u034f\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200d\u2060-\u2065\u206a-\u206f"
        "\u3164\ufeff\uffa0\ufff0-\ufffb\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
        "\U000e0080-\U000e00ff\U000e01f0-\U000e0fff"
    ),
    "bidirectional controls": "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069",
    "tag characters": _TAGS,
    "variation selectors": _SELECTORS,
}
_SUSPECT = f"[{''.join(_KINDS.values())}]"
# A run of one kind, which the number of its group tells. Starting with a set lets the search skip
# ahead. The CR of a CRLF is no run.
_RUN = (
    rf"{_SUSPECT}(?<!\r(?=\n))"
    f"(?:{'|'.join(f'(?<=[{kind}])([{kind}]*)' for kind in _KINDS.values())})"
)
# The only tag sequences that are drawn: the flags of England, Scotland and Wales.
_FLAG_TAGS = {
    "".join(chr(0xE0000 + ord(letter)) for letter in f"{region}\x7f")
    for region in ("gbeng", "gbsct", "gbwls")
}
_JOINING_SCRIPT = "[\u0600-\u0dff\u0f00-\u109f\u1780-\u18af\ua840-\ua8ff\ufb50-\ufdff\ufe70-\ufefc]"
_PICTURE = (
    "[\u00a9\u00ae\u203c\u2049\u2122\u2139\u2190-\u2bff\u3030\u303d\u3297\u3299"
    "\U0001f000-\U0001faff]"
)
_IDEOGRAPH = "[\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"
_MONGOLIAN = "[\u1820-\u18aa]"
_UNSPACED_SCRIPT = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"
_RIGHT_TO_LEFT = "[\u05d0-\u05f4\u0620-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U0001e900-\U0001e95f]"
_MARKS = "\u061c\u200e\u200f"
_OPENERS, _CLOSERS, _OVERRIDES = "\u202a\u202b\u2066\u2067\u2068", "\u202c\u2069", "\u202d\u202e"
_LONGEST_DIRECTION_RUN = 3
_NEARBY = 300
# Registered variants of an ideograph use the first few selectors. Smuggled bytes use them all.
_VARIANTS = ["\ufe00", "\ufe01", "\ufe02", *map(chr, range(0xE0100, 0xE0110))]

# Large sets are slow to compile, and most texts need few of them.
_compiled = cache(re.compile)


def hidden_text(text: str) -> list[str]:
    """The kinds of hidden text present."""
    return hidden_characters(text) + added_comments("", text)


def added_comments(old: str, new: str) -> list[str]:
    """Both are whole notes, as the lines around a comment tell whether it is code."""
    comments = Counter(comment.text for comment in html_comments(new))
    is_added = comments and comments - Counter(comment.text for comment in html_comments(old))
    return ["an HTML comment"] if is_added else []


def hidden_characters(text: str) -> list[str]:
    """The kinds present, each with its first character."""
    first: dict[int, int] = {}
    for run in _suspect_runs(text):
        if (group := run.lastindex) and group not in first and not _is_needed(run):
            first[group] = ord(run[0][0])
    return [f"{list(_KINDS)[group - 1]} (U+{code:04X})" for group, code in first.items()]


def hidden_spans(text: str) -> list[tuple[int, int]]:
    """The ranges of characters that are drawn as nothing, or that a terminal would obey."""
    return [run.span() for run in _suspect_runs(text) if not _is_needed(run)]


def _suspect_runs(text: str) -> Iterable[re.Match[str]]:
    if text.isascii() and len(text.encode().translate(None, _ASCII_CONTROLS)) == len(text):
        return ()
    after_bom = int(text.startswith("\ufeff"))
    first = _compiled(_SUSPECT).search(text, after_bom)
    return _compiled(_RUN).finditer(text, first.start()) if first else ()


def _is_needed(run: re.Match[str]) -> bool:
    """Whether ordinary writing has this here. It seldom needs two in a row."""
    if run[0][0] in _MARKS + _OPENERS + _CLOSERS:
        return _sets_direction(run)
    belongs = _USES.get(run[0])
    if belongs is None:
        return False
    start, end = run.span()
    return belongs(run.string[max(start - 2, 0) : start], run.string[end : end + 1])


def _is(characters: str, letter: str) -> bool:
    return _compiled(characters).match(letter) is not None


def _shapes_letters(before: str, after: str) -> bool:
    return _is(_JOINING_SCRIPT, before[-1:])


def _joins(before: str, after: str) -> bool:
    in_emoji = _is(_PICTURE, after) and _is(_PICTURE, before.removesuffix("\ufe0f")[-1:])
    return in_emoji or _shapes_letters(before, after)


def _sets_direction(run: re.Match[str]) -> bool:
    """Right-to-left prose has marks beside its digits, signs and Latin words, and paired embeds."""
    above = run.string[max(run.start() - _NEARBY, 0) : run.start()]
    below = run.string[run.start() : run.start() + _NEARBY]
    if len(run[0]) > _LONGEST_DIRECTION_RUN:
        return False
    if not run[0].strip(_MARKS):
        return _compiled(_RIGHT_TO_LEFT).search(above + below) is not None
    line = above.rpartition("\n")[2] + below.partition("\n")[0]
    opened, closed, overridden = (sum(map(line.count, c)) for c in (_OPENERS, _CLOSERS, _OVERRIDES))
    return opened == closed and not overridden and bool(_compiled(_RIGHT_TO_LEFT).search(line))


def _parts_words(before: str, after: str) -> bool:
    return _is(_UNSPACED_SCRIPT, before[-1:]) or _is(_UNSPACED_SCRIPT, after)


def _styles_emoji(before: str, after: str) -> bool:
    return _is(_PICTURE, before[-1:]) or (after == "\u20e3" and before[-1:] in "#*0123456789")


_USES: dict[str, Callable[[str, str], bool]] = {
    "\u200c": _shapes_letters,
    "\u200d": _joins,
    "\u200b": _parts_words,
    **dict.fromkeys("\ufe0e\ufe0f", _styles_emoji),
    # Editing leaves this beside an emoji. It has no room for a message.
    "\ufe0f\ufe0f": lambda before, after: _is(_PICTURE, before[-1:]) or _is(_PICTURE, after),
    **dict.fromkeys(
        "\u180b\u180c\u180d\u180e\u180f", lambda before, _: _is(_MONGOLIAN, before[-1:])
    ),
    **dict.fromkeys(_VARIANTS, lambda before, _: _is(_IDEOGRAPH, before[-1:])),
    **dict.fromkeys(_FLAG_TAGS, lambda before, _: before.endswith("\U0001f3f4")),
}
"""The runs that writing has a use for, and whether the characters around one show that use."""
