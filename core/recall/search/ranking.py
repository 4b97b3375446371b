"""Ranked search. The index proposes notes, and each is checked against its file."""

from collections.abc import Iterator
from itertools import chain, islice, pairwise

from pydantic import Field

from signoff.core.changes.context import Context
from signoff.core.ledger.blobs import version_of
from signoff.core.model import Model
from signoff.core.notes.entry import ARCHIVED, SUPERSEDED, is_hidden
from signoff.core.notes.ids import id_of
from signoff.core.notes.parsed import ParsedNote
from signoff.core.recall.note_files import read_note
from signoff.core.recall.search.query import Query
from signoff.core.recall.search.snippet import Marks, snippet
from signoff.core.recall.words import folded

_RANKED = "SELECT rowid, -bm25(search, 5, 1) FROM search WHERE search MATCH ? ORDER BY 2 DESC, 1"


class Hit(Model):
    id: str
    score: float
    """1 for the best match and less for the others. A demoted note has 1 taken off."""
    snippet: str
    status: str
    """`superseded`, `archived`, the note's own status, or else `current`."""
    superseded_by: str | None = None
    marks: Marks = Field(default=(), exclude=True)
    """The start and end of each word of the query in the snippet."""

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The snippet in pieces, each with whether it is a word of the query."""
        cuts = pairwise([0, *chain(*self.marks), len(self.snippet)])
        return [(self.snippet[start:end], n % 2 == 1) for n, (start, end) in enumerate(cuts)]


def label(status: str | None, lifecycle: str | None) -> str:
    """Only the lifecycle archives a note, so a status that says `archived` reads as current."""
    if lifecycle == ARCHIVED and status != SUPERSEDED:
        return ARCHIVED
    return status if status and status != ARCHIVED else "current"


def search(context: Context, query: Query, include_hidden: bool, limit: int | None) -> list[Hit]:
    with context.db.transaction(write=False):
        for expression in query.expressions():
            if hits := list(islice(_hits(context, query, expression, include_hidden), limit)):
                return hits
    return []


def _hits(context: Context, query: Query, expression: str, include_hidden: bool) -> Iterator[Hit]:
    demotes = context.settings.superseded == "demote"
    demoted, best = [], 0.0
    for row, rank in context.db.stream(_RANKED, expression):
        [(path, indexed)] = context.db.rows("SELECT path, indexed FROM notes WHERE id = ?", row)
        note = read_note(context, path)
        if note is None or (version_of(note.data) != indexed and not _holds(query, path, note)):
            continue
        fields = note.frontmatter.fields
        is_demoted = demotes and fields.status == SUPERSEDED
        if include_hidden or not is_hidden(fields) or (is_demoted and fields.lifecycle != ARCHIVED):
            best = best or rank
            if is_demoted:
                demoted.append(_hit(query, path, note, rank / best - 1))
            else:
                yield _hit(query, path, note, rank / best)
    yield from demoted


def _holds(query: Query, path: str, note: ParsedNote) -> bool:
    """An edit that is not recorded yet may have taken a word away."""
    plain = folded(f"{path} {note.text}")
    return all(pattern.search(plain) for pattern in query.patterns)


def _hit(query: Query, path: str, note: ParsedNote, score: float) -> Hit:
    fields = note.frontmatter.fields
    text, marks = snippet(note.text, note.frontmatter.body_start, query.patterns)
    return Hit(
        id=id_of(path),
        score=round(score, 4),
        snippet=text,
        status=label(fields.status, fields.lifecycle),
        superseded_by=fields.superseded_by,
        marks=marks,
    )
