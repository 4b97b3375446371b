"""What a change means for the notes around its target."""

from collections.abc import Sequence

from signoff.core.changes.actions import aggregate
from signoff.core.changes.draft import Edit, by_note
from signoff.core.changes.orders import Impact
from signoff.core.notes.graph import Edges, LinkGraph
from signoff.core.notes.ids import id_of
from signoff.core.notes.parsed import parse


def impact_of(graph: LinkGraph, edits: Sequence[Edit]) -> Impact:
    """`graph` is the store before the edits, of which the target's come first."""
    if not edits:
        return Impact(edges=Edges(), index=None)
    target = by_note(edits)[0]
    if target.old is None:
        path, note = target.path, parse(target.new or b"")
        edges = graph.after({edit.path: edit.new for edit in edits}).neighbours(path, note)
    else:
        path, note = target.old_path, parse(target.old)
        edges = graph.neighbours(path, note)
    if broken := _led_astray(graph, edits):
        edges = edges.model_copy(update={"broken": broken})
    items = tuple(line for line, _ in aggregate.marked_lines(note.text))
    return Impact(edges=edges, index=note.entry(path), agg_lines=items)


def _led_astray(before: LinkGraph, edits: Sequence[Edit]) -> tuple[str, ...]:
    # Only a change in what notes are called can break a link that stays as it was written.
    names: set[str] = set()
    for edit in edits:
        names |= _names(edit.path, edit.old) ^ _names(edit.path, edit.new)
    moved_to = {edit.moved_from: edit.path for edit in edits if edit.moved_from}
    if not (names or moved_to):
        return ()
    now = {edit.path: edit.new for edit in edits}
    after = before.after(now)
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


def _names(path: str, data: bytes | None) -> set[str]:
    return set() if data is None else {path, *parse(data).aliases}
