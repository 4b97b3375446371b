"""Likely-outdated pairs in the whole store. It writes nothing, so it uses the lexical arm."""

import os
import pickle
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import IO, NamedTuple

from signoff.core.changes.context import Context
from signoff.core.changes.draft import Draft
from signoff.core.errors import disk_error
from signoff.core.recall import marks
from signoff.core.recall.note_files import read_note
from signoff.core.recall.suggesting import lexical, table
from signoff.core.recall.suggesting.claims import Claim, claim_of, prose_of, takes_part
from signoff.core.recall.suggesting.suggestion import Arm, Pair
from signoff.core.recall.superseding import lineage

# Together these bound the work for each note, however large the store.
_RAREST_TERMS = 12
_LATEST_HOLDERS = 20
_CANDIDATES = 5


class _Note(NamedTuple):
    age: tuple[int, int]
    path: str
    order: str | None
    place: int
    """Where its claim is shelved."""


class _Claims:
    """Every note's claim, in a nameless temporary file: together they are larger than memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.counts: Counter[str] = Counter()

    def put(self, claim: Claim) -> int:
        self.counts.update(iter(claim.terms))
        place = self._file.seek(0, os.SEEK_END)
        pickle.dump(claim, self._file)
        return place

    def of(self, note: _Note) -> Claim:
        self._file.seek(note.place)
        claim: Claim = pickle.load(self._file)
        return claim


def likely_outdated(context: Context) -> list[Pair]:
    """The open suggestions, and for each note the older one that it most likely outdates."""
    try:
        with tempfile.TemporaryFile() as file:
            return _survey(context, _Claims(file))
    except OSError as error:
        raise disk_error(error, "use a temporary file") from error


def _survey(context: Context, claims: _Claims) -> list[Pair]:
    found = table.standing(context)
    known = table.settled(context) | {pair.notes for pair in found}
    for new, claim, olds in _with_candidates(sorted(_notes(context, claims)), claims):
        scored = [(s, old.path) for old in olds if (s := lexical.score(claims.of(old), claim))]
        for score, old in sorted(scored, reverse=True):
            pair = Pair.of(old, new.path, score, Arm.LEXICAL, new.order)
            if pair.notes not in known and _is_news(context, pair):
                found.append(pair)
                break
    return found


def _notes(context: Context, claims: _Claims) -> Iterator[_Note]:
    for path in context.db.column("SELECT path FROM notes"):
        if (note := read_note(context, path)) and takes_part(note):
            seq, order = table.creation_of(context, path)
            # Of two adopted notes, the one that was saved later counts as the newer.
            try:
                saved = os.stat(context.folder.full(path)).st_mtime_ns
            except OSError:
                continue
            yield _Note((seq, saved), path, order, claims.put(claim_of(prose_of(note))))


def _with_candidates(
    notes: Sequence[_Note], claims: _Claims
) -> Iterator[tuple[_Note, Claim, list[_Note]]]:
    """Each note, with the earlier ones that share most of its rarer terms."""
    counts = claims.counts
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for place, note in enumerate(notes):
        claim = claims.of(note)
        shared = sorted((counts[term], term) for term in claim.terms if term in holders)
        votes: Counter[int] = Counter()
        for _, term in shared[:_RAREST_TERMS]:
            votes.update(holders[term])
        yield note, claim, [notes[earlier] for earlier, _ in votes.most_common(_CANDIDATES)]
        for term in claim.terms:
            if counts[term] > 1:
                holders[term].append(place)
                del holders[term][:-_LATEST_HOLDERS]


def _is_news(context: Context, pair: Pair) -> bool:
    """A pair with a declaration has had its mark: it waits, or a reviewer took it back."""
    draft = Draft(context)
    for one, other in ((pair.old, pair.new), (pair.new, pair.old)):
        if other in lineage.declared_by(draft, one, lineage.note_at(draft, one)):
            return False
    return not pair.order or all(m.path != pair.old for m in marks.caused_by(context, pair.order))
