"""How often Python looks for garbage: rarely in a short run, and often in a server."""

import gc

_RARELY, _OFTEN = 100_000, 2_000
"""Allocations between collections."""


def collect_rarely() -> None:
    """Most of a short run is imports, whose objects all live on, so collecting finds nothing."""
    gc.set_threshold(_RARELY)


def collect_often() -> None:
    """For a server that has started up. Else what outlives one collection would stay for hours."""
    gc.freeze()
    gc.set_threshold(_OFTEN)
