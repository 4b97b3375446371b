"""The merge against a model that knows which line is which, and so knows the right answer."""

import itertools
import random
from typing import NamedTuple

import pytest

from signoff.core.text.merge import replay, revert

pytestmark = pytest.mark.slow

ROUNDS = 1500
FILLERS = {"unique": (), "blanks": ("",), "repeats": ("", "", "---", "  done")}


class Change(NamedTuple):
    start: int
    end: int
    lines: list[str]


class Writer:
    def __init__(self, seed, fillers=()):
        self.random = random.Random(seed)
        self.fillers = fillers
        self.serials = itertools.count()

    def line(self):
        if self.fillers and self.random.random() < 0.3:
            return self.random.choice(self.fillers)
        return f"line{next(self.serials)}"

    def lines(self, least, most):
        return [self.line() for _ in range(self.random.randint(least, most))]

    def changes(self, base, count, apart):
        """Changes in order, with at least `apart` lines between them. Some lines are reworded."""
        changes, at = [], self.random.randint(0, 3)
        while len(changes) < count and at <= len(base):
            end = min(at + self.random.randint(0, 2), len(base))
            lines = self.lines(0 if end > at else 1, 2)
            if end > at and self.random.random() < 0.3:
                lines = [f"{line} edit{next(self.serials)}" for line in base[at:end]]
            changes.append(Change(at, end, lines))
            at = end + apart + self.random.randint(0, 2)
        return changes


def applied(base, changes):
    lines, at = [], 0
    for change in changes:
        lines += base[at : change.start] + change.lines
        at = change.end
    return lines + base[at:]


def encoded(lines):
    return "".join(f"{line}\n" for line in lines).encode()


def distinct(data):
    return [line for line in data.decode().split("\n") if "line" in line or "edit" in line]


def scenes(fillers, apart):
    """A base, wanted and current that make two separate changes, and the note with both."""
    for seed in range(ROUNDS):
        writer = Writer(seed, FILLERS[fillers])
        base = writer.lines(3, 14)
        changes = writer.changes(base, 2, apart)
        first, second = [changes[:1], changes[1:]][:: writer.random.choice((1, -1))]
        if [change[:2] for change in first] != [change[:2] for change in second]:
            yield [encoded(applied(base, some)) for some in ([], first, second, changes)]


def test_separate_changes_always_merge_even_when_adjacent():
    for base, wanted, current, both in scenes("unique", apart=0):
        assert replay(base, wanted, current).data == both
        assert revert(base, wanted, both).data in both_ways_round(base, wanted, current)


def both_ways_round(base, written, expected):
    """Removed lines leave no trace, so lines later put at that point may go on either side."""
    removed = [line for line in base.splitlines(True) if line not in written.splitlines(True)]
    block = b"".join(removed)
    lines = expected.splitlines(True)
    if not removed or set(written.splitlines()) - set(base.splitlines()):
        return [expected]
    at = start = lines.index(removed[0])
    while start and lines[start - 1] not in written.splitlines(True):
        start -= 1
    return [
        expected,
        b"".join([*lines[:start], block, *lines[start:at], *lines[at + len(removed) :]]),
    ]


@pytest.mark.parametrize("fillers", ["blanks", "repeats"])
def test_repeated_lines_rarely_conflict_and_never_cost_a_distinct_line(fillers):
    results = [(replay(*scene[:3]).data, scene[3]) for scene in scenes(fillers, apart=1)]
    for merged, both in results:
        assert merged is None or sorted(distinct(merged)) == sorted(distinct(both))
    assert sum(merged == both for merged, both in results) > 0.99 * len(results)


@pytest.mark.parametrize("fillers", FILLERS)
def test_any_two_changes_conflict_or_keep_both_sides_in_order(fillers):
    merges = 0
    for seed in range(ROUNDS):
        writer = Writer(seed, FILLERS[fillers])
        lines = writer.lines(0, 12)
        sides = [applied(lines, writer.changes(lines, 2, 0)) for _ in range(2)]
        if seed % 4 == 0:
            writer.random.shuffle(sides[seed // 4 % 2])
        base, wanted, current = map(encoded, (lines, *sides))
        merged = replay(base, wanted, current)
        assert (merged.data is None) == bool(merged.conflicts)
        if merged.data is None:
            continue
        merges += 1
        was, wants, has, got = map(distinct, (base, wanted, current, merged.data))
        assert sorted(got) == sorted({*wants} & {*has} | {*wants, *has} - {*was})
        for side in (wants, has) if seed % 4 else ():
            assert [line for line in got if line in side] == [line for line in side if line in got]
    assert merges > ROUNDS / 4


def test_one_line_changed_in_two_ways_always_conflicts():
    for seed in range(ROUNDS // 5):
        writer = Writer(seed, FILLERS["repeats"])
        head, tail = writer.lines(0, 5), writer.lines(0, 5)
        base, wanted, current = (
            encoded([*head, *middle, *tail])
            for middle in (
                ["the fact"],
                [*writer.lines(0, 1), "the fact, says one", *writer.lines(0, 1)],
                [*writer.lines(0, 1), "the fact, says another", *writer.lines(0, 1)],
            )
        )
        assert replay(base, wanted, current).data is None


@pytest.mark.parametrize("end", [b"\n", b"\r\n"])
def test_independent_changes_reverted_in_any_order_restore_the_first_bytes(end):
    for seed in range(ROUNDS // 5):
        writer = Writer(seed)
        base = writer.lines(8, 20)
        changes = writer.changes(base, 4, apart=1)
        writer.random.shuffle(changes)
        versions = [
            encoded(applied(base, sorted(changes[:done]))).replace(b"\n", end)
            for done in range(len(changes) + 1)
        ]
        steps = list(itertools.pairwise(versions))
        writer.random.shuffle(steps)
        data = versions[-1]
        for before, written in steps:
            data = revert(before, written, data).data
        assert data == versions[0]


def test_a_change_is_not_applied_twice():
    for base, wanted, _, both in scenes("unique", apart=0):
        merged = replay(base, wanted, both).data
        # A line removed beside a rewritten one might be the one that was rewritten.
        only_removes = set(wanted.splitlines()) < set(base.splitlines())
        assert merged == both or (merged is None and only_removes)


def test_a_coarse_diff_conflicts_rather_than_guesses():
    chance = random.Random(0)
    base = [f"kind {chance.randrange(50)}" for _ in range(20_000)]
    wanted = [*base[:9_000], "new", *base[9_000:]]
    shuffled = chance.sample(base, len(base))
    assert replay(*map(encoded, (base, wanted, shuffled))).data is None
    assert replay(*map(encoded, (base, shuffled, [*base[:9_000], *base[9_001:]]))).data is None
