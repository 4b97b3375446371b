"""The quick way to see that all that a ledger has read from its notes' text is as the text says.

It builds no index, and tells nothing of a fault. `verify` then indexes the notes anew to find it.
"""

from contextlib import closing

from signoff.core.base.errors import SignoffError
from signoff.core.ledger.blobs import Blobs
from signoff.core.ledger.database import Database
from signoff.core.notes.index import link_rows, stored_entry
from signoff.core.notes.parsed import ParsedNote
from signoff.core.recall.search import search_index

_NOTES = "SELECT id, path, hash, indexed, entry FROM notes"
_SEARCH_PARTS = {"data": "?, ?", "idx": "?, ?, ?", "docsize": "?, ?"}


def are_sound(db: Database) -> bool:
    """True also vouches for the latest version of each note."""
    try:
        with closing(Database(None)) as scratch, scratch.transaction():
            scratch.run("CREATE TABLE texts (title, body)")
            if not _rows_match(db, scratch):
                return False
            _check_search(db, scratch)
    except SignoffError:
        return False
    return True


def _rows_match(db: Database, scratch: Database) -> bool:
    """Fields, links and aliases. It fills `texts` on the way."""
    blobs, links, aliases = Blobs(db), 0, 0
    for row, path, version, *described in db.stream(_NOTES):
        note = ParsedNote(blobs.get(version) or b"")
        linked, named = link_rows(row, note.links), note.aliases
        if (
            described != [version, stored_entry(path, note)]
            or {*db.rows("SELECT * FROM links WHERE note = ?", row)} != {*linked}
            or (named and named != {*db.column("SELECT alias FROM aliases WHERE note = ?", row)})
        ):
            return False
        links, aliases = links + len(linked), aliases + len(named)
        insert = "INSERT INTO texts (rowid, title, body) VALUES (?, ?, ?)"
        scratch.run(insert, row, *search_index.columns(path, note.text))
    counts = "SELECT (SELECT count(*) FROM links), (SELECT count(*) FROM aliases)"
    return db.rows(counts) == [(links, aliases)]


def _check_search(db: Database, scratch: Database) -> None:
    """FTS5 checks an index only against text that it can read, so a copy of it is given `texts`.

    An SQLite in defensive mode refuses the copy.
    """
    scratch.run("CREATE VIRTUAL TABLE copy USING fts5 (title, body, content=texts, tokenize=ascii)")
    for part, values in _SEARCH_PARTS.items():
        scratch.run(f"DELETE FROM copy_{part}")
        rows = db.stream(f"SELECT * FROM search_{part}")
        scratch.run_many(f"INSERT INTO copy_{part} VALUES ({values})", rows)
    scratch.run("INSERT INTO copy (copy, rank) VALUES ('integrity-check', 1)")
