"""Timing one piece of work beside another, and judging the ratio."""

import os
import statistics
import time
from collections.abc import Callable
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    beside: str
    ours: float
    theirs: float
    ratio: float
    target: float
    unit: str = "s"
    faster: bool = False
    """The target is how many times faster ours must be, and not how many times slower it may be."""

    @property
    def holds(self):
        return self.ratio >= self.target if self.faster else self.ratio <= self.target

    def __str__(self):
        word = " faster" if self.faster else ""
        target = f"{'≥' if self.faster else '≤'} {self.target:g}×{word}"
        cells = (
            *(self.work, self._amount(self.ours), self.beside, self._amount(self.theirs)),
            *(f"{self.ratio:.2f}×{word}", target, "holds" if self.holds else "**misses**"),
        )
        return f"| {' | '.join(cells)} |"

    def _amount(self, amount):
        return f"{amount * 1000:,.2f} ms" if self.unit == "s" else f"{amount / 2**20:,.2f} MiB"


HEADING = "| work | takes | beside | takes | ratio | target | |\n|---|--:|---|--:|--:|--:|---|"

Trial = Callable[[], float]
"""Does its own set-up, and gives the seconds that the measured part took."""


def timed(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def paired(work, ours: Trial, beside, theirs: Trial, target, *, runs=21, faster=False):
    """The median of the ratios of runs made in turn, after one pair that warms up."""
    # What the set-up wrote must not still be on its way to the disk.
    os.sync()
    pairs = [(ours(), theirs()) for _ in range(runs + 1)][1:]
    ratio = statistics.median(b / a if faster else a / b for a, b in pairs)
    medians = map(statistics.median, zip(*pairs, strict=True))
    return Row(work, beside, *medians, ratio, target, faster=faster)


def sized(work, ours, beside, theirs, target):
    return Row(work, beside, ours, theirs, ours / theirs, target, unit="bytes")
