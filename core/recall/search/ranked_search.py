"""Ranked search. The index proposes notes, and each is read from its file and scored."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

from pydantic import Field

from signoff.core.base.model import Model
from signoff.core.changes.context import Context
from signoff.core.ledger.blobs import version_of
from signoff.core.notes.entry import ARCHIVED, EXPIRED, SUPERSEDED
from signoff.core.notes.expiry import has_expired
from signoff.core.notes.ids import id_of
from signoff.core.recall.note_files import read_note
from signoff.core.recall.search import search_index
from signoff.core.recall.search.passages import Passage, Ranker, stretches
from signoff.core.recall.search.query import Query, unspaced_clauses
from signoff.core.recall.search.snippet import Marks, snippet
from signoff.core.recall.search.word_forms import any_of, terms_of
from signoff.core.recall.words import is_unspaced

if TYPE_CHECKING:
    from signoff.core.recall.search.meaning import Closeness

_RECORDED = (
    "SELECT path, indexed, json_extract(entry, '$.status'), json_extract(entry, '$.lifecycle'),"
    " json_extract(entry, '$.superseded_by') FROM notes WHERE id = ?"
)
_REST = 10
"""The most hits that lack a word."""
_POOL = 24
"""So many of the index's best are ranked by their passages. Any others follow in its order."""
_NOTES_WEIGHED = 2000
"""The rest are sought by the rarest words, until those are in so many notes."""
_MEANING = 1.5
"""What a cosine of 1 adds to a score, in passages that have every word."""
_ALIKE = 0.25
"""The least cosine of a note that is listed for its meaning alone."""
_SNIPPET, _WHOLE_PASSAGE = 160, 400

Match = Literal["all", "some", "meaning"]


class Hit(Model):
    id: str
    score: float
    """1 for the best match and less for the others. A demoted note has 1 taken off."""
    snippet: str
    status: str
    """`superseded`, `archived`, `expired`, the note's own status, or else `current`."""
    superseded_by: str | None = None
    match: Match = "all"
    """Whether the note has all the words of the query, some, or only a like meaning."""
    heading: str | None = None
    line: int = 1
    """The heading above the snippet, and the line of the file on which its passage begins."""
    marks: Marks = Field(default=(), exclude=True)
    """The start and end of each word of the query in the snippet."""
    forms: tuple[str, ...] = Field(default=(), exclude=True)
    """The words of the query as notes have them, for `marks_in`."""

    @property
    def pieces(self) -> list[tuple[str, bool]]:
        """The snippet in pieces, each with whether it is a word of the query."""
        cuts = pairwise([0, *chain(*self.marks), len(self.snippet)])
        return [(self.snippet[start:end], n % 2 == 1) for n, (start, end) in enumerate(cuts)]


def label(status: str | None, lifecycle: str | None, *, expired: bool = False) -> str:
    """Only the lifecycle archives a note and only a date expires it, whatever its status says."""
    if status == SUPERSEDED:
        return SUPERSEDED
    if lifecycle == ARCHIVED or expired:
        return ARCHIVED if lifecycle == ARCHIVED else EXPIRED
    return status if status and status not in (ARCHIVED, EXPIRED) else "current"


class _Found(NamedTuple):
    row: int
    path: str
    status: str
    superseded_by: str | None
    match: Match
    score: float
    passage: Passage


def search(context: Context, query: Query, include_hidden: bool, limit: int | None) -> list[Hit]:
    def hits(close: Mapping[int, "Closeness"]) -> list[Hit]:
        with context.db.transaction(write=False):
            return list(islice(_Search(context, query, include_hidden, close).hits(), limit))

    by_words = hits({})
    is_settled = query.is_short and any(hit.match == "all" for hit in by_words)
    # The model takes a second or more to start, which is too long for each key that is typed.
    if is_settled or query.exact or query.prefix or not (query.words and context.settings.semantic):
        return by_words
    close = _closeness(context, query)
    return hits(close) if close else by_words


def _closeness(context: Context, query: Query) -> Mapping[int, "Closeness"]:
    from signoff.core.recall.suggestions.vectors import settings_if_usable

    if (settings := settings_if_usable(context.settings)) is None:
        return {}
    from signoff.core.recall.search.meaning import closeness

    return closeness(context, settings, query.typed)


