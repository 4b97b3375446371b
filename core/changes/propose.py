"""Turning a request into an order, and letting it through where the tier allows."""

import os
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import NamedTuple

from signoff.core.base import limits
from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.changes import decisions, events, index_lines, review, write_notes, write_protocol
from signoff.core.changes.accept import AcceptOptions, accept, let_through
from signoff.core.changes.actions import flags
from signoff.core.changes.actions.assess import assess, check_frontmatter_size, is_as_proposed
from signoff.core.changes.actions.sections import end_of_section
from signoff.core.changes.admission import admit, off_plan
from signoff.core.changes.context import Context
from signoff.core.changes.draft import Draft, diffs_of
from signoff.core.changes.options import ProposalOptions, check_item, checked_version
from signoff.core.changes.orders import (
    ACTION_RULES,
    Action,
    Kind,
    Meta,
    Order,
    ScannerVerdict,
    State,
)
from signoff.core.ledger.blobs import ABSENT, version_of
from signoff.core.ledger.records import Event
from signoff.core.notes.ids import id_of, invalid_id, key_of
from signoff.core.notes.parsed import text_of
from signoff.core.trust.actors import Role
from signoff.core.trust.tiers import TierDecision


class Scanned(NamedTuple):
    """The id under which the scanner saw an order, and what it said."""

    order_id: str | None = None
    verdict: ScannerVerdict | None = None


def propose(
    context: Context,
    action: Action,
    note: str,
    options: ProposalOptions,
    *,
    text: str | bytes | None = None,
    new_id: str | None = None,
    meta: Meta | None = None,
    kind: Kind = Kind.MUTATION,
    caused_by: str | None = None,
    also: Callable[[str], Iterable[Event]] = lambda order_id: (),
    scanned: Scanned | None = None,
) -> Order:
    """`also` gives further events to put on record with the order.

    A caller that holds the lock passes `scanned`, so that no other writer waits for the scanner.
    """
    if unknown := options.keys() - ProposalOptions.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    data = None if text is None else limits.note_bytes(text)
    if ACTION_RULES[action].text == "item":
        check_item(data or b"")
    if options.get("accept"):
        context.actors.require("accept orders", Role.REVIEWER)
    if options.get("override"):
        limits.required_reason(options.get("reason", ""), "An override")
    given = (meta or Meta()).model_copy(update={"text": None if data is None else version_of(data)})
    ahead = scanned or scan_ahead(context, action, note, options, data, new_id, given)

    def plan(draft: Draft) -> tuple[str, bool]:
        order = drafted(draft, action, note, new_id, given, options, ahead)
        order = order.model_copy(update={"kind": kind, "caused_by": caused_by})
        return submit(draft, order, data, also, decided=options.get("accept", False))

    with write_protocol.locked(context):
        order_id, allowed = write_notes.write(context, plan)
        order = context.orders.find(order_id)
        if order.state is State.PENDING:
            if options.get("accept"):
                _accept_at_once(context, order_id, options)
            elif allowed and (order.group is None or options.get("last_in_group")):
                let_through(context, order_id)
    return review.review(context, context.orders.find(order_id), related=False).order


def scan_ahead(
    context: Context,
    action: Action,
    note: str,
    options: ProposalOptions,
    text: bytes | None,
    new_id: str | None = None,
    meta: Meta | None = None,
) -> Scanned:
    """Show the store's scanner the order that this request would make. None is recorded yet."""
    if not context.settings.scanner or options.get("accept"):
        return Scanned()
    # Imported late, as most stores have no scanner.
    from signoff.core.changes.scanner import scan

    def preview(draft: Draft) -> Order:
        order = drafted(draft, action, note, new_id, meta or Meta(), options)
        found = assess(draft, order, text, since=context.ledger.head(), gist=None)
        diff = "".join(each.unified() for each in diffs_of(found.effect.edits))
        return order.model_copy(update={"diff": diff, **found.fields})

    order = write_notes.write(context, preview)
    return Scanned(order.id, scan(context, order))


def _accept_at_once(context: Context, order_id: str, options: ProposalOptions) -> None:
    override = options.get("override", False)
    reason = options.get("reason", "") if override else ""
    try:
        accept(context, [order_id], AcceptOptions(reason, override=override, at_once=True))
    except SignoffError as error:
        message = f"{error.message} It waits as order {order_id}."
        raise SignoffError(
            error.code, message, error.hint, **error.details, order=order_id
        ) from error


