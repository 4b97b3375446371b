"""Ending a process with all that it started, also what has left its group or lost its parent."""

import os
import signal
import time
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress

import psutil

Mark = tuple[str, str]
"""A variable and its value, which only one process and its descendants have."""

_SECONDS_TO_LEAVE = 0.7
_SECONDS_TO_DIE = 0.5


def end_trees(marks: Collection[Mark], leaders: Collection[int] = ()) -> None:
    """End what carries one of `marks` or is in the session of one of `leaders`, and its children.

    They are interrupted first, as by Ctrl-C, on which a client still prints what it has spent.
    """
    sessions, found = set(leaders), dict[int, psutil.Process]()
    for sign, seconds in ((signal.SIGINT, _SECONDS_TO_LEAVE), (signal.SIGKILL, _SECONDS_TO_DIE)):
        deadline = time.monotonic() + seconds
        # A search can miss a child that is forked meanwhile, so a kill is followed by another.
        while alive := _search(marks, sessions, found):
            for process in alive:
                with suppress(psutil.Error):
                    process.send_signal(sign)
            while _living(alive) and time.monotonic() < deadline:
                time.sleep(0.01)
            if sign is signal.SIGINT or time.monotonic() >= deadline:
                break


def _search(
    marks: Collection[Mark], sessions: set[int], found: dict[int, psutil.Process]
) -> list[psutil.Process]:
    """Adds to `sessions` and `found`, since a child's ties are lost once its parent has gone."""
    others = {}
    for pid in set(psutil.pids()) - {os.getpid()}:
        with suppress(psutil.Error, OSError):
            process, session = psutil.Process(pid), os.getsid(pid)
            others[pid] = process, process.ppid(), session
            if marks and not process.environ().items().isdisjoint(marks):
                found.setdefault(pid, process)
    while True:
        parents = {process.pid for process in _living(found.values())}
        sessions |= {pid for pid in parents if pid in others and others[pid][2] == pid}
        more = {
            pid: process
            for pid, (process, parent, session) in others.items()
            if pid not in found and (parent in parents or session in sessions)
        }
        if not more:
            break
        found |= more
    parent_of = {pid: others[pid][1] for pid in found.keys() & others.keys()}
    # Parents come first, or a script would go on to its next command when its child ends.
    return sorted(_living(found.values()), key=lambda one: _depth(one.pid, parent_of))


def _depth(pid: int, parent_of: Mapping[int, int]) -> int:
    seen = set()
    while pid in parent_of and pid not in seen:
        seen.add(pid)
        pid = parent_of[pid]
    return len(seen)


def _living(processes: Iterable[psutil.Process]) -> list[psutil.Process]:
    living = []
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living
