"""Runs an operation in a real child process, and breaks it at one durable step after another.

    for root, outcome in at_every_step(desk.root, lambda root: open_store(root).changes.scan()):
        check(root)

A step is a call that changes the disk: creating, writing, syncing, renaming or removing a file or
folder, or an SQLite commit. The fault strikes just before it. A last step, `return`, comes when
the work is done and nobody has been told. Children are forked, and SQLite does not survive that:
close every store in the parent first, and open it again inside the operation.
"""

import builtins
import errno
import gc
import io
import itertools
import os
import pickle
import shutil
import signal
import sqlite3
import traceback
from functools import partial
from typing import Any, NamedTuple

from signoff import SignoffError, Store
from signoff.core.notes import renames

_CALLS = ("fsync", "rename", "replace", "unlink", "remove", "rmdir", "link", "fchmod")
_SQLITE_ERRORS = {
    errno.ENOSPC: (sqlite3.SQLITE_FULL, "database or disk is full"),
    errno.EIO: (sqlite3.SQLITE_IOERR, "disk I/O error"),
    errno.EROFS: (sqlite3.SQLITE_READONLY, "attempt to write a readonly database"),
}


class Outcome(NamedTuple):
    """Exactly one holds: it was `killed`, it was refused with `error`, or it returned `value`."""

    killed: bool = False
    error: SignoffError | None = None
    value: Any = None
    steps: tuple[str, ...] = ()
    """The steps that it came to. A child that was killed tells none."""

    @property
    def acknowledged(self):
        return not self.killed and self.error is None


def kill(step):
    os.kill(os.getpid(), signal.SIGKILL)


def failing(code):
    """The fault of a disk that answers with this errno: ENOSPC, EIO or EROFS."""

    def fail(step):
        if step == "commit":
            number, message = _SQLITE_ERRORS[code]
            error = sqlite3.OperationalError(message)
            error.sqlite_errorcode = number
            raise error
        if step != "return":
            raise OSError(code, os.strerror(code))

    return fail


def open_store(root, actor="reviewer"):
    return Store.open(root, actor=actor)


class Child:
    """`work` running in a forked process. Any exception but a `SignoffError` fails the test."""

    def __init__(self, work, steps=()):
        self._pipe, sending = os.pipe()
        self.pid = os.fork()
        if self.pid == 0:
            try:
                # A collection would copy every page that the child shares with its parent.
                gc.freeze()
                report = pickle.dumps(_attempt(work, steps))
                with io.FileIO(sending, "w") as raw, io.BufferedWriter(raw) as pipe:
                    pipe.write(report)
            finally:
                os._exit(0)
        os.close(sending)

    def kill(self):
        os.kill(self.pid, signal.SIGKILL)
        return self.wait()

    def wait(self):
        with open(self._pipe, "rb") as pipe:
            report = pipe.read()
        if os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1]) == -signal.SIGKILL:
            return Outcome(killed=True)
        outcome = pickle.loads(report)
        assert isinstance(outcome, Outcome), outcome
        return outcome


def run(operation, *, at=None, fault=kill, lasting=False, plain_renames=False):
    """Call `fault(step)` before step number `at` and, if it is `lasting`, before each later one.

    `plain_renames` stands for a system without `renameat2`, such as macOS.
    """
    steps, striking, numbers = [], [], itertools.count()

    def reach(step):
        if striking:
            return
        steps.append(step)
        number = next(numbers)  # Threads may take steps at once.
        if at is not None and (number == at or (lasting and number > at)):
            # What the fault itself does to the disk is no step of the operation.
            striking.append(step)
            try:
                fault(step)
            finally:
                striking.clear()

    def work():
        _watch_steps(reach, plain_renames)
        value = operation()
        reach("return")
        return value

    return Child(work, steps).wait()


def at_every_step(template, operation, *, plain_renames=False, only=None, **how):
    """For each step of `operation(root)`: a copy of `template` broken there, and the outcome.

    Each copy takes the place of the one before. `only(steps)` gives the numbers of those to try.
    """
    steps = steps_of(template, operation, plain_renames=plain_renames)
    for number in only(steps) if only else range(len(steps)):
        print(f"step {number}: {steps[number]}")  # pytest shows how far a failed test came
        root = copy_of(template)
        yield root, run(partial(operation, root), at=number, plain_renames=plain_renames, **how)


def steps_of(template, operation, *, plain_renames=False):
    rehearsal = run(partial(operation, copy_of(template)), plain_renames=plain_renames)
    assert rehearsal.acknowledged, rehearsal.error
    return rehearsal.steps


def trial_of(template):
    return template.with_name(f"{template.name}-trial")


def copy_of(template):
    shutil.rmtree(trial_of(template), ignore_errors=True)
    return shutil.copytree(template, trial_of(template), symlinks=True)


def _attempt(work, steps):
    try:
        return Outcome(value=work(), steps=tuple(steps))
    except SignoffError as error:
        plain = SignoffError(error.code, error.message, error.hint, **error.details)
        return Outcome(error=plain, steps=tuple(steps))
    except BaseException:  # noqa: BLE001 - the parent fails the test with it
        return traceback.format_exc()


def _watch_steps(reach, plain_renames):
    """Only ever called in a child, so nothing is put back."""

    def announced(step, call):
        def wrapper(*arguments, **options):
            reach(step)
            return call(*arguments, **options)

        return wrapper

    for name in _CALLS:
        setattr(os, name, announced(name, getattr(os, name)))
    real_mkdir, new_folder = os.mkdir, announced("mkdir", os.mkdir)
    os.mkdir = lambda path, *arguments, **options: (
        real_mkdir if os.path.isdir(path) else new_folder
    )(path, *arguments, **options)
    if plain_renames:
        renames._system_call = lambda: None
    else:
        renames._renameat2 = announced("renameat2", renames._renameat2)
    _watch_writes(reach)
    _watch_commits(reach)


def _watch_writes(reach):
    real_open, real_os_open = builtins.open, os.open

    class Writer(io.BufferedWriter):
        def write(self, data):
            """In two halves, so that a fault leaves a torn file."""
            for start, end in itertools.pairwise((0, len(data) // 2, len(data))):
                reach("write")
                super().write(data[start:end])
                self.flush()
            return len(data)

    def watched_open(file, mode="r", *arguments, **options):
        if mode in ("wb", "xb", "ab"):
            return Writer(real_open(file, mode, buffering=0, opener=options.get("opener")))
        return real_open(file, mode, *arguments, **options)

    def watched_os_open(path, flags, *arguments, **options):
        if flags & os.O_CREAT:
            reach("create")
        return real_os_open(path, flags, *arguments, **options)

    builtins.open = io.open = watched_open
    os.open = watched_os_open


def _watch_commits(reach):
    real_connect = sqlite3.connect

    class Connection(sqlite3.Connection):
        committed = 0

        def execute(self, sql, *values):
            if sql == "COMMIT" and self.total_changes != self.committed:
                reach("commit")
                self.committed = self.total_changes
            return super().execute(sql, *values)

    sqlite3.connect = lambda *arguments, **options: real_connect(
        *arguments, factory=Connection, **options
    )
