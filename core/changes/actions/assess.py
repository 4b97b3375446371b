"""Weighing an order against the folder as it is now: its effect, impact, flags and risk."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.base.next_step import Hint, Option
from signoff.core.changes.actions import aggregate, flags
from signoff.core.changes.actions.effects import Effect, effect_of
from signoff.core.changes.actions.rating import rating_of, text_facts
from signoff.core.changes.draft import Draft, FileEdit, by_note
from signoff.core.changes.orders import Action, Impact, Order
from signoff.core.ledger.blobs import version_of
from signoff.core.notes.entry import Edges
from signoff.core.notes.graph import LinkGraph
from signoff.core.notes.ids import id_of
from signoff.core.notes.parsed import parse
from signoff.core.notes.stamps import unstamped_change
from signoff.core.text.diff import apply_hunks
from signoff.core.text.text_facts import TextFacts
from signoff.core.trust.risk import Flag
from signoff.core.trust.risk_rules import Rating


class Assessment(NamedTuple):
    effect: Effect
    impact: Impact
    findings: flags.Findings
    rating: Rating
    text_facts: TextFacts

    @property
    def fields(self) -> dict[str, object]:
        """What the order keeps of it."""
        risk, reasons = self.rating
        return {"flags": tuple(self.findings), "risk": risk, "risk_reasons": reasons}

    @property
    def after(self) -> str | None:
        """The target's version once the effect is written."""
        return version_of(self.effect.edits[0].new) if self.effect.edits else None

    def protection_refusal(self) -> SignoffError | None:
        if Flag.PROTECTED not in self.findings:
            return None
        hint = Hint(
            "Accept it with {} and a {}, which are recorded.", Option("override"), Option("reason")
        )
        return SignoffError(ErrorCode.PROTECTED, self.findings[Flag.PROTECTED], hint)


def proposed_text(draft: Draft, order: Order) -> bytes | None:
    return draft.context.blobs.get(order.meta.text) if order.meta.text else None


def assess(
    draft: Draft,
    order: Order,
    text: bytes | None,
    *,
    since: int,
    gist: str | None,
    force: bool = False,
    hunks: Sequence[int] = (),
    known: TextFacts | None = None,
) -> Assessment:
    """`known` is from the order's record, and spares reading its words again while it fits."""
    effect = effect_of(draft, order, text, since=since, force=force)
    if hunks and effect.edits:
        whole = effect.edits[0]
        old, new = unstamped_change(whole.old, whole.new)
        chosen = apply_hunks(old or b"", new or b"", hunks)
        effect = effect._replace(edits=[whole._replace(new=chosen), *effect.edits[1:]])
    for note in by_note(effect.edits):
        check_frontmatter_size(note.path, note.old, note.new)
    impact = impact_of(draft, effect.edits)
    stale = version_of(draft.read(effect.path)) != order.base
    known = known if is_as_proposed(order, effect.edits) else None
    findings = flags.findings_of(
        *(draft.context, effect.edits, impact, order.action, order.meta.resubmits),
        is_text_clean=known is not None and flags.TEXT_FLAGS.isdisjoint(order.flags),
    )
    findings |= flags.history_findings(draft.context, order, gist, stale)
    if effect.mixed:
        sentence = flags.quoted(effect.mixed[0])
        findings[Flag.MIXED_SENTENCE] = (
            f"It puts a sentence together from two authors' edits: {sentence}."
        )
    facts = known or text_facts(draft.context, order, effect.edits)
    rating = rating_of(draft.context, order, effect.edits, impact, findings, facts)
    return Assessment(effect, impact, flags.in_order(findings), rating, facts)


def is_as_proposed(order: Order, edits: Sequence[FileEdit]) -> bool:
    """Whether the edits only take one note from the order's `base` to its `after`."""
    if len(edits) != 1 or order.action is Action.MOVE:
        return False
    return (version_of(edits[0].old), version_of(edits[0].new)) == (order.base, order.after)


def assess_pending(draft: Draft, order: Order) -> Assessment:
    """An order that is on record, as it was proposed."""
    since, gist, known = draft.context.orders.as_proposed(order)
    return assess(draft, order, proposed_text(draft, order), since=since, gist=gist, known=known)


def check_frontmatter_size(path: str, old: bytes | None, new: bytes | None) -> None:
    after = parse(new or b"").frontmatter
    if after.too_large and not parse(old or b"").frontmatter.too_large:
        raise SignoffError(
            ErrorCode.TOO_LARGE,
            f"The frontmatter of {id_of(path)} is too large: {after.problem}",
            "Keep it within 64 KiB and 32 levels, and put the rest in the note's body.",
        )


def impact_of(draft: Draft, edits: Sequence[FileEdit]) -> Impact:
    """`draft` is the store before the edits, of which the target's come first."""
    graph = draft.graph
    if not edits:
        return Impact(edges=Edges(), index=None)
    target = by_note(edits)[0]
    is_new = target.old is None
    path = target.path if is_new else target.old_path
    note = parse((target.new if is_new else target.old) or b"")
    # Only a change in what notes are called can break a link that stays as it was written.
    names = {n for e in edits for n in _names(e.path, e.old) ^ _names(e.path, e.new)}
    if is_new or names or any(edit.moved_from for edit in edits):
        after = graph.after({edit.path: edit.new for edit in edits})
        edges = (after if is_new else graph).neighbours(path, note)
        broken = _led_astray(graph, after, edits, names) + _left_behind(draft, after, edits)
        edges = edges.model_copy(update={"broken": broken})
    else:
        edges = graph.neighbours(path, note)
    items = tuple(line for line, _ in aggregate.marked_lines(note.text))
    return Impact(edges=edges, index=note.entry(path), agg_lines=items)


def _led_astray(
    before: LinkGraph, after: LinkGraph, edits: Sequence[FileEdit], names: Iterable[str]
) -> tuple[str, ...]:
    now = {edit.path: edit.new for edit in edits}
    moved_to = {edit.moved_from: edit.path for edit in edits if edit.moved_from}
    whole = list(before.links_near(names))
    for edit in edits:
        if edit.path in moved_to and edit.old is not None:
            own = parse(edit.old).links
            whole += [
                (edit.path, link, to) for link in own if (to := before.resolve(edit.path, link))
            ]
    broken = set()
    for old_source, link, led_to in whole:
        source = moved_to.get(old_source, old_source)
        stays = source not in now or link in parse(now[source] or b"").links
        if stays and after.resolve(source, link) != moved_to.get(led_to, led_to):
            broken.add(id_of(source))
    return tuple(sorted(broken))


def _left_behind(draft: Draft, after: LinkGraph, edits: Sequence[FileEdit]) -> tuple[str, ...]:
    """The canvases whose links do not follow a move."""
    moved_to = {edit.moved_from: edit.path for edit in edits if edit.moved_from}
    left = {
        canvas
        for canvas, link in (draft.attachments.canvas_links if moved_to else ())
        if (led_to := draft.graph.resolve(canvas, link)) in moved_to
        and after.resolve(canvas, link) != moved_to[led_to]
    }
    return tuple(sorted(left))


def _names(path: str, data: bytes | None) -> set[str]:
    return set() if data is None else {path, *parse(data).aliases}
