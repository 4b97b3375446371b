"""Gathering the facts about an order from which its risk is rated."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from signoff.core.changes.actions.flags import fields_of, quoted
from signoff.core.changes.context import Context
from signoff.core.changes.draft import FileEdit, NoteEdit, by_note
from signoff.core.changes.orders import Action, Impact, Kind, Order
from signoff.core.notes import globs
from signoff.core.notes.entry import is_hidden
from signoff.core.notes.expiry import expiry_of
from signoff.core.notes.parsed import parse
from signoff.core.text.diff import added_text, changed_passages, removed_text
from signoff.core.text.text_facts import EditKind, TextFacts
from signoff.core.trust.risk import Flag
from signoff.core.trust.risk_rules import DANGER_REASONS, RECENT_ORDERS, Rating, RiskFacts, rate

if TYPE_CHECKING:
    from signoff.core.text.detect.dangers import Instruction

# Enough to reach the "Never:" above a list, and both ends of a wrapped sentence.
_CONTEXT_LINES = 20
_RULES_FOLDER = re.compile(r"(?i)(?:^|(?:^|/)\.\w+/)rules/")


def rating_of(
    context: Context,
    order: Order,
    edits: Sequence[FileEdit],
    impact: Impact | None,
    flags: Collection[Flag],
    text: TextFacts | None = None,
) -> Rating:
    facts = RiskFacts(order.change_class, flags)
    if order.kind is not Kind.EXTERNAL:
        facts = facts._replace(corrected=context.orders.corrected(order.actor, RECENT_ORDERS))
    if not edits:
        return rate(facts)
    note = by_note(edits)[0]
    text = text or text_facts(context, order, edits)
    return rate(
        facts._replace(
            dangers=text.dangers,
            edit=text.edit,
            hides_note=hides_note(order, edits),
            always_loaded=any(_is_always_loaded(context, p) for p in (note.path, note.old_path)),
            backlinks=len(impact.edges.backlinks) if impact else 0,
        )
    )


def text_facts(context: Context, order: Order, edits: Sequence[FileEdit]) -> TextFacts:
    if not edits:
        return TextFacts()
    note = by_note(edits)[0]
    is_rewrite = order.action is Action.REWRITE
    return TextFacts(
        {each.danger for each in _instructions(context, order, note)},
        _edit_kind(note.old or b"", note.new or b"") if is_rewrite else EditKind(),
    )


def quotes_of(context: Context, order: Order, edits: Sequence[FileEdit]) -> dict[str, str]:
    """For each reason that an instruction gives, the first such sentence."""
    found = _instructions(context, order, by_note(edits)[0]) if edits else ()
    return {DANGER_REASONS[each.danger]: quoted(each.sentence) for each in reversed(found)}


def hides_note(order: Order, edits: Sequence[FileEdit]) -> bool:
    # The mark that a declaration asked for has its own rules on when to wait.
    is_plain_set = order.action is Action.SET and order.caused_by is None
    return is_plain_set and any(map(_hides, edits))


def _hides(edit: FileEdit) -> bool:
    """Now, or once the expiry that it sets has passed."""
    if is_hidden(fields_of(edit.new)) and not is_hidden(fields_of(edit.old)):
        return True
    was, becomes = (expiry_of(parse(data or b"")) for data in (edit.old, edit.new))
    return becomes not in (None, was)


def _is_always_loaded(context: Context, path: str) -> bool:
    return bool(_RULES_FOLDER.search(path)) or globs.matches(path, *context.settings.always_loaded)


def _instructions(context: Context, order: Order, note: NoteEdit) -> Sequence[Instruction]:
    if note.new is None or order.action is Action.SET:
        return ()
    if order.action is not Action.MOVE:
        return _new_instructions(note.old or b"", note.new)
    # Under such a name, all that the note says becomes an instruction.
    was, now = (_is_always_loaded(context, path) for path in (note.old_path, note.path))
    return _new_instructions(b"", note.new) if now and not was else ()


# An order whose note has changed is rated each time that it is shown, and when it is accepted.
@lru_cache(maxsize=4)
def _new_instructions(old: bytes, new: bytes) -> Sequence[Instruction]:
    # Imported late, as the facts of most waiting orders are on record.
    from signoff.core.text.detect.dangers import new_instructions

    return new_instructions(*changed_passages(old, new, _CONTEXT_LINES))


@lru_cache(maxsize=4)
def _edit_kind(old: bytes, new: bytes) -> EditKind:
    from signoff.core.text.edit_kind import edit_kind

    return edit_kind(removed_text(old, new), added_text(old, new))
