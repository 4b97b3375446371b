"""Looking the words of a sentence up in `vocabulary.toml`."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from signoff.core.base.unicode import normalize

Places = dict[str, list[int]]
"""For each meaning, the positions of the words at which an entry with that meaning begins."""

_HAN_AND_KANA = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_HAN_AND_KANA}]|[^\W_{_HAN_AND_KANA}]++(?:['.][a-z0-9]++)*+|[,;:—❌🚫⛔]")
_ACCENTS_AND_INVISIBLES = re.compile("[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]")
_LONGEST_STEM = 16
_WORDS_REMEMBERED = 4096


@dataclass(slots=True)
class _Entry:
    meanings: set[str] = field(default_factory=set)
    longer: dict[str, "_Entry"] = field(default_factory=dict)


def words_of(text: str) -> list[str]:
    """In lower case and without accents. A mark that parts clauses counts as a word."""
    if not text.isascii():
        text = normalize("NFC", _ACCENTS_AND_INVISIBLES.sub("", normalize("NFKD", text)))
        text = text.replace("’", "'").replace("、", ",")
    return _WORD.findall(text.lower())


def is_one_sign(word: str) -> bool:
    """Chinese and Japanese are read sign by sign, so their words stand further apart."""
    return "\u3040" <= word <= "\u9fff"


def meanings_in(words: Sequence[str]) -> Places:
    places: Places = defaultdict(list)
    covered = 0
    for at, word in enumerate(words):
        entries, end = _entries_from(word), at + 1
        meanings: set[str] = set()
        length = 0
        while entries:
            if whole := {meaning for entry in entries for meaning in entry.meanings}:
                # The longer entry overrules a "not": "no need", "don't hesitate".
                meanings, length = (meanings - {"not"}) | whole, end
            forms = _forms(words[end]) if end < len(words) else ()
            entries = [e.longer[form] for e in entries for form in forms if form in e.longer]
            end += 1
        if at < covered:
            meanings.discard("not")
        if "new_clause" in meanings or "needless" in meanings:
            covered = max(covered, length)
        for meaning in meanings:
            places[meaning].append(at)
    return places


@lru_cache(maxsize=_WORDS_REMEMBERED)
def _entries_from(word: str) -> Sequence[_Entry]:
    first = _vocabulary().longer
    return tuple(first[form] for form in _forms(word) if form in first)


def _forms(word: str) -> tuple[str, ...]:
    return (word, *(f"{word[:n]}*" for n in range(1, min(len(word), _LONGEST_STEM) + 1)))


@cache
def _vocabulary() -> _Entry:
    root = _Entry()
    languages = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    for language in languages.values():
        for meaning, listed in language.items():
            for phrase in listed.split(","):
                words = words_of(phrase)
                words[-1] += "*" * phrase.endswith("*")
                entry = root
                for word in words:
                    entry = entry.longer.get(word) or entry.longer.setdefault(word, _Entry())
                entry.meanings.add(meaning)
    return root
