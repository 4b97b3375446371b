"""The derived tables: finding them, comparing two sets of them, and starting them afresh.

A part's tables need not be named here, if they follow from the records and keep to these rules:

- A table whose name begins with `cache_` is not compared, and a rebuild empties it. If it has a
  column `version`, its rows go when that version is pruned or redacted.
- An integer in a column named `note`, and the rowid of an FTS5 table, is a `notes.id`.
"""

import json
import reprlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest
from zlib import crc32

from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.base.next_step import Hint, Step
from signoff.core.ledger import schema
from signoff.core.ledger.database import Database, Row
from signoff.core.maintenance.chain import corrupt

Definitions = dict[str, list[str]]
"""For each table, the statements that create it and its indexes."""

_LEDGER_TABLES = ("records", "blobs", "chunks", "intents")
_CACHE = "cache_"
_UNCOMPARED = {"notes": ("id", "mode", "signature")}
# Tables and a column that an earlier release filled by its own reading of the notes.
_READ_FROM_TEXT = ("links", "aliases", "entry")
# A note's row number depends on the order of past writes, and its path does not.
_NOTE_AS_PATH = (
    "coalesce((SELECT path FROM notes WHERE id = t.note AND typeof(t.note) = 'integer'), t.note)"
)
_PRIME = 2**31 - 1
_REBUILD = Hint(
    "The records are sound. {} makes the tables anew from them.", Step("verify", rebuild=True)
)


def tables(db: Database) -> list[str]:
    return db.column(
        "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', 'virtual')"
        f" AND name NOT GLOB 'sqlite_*' AND name NOT IN {_LEDGER_TABLES} ORDER BY name"
    )


def text_indexes(db: Database) -> list[str]:
    return db.column("SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL%USING fts5%'")


def definitions(db: Database) -> Definitions:
    return {table: _definition(db, table) for table in tables(db)}


def compare_recorded(live: Database, rebuilt: Database, expected: Definitions) -> None:
    """How each table is defined, and all that it holds from the records alone."""
    from_text = _filled_from_text(rebuilt)
    for table in _to_compare(live, expected):
        with _reading(table):
            problem = None
            if _definition(live, table) != expected[table]:
                problem = "is missing, or is not defined as it should be"
            elif table == "notes":
                problem = _difference(live, rebuilt, table, but=("indexed", "entry"))
            elif table not in from_text:
                problem = _difference(live, rebuilt, table)
        if problem:
            raise _strayed(table, problem)


def compare_read_from_text(live: Database, rebuilt: Database) -> None:
    for table in _to_compare(live, _filled_from_text(rebuilt)):
        with _reading(table):
            problem = _difference(live, rebuilt, table)
        if problem:
            raise _strayed(table, problem)


def _filled_from_text(db: Database) -> list[str]:
    names = {"notes", *_READ_FROM_TEXT, *text_indexes(db)}
    return [table for table in tables(db) if table in names]


def _to_compare(live: Database, names: Iterable[str]) -> list[str]:
    skipped = _READ_FROM_TEXT if _is_format_1(live) else ()
    return [name for name in names if not name.startswith(_CACHE) and name not in skipped]


@contextmanager
def _reading(table: str) -> Iterator[None]:
    try:
        yield
    except SignoffError as error:
        if error.code is not ErrorCode.LEDGER_CORRUPT:
            raise
        raise _strayed(table, "cannot be read") from error


def _strayed(table: str, problem: str) -> SignoffError:
    return corrupt(f"The table {table} {problem}.", _REBUILD, table=table)


def start_afresh(live: Database, expected: Definitions) -> None:
    """Make each derived table anew and empty."""
    for table, definition in expected.items():
        live.run(f'DROP TABLE IF EXISTS "{table}"')
        for statement in definition:
            live.run(statement)


def forget(db: Database, versions: Collection[str]) -> None:
    """Remove what caches have worked out from these versions."""
    for table in tables(db):
        if table.startswith(_CACHE) and "version" in _columns(db, table):
            among = "SELECT value FROM json_each(?)"
            db.run(f'DELETE FROM "{table}" WHERE version IN ({among})', json.dumps([*versions]))


def _columns(db: Database, table: str) -> list[str]:
    return db.column("SELECT name FROM pragma_table_info(?)", table)


def _definition(db: Database, table: str) -> list[str]:
    sql = "SELECT sql FROM sqlite_master WHERE tbl_name = ? AND sql IS NOT NULL"
    return db.column(f"{sql} ORDER BY type != 'table', name", table)


def _difference(
    live: Database, rebuilt: Database, table: str, but: Collection[str] = ()
) -> str | None:
    is_text = table in text_indexes(rebuilt)
    both = (_terms(db, table) if is_text else _rows(db, table, but) for db in (live, rebuilt))
    for found, expected in zip_longest(*both):
        if found != expected:
            if found and expected and not is_text:
                place = next(n for n, value in enumerate(found) if value != expected[n])
                row, column = _brief(found[:5]), _compared(live, table, but)[place]
                ours, theirs = _brief(found[place]), _brief(expected[place])
                return f"holds {column} {ours} where the records give {theirs}, in the row {row}"
            return f"holds {_brief(found)} where the records give {_brief(expected)}"
    return None


def _compared(db: Database, table: str, but: Collection[str]) -> list[str]:
    skipped = {*_UNCOMPARED.get(table, ()), *(_READ_FROM_TEXT if _is_format_1(db) else ())}
    return [name for name in _columns(db, table) if name not in skipped and name not in but]


def _is_format_1(db: Database) -> bool:
    return schema.version_of(db) == 1


def _rows(db: Database, table: str, but: Collection[str]) -> Iterator[Row]:
    compared = _compared(db, table, but)
    columns = [_NOTE_AS_PATH if name == "note" else f't."{name}"' for name in compared]
    order = ", ".join(str(place) for place in range(1, len(columns) + 1))
    return db.stream(f'SELECT {", ".join(columns)} FROM "{table}" AS t ORDER BY {order}')


def _terms(db: Database, table: str) -> Iterator[Row]:
    """Each term with a checksum of where it stands: a contentless index has no text to compare.

    Listing the places one by one would take most of the time that `verify` needs.
    """
    terms, keys = f'temp."{table}_terms"', f'temp."{table}_keys"'
    db.run(f'CREATE VIRTUAL TABLE {terms} USING fts5vocab(main, "{table}", instance)')
    db.run(f"CREATE TABLE {keys} (id INTEGER PRIMARY KEY, key INTEGER)")
    notes = db.stream("SELECT id, CAST(path AS BLOB) FROM notes")
    db.run_many(f"INSERT INTO {keys} VALUES (?, ?)", ((row, crc32(path)) for row, path in notes))
    place = "coalesce(offset * 256 + unicode(col), 1)"
    yield from db.stream(
        f"SELECT term, count(*), sum(key * {place} % {_PRIME}) FROM {terms}"
        f" LEFT JOIN {keys} ON id = doc GROUP BY term ORDER BY term"
    )
    # Ranking needs each note's length, which the index keeps apart.
    yield from db.stream(
        f'SELECT path, sz FROM "{table}_docsize" LEFT JOIN notes USING (id) ORDER BY path'
    )


def _brief(row: object) -> str:
    return "nothing" if row is None else reprlib.repr(row)
