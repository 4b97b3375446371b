"""Likely-outdated pairs in the whole store. It writes nothing, so it uses the lexical arm."""

import os
import pickle
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, NamedTuple

from signoff.core.changes.context import Context
from signoff.core.changes.draft import Draft
from signoff.core.errors import disk_error
from signoff.core.ledger.blobs import ABSENT
from signoff.core.notes.parsed import ParsedNote
from signoff.core.recall import marks
from signoff.core.recall.note_files import read_note
from signoff.core.recall.suggesting import lexical, table
from signoff.core.recall.suggesting.claims import Claim, prose_of, takes_part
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
    offset: int
    """Where its claim stands in the survey's file."""


class Survey:
    """It is shown every note, and keeps their claims in a file, as they may not fit in memory."""

    def __init__(self, context: Context, file: IO[bytes]) -> None:
        self._context = context
        self._file = file
        self._notes: list[_Note] = []
        self._counts: Counter[str] = Counter()

    def read(self, path: str, note: ParsedNote) -> None:
        """Only recorded notes count, as an answer must be able to name both."""
        context = self._context
        if not takes_part(note) or context.index.version(path) == ABSENT:
            return
        # Of two adopted notes, the one that was saved later counts as the newer.
        try:
            saved = os.stat(context.folder.full(path)).st_mtime_ns
        except OSError:
            return
        seq, order = table.creation_of(context, path)
        claim = Claim(prose_of(note))
        self._counts.update(iter(claim.terms))
        self._notes.append(_Note((seq, saved), path, order, self._file.tell()))
        pickle.dump(claim, self._file)

    def pairs(self) -> list[Pair]:
        """The open suggestions, and for each note the older one that it most likely outdates."""
        found = table.standing(self._context)
        known = table.settled(self._context) | {pair.notes for pair in found}
        for new, claim, olds in self._with_candidates():
            scored = [
                (s, old.path) for old in olds if (s := lexical.score(self._claim(old), claim))
            ]
            for score, old in sorted(scored, reverse=True):
                pair = Pair.of(old, new.path, score, Arm.LEXICAL, new.order)
                if pair.notes not in known and _is_news(self._context, pair):
                    found.append(pair)
                    break
        return found

    def _with_candidates(self) -> Iterator[tuple[_Note, Claim, list[_Note]]]:
        """Each note, oldest first, with the earlier ones that share most of its rarer terms."""
        notes, counts = sorted(self._notes), self._counts
        holders: defaultdict[str, list[int]] = defaultdict(list)
        for number, note in enumerate(notes):
            claim = self._claim(note)
            shared = [term for term in sorted(claim.terms) if counts[term] > 1]
            rarest = sorted(filter(holders.__contains__, shared), key=counts.__getitem__)
            votes = Counter(chain.from_iterable(holders[term] for term in rarest[:_RAREST_TERMS]))
            yield note, claim, [notes[earlier] for earlier, _ in votes.most_common(_CANDIDATES)]
            for term in shared:
                latest = holders[term]
                latest.append(number)
                if len(latest) > _LATEST_HOLDERS:
                    del latest[0]

    def _claim(self, note: _Note) -> Claim:
        self._file.seek(note.offset)
        claim: Claim = pickle.load(self._file)
        return claim


@contextmanager
def surveying(context: Context) -> Iterator[Survey]:
    try:
        with tempfile.TemporaryFile() as file:
            yield Survey(context, file)
    except OSError as error:
        raise disk_error(error, "use a temporary file") from error


def likely_outdated(context: Context) -> list[Pair]:
    with surveying(context) as survey:
        for path in context.db.column("SELECT path FROM notes"):
            if note := read_note(context, path):
                survey.read(path, note)
        return survey.pairs()


def _is_news(context: Context, pair: Pair) -> bool:
    """A pair with a declaration has had its mark: it waits, or a reviewer took it back."""
    draft = Draft(context)
    for one, other in ((pair.old, pair.new), (pair.new, pair.old)):
        if other in lineage.declared_by(draft, one, lineage.note_at(draft, one)):
            return False
    return not pair.order or all(m.path != pair.old for m in marks.caused_by(context, pair.order))