class _Search:
    def __init__(
        self, context: Context, query: Query, include_hidden: bool, close: Mapping[int, "Closeness"]
    ) -> None:
        self._close = close
        self._context = context
        self._query = query
        self._include_hidden = include_hidden
        self._demotes = context.settings.superseded == "demote"
        self._terms = terms_of(context.db, query)
        self._forms = tuple(form for term in self._terms for form in (*term.forms, *term.near))
        self._ranker = Ranker(query, self._terms, search_index.totals(context.db))
        # With one word, all passages that have it are alike.
        self._pool = _POOL if len(self._terms) > 1 else _REST
        self._listed: set[int] = set()
        self._scored: dict[int, _Found] = {}

    def hits(self) -> Iterator[Hit]:
        demoted, best, share = [], 0.0, 1.0
        for found in self._in_order():
            best = best or found.score
            share = min(share, found.score / best)
            if self._demotes and found.status == SUPERSEDED:
                demoted.append(self._hit(found, share - 1))
            else:
                yield self._hit(found, share)
        yield from demoted

    def _in_order(self) -> Iterator[_Found]:
        for expression in self._with_every_word():
            for found in self._having_all(expression):
                self._listed.add(found.row)
                yield found
            if self._listed:
                break
        if not self._query.exact and not (self._listed and self._query.is_short):
            self._best(self._read(self._rows(self._with_any_word())))
            alike = (row for row, close in self._close.items() if close.cosine >= _ALIKE)
            self._best(self._read(sorted(alike, key=lambda row: -self._close[row].cosine)))
            rest = (found for found in self._scored.values() if found.row not in self._listed)
            for found in sorted(rest, key=lambda found: -found.score)[:_REST]:
                yield found._replace(match="some") if found.match == "all" else found

    def _having_all(self, expression: str) -> Iterator[_Found]:
        candidates = self._read(self._rows(expression))
        best = self._best(candidates)
        yield from (found for found in best if found.match == "all")
        if len(best) == self._pool:
            if function_words := [any_of([word]) for word in self._query.function_words]:
                candidates = self._read(self._rows(" AND ".join([expression, *function_words])))
            yield from (found for found in candidates if found.match == "all")

    def _best(self, candidates: Iterator[_Found]) -> list[_Found]:
        best = sorted(islice(candidates, self._pool), key=lambda found: -found.score)
        self._scored |= {found.row: found for found in best}
        return best

    def _with_every_word(self) -> list[str]:
        """FTS5 queries, of which a later one is for when the one before finds nothing."""
        spaced = [term.accepted for term in self._terms if not is_unspaced(term.word)]
        if not all(spaced) or not self._terms:
            return []
        unspaced = list(filter(is_unspaced, self._query.words))
        readings = (
            [*map(any_of, spaced), *(c for w in unspaced for c in unspaced_clauses(w, loose=loose))]
            for loose in (False, True)
        )
        return list(dict.fromkeys(map(" AND ".join, readings)))

    def _with_any_word(self) -> str:
        clauses: list[str] = []
        notes = 0
        for term in sorted(self._terms, key=lambda term: term.notes):
            if notes > _POOL and notes + term.notes > _NOTES_WEIGHED:
                break
            if term.notes:
                notes += term.notes
                clauses.append(any_of((*term.forms, *term.near)))
        return " OR ".join(clauses)

    def _rows(self, expression: str) -> Iterable[int]:
        return search_index.ranked(self._context.db, expression, self._pool) if expression else ()

    def _read(self, rows: Iterable[int]) -> Iterator[_Found]:
        """Those that search shows, and has not listed yet."""
        for row in rows:
            if row not in self._listed and (found := self._scored.get(row) or self._found(row)):
                yield found

    def _found(self, row: int) -> _Found | None:
        if not (recorded := self._context.db.rows(_RECORDED, row)):
            return None
        [(path, indexed, status, lifecycle, successor)] = recorded
        if (note := read_note(self._context, path)) is None:
            return None
        # An edit that is not recorded yet may have changed the status, or taken a word away.
        is_edited = version_of(note.data) != indexed
        if is_edited:
            fields = note.frontmatter.fields
            status, lifecycle, successor = fields.status, fields.lifecycle, fields.superseded_by
        expired = has_expired(note, self._context.now)
        is_hidden = lifecycle == ARCHIVED or expired or (status == SUPERSEDED and not self._demotes)
        if is_hidden and not self._include_hidden:
            return None
        score, passage, words, is_whole = self._ranker.score(path, note.text)
        if is_edited and not words:
            return None
        has_all = is_whole and not (is_edited and len(words) < len(self._query.words))
        match: Match = "all" if has_all else "some"
        if not is_edited and (close := self._close.get(row)):
            score += _MEANING * self._ranker.ideal * max(close.cosine, 0)
            if not words and (alike := stretches(note.text)[close.stretch :]):
                match, passage = "meaning", alike[0]
        shown = label(status, lifecycle, expired=expired)
        return _Found(row, path, shown, successor, match, score or 1e-9, passage)

    def _hit(self, found: _Found, score: float) -> Hit:
        length = _SNIPPET if self._query.is_short else _WHOLE_PASSAGE
        text, marks = snippet(found.passage.text, self._forms, length)
        return Hit(
            id=id_of(found.path),
            score=round(score, 4),
            snippet=text,
            status=found.status,
            superseded_by=found.superseded_by,
            match=found.match,
            heading=found.passage.heading,
            line=found.passage.line,
            marks=marks,
            forms=self._forms,
        )
