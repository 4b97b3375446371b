"""A text as words and sentences, whatever its case, wrapping, bullets and emphasis."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from signoff.core.base.unicode import normalize
from signoff.core.text.sentence_rules import MARKER, SENTENCE_END, is_wrapped, lines_before_a_stop
from signoff.core.text.tokens import LETTERS, UNSPACED

Words = tuple[str, ...]
Span = tuple[int, int]

_CHECKBOX = re.compile(r"(?:\[[ xX]\][ \t]+)?")
_SHORT_TAG = re.compile(r"\s*</?\w+(?:\s[^<>/]{0,50})?>\s*$")
_BOOKKEEPING = re.compile(
    r"(?i)(?:layer|kind|status|lifecycle|importance|protected|immutable|merge_count"
    r"|superseded[_-]by):\s*\S*\s*(?:#.*)?$"
    r"|\s*(?:originSessionId|modified|node_type):\s*\S*\s*$"
)
_MOST_LINES = 12
_LONGEST_NORMALIZED = 100


@cache
def _word() -> re.Pattern[str]:
    """An address, a date or a version is one word. Most commands end without compiling this."""
    return re.compile(rf"{LETTERS}(?:[-./:@'’_?=&%#+]{{1,3}}{LETTERS})*+|[{UNSPACED}]")


def weight(words: Iterable[str]) -> float:
    """How many words these are. A character of an unspaced script is half of one."""
    unspaced = f"[{UNSPACED}]"
    return sum(0.5 if not word.isascii() and re.match(unspaced, word) else 1 for word in words)


def words_in(text: str) -> Words:
    return tuple(map(_folded, _word().findall(text)))


def lines_only_in(text: str, other: str) -> str:
    return "\n".join(line for _, line in _other_lines(text, other))


def has_words(line: str) -> bool:
    return _word().search(line, content_start(line)) is not None


def content_start(line: str) -> int:
    """Where a line begins after its indent, its bullet and a merge's marker."""
    marker = MARKER.match(line)
    box = marker and _CHECKBOX.match(line, marker.end())
    return box.end() if box else 0


class ProseSentence(NamedTuple):
    """A sentence, a list item or a table's row: `text[start:end]`, and `words[first:last]`."""

    start: int
    end: int
    first: int
    last: int


class Prose:
    """The lines of `text`, but for those in `without`. `spans[i]` is where `words[i]` stands."""

    def __init__(self, text: str, without: str = "") -> None:
        self.text = text
        self.spans: list[Span] = []
        self.sentences: list[ProseSentence] = []
        self.line_pieces: list[ProseSentence] = []
        """Each line's part of a sentence that runs over several."""
        for pieces in self._pieces_by_sentence(without):
            head, tail = pieces[0], pieces[-1]
            self.sentences.append(ProseSentence(head.start, tail.end, head.first, tail.last))
            if len(pieces) > 1:
                self.line_pieces += pieces

    @cached_property
    def words(self) -> Words:
        return tuple(_folded(self.text[start:end]) for start, end in self.spans)

    def words_of(self, sentence: ProseSentence) -> Words:
        return self.words[sentence.first : sentence.last]

    def span_of(self, first: int, last: int) -> Span:
        return self.spans[first][0], self.spans[last - 1][1]

    def _pieces_by_sentence(self, without: str) -> Iterator[list[ProseSentence]]:
        pieces: list[ProseSentence] = []
        above, expected = "", 0
        lines = list(_other_lines(self.text, without))
        before_a_stop = lines_before_a_stop([line for _, line in lines])
        for place, (at, line) in enumerate(lines):
            may_go_on = at == expected and len(pieces) < _MOST_LINES
            if pieces and not (may_go_on and _goes_on(above, line, place in before_a_stop)):
                yield pieces
                pieces = []
            above, expected = line, at + len(line) + 1
            if _BOOKKEEPING.match(line) or _SHORT_TAG.match(line):
                continue
            start, line_end = at + content_start(line), at + len(line.rstrip())
            stops = [
                stop.start("space") for stop in SENTENCE_END.finditer(self.text, start, line_end)
            ]
            for number, end in enumerate([*stops, line_end]):
                first = len(self.spans)
                self.spans += [word.span() for word in _word().finditer(self.text, start, end)]
                if len(self.spans) > first:
                    start = end - len(self.text[start:end].lstrip())
                    pieces.append(ProseSentence(start, end, first, len(self.spans)))
                if pieces and number < len(stops):
                    yield pieces
                    pieces = []
                start = end
        if pieces:
            yield pieces


def _other_lines(text: str, without: str) -> Iterator[tuple[int, str]]:
    known = set(without.split("\n"))
    at = 0
    for line in text.split("\n"):
        if line not in known:
            yield at, line
        at += len(line) + 1


def _goes_on(above: str, line: str, ends_in_a_stop: bool) -> bool:
    marker = MARKER.match(line)
    if marker is None or marker["block"]:
        return False
    return is_wrapped(above.rstrip("\r"), line[marker.end() :], ends_in_a_stop=ends_in_a_stop)


def _folded(word: str) -> str:
    # Normalizing a long pile of combining marks would take ages.
    if word.isascii() or len(word) > _LONGEST_NORMALIZED:
        return word.lower()
    return normalize("NFC", word).casefold().replace("’", "'")


class Phrases:
    """Many runs of words, looked for in one pass."""

    def __init__(self, phrases: Iterable[Words]) -> None:
        self._phrases = {phrase for phrase in phrases if phrase}
        self._singles = {phrase[0] for phrase in self._phrases if len(phrase) == 1}
        self._lengths: defaultdict[Words, set[int]] = defaultdict(set)
        for phrase in self._phrases:
            if len(phrase) > 1:
                self._lengths[phrase[:2]].add(len(phrase))

    def places_in(self, words: Words) -> Iterator[tuple[int, Words]]:
        for at, word in enumerate(words):
            if word in self._singles:
                yield at, (word,)
            for length in self._lengths.get(words[at : at + 2], ()):
                if len(run := words[at : at + length]) == length and run in self._phrases:
                    yield at, run

    def counted_in(self, words: Words) -> Counter[Words]:
        return Counter(phrase for _, phrase in self.places_in(words))


def runs_of(words: Sequence[str], length: int) -> list[Words]:
    """Each `length` words in a row."""
    return list(zip(*(words[skipped:] for skipped in range(length)), strict=False))
