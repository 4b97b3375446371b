"""The full-text index: keeping it in step with the notes, and asking it."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log
from typing import NamedTuple

from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.ledger.blobs import Blobs
from signoff.core.ledger.database import Database
from signoff.core.notes.entry import ARCHIVED, SUPERSEDED
from signoff.core.notes.ids import id_of
from signoff.core.notes.index import Reindexed
from signoff.core.recall.words import is_unspaced, spaced, terms

IS_HIDDEN = (
    f"(json_extract(entry, '$.status') IS '{SUPERSEDED}'"
    f" OR json_extract(entry, '$.lifecycle') IS '{ARCHIVED}')"
)
"""`is_hidden`, for a row of `notes`."""

_TITLE = re.compile(r"^\ufeff?(?:# |title:)(.*)", re.MULTILINE)
_TITLE_WITHIN = 1000
_ADD = "INSERT INTO search (rowid, title, body) VALUES (?, ?, ?)"
_FORGET = "INSERT INTO search (search, rowid, title, body) VALUES ('delete', ?, ?, ?)"
_RANKED = "SELECT rowid FROM search(?) ORDER BY bm25(search, 5.0), rowid LIMIT ? OFFSET ?"
"""The title weighs five times the body. Ranks are negative, so the best is the lowest."""
_FEW = 120

_TERMS_PROBED = 32
_RARE = 32
"""A clue that fewer notes share is rare. No clue's notes are read past this many."""
_TERMS_A_CLUE = 8
_RAREST = 5


def follow(db: Database, blobs: Blobs, reindexed: Iterable[Reindexed]) -> None:
    """Index what changed, inside the caller's transaction."""
    in_step = True
    for row, path, previous, note in reindexed:
        if in_step and previous and db.value("SELECT 1 FROM search WHERE rowid = ?", row):
            old = stored_text(blobs, previous)
            in_step = old is not None
            if old is not None:
                db.run(_FORGET, row, *columns(path, old))
        if in_step and note is not None:
            db.run(_ADD, row, *columns(path, note.text))
    if not in_step:
        rebuild(db, blobs)


def rebuild(db: Database, blobs: Blobs) -> None:
    """Index every note afresh. No term of an earlier version is left in the index's pages."""
    db.run("INSERT INTO search (search) VALUES ('delete-all')")
    for row, path, version in db.rows("SELECT id, path, indexed FROM notes ORDER BY id"):
        if version and (text := stored_text(blobs, version)) is not None:
            db.run(_ADD, row, *columns(path, text))


def stored_text(blobs: Blobs, version: str) -> str | None:
    """None where the version is damaged or gone, which is for `verify` to report."""
    try:
        return (blobs.get(version) or b"").decode(errors="replace")
    except SignoffError as error:
        if error.code in (ErrorCode.PREIMAGE_MISSING, ErrorCode.PREIMAGE_UNREADABLE):
            return None
        raise


def columns(path: str, text: str) -> tuple[str, str]:
    return title_of(path, text), spaced(text)


def title_of(path: str, text: str) -> str:
    """The terms of a note's id and title."""
    title = _TITLE.search(text, 0, _TITLE_WITHIN)
    return spaced(f"{id_of(path)} {title[1] if title else ''}")


class Totals(NamedTuple):
    notes: int
    words: int


def totals(db: Database) -> Totals:
    """From FTS5's averages record: the number of rows, then of each column's terms, as varints."""
    numbers, number = [], 0
    for byte in db.value("SELECT block FROM search_data WHERE id = 1") or b"":
        number = number << 7 | byte & 0x7F
        if byte < 0x80:
            numbers.append(number)
            number = 0
    return Totals(sum(numbers[:1]), sum(numbers[1:]))


def ranked(db: Database, expression: str, unsorted: int) -> Iterator[int]:
    """Rows by BM25, best first, unless there are at most `unsorted`, which the caller ranks.

    The rest are sorted only if the first few are not enough.
    """
    found = db.column("SELECT rowid FROM search(?) LIMIT ?", expression, unsorted + 1)
    if len(found) <= unsorted:
        yield from found
        return
    best = db.column(_RANKED, expression, _FEW, 0)
    yield from best
    if len(best) == _FEW:
        yield from db.column(_RANKED, expression, -1, _FEW)