def drafted(
    draft: Draft,
    action: Action,
    note: str,
    new_id: str | None,
    meta: Meta,
    options: ProposalOptions,
    scanned: Scanned | None = None,
) -> Order:
    scanned = scanned or Scanned()
    context, rules = draft.context, ACTION_RULES[action]
    path = _vacant(draft, note) if rules.creates else context.locator.existing(note)
    if rules.vacates and os.path.islink(context.folder.full(context.folder.typed_path(note))):
        raise invalid_id(note, f"it is a symbolic link, and this would {action} {id_of(path)}")
    arrives_at = path if rules.creates else None
    if new_id is not None:
        arrives_at = _vacant(draft, new_id, leaving=path)
        meta = meta.model_copy(update={"new_id": id_of(arrives_at)})
    if meta.under is not None:
        end_of_section(text_of(draft.read(path) or b"", id_of(path)), meta.under, id_of(path))
    warnings = meta.warnings + tuple(
        f"{id_of(other)} exists, and has almost the same name."
        for other in (context.locator.lookalikes(arrives_at) if arrives_at else ())
        if other != path
    )
    order_id = scanned.order_id or context.new_id()
    revised = _revised(context, options.get("revises"))
    group, label = None, options.get("group")
    if label is not None:
        label = limits.checked_label(label, "The group")
        group = context.orders.open_group(context.actor, label) or order_id
    elif revised and revised.state is State.PENDING:
        group, label = revised.group, revised.meta.group_label
    run = options.get("run")
    return Order(
        id=order_id,
        kind=Kind.MUTATION,
        action=action,
        change_class=rules.change_class,
        target=id_of(path),
        path=path,
        reason=limits.checked_reason(options.get("reason", "")),
        actor=context.actor,
        created_at=context.now(),
        meta=meta.model_copy(update={"warnings": warnings, "group_label": label}),
        run=None if run is None else limits.checked_label(run, "The run"),
        base=_base(draft, path, None if rules.creates else options.get("base")),
        after=ABSENT,
        scanner=scanned.verdict,
        group=group,
        revises=revised and revised.id,
        round=revised.round + 1 if revised else 1,
    )


def submit(
    draft: Draft,
    order: Order,
    text: bytes | None,
    also: Callable[[str], Iterable[Event]],
    *,
    decided: bool,
) -> tuple[str, bool]:
    """Put the order on record. Gives its id, and whether it may go through without a person."""
    context = draft.context
    if ACTION_RULES[order.action].text == "note":
        check_frontmatter_size(order.path, draft.read(order.path), text)
    gist = flags.gist_of(order.action, order.meta, context.blobs.get(order.base), text)
    for twin in context.orders.alike(order.target, State.PENDING, gist):
        if _is_repeat(order, twin):
            return twin.id, False
    limits.check_pending(context.orders.count_pending(order.actor), order.actor)
    found = assess(draft, order, text, since=context.ledger.head(), gist=gist)
    others = index_lines.companions(context, order, text)
    ruling, plan = admit(
        context, order, found, needs_person=bool(others.waiting), only_follows=others.only_follows
    )
    if ruling is TierDecision.OFF_PLAN and not decided:
        raise off_plan(order)
    after, cause = found.after or order.base, order.caused_by or others.cause
    order = order.model_copy(
        update={"after": after, "plan": plan, "caused_by": cause, **found.fields}
    )
    order, regrouped = index_lines.grouped(context, order, others.waiting)
    facts = found.text_facts if is_as_proposed(order, found.effect.edits) else None
    records: list[Event] = [*regrouped, events.opened(order, gist, facts), *also(order.id)]
    if order.scanner:
        records.append(events.scanned(order.id, context.actor, order.scanner))
    if order.revises and context.orders.find(order.revises).state is State.PENDING:
        records.append(decisions.withdrawal(context, order.revises, f"Revised by {order.id}."))
    # In a group, another order may yet give this one something to do.
    if not found.effect.edits and not found.effect.obstacle and order.group is None:
        records.append(decisions.no_op(context, order.id))
    with context.ledger.transaction():
        if text is not None:
            context.blobs.put(text)
        context.ledger.append(*records)
    return order.id, ruling is TierDecision.ALLOW


def _is_repeat(order: Order, twin: Order) -> bool:
    said = attrgetter("actor", "path", "meta.group_label", "meta.text", "meta.supersedes")
    return said(order) == said(twin) and order.revises in (None, twin.revises, twin.id)


def _vacant(draft: Draft, note: str, leaving: str | None = None) -> str:
    locator = draft.context.locator
    path = locator.path(note)
    if path == leaving and key_of(locator.literal_path(note)) == key_of(leaving):
        # A note may take another spelling of its own name.
        path = locator.literal_path(note)
    if draft.read(path) is not None:
        raise SignoffError(
            ErrorCode.NOTE_EXISTS,
            f"There is already a note {id_of(path)}.",
            "Choose another id, or merge into that note or rewrite it.",
        )
    return path


def _base(draft: Draft, path: str, cited: str | None) -> str:
    current = draft.read(path)
    if cited is None or (cited := checked_version(cited)) == version_of(current):
        if current is not None:
            with draft.context.db.transaction():
                draft.context.blobs.put_checked(current)
        return version_of(current)
    if not draft.context.blobs.has(cited):
        raise SignoffError(
            ErrorCode.TARGET_CHANGED,
            f"{id_of(path)} has changed, and the version that was cited is not on record.",
            "Read the note again, and propose against that.",
        )
    return cited


def _revised(context: Context, typed: str | None) -> Order | None:
    if typed is None:
        return None
    order = context.orders.find(typed)
    decisions.require_author(context, order, "revise")
    return order
