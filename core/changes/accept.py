"""Accepting orders on a reviewer's terms, and letting through those that the tier allows."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from signoff.core.base import limits
from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.base.next_step import Hint, Option, Step
from signoff.core.changes import decisions, write_notes
from signoff.core.changes.actions.assess import assess, assess_pending, proposed_text
from signoff.core.changes.admission import admit
from signoff.core.changes.context import Context
from signoff.core.changes.draft import Draft
from signoff.core.changes.events import OrderEvent, step
from signoff.core.changes.execute import stage_execution
from signoff.core.changes.index_lines import companions
from signoff.core.changes.options import check_item, checked_version
from signoff.core.changes.orders import ACTION_RULES, Action, Decision, Kind, Order
from signoff.core.ledger.blobs import version_of
from signoff.core.notes.ids import id_of
from signoff.core.notes.parsed import parse, text_of
from signoff.core.trust.actors import Role
from signoff.core.trust.risk import Flag
from signoff.core.trust.tiers import TierDecision


class AcceptOptions(NamedTuple):
    """How a reviewer accepts. `Changes.accept` explains each."""

    reason: str = ""
    expect: str | Mapping[str, str] | None = None
    edited: str | bytes | None = None
    edited_from: str | None = None
    hunks: tuple[int, ...] = ()
    force: bool = False
    override: bool = False
    into: str | None = None
    at_once: bool = False
    """It is accepted as it is proposed, so nobody has seen how it merges."""

    @property
    def alter_the_order(self) -> bool:
        return self.edited is not None or bool(self.hunks) or self.into is not None


class _MustWaitError(Exception):
    """The tier no longer allows what it allowed a moment ago."""


def accept(context: Context, typed: Sequence[str], terms: AcceptOptions) -> list[Order]:
    context.actors.require("accept orders", Role.REVIEWER)
    if terms.override:
        limits.required_reason(terms.reason, "An override")
    terms = terms._replace(reason=limits.checked_reason(terms.reason))
    if (terms.alter_the_order or isinstance(terms.expect, str)) and len(typed) != 1:
        message = "An edit, chosen hunks, a note to merge into and one hash each fit one order."
        raise SignoffError(ErrorCode.INVALID_VALUE, message, "Accept that order on its own.")

    def accept_group(draft: Draft, named: Order, group: list[Order]) -> None:
        if named.needs_attention and not terms.alter_the_order:
            kept = Decision(by=context.actor, at=context.now(), reason=terms.reason)
            changes = {"needs_attention": False, "decision": kept}
            draft.events.append(step(OrderEvent.KEPT, named.id, context.actor, **changes))
            return
        decisions.require_pending(named)
        decisions.require_seen(group, _seen(group, named, terms.expect))
        earlier_edits = len(draft.edits)
        for order in group:
            _stage(draft, order, _terms_for(order, named, terms), earlier_edits)

    return decisions.each_group(context, typed, accept_group)


def let_through(context: Context, order_id: str) -> None:
    """Execute an order with its group, if the tier allows each on the files as they are now."""

    def plan(draft: Draft) -> None:
        for order in context.orders.with_group(context.orders.find(order_id)):
            found = assess_pending(draft, order)
            follows = companions(context, order, proposed_text(draft, order)).only_follows
            if admit(context, order, found, only_follows=follows).ruling is not TierDecision.ALLOW:
                raise _MustWaitError
            if found.effect.edits:
                stage_execution(draft, order, found, Decision(by=None, at=context.now()))
            else:
                draft.events.append(decisions.no_op(context, order.id))

    try:
        write_notes.write(context, plan)
    except _MustWaitError:
        return
    except SignoffError as error:
        error.details["order"] = order_id
        raise


def _seen(
    group: Sequence[Order], named: Order, expect: str | Mapping[str, str] | None
) -> Collection[str] | None:
    """With one hash, the reviewer vouches for the group as far as the order that was named."""
    if not isinstance(expect, str):
        return expect
    ids = [order.id for order in group]
    return ids[: ids.index(named.id) + 1]


def _terms_for(order: Order, named: Order, terms: AcceptOptions) -> AcceptOptions:
    if isinstance(terms.expect, Mapping):
        terms = terms._replace(expect=terms.expect[order.id])
    elif order.id != named.id:
        terms = terms._replace(expect=None)
    return terms if order.id == named.id else terms._replace(edited=None, hunks=(), into=None)


def _stage(draft: Draft, proposed: Order, terms: AcceptOptions, earlier_edits: int) -> None:
    """`earlier_edits` counts those that the call staged before it came to this group."""
    context = draft.context
    _check_fits(proposed, terms)
    order, text = _as_altered(draft, proposed, terms)
    since, gist, known = context.orders.as_proposed(order)
    found = assess(
        *(draft, order, text),
        since=since if terms.into is None else context.ledger.head(),
        gist=gist,
        force=terms.force,
        hunks=terms.hunks,
        known=None if terms.alter_the_order else known,
    )
    effect = found.effect
    seen = version_of(draft.on_disk[effect.path].data)
    if isinstance(terms.expect, str) and checked_version(terms.expect) != seen:
        message = f"{id_of(effect.path)} is no longer the version that you reviewed."
        raise SignoffError(ErrorCode.TARGET_CHANGED, message, "Look at the order again.")
    if effect.obstacle and not (terms.force and effect.edits):
        effect.obstacle.details["conflicts"] = [place.model_dump() for place in effect.conflicts]
        raise effect.obstacle
    if not effect.edits:
        draft.events.append(decisions.no_op(context, order.id))
        return
    if effect.mixed and not _was_shown(draft, order, effect.path, terms, earlier_edits):
        raise SignoffError(
            ErrorCode.TARGET_CHANGED,
            f"{found.findings[Flag.MIXED_SENTENCE]} Nobody has read it like that.",
            Hint(
                "Read it with {}, and accept it with {} and its version.",
                Step("show", order.id),
                Option("expect"),
            ),
            sentences=list(effect.mixed),
        )
    if (refusal := found.protection_refusal()) and not terms.override:
        raise refusal
    was_edited = terms.edited is not None and text != proposed_text(draft, proposed)
    decision = Decision(
        by=context.actor,
        at=context.now(),
        reason=terms.reason,
        edited=was_edited or bool(terms.hunks),
        hunks=terms.hunks,
        forced=terms.force,
        override=refusal is not None,
    )
    became = {"action": order.action, "class": order.change_class, "base": order.base}
    stage_execution(draft, order, found, decision, **(became if terms.into is not None else {}))


def _was_shown(
    draft: Draft, order: Order, path: str, terms: AcceptOptions, earlier_edits: int
) -> bool:
    """Whether a look at the order showed it merged with the note as it now is."""
    if terms.at_once or any(edit.path == path for edit in draft.edits[:earlier_edits]):
        return False
    since = draft.context.revisions.backwards(path, draft.context.orders.position(order))
    return terms.expect is not None or (terms.edited is None and next(since, None) is None)


def _as_altered(draft: Draft, order: Order, terms: AcceptOptions) -> tuple[Order, bytes | None]:
    """The order and its text as the reviewer would have them."""
    text = proposed_text(draft, order) if terms.edited is None else limits.note_bytes(terms.edited)
    if terms.into is not None:
        path = draft.context.locator.existing(terms.into)
        merge = {"action": Action.MERGE, "change_class": ACTION_RULES[Action.MERGE].change_class}
        target = {"path": path, "target": id_of(path), "base": version_of(draft.read(path))}
        order = order.model_copy(update=merge | target)
        body_start = parse(text or b"").frontmatter.body_start
        text = text_of(text or b"", "The proposal")[body_start:].encode()
    elif terms.edited is not None and terms.edited_from:
        order = order.model_copy(update={"base": checked_version(terms.edited_from)})
    if ACTION_RULES[order.action].text == "item":
        check_item(text or b"")
    return order, text


def _check_fits(order: Order, terms: AcceptOptions) -> None:
    if terms.edited is not None and order.meta.text is None:
        message = f"A {order.action} has no text to edit."
    elif terms.hunks and ACTION_RULES[order.action].text != "note":
        message = f"A {order.action} is accepted whole, not by hunk."
    elif terms.hunks and (terms.edited is not None or terms.into is not None):
        message = "Chosen hunks cannot be combined with an edit or a merge."
    elif terms.into is not None and order.kind is not Kind.PROPOSAL:
        message = "Only a proposal that the write gate deferred can go into another note."
    else:
        return
    raise SignoffError(ErrorCode.INVALID_VALUE, message, "Accept it as it is, or reject it.")
