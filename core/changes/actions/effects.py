"""What each action would do to the folder as it is now."""

from collections.abc import Iterable
from datetime import UTC
from typing import TYPE_CHECKING, NamedTuple, assert_never

from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.base.limits import check_note_size
from signoff.core.base.next_step import Hint, Option
from signoff.core.changes import index_lines
from signoff.core.changes.actions import aggregate, counters
from signoff.core.changes.actions.move import move_edits
from signoff.core.changes.actions.sections import end_of_section
from signoff.core.changes.draft import Draft, FileEdit
from signoff.core.changes.orders import ACTION_RULES, Action, Order
from signoff.core.changes.results import FileConflict
from signoff.core.ledger.blobs import version_of
from signoff.core.notes import expiry
from signoff.core.notes.frontmatter import raw_field, remove_field, set_field, spell
from signoff.core.notes.ids import id_of
from signoff.core.notes.memory_index import INDEX, is_index
from signoff.core.notes.parsed import parse, text_of

if TYPE_CHECKING:
    from signoff.core.text.merge import Conflict

_REJECT_OR_FORCE = Hint(
    "Reject it so that the agent starts afresh, or accept it with {}.", Option("force")
)


class Effect(NamedTuple):
    """With an `obstacle`, `edits` is what forcing would do. No edits means nothing to do."""

    path: str
    """Where the target is now."""
    edits: list[FileEdit]
    obstacle: SignoffError | None = None
    conflicts: tuple[FileConflict, ...] = ()
    mixed: tuple[str, ...] = ()
    """The sentences that merging put together from two authors' edits."""


def effect_of(
    draft: Draft, order: Order, text: bytes | None, *, since: int, force: bool = False
) -> Effect:
    """`text` is the proposed text, and `since` the order's place in the ledger."""
    path = (
        draft.locate(order.path, since)
        if ACTION_RULES[order.action].follows_renames
        else order.path
    )
    current = draft.read(path)
    if order.action is Action.DELETE and (now_at := draft.locate(path, since)) != path:
        message = f"{id_of(path)} has been renamed to {id_of(now_at)} since this was proposed."
        effect = Effect(path, [], _changed(message, "Reject the order."))
    elif order.action in (Action.ADD, Action.REWRITE, Action.DELETE):
        effect = _replacement(draft, order, path, text, force)
        if order.action is Action.DELETE:
            effect.edits.extend(index_lines.following(draft, effect.edits))
        elif order.meta.indexed and text is not None and current is None:
            effect.edits.extend(index_lines.listing(draft, path, text))
    elif current is None:
        hint = "Reject the order, or bring the note back first."
        effect = Effect(path, [], _changed(f"{id_of(path)} no longer exists.", hint))
    elif order.action is Action.MERGE:
        effect = _merged(draft, order, path, current, text or b"", force)
    elif order.action is Action.SET:
        effect = _fields_set(draft, order, path, current)
    elif order.action is Action.MOVE:
        effect = _moved(draft, order, path, current)
    else:
        assert_never(order.action)
    for edit in effect.edits:
        check_note_size(len(edit.new or b""), f"After this change, {id_of(edit.path)}")
    return effect._replace(edits=[edit for edit in effect.edits if edit.old != edit.new])


def in_note(path: str, conflicts: Iterable["Conflict"]) -> tuple[FileConflict, ...]:
    return tuple(FileConflict(note=id_of(path), **conflict._asdict()) for conflict in conflicts)


def _replacement(draft: Draft, order: Order, path: str, text: bytes | None, force: bool) -> Effect:
    current = draft.read(path)
    as_proposed = [draft.edit(path, text)]
    if force or version_of(current) == order.base or current == text:
        return Effect(path, as_proposed)
    base = draft.context.blobs.get(order.base)
    if base is None and path == INDEX and current and is_index(current):
        # Each of two topics may come with an index of its own line.
        base = b""
    if base is None or current is None or text is None:
        what = "been created" if base is None else "been removed" if current is None else "changed"
        message = f"{id_of(path)} has {what} since this was proposed."
        return Effect(path, as_proposed, _changed(message))
    # Imported late, as most orders find their note as it was.
    from signoff.core.changes.sound_merge import merge_soundly
    from signoff.core.text.merge import mixed_sentences, replay

    merged = merge_soundly(replay, base, text, current)
    if (data := merged.data) is not None:
        mixed = tuple(mixed_sentences(data, text, current))
        return Effect(path, [draft.edit(path, data)], mixed=mixed)
    conflicts = in_note(path, merged.conflicts)
    message = f"{id_of(path)} has changed where this order changes it, at line {conflicts[0].line}."
    return Effect(path, as_proposed, _changed(message), conflicts)


def _merged(
    draft: Draft, order: Order, path: str, current: bytes, item: bytes, force: bool
) -> Effect:
    text = text_of(current, order.target)
    if aggregate.find_item(text, order.id):
        return Effect(path, [])
    day = order.created_at.astimezone(UTC).date()
    lines = aggregate.item_lines(text_of(item, "The text to merge"), day, order.id)
    text, at, obstacle = counters.raised(text), None, None
    try:
        at = (
            end_of_section(text, order.meta.under, id_of(path))
            if order.meta.under is not None
            else None
        )
    except SignoffError as error:
        hint = Hint("Reject it, or accept it with {} to append at the end.", Option("force"))
        obstacle = None if force else _changed(error.message, hint)
    merged = aggregate.append_item(text, lines, at)
    return Effect(path, [draft.edit(path, merged.encode())], obstacle)


def _fields_set(draft: Draft, order: Order, path: str, current: bytes) -> Effect:
    now = text = text_of(current, order.target)
    stale = version_of(current) != order.base
    base = parse(draft.context.blobs.get(order.base) or b"") if stale else parse(current)
    conflicts = []
    for name, value in order.meta.fields.items():
        raw = value if name in (counters.IMPORTANCE, *expiry.KEYS) else spell(value)
        changed = (
            set_field(text, name, raw) if value else remove_field(text, name, drop_empty_block=True)
        )
        was, is_now, wanted = (
            getattr(note.frontmatter.fields, name)
            for note in (base, parse(current), parse(changed.encode()))
        )
        if is_now == wanted:
            continue
        text = changed
        if is_now != was:
            from signoff.core.changes.sound_merge import field_conflict

            sides = (raw_field(base.text, name), raw_field(now, name), raw)
            conflicts.append(field_conflict(now, name, sides))
    message = f"{id_of(path)} has had the same field changed since this was proposed."
    obstacle = _changed(message) if conflicts else None
    return Effect(path, [draft.edit(path, text.encode())], obstacle, in_note(path, conflicts))


def _moved(draft: Draft, order: Order, path: str, current: bytes) -> Effect:
    new_path = draft.context.folder.path_of(order.meta.new_id or "")
    if new_path == path:
        return Effect(path, [])
    if draft.read(new_path) is not None:
        message = f"{order.meta.new_id} has been created since this was proposed."
        return Effect(path, [], _changed(message, "Reject the order, or move that note first."))
    draft.catch_up_with_links()
    return Effect(path, move_edits(draft, path, new_path, {path: current}))


def _changed(message: str, hint: str = _REJECT_OR_FORCE) -> SignoffError:
    return SignoffError(ErrorCode.TARGET_CHANGED, message, hint)