def holding(
    db: Database, phrases: Iterable[Sequence[str]], limit: int | None, since: int
) -> list[str]:
    """The paths of notes that hold any of these runs of words, and changed from `since` on.

    In an unspaced script each character is given as a word, and stands for the term that it begins.
    """
    queries = (
        " + ".join(f'"{term}"{"*" if is_unspaced(term) else ""}' for term in terms(" ".join(words)))
        for words in phrases
    )
    if not (query := " OR ".join(filter(None, queries))):
        return []
    return db.column(
        "SELECT path FROM search CROSS JOIN notes ON notes.id = search.rowid WHERE search MATCH ?1"
        " AND (?2 = 0 OR EXISTS (SELECT 1 FROM revisions WHERE path = notes.path AND seq >= ?2))"
        " LIMIT ?3",
        *(query, since, -1 if limit is None else limit),
    )


def candidates(db: Database, text: str, limit: int) -> list[str]:
    """The paths of the notes most likely to resemble a text, best first. None is hidden."""
    votes: defaultdict[int, float] = defaultdict(float)
    for rows, weight in _clues(db, terms(text)):
        for row in rows:
            votes[row] += weight
    return db.column(
        "SELECT notes.path FROM json_each(?) AS best CROSS JOIN notes ON notes.id = best.value"
        f" WHERE NOT {IS_HIDDEN} LIMIT ?",
        *(json.dumps(sorted(votes, key=lambda row: (-votes[row], -row))), limit),
    )


class _Clue(NamedTuple):
    rows: list[int]
    weight: float


def _clues(db: Database, words: list[str]) -> Iterator[_Clue]:
    """Rare terms, and sets of common terms that are rare together."""
    last_row = db.value("SELECT max(id) FROM notes") or 0

    def probe(query: str) -> _Clue:
        rows = db.column(f"SELECT rowid FROM search WHERE search MATCH ? LIMIT {_RARE}", query)
        # How soon the limit was reached tells how common it is, without counting every note.
        among = rows[-1] if len(rows) == _RARE else last_row
        return _Clue(rows, log(1 + among / max(len(rows), 1)))

    def probe_rarest_first(query: str, its_terms: Sequence[str]) -> _Clue:
        """Common terms are slow to look up, and are spared if the rarest leave one note or none."""
        known = sorted(clues.keys() & its_terms, key=lambda term: (-clues[term].weight, term))
        if len(known) > _RAREST and len((near := probe(_all_of(known[:_RAREST]))).rows) <= 1:
            return near
        return probe(query)

    distinct = list(dict.fromkeys(words))
    stride = max(len(distinct) / _TERMS_PROBED, 1)
    chosen = [distinct[int(n * stride)] for n in range(min(len(distinct), _TERMS_PROBED))]
    clues = {term: probe(f'"{term}"') for term in chosen}
    yield from (clue for clue in clues.values() if len(clue.rows) < _RARE)
    common = [term for term, clue in clues.items() if len(clue.rows) == _RARE]
    common.sort(key=lambda term: -clues[term].weight)
    # A near repeat lacks a few terms, so it is likely to hold one of these sets whole.
    for together in (common, common[0::3], common[1::3], common[2::3]):
        if together := together[:_TERMS_A_CLUE]:
            rows, weight = probe_rarest_first(_all_of(together), together)
            yield _Clue(rows, weight * len(together) if len(rows) < _RARE else weight)
    # The same words in the same order: this lifts a repeat above long notes that hold them all.
    for phrase in {tuple(words[: 2 * _TERMS_A_CLUE]), tuple(words[-2 * _TERMS_A_CLUE :])}:
        if len(phrase) > 1:
            rows, weight = probe_rarest_first(f'"{" ".join(phrase)}"', phrase)
            yield _Clue(rows, weight * len(phrase))


def _all_of(words: Iterable[str]) -> str:
    return " ".join(f'"{word}"' for word in words)
