"""What a note claims, reduced to what the arms compare."""

import re
from functools import cached_property, lru_cache
from itertools import pairwise

from signoff.core.notes.entry import is_hidden
from signoff.core.notes.parsed import ParsedNote
from signoff.core.recall.similarity.vocabulary import LIGHT, NEGATIONS, NUMBERS
from signoff.core.recall.similarity.wording import Wording
from signoff.core.recall.words import is_unspaced

_CHARACTERS = 2000
_WORDS_REMEMBERED = 2**15
_TITLE = re.compile(r"\A\s*+#++ [^\r\n]*+\s++(?=\S)")
_EMBED = re.compile(r"!\[\[[^\[\]]*+\]\]")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|e?d|e?s|e)\Z|(?<=\w\w)e[sd]?\Z")
_ONE_TO_TEN = (
    "one two three four five six seven eight nine ten",
    "一 二 三 四 五 六 七 八 九 十",
    "壹 两",
)
_DIGITS = {word: str(n) for words in _ONE_TO_TEN for n, word in enumerate(words.split(), 1)}
_CHANGE = re.compile(
    r"\b(?:now|no longer|any ?more|instead|as of|from here on|these days|actually|turns out"
    r"|(?:mov|chang|switch|migrat|renam|replac|upgrad|rais|lower|increas|reduc|postpon|slipp"
    r"|dropp|remov|delet|retir|deprecat|cancell?|stopp|revert|fix|correct|updat)ed)\b"
    r"|改[为成到由用在]|换[成用为]|迁[到移至]|调整|升级|推迟|缩短|延长|提高|降低|取消|下线|停用|弃用"
    r"|不再|现在|已经?|以后|真正|更正",
    re.IGNORECASE,
)
_ADDITION = re.compile(
    r"\b(?:also|too|as well|still|in addition|remains?|again)\b"
    r"|也|还[要会可能]|另外|同样|仍然?|依然",
    re.IGNORECASE,
)


class Claim:
    """Most claims are passed over on their terms alone, so the rest is read on first use."""

    def __init__(self, prose: str) -> None:
        self.prose = prose
        self.terms = _terms(prose)
        """The stems that say what it is about: no amounts, dates, negations or light words."""

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The stems that carry meaning, in order. In unspaced scripts each character is one."""
        return tuple(_stem(unit) for unit in self._units if _has_meaning(unit))

    @cached_property
    def values(self) -> frozenset[str]:
        """Those of its words that are amounts or dates."""
        return frozenset(_stem(unit) for unit in self._units if _is_value(unit))

    @cached_property
    def is_negated(self) -> bool:
        return not NEGATIONS.isdisjoint(self._units)

    @cached_property
    def changes(self) -> frozenset[str]:
        """Its words that tell of a change, such as "no longer"."""
        return frozenset(_CHANGE.findall(self.prose.lower()))

    @cached_property
    def adds(self) -> bool:
        """Whether it has a word such as "also" or "still"."""
        return bool(_ADDITION.search(self.prose))

    @cached_property
    def _units(self) -> list[str]:
        return [_DIGITS.get(unit, unit) for unit in Wording(self.prose).units]


def takes_part(note: ParsedNote) -> bool:
    """Plans, handoffs and logs tell of their own moment, and do not go out of date."""
    fields = note.frontmatter.fields
    return fields.kind not in ("plan", "handoff", "log") and not is_hidden(fields)


def prose_of(note: ParsedNote) -> str:
    """The start of its body. A title is left out, so that the subject comes first."""
    start = note.frontmatter.body_start
    opening = note.text[start : start + _CHARACTERS].replace("\r\n", "\n")
    return _EMBED.sub("", _TITLE.sub("", opening)).strip()


def _terms(prose: str) -> frozenset[str]:
    topic = list(filter(None, map(_topic_stem, Wording(prose).units)))
    if prose.isascii():
        return frozenset(topic)
    # One character of an unspaced script says too little, so each is paired with the next.
    characters = {word for word in set(topic) if not word.isascii() and is_unspaced(word)}
    paired = (a + b for a, b in pairwise(topic) if a in characters and b in characters)
    return frozenset(topic).difference(characters).union(paired)


@lru_cache(maxsize=_WORDS_REMEMBERED)
def _topic_stem(unit: str) -> str | None:
    unit = _DIGITS.get(unit, unit)
    return _stem(unit) if _has_meaning(unit) and not _is_value(unit) else None


def _has_meaning(unit: str) -> bool:
    return unit not in LIGHT and unit not in NEGATIONS


def _stem(word: str) -> str:
    return _ENDING.sub("", word) if word.isascii() else word


def _is_value(unit: str) -> bool:
    return unit[-1:].isdigit() or unit in NUMBERS
