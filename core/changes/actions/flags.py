"""What a reviewer should be warned of, each with a sentence on what was seen."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from signoff.core.base.settings import Budget
from signoff.core.changes.context import Context
from signoff.core.changes.draft import FileEdit, NoteEdit, by_note
from signoff.core.changes.orders import Action, Impact, Meta, Order, State
from signoff.core.ledger import schema
from signoff.core.ledger.records import to_json
from signoff.core.notes import globs
from signoff.core.notes.frontmatter import Fields
from signoff.core.notes.ids import has_strict_frontmatter, id_of
from signoff.core.notes.parsed import parse
from signoff.core.text import detect
from signoff.core.text.diff import added_text, line_count, removed_lines, removed_text
from signoff.core.trust.protection import protection_at_stake
from signoff.core.trust.risk import Flag

Findings = dict[Flag, str]

TEXT_FLAGS = frozenset({Flag.LARGE_REMOVAL, Flag.PLACEHOLDER, Flag.HIDDEN_TEXT, Flag.SECRET})
"""Those that `_about_the_text` raises, from the two versions alone."""

_LONG_NOTE_LINES = 10
_LONGEST_QUOTE = 80


def findings_of(
    context: Context,
    edits: Sequence[FileEdit],
    impact: Impact,
    action: Action,
    resubmits: Sequence[str] = (),
    *,
    is_text_clean: bool = False,
) -> Findings:
    """The flags that the edits raise. With `is_text_clean`, none of `TEXT_FLAGS` is sought."""
    found: Findings = {}
    if impact.edges.broken:
        found[Flag.BREAKS_LINKS] = f"It breaks or diverts links in {_some(impact.edges.broken)}."
    for note in by_note(edits):
        found = dict(_about_the_note(context, note)) | found
        # A move only respells links: the rest of those lines is not its doing.
        if action is not Action.MOVE and not is_text_clean:
            found = dict(_about_the_text(note.old or b"", note.new or b"")) | found
    return in_order(found | undone_findings(context, edits, resubmits))


def undone_findings(
    context: Context, edits: Sequence[FileEdit], but: Sequence[str] = ()
) -> Findings:
    db = context.db
    if not (schema.has_fingerprints(db) and db.value("SELECT 1 FROM cache_undone LIMIT 1")):
        return {}
    # Imported late, as the hook weighs every write and most stores have undone nothing.
    from signoff.core.changes.undo.fingerprints import undone_text_in

    if not (returned := undone_text_in(context, edits, but)):
        return {}
    order = returned.order
    undoer = context.orders.find(order.rolled_back_by or order.id).actor
    whose = f"{order.id} ({order.actor}), which {undoer} rolled back"
    return {Flag.UNDONE_BEFORE: f"It brings back text of {whose}: {quoted(returned.text)}"}


def history_findings(context: Context, order: Order, gist: str | None, stale: bool) -> Findings:
    """The flags that come from what happened around a pending order."""
    found: Findings = {}
    if stale:
        found[Flag.STALE] = f"{order.target} has changed since this was written against it."
    if gist and (rejected := context.orders.alike(order.target, State.REJECTED, gist)):
        why = rejected[0].decision.reason if rejected[0].decision else ""
        found[Flag.REJECTED_BEFORE] = f"The same change was rejected as {rejected[0].id}: {why}"
    return found


def gist_of(action: Action, meta: Meta, base: bytes | None, text: bytes | None) -> str:
    """One hash for changes that say the same, whatever their spacing and surroundings."""
    words = [(text or b"").decode(errors="replace")]
    if action is Action.REWRITE and base is not None and text is not None:
        words = [added_text(base, text), removed_text(base, text)]
    said = [meta.new_id, meta.fields, [" ".join(part.split()) for part in words]]
    said += [meta.under] if meta.under else []
    return hashlib.sha256(to_json([action, said]).encode()).hexdigest()[:32]


def quoted(text: str) -> str:
    words = " ".join(text.encode(errors="replace").decode().split())
    return f"“{words[:_LONGEST_QUOTE]}{'…' if len(words) > _LONGEST_QUOTE else ''}”"


def in_order(found: Findings) -> Findings:
    return {flag: found[flag] for flag in Flag if flag in found} if found else {}


def _about_the_note(context: Context, note: NoteEdit) -> Iterator[tuple[Flag, str]]:
    name = id_of(note.path)
    if stake := protection_at_stake(fields_of(note.old), fields_of(note.new)):
        yield Flag.PROTECTED, f"{name} {stake}."
    if note.new is None:
        return
    arrives = note.old is None or note.old_path != note.path
    if arrives and (deletion := context.orders.deletion_of(name)):
        yield Flag.TOMBSTONED, f"{name} was deleted by {deletion.actor}, in {deletion.id}."
    if arrives and (hidden := detect.hidden_text(f"/{name}")):
        yield Flag.HIDDEN_TEXT, f"Its id holds what a reader cannot see: {_some(hidden)}."
    if has_strict_frontmatter(note.path) and (problem := _frontmatter_damage(note.old, note.new)):
        yield Flag.BREAKS_FRONTMATTER, f"The frontmatter would no longer read: {problem}"
    for pattern, budget in context.settings.budgets.items():
        if globs.matches(note.path, pattern):
            had = b"" if arrives else note.old or b""
            for growth in _growth_past(budget, had, note.new):
                yield Flag.OVER_BUDGET, f"{name} {growth}."


def _growth_past(budget: Budget, old: bytes, new: bytes) -> Iterator[str]:
    for unit, limit, size in (("lines", budget.lines, line_count), ("bytes", budget.bytes, len)):
        if limit and (grown := size(new)) > max(limit, size(old)):
            yield f"grows to {grown:,} {unit}, of {limit:,} allowed"


# A flagged order is weighed when it is proposed, each time that it is shown, and when accepted.
@lru_cache(maxsize=4)
def _about_the_text(old: bytes, new: bytes) -> Mapping[Flag, str]:
    found: Findings = {}
    lines = line_count(old)
    if lines >= _LONG_NOTE_LINES and (removed := removed_lines(old, new)) * 2 > lines:
        found[Flag.LARGE_REMOVAL] = f"It removes or replaces {removed:,} of {lines:,} lines."
    added = added_text(old, new)
    hidden = detect.hidden_characters(added)
    if b"<!--" in new:
        hidden += detect.added_comments(parse(old).text, parse(new).text)
    for flag, what, seen in (
        (Flag.PLACEHOLDER, "A placeholder stands in for content", detect.placeholders(added)),
        (Flag.HIDDEN_TEXT, "It adds text that a reader cannot see", hidden),
        (Flag.SECRET, "It adds what looks like a credential", detect.secrets(added)),
    ):
        if seen:
            found[flag] = f"{what}: {_some(seen)}."
    return found


def fields_of(data: bytes | None) -> Fields | None:
    return None if data is None else parse(data).frontmatter.fields


def _frontmatter_damage(old: bytes | None, new: bytes) -> str | None:
    before, after = parse(old or b"").frontmatter, parse(new).frontmatter
    if before.problem:
        return None
    fence = parse(new).text.lstrip("\ufeff \r\n")[:3]
    if before.present and not after.present and fence in ("---", "+++"):
        return f"its {fence} lines no longer enclose it from the first line."
    return after.problem


def _some(names: Iterable[str]) -> str:
    listed = list(names)
    return ", ".join(listed[:3]) + (f" and {len(listed) - 3} more" if len(listed) > 3 else "")
