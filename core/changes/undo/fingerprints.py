"""Noticing that a change brings back rolled-back text, by an index of that text's checksums."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

from signoff.core.changes.context import Context
from signoff.core.changes.draft import FileEdit, by_note
from signoff.core.changes.orders import Kind, Order, State
from signoff.core.changes.undo import added_text
from signoff.core.changes.undo.added_text import passages_by_version
from signoff.core.ledger.blobs import Blobs
from signoff.core.ledger.database import Database
from signoff.core.text.find_copies import CopyFinder
from signoff.core.text.lines import decoded
from signoff.core.text.passages import SHINGLE, Passage
from signoff.core.text.prose import Prose, Words, runs_of

_SHINGLES_KEPT = 8
_ORDERS_A_FINGERPRINT = 4
_WHOLE_SENTENCE_VOTES = 2 * _SHINGLES_KEPT
_AMONG = "id IN (SELECT value FROM json_each(?))"


def follow(db: Database, blobs: Blobs, order_ids: Collection[str]) -> None:
    """Bring the index in step with these orders, inside the caller's transaction."""
    forgotten = []
    for seq, body in db.rows(
        f"SELECT seq, body FROM orders WHERE {_AMONG}", json.dumps([*order_ids])
    ):
        try:
            order = Order.model_validate_json(body)
        except ValueError:  # A damaged row is for `verify` to report.
            continue
        if order.kind is Kind.ROLLBACK:
            continue
        if order.state is not State.ROLLED_BACK or order.redacted:
            forgotten.append(seq)
            continue
        for version, passages in passages_by_version(blobs, order):
            rows = [(mark, seq, version) for passage in passages for mark in _of(passage)]
            db.run_many("INSERT OR IGNORE INTO cache_undone VALUES (?, ?, ?)", sorted(rows))
    if forgotten:
        among = "SELECT value FROM json_each(?)"
        db.run(f"DELETE FROM cache_undone WHERE order_seq IN ({among})", json.dumps(forgotten))


def fill(db: Database, blobs: Blobs) -> None:
    """For a store of format 1, which had no such index."""
    follow(db, blobs, db.column("SELECT id FROM orders WHERE state = ?", State.ROLLED_BACK))


def likeliest_orders(db: Database, prose: Prose, limit: int) -> list[str]:
    """The ids of the rolled-back orders whose text shares most with this."""
    worth = dict.fromkeys(map(_fingerprint, runs_of(prose.words, SHINGLE)), 1)
    for sentence in (*prose.sentences, *prose.line_pieces):
        worth[_fingerprint(prose.words_of(sentence))] = _WHOLE_SENTENCE_VOTES
    votes: Counter[int] = Counter()
    for mark, listed in db.rows(
        "SELECT value, (SELECT json_group_array(order_seq) FROM (SELECT order_seq FROM cache_undone"
        f" WHERE fingerprint = value ORDER BY order_seq DESC LIMIT {_ORDERS_A_FINGERPRINT}))"
        " FROM json_each(?) WHERE EXISTS (SELECT 1 FROM cache_undone WHERE fingerprint = value)",
        json.dumps([*worth]),
    ):
        votes.update(dict.fromkeys(json.loads(listed), worth[mark]))
    ranked = sorted(votes, key=lambda seq: (-votes[seq], -seq))[:limit]
    return [db.value("SELECT id FROM orders WHERE seq = ?", seq) for seq in ranked]


def _of(passage: Passage) -> Iterator[int]:
    yield _fingerprint(passage.words)
    shingles = passage.own_shingles()
    yield from map(_fingerprint, shingles[:: max(SHINGLE, len(shingles) // _SHINGLES_KEPT)])


def _fingerprint(words: Words) -> int:
    """It only names candidates, which are then compared by their words."""
    return crc32(" ".join(words).encode())


_ORDERS_COMPARED = 8


class Returned(NamedTuple):
    text: str
    order: Order
    """The rolled-back order that first brought it."""


def undone_text_in(
    context: Context, edits: Sequence[FileEdit], but: Sequence[str] = ()
) -> Returned | None:
    for note in by_note(edits):
        old, new = decoded(note.old or b""), decoded(note.new or b"")
        added = Prose(new, without=old)
        if not (likeliest := likeliest_orders(context.db, added, _ORDERS_COMPARED)):
            continue
        removed = Prose(old, without=new)
        for order in map(context.orders.find, likeliest):
            is_undone = order.state is State.ROLLED_BACK and order.id not in but
            if is_undone and (text := _returning(context, order, added, removed)):
                return Returned(text, order)
    return None


def _returning(context: Context, order: Order, added: Prose, removed: Prose) -> str | None:
    by_version = added_text.passages_by_version(context.blobs, order)
    finder = CopyFinder(passage for _, passages in by_version for passage in passages)
    arriving, edited = finder.copies_in([added, removed])
    stood_here = {copy.passage.words for copy in edited}
    # A reworded sentence may well be the correction.
    copies = [c for c in arriving if not c.is_reworded and c.passage.words not in stood_here]
    position = context.orders.position(order)
    asked = [(added, copy, position) for copy in copies]
    verdicts = added_text.new_to_the_store(context, asked, {file.path for file in order.files})
    for copy, is_new in zip(copies, verdicts, strict=True):
        if is_new:
            return added.text[copy.sentences[0].start : copy.sentences[-1].end]
    return None
