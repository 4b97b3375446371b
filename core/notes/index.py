"""The index: each note's latest recorded version, with its fields, links and aliases."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.ledger.blobs import ABSENT, Blobs
from signoff.core.ledger.database import Database, Row
from signoff.core.notes.entry import NoteEntry
from signoff.core.notes.folder import FileState
from signoff.core.notes.ids import key_of, name_of
from signoff.core.notes.parsed import LinkRef, ParsedNote, parse

_FEW = 100


class Reindexed(NamedTuple):
    """A note whose text the index has just read, for other indexes to follow."""

    row: int
    path: str
    previous: str | None
    note: ParsedNote | None


def stored_entry(path: str, note: ParsedNote) -> str:
    return note.entry(path).model_dump_json(exclude_defaults=True, exclude={"id", "path", "hash"})


def link_rows(row: int, links: Iterable[LinkRef]) -> list[Row]:
    return [(row, *link, link.name) for link in links]


class NoteIndex:
    def __init__(self, db: Database, blobs: Blobs) -> None:
        self._db = db
        self._blobs = blobs

    def record(self, path: str, version: str, mode: int | None) -> None:
        """Note a file's new version. `catch_up` reads its text."""
        self._db.run(
            "INSERT INTO notes (path, key, name, hash, mode) VALUES (?, ?, ?, ?, ?)"
            " ON CONFLICT (path) DO UPDATE"
            " SET hash = excluded.hash, mode = excluded.mode, signature = NULL",
            *(path, key_of(path), name_of(path), version, mode),
        )

    def remember_signatures(self, seen: Iterable[tuple[str, FileState]]) -> None:
        """These files hold their recorded versions, so a scan need not read them again."""
        self._db.run_many(
            "UPDATE notes SET mode = ?, signature = ? WHERE path = ?",
            [(state.mode, state.signature, path) for path, state in seen],
        )

    def catch_up(self) -> Iterator[Reindexed]:
        behind = "SELECT id, path, hash, indexed FROM notes WHERE indexed IS NOT hash"
        rows = self._db.rows(behind)
        # A write has just parsed its few notes. Many would only pass through the cache, slowly.
        read = parse if len(rows) <= _FEW else ParsedNote
        for row, path, version, previous in rows:
            data = self._blobs.get(version)
            note = None if data is None else read(data)
            self._relink(row, note.links if note else frozenset(), is_new=previous is None)
            if previous is not None:
                self._db.run("DELETE FROM aliases WHERE note = ?", row)
            if note is None:
                self._db.run("DELETE FROM notes WHERE id = ?", row)
            else:
                self._describe(row, path, note)
            yield Reindexed(row, path, previous, note)

    def read_again(self) -> None:
        """Bring fields, links and aliases in line with how notes are read today."""
        self._db.run("DELETE FROM aliases")
        for row, path, version in self._db.rows(
            "SELECT id, path, hash FROM notes WHERE indexed = hash"
        ):
            try:
                note = ParsedNote(self._blobs.get(version) or b"")
            except SignoffError as error:
                # A damaged version is for `verify` to report.
                if error.code in (ErrorCode.PREIMAGE_MISSING, ErrorCode.PREIMAGE_UNREADABLE):
                    continue
                raise
            self._relink(row, note.links, is_new=False)
            self._describe(row, path, note)

    def _relink(self, row: int, links: frozenset[LinkRef], *, is_new: bool) -> None:
        """Links that stay are left alone, as each would cost the commit a page."""
        stored = "SELECT kind, target, relation FROM links WHERE note = ?"
        known = set(() if is_new else self._db.rows(stored, row))
        if gone := known - links:
            self._db.run_many(
                "DELETE FROM links WHERE (note, kind, target, relation) = (?, ?, ?, ?)",
                [(row, *link) for link in gone],
            )
        if added := links - known:
            self._db.run_many("INSERT INTO links VALUES (?, ?, ?, ?, ?)", link_rows(row, added))

    def _describe(self, row: int, path: str, note: ParsedNote) -> None:
        entry = stored_entry(path, note)
        self._db.run("UPDATE notes SET indexed = hash, entry = ? WHERE id = ?", entry, row)
        if aliases := note.aliases:
            self._db.run_many("INSERT INTO aliases VALUES (?, ?)", [(row, a) for a in aliases])

    def version(self, path: str) -> str:
        return self._db.value("SELECT hash FROM notes WHERE path = ?", path) or ABSENT

    def mode(self, path: str) -> int | None:
        mode: int | None = self._db.value("SELECT mode FROM notes WHERE path = ?", path)
        return mode

    def signatures(self) -> dict[str, str | None]:
        return dict(self._db.stream("SELECT path, signature FROM notes"))

    def count(self) -> int:
        return int(self._db.value("SELECT count(*) FROM notes"))

    def count_up_to(self, limit: int) -> int:
        return int(self._db.value("SELECT count(*) FROM (SELECT 1 FROM notes LIMIT ?)", limit))

    def entry(self, path: str) -> NoteEntry | None:
        found = self._entries("WHERE path = ?", path)
        return found[0] if found else None

    def entries(self, limit: int | None = None, after: str = "") -> list[NoteEntry]:
        clause = "WHERE (key, path) > (?, ?) ORDER BY key, path LIMIT ?"
        return self._entries(clause, key_of(after), after, -1 if limit is None else limit)

    def page(self, folder_key: str, offset: int, limit: int) -> tuple[int, list[NoteEntry]]:
        below = "WHERE key > ?1 || '/' AND key < ?1 || '0'" if folder_key else "WHERE ?1 = ''"
        total = self._db.value(f"SELECT count(*) FROM notes {below}", folder_key)
        clause = f"{below} ORDER BY key, path LIMIT ?2 OFFSET ?3"
        return total, self._entries(clause, folder_key, limit, min(offset, total))

    def _entries(self, clause: str, *values: object) -> list[NoteEntry]:
        whole = (
            "json_set(entry, '$.id',"
            " iif(path LIKE '%.md', substr(path, 1, length(path) - 3), path),"
            " '$.path', path, '$.hash', hash)"
        )
        found = self._db.stream(f"SELECT {whole} FROM notes {clause}", *values)
        return [NoteEntry.model_validate_json(entry) for (entry,) in found]

    def first_under(self, folder_key: str) -> str | None:
        """Any note below the folder with this folded name."""
        path: str | None = self._db.value(
            "SELECT path FROM notes WHERE key > ?1 || '/' AND key < ?1 || '0' LIMIT 1", folder_key
        )
        return path

    def paths_spelled_like(self, pattern: str) -> list[str]:
        """Notes whose key matches an SQLite GLOB pattern."""
        return self._db.column("SELECT path FROM notes WHERE key GLOB ? LIMIT 5", pattern)

    # What a link graph needs.

    def paths_keyed(self, key: str) -> list[str]:
        return self._db.column("SELECT path FROM notes WHERE key = ?", key)

    def paths_named(self, name: str) -> list[str]:
        return self._db.column("SELECT path FROM notes WHERE name = ?", name)

    def paths_aliased(self, alias: str) -> list[str]:
        return self._db.column(
            "SELECT path FROM aliases JOIN notes ON notes.id = note WHERE alias = ?", alias
        )

    def links_naming(self, name: str) -> list[tuple[str, LinkRef]]:
        found = self._db.rows(
            "SELECT path, kind, target, relation FROM links JOIN notes ON notes.id = note"
            " WHERE links.name = ?",
            name,
        )
        return [(path, LinkRef(*link)) for path, *link in found]
