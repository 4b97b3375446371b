"""Likely-outdated pairs in the whole store. It writes nothing, so it uses the lexical arm."""

import os
import pickle
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial, reduce
from itertools import chain, cycle, islice
from operator import or_
from typing import IO, NamedTuple

from signoff.core.base.errors import SignoffError, disk_error
from signoff.core.changes.context import Context
from signoff.core.changes.draft import Draft
from signoff.core.ledger.blobs import ABSENT
from signoff.core.notes.folder import Folder
from signoff.core.notes.parsed import ParsedNote
from signoff.core.recall import superseded_notes
from signoff.core.recall.suggestions import lexical, table
from signoff.core.recall.suggestions.claims import (
    NoteClaim,
    claim_of,
    prose_of,
    takes_part,
    terms_of,
)
from signoff.core.recall.suggestions.signals import are_comparable, share_enough
from signoff.core.recall.suggestions.subjects import Subject, are_about_one_thing, subject_of
from signoff.core.recall.suggestions.suggestion import Arm, Pair
from signoff.core.recall.supersede import lineage
from signoff.core.system.workers import Workers, cores, working

# Together these bound the work for each note, however large the store.
_RAREST_TERMS = 12
_LATEST_HOLDERS = 20
_CANDIDATES = 5
_TRIM_EVERY = 2000
_BITS = [1 << place for place in range(512)]
_NOTES_FOR_WORKERS = 2000
"""Fewer are read in about the time that workers need to start."""
_END_OF_TERMS = b"\xff"  # No UTF-8 holds it.


class _Note(NamedTuple):
    """They sort oldest first."""

    seq: int
    saved: int
    path: str
    order: str | None
    offset: int
    """Where its text stands in the survey's file."""
    size: int


class Gathered:
    """What the survey needs of some notes. It takes no ledger, so a worker can gather it."""

    def __init__(self) -> None:
        self.texts: list[tuple[str, int, bytes]] = []
        self.counts: Counter[str] = Counter()

    def add(self, folder: Folder, path: str, note: ParsedNote) -> None:
        if not takes_part(note):
            return
        # Of two adopted notes, the one that was saved later counts as the newer.
        try:
            saved = os.stat(folder.full(path)).st_mtime_ns
        except OSError:
            return
        prose = prose_of(note)
        terms = terms_of(prose)
        self.counts.update(iter(terms))
        # Most notes are only ever asked for their terms, so those are read without the rest.
        rest = pickle.dumps((prose, subject_of(path, note)))
        self.texts.append((path, saved, "\n".join(terms).encode() + _END_OF_TERMS + rest))


def _terms(text: bytes) -> list[str]:
    terms = text[: text.index(_END_OF_TERMS)].decode()
    return terms.split("\n") if terms else []


def _claim_and_subject(text: bytes) -> tuple[NoteClaim, Subject]:
    prose, subject = pickle.loads(text.partition(_END_OF_TERMS)[2])
    return claim_of(prose), subject


class _Sketch(NamedTuple):
    """Enough of a note's terms to rule out most pairs of long notes, and never a comparable one."""

    terms: int
    bits: int
    """One for each term that other notes have too. Several terms may set the same."""

    def may_follow(self, old: "_Sketch") -> bool:
        # Each bit that only this note has stands for at least one term that the old one lacks.
        at_most = self.terms - (self.bits & ~old.bits).bit_count()
        return share_enough(at_most, old.terms, self.terms)


class _Comparison(NamedTuple):
    number: int
    text: bytes
    olds: list[tuple[str, bytes]]


