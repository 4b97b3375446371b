"""Serving many writers of one process in turn, with one commit for those that wait together."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from signoff.core.changes import write_protocol
from signoff.core.changes.context import Context
from signoff.core.ledger.database import SharedCommitError

Result = TypeVar("Result")

_ROUND_SECONDS = 0.05
"""After this long a round is committed, and other processes get their turn at the lock."""
_SIDE_BY_SIDE = 40


class _Write:
    def __init__(self, work: Callable[[], Any]) -> None:
        self.future: Future[Any] = Future()
        self.error: Exception | None = None
        self._work = work
        self._result: object = None

    def attempt(self) -> None:
        try:
            self._result, self.error = self._work(), None
        except Exception as error:  # noqa: BLE001 - its own caller gets it
            self.error = error

    def acknowledge(self) -> None:
        if self.error:
            self.future.set_exception(self.error)
        else:
            self.future.set_result(self._result)


class WriteQueue:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._waiting: deque[_Write] = deque()
        self._will_serve = False
        # A scanner or a model takes its time outside the lock, and must hold up no other writer.
        self._shares = not (context.settings.scanner or context.settings.semantic)
        self._threads = ThreadPoolExecutor(1 if self._shares else _SIDE_BY_SIDE, "signoff-writer")

    def submit(self, work: Callable[[], Result]) -> Future[Result]:
        """The future is settled once what `work` wrote is durable.

        `work` may change this store and nothing else. If a commit that it shared is lost, it is run
        again on its own.
        """
        if not self._shares:
            return self._threads.submit(work)
        self._waiting.append(write := _Write(work))
        # Under steady load `_serve` never returns, and further calls of it would pile up.
        if not self._will_serve:
            self._will_serve = True
            self._threads.submit(self._serve)
        return write.future

    def _serve(self) -> None:
        self._will_serve = False
        while self._waiting:
            for write in self._round(len(self._waiting)):
                write.acknowledge()
            self._context.lock.give_way()

    def _round(self, most: int) -> list[_Write]:
        db = self._context.db
        taken: list[_Write] = []
        try:
            with write_protocol.locked(self._context), db.sharing():
                deadline = time.monotonic() + _ROUND_SECONDS
                while self._waiting and db.is_sharing and time.monotonic() < deadline:
                    for write in self._take(1):
                        taken.append(write)
                        write.attempt()
        except SharedCommitError:
            # None of it was kept. Alone, only the write that is at fault fails.
            for write in taken:
                write.attempt()
        except Exception as error:  # noqa: BLE001 - the store's own, such as a busy lock
            taken = taken or self._take(most)
            for write in taken:
                write.error = error
        return taken

    def _take(self, most: int) -> list[_Write]:
        """Less those whose callers have given up."""
        writes = [self._waiting.popleft() for _ in range(min(most, len(self._waiting)))]
        return [write for write in writes if write.future.set_running_or_notify_cancel()]
