"""Merge two changes to one base, or say where they conflict.

Changes merge even where they touch. A conflict is a line that both sides changed, or lines whose
place cannot be told. Line ends, the final newline and a BOM merge apart from the content.
"""

from collections import Counter
from typing import NamedTuple

from signoff.core.changes.text.align import align, unique_lines
from signoff.core.changes.text.lines import Lines, as_text, is_utf8
from signoff.core.changes.text.merge.endings import assemble
from signoff.core.changes.text.merge.regions import Region, regions
from signoff.core.changes.text.merge.sides import read_side
from signoff.core.changes.text.merge.weave import Pick, settle


class Conflict(NamedTuple):
    """Each version's text at one place, which starts at `line` of current, counted from 1."""

    line: int
    base: str
    current: str
    wanted: str


class Merged(NamedTuple):
    """`data` is None exactly when there are conflicts."""

    data: bytes | None
    conflicts: tuple[Conflict, ...]


def replay(base: bytes, wanted: bytes, current: bytes) -> Merged:
    """Apply the change from base to wanted onto current. At one point, current's lines go first."""
    return _merge(base, wanted, current, wanted_first=False)


def revert(before: bytes, written: bytes, current: bytes) -> Merged:
    """Take the change from before to written out of current.

    Restored lines go ahead of lines that were added at the same point later.
    """
    return _merge(written, before, current, wanted_first=True)


def _merge(base: bytes, wanted: bytes, current: bytes, *, wanted_first: bool) -> Merged:
    if current == base:
        return Merged(wanted, ())
    if wanted in (base, current):
        return Merged(current, ())
    if not all(map(_has_lines, (base, wanted, current))):
        return Merged(None, (Conflict(1, "", "", ""),))
    versions = Lines.of(base), Lines.of(wanted), Lines.of(current)
    merged = _merge_lines(*versions, wanted_first)
    if merged.conflicts and (struck := _removed_outright(*versions)):
        # A line that wanted removes goes wherever current has moved it.
        rest = [_without(version, struck) for version in versions]
        retried = _merge_lines(rest[0], rest[1], rest[2], wanted_first)
        return merged if retried.conflicts else retried
    return merged


def _has_lines(data: bytes) -> bool:
    """False for UTF-16 and encrypted files. UTF-16 with no BOM can pass for UTF-8 full of NULs."""
    return b"\0" not in data or (is_utf8(data) and data.count(0) * 3 < len(data))


def _merge_lines(base: Lines, wanted: Lines, current: Lines, wanted_first: bool) -> Merged:
    wanted_side = read_side(base.contents, wanted.contents)
    current_side = read_side(base.contents, current.contents)
    known = set(base.contents)
    picks: list[Pick] = []
    places = list(regions(wanted_side, current_side))
    unsettled: list[Region] = []
    at = 0
    for place in places:
        picks += range(at, place.current.start)
        at = place.current.stop
        was = base.contents[place.base]
        wants, has = wanted.contents[place.wanted], current.contents[place.current]
        if wants in (was, has):
            picks += range(place.current.start, at)
        elif not any(reading.pieces for reading in place.current_readings):
            picks += _wanted_lines(place)
        elif (woven := settle(base.contents, known, place, wanted_first=wanted_first)) is not None:
            picks += woven
        else:
            unsettled.append(place)
    picks += range(at, len(current.contents))
    if not unsettled:
        result = assemble(picks, base, wanted, current, (wanted_side[0], current_side[0]))
        odd = _miscounted(base, wanted, current, result)
        if not odd:
            return Merged(result.to_bytes(), ())
        unsettled = [
            place
            for place in places
            if not odd.isdisjoint(base.contents[place.base] + wanted.contents[place.wanted])
        ]
    return Merged(None, tuple(_conflict(place, base, wanted, current) for place in unsettled))


def _wanted_lines(place: Region) -> range:
    return range(~place.wanted.start, ~place.wanted.stop, -1)


def _miscounted(base: Lines, wanted: Lines, current: Lines, result: Lines) -> set[bytes]:
    """Lines that the result holds more or less often than the two changes can account for.

    Regions are settled alone, so this is what catches a move that crosses the other side's change.
    """
    counts = [Counter(version.contents) for version in (base, wanted, current, result)]
    changed = {line for other in counts[1:] for line, _ in counts[0].items() ^ other.items()}
    odd = set()
    for line in changed:
        was, wants, has, got = (count[line] for count in counts)
        both = has + wants - was
        # Where both sides added it, or both removed it, they may have made the same change.
        alike = (wants - was) * (has - was) > 0
        once = max(wants, has) if wants > was else min(wants, has)
        low, high = sorted((both, once if alike else both))
        if line.strip() and not low <= got <= high:
            odd.add(line)
    return odd


def _removed_outright(base: Lines, wanted: Lines, current: Lines) -> set[bytes]:
    """Unmistakable lines that wanted removes with nothing in their place, and current still has."""
    candidates = (unique_lines(base.contents) & unique_lines(current.contents)) - {*wanted.contents}
    edits = align(base.contents, wanted.contents) if candidates else []
    blocks = [base.contents[edit.old] for edit in edits if not edit.added]
    return {line for block in blocks if candidates.issuperset(block) for line in block}


def _without(lines: Lines, struck: set[bytes]) -> Lines:
    kept = [at for at, line in enumerate(lines.contents) if line not in struck]
    ends = [lines.ends[at] for at in kept]
    if ends and not lines.ends[-1]:
        ends[-1] = b""
    return Lines(lines.bom, [lines.contents[at] for at in kept], ends)


def _conflict(place: Region, base: Lines, wanted: Lines, current: Lines) -> Conflict:
    return Conflict(
        line=place.current.start + 1,
        base=as_text(base.contents[place.base]),
        current=as_text(current.contents[place.current]),
        wanted=as_text(wanted.contents[place.wanted]),
    )