class OutdatedFinder:
    """It is shown every note, and keeps their texts in a file, as they may not fit in memory."""

    def __init__(self, context: Context, file: IO[bytes], workers: Workers) -> None:
        self._context = context
        self._file = file
        self._workers = workers
        self._notes: list[_Note] = []
        self._counts: Counter[str] = Counter()

    def take(self, gathered: Gathered) -> None:
        """Only recorded notes count, as an answer must be able to name both."""
        self._counts.update(gathered.counts)
        for path, saved, text in gathered.texts:
            if self._context.index.version(path) == ABSENT:
                self._counts.subtract(_terms(text))
                continue
            seq, order = table.creation_of(self._context, path)
            self._notes.append(_Note(seq, saved, path, order, self._file.tell(), len(text)))
            self._file.write(text)

    def pairs(self) -> list[Pair]:
        """The open suggestions, and for each note the older one that it most likely outdates."""
        self._file.flush()
        self._notes.sort()
        found = table.standing(self._context)
        known = table.settled(self._context) | {pair.notes for pair in found}
        batches = self._workers.in_batches(_best_first, self._with_candidates())
        for number, scored in chain.from_iterable(batches):
            new = self._notes[number]
            for score, old in scored:
                pair = Pair.of(old, new.path, score, Arm.LEXICAL, new.order)
                if pair.notes not in known and _is_news(self._context, pair):
                    found.append(pair)
                    break
        return found

    def _with_candidates(self) -> Iterator[_Comparison]:
        """Each note, oldest first, with the earlier ones that share most of its rarer terms."""
        shared = sorted(term for term, count in self._counts.items() if count > 1)
        shared.sort(key=self._counts.__getitem__)
        self._counts.clear()
        rank_of = {term: rank for rank, term in enumerate(shared, 1)}
        holders: list[list[int]] = [[] for _ in range(len(shared) + 1)]
        bits = [*islice(cycle(_BITS), len(holders))]
        sketches: list[_Sketch] = []
        for number, note in enumerate(self._notes):
            terms = _terms(text := self._text(note))
            ranks = sorted(filter(None, map(rank_of.get, terms)))
            sketch = _Sketch(len(terms), reduce(or_, map(bits.__getitem__, ranks), 0))
            sketches.append(sketch)
            its_holders = [*map(holders.__getitem__, ranks)]
            rarest = islice(filter(None, its_holders), _RAREST_TERMS)
            votes = Counter(chain.from_iterable(each[-_LATEST_HOLDERS:] for each in rarest))
            likeliest = (earlier for earlier, _ in votes.most_common(_CANDIDATES))
            if olds := [self._notes[n] for n in likeliest if sketch.may_follow(sketches[n])]:
                yield _Comparison(number, text, [(old.path, self._text(old)) for old in olds])
            for each in its_holders:
                each.append(number)
            if number % _TRIM_EVERY == _TRIM_EVERY - 1:
                for each in holders:
                    del each[:-_LATEST_HOLDERS]

    def _text(self, note: _Note) -> bytes:
        return os.pread(self._file.fileno(), note.size, note.offset)


def _best_first(comparisons: list[_Comparison]) -> list[tuple[int, list[tuple[float, str]]]]:
    return [(each.number, sorted(_scored(each), reverse=True)) for each in comparisons]


def _scored(new: _Comparison) -> Iterator[tuple[float, str]]:
    terms = frozenset(_terms(new.text))
    olds = [old for old in new.olds if are_comparable(frozenset(_terms(old[1])), terms)]
    if not olds:
        return
    claim, subject = _claim_and_subject(new.text)
    for path, text in olds:
        was, old_subject = _claim_and_subject(text)
        score = lexical.score(was, claim)
        if score and are_about_one_thing(old_subject, subject, was, claim):
            yield score, path


def workers_for(notes: int) -> int:
    return cores() if notes >= _NOTES_FOR_WORKERS else 0


@contextmanager
def surveying(context: Context, workers: Workers) -> Iterator[OutdatedFinder]:
    try:
        with tempfile.TemporaryFile() as file:
            yield OutdatedFinder(context, file, workers)
    except OSError as error:
        raise disk_error(error, "use a temporary file") from error


def likely_outdated(context: Context) -> list[Pair]:
    paths = context.db.column("SELECT path FROM notes")
    with working(workers_for(len(paths))) as workers, surveying(context, workers) as survey:
        tracked = filter(context.folder.tracks, paths)
        for gathered in workers.in_batches(partial(_gather, context.folder), tracked):
            survey.take(gathered)
        return survey.pairs()


def _gather(folder: Folder, paths: list[str]) -> Gathered:
    gathered = Gathered()
    for path in paths:
        # A note that cannot be read is for `scan` to report.
        with suppress(SignoffError):
            if (data := folder.read(path).data) is not None:
                gathered.add(folder, path, ParsedNote(data))
    return gathered


def _is_news(context: Context, pair: Pair) -> bool:
    """A pair with a declaration has had its mark: it waits, or a reviewer took it back."""
    draft = Draft(context)
    for one, other in ((pair.old, pair.new), (pair.new, pair.old)):
        if other in lineage.declared_by(draft, one, lineage.note_at(draft, one)):
            return False
    return not pair.order or all(
        m.path != pair.old for m in superseded_notes.caused_by(context, pair.order)
    )
