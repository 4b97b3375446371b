"""Which words the index holds, and how often.

To count a word, SQLite reads each of its uses, so the commonest would make every search grow with
the store. Their counts only weigh them, and are kept until they may be a twentieth off.
"""

import json
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from signoff.core.ledger.database import Database

COMMON = 500
"""A word in fewer notes is counted afresh each time."""
_NOTES_A_RECORD = 20
_START = 2
_LAST_CHARACTER = "\U0010ffff"
_VOCABULARY = (
    "CREATE VIRTUAL TABLE IF NOT EXISTS temp.vocabulary USING fts5vocab(main, search, row)"
)
_BETWEEN = "SELECT * FROM temp.vocabulary WHERE term >= ? AND term <= ?"
_AMONG = "SELECT term, doc, cnt FROM json_each(?) CROSS JOIN temp.vocabulary ON term = value"


class Count(NamedTuple):
    notes: int
    uses: int


Counts = dict[str, Count]

_kept: WeakKeyDictionary[Database, dict[str, dict[str, tuple[Count, int]]]] = WeakKeyDictionary()
"""By its first letters, each common word's count, and the record at which it was taken."""


class WordCounts:
    """For one search."""

    def __init__(self, db: Database) -> None:
        db.run(_VOCABULARY)
        self._db = db
        self._kept = _kept.setdefault(db, {})

    @cached_property
    def _record(self) -> int:
        return self._db.value("SELECT max(seq) FROM records") or 0

    def of(self, words: Iterable[str]) -> Counts:
        asked = set(words)
        found = {word: count for word in asked if (count := self._known(word))}
        if rest := asked - found.keys():
            found |= self._counted(_AMONG, json.dumps(sorted(rest)))
        return dict(sorted(found.items()))

    def starting(self, start: str) -> Counts:
        if len(start) < _START:
            return {}
        found: Counts = {}
        low = start
        for word in sorted(self._kept.get(start[:_START], ())):
            if word.startswith(start) and (count := self._known(word)):
                # With `term < word`, SQLite would count the word before it left it out.
                just_before = word[:-1] + chr(ord(word[-1]) - 1) + _LAST_CHARACTER
                if low <= just_before:
                    found |= self._counted(_BETWEEN, low, just_before)
                found[word], low = count, word + " "
        return found | self._counted(_BETWEEN, low, start + _LAST_CHARACTER)

    def _known(self, word: str) -> Count | None:
        if not (kept := self._kept.get(word[:_START], {}).get(word)):
            return None
        count, record = kept
        return count if abs(self._record - record) * _NOTES_A_RECORD <= count.notes else None

    def _counted(self, sql: str, *values: str) -> Counts:
        found = {word: Count(notes, uses) for word, notes, uses in self._db.rows(sql, *values)}
        for word, count in found.items():
            if count.notes >= COMMON:
                self._kept.setdefault(word[:_START], {})[word] = count, self._record
        return found
