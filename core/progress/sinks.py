"""`store.progress.sinks`: write, read back, and only then advance the digest."""

import json
import re
from datetime import timedelta
from pathlib import Path

from signoff.core.changes.context import Context
from signoff.core.changes.text.signs import secrets
from signoff.core.clock import stamp
from signoff.core.errors import ErrorCode, SignoffError
from signoff.core.progress import side_locks, workspaces
from signoff.core.progress.boards import PEOPLE, read_board, speaker
from signoff.core.progress.entry import Entry, writing
from signoff.core.progress.rules.projection import digest_of, public_projection
from signoff.core.progress.rules.public import not_public
from signoff.core.progress.tables import Tables
from signoff.core.progress.values.board import Board
from signoff.core.progress.values.sink import ErrorFamily, Sink, Sync, SyncOutcome
from signoff.core.progress.values.todo import TodoKind, TodoState

_FIRST_WAIT = timedelta(seconds=30)
_MOST_DOUBLINGS = 7
_URL = r"https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::[0-5]?\d{1,4}|:6[0-5]\d{3})?(?:[/?][!-~]*)?"


class Sinks:
    def __init__(self, context: Context) -> None:
        self._context = context

    def set(
        self, goal_id: str, name: str, *, url: str | None = None, file: Path | None = None
    ) -> Sink:
        """Add a sink, or point one elsewhere."""
        context = self._context
        context.actors.require("set sinks", *PEOPLE)
        if (url is None) == (file is None):
            raise SignoffError(ErrorCode.USAGE, "A sink has one place.", "Give --url or --file.")
        kept = file and _checked_file(context, file)
        sink = Sink.parse(
            {"name": name, "url": None if url is None else _checked_url(url), "file": kept}
        )
        with writing(context, goal_id, "sink_set", even_if_closed=True) as entry:
            entry.set_goal(
                sinks=(*(s for s in entry.board.goal.sinks if s.name != sink.name), sink)
            )
        return sink

    def remove(self, goal_id: str, name: str) -> None:
        self._context.actors.require("remove sinks", *PEOPLE)
        with writing(self._context, goal_id, "sink_removed", even_if_closed=True) as entry:
            goal = entry.board.goal
            kept = tuple(sink for sink in goal.sinks if sink.name != name)
            if kept == goal.sinks:
                message = f"{goal.id} has no sink {name!r}."
                raise SignoffError(
                    ErrorCode.INVALID_VALUE, message, "`signoff goal show` has them."
                )
            entry.set_goal(sinks=kept)
            if not kept:
                _finish_sync_todos(entry)

    def sync(self, goal_id: str) -> tuple[Sync, ...]:
        """Try every sink that is behind, at once, whatever its backoff."""
        board = read_board(self._context, goal_id)
        speaker(self._context, board, None)
        return _sync(self._context, board.goal.id, eager=True)


def after_run(context: Context, board: Board, *, suppressed: bool = False) -> tuple[Sync, ...]:
    sinks = board.goal.sinks
    if suppressed:
        return tuple(
            Sync(sink=s.name, outcome=SyncOutcome.SUPPRESSED, digest=s.digest) for s in sinks
        )
    return _sync(context, board.goal.id, eager=False) if sinks else ()


def _sync(context: Context, goal_id: str, *, eager: bool) -> tuple[Sync, ...]:
    # One at a time, or an older projection could land after a newer one.
    with side_locks.held(side_locks.scratch_file(context, "sinks", goal_id), wait=True):
        board = read_board(context, goal_id)
        projection = public_projection(board, Tables(context.db).run(board.goal.last_material_run))
        synced = tuple(_try(context, board, sink, projection, eager) for sink in board.goal.sinks)
        if all(one.outcome in (SyncOutcome.SYNCED, SyncOutcome.UP_TO_DATE) for one in synced):
            with writing(context, goal_id, "sinks_caught_up", even_if_closed=True) as entry:
                _finish_sync_todos(entry)
    return synced


def _try(context: Context, board: Board, sink: Sink, projection: object, eager: bool) -> Sync:
    revision, retry_at = digest_of(projection), board.sink_retries.get(sink.name)
    result = Sync(sink=sink.name, outcome=SyncOutcome.UP_TO_DATE, digest=sink.digest)
    if sink.digest == revision and not sink.failures:
        return result
    if retry_at and retry_at > board.now and not eager:
        return result.model_copy(update={"outcome": SyncOutcome.BACKING_OFF, "retry_at": retry_at})
    family, cause = _deliver(context, board, sink, projection)
    verb = "sink_failed" if family else "sink_synced"
    with writing(context, board.goal.id, verb, even_if_closed=True) as entry:
        known = sink.failures if sink.failed_revision == revision else ()
        if family is None:
            _update(entry, sink, digest=revision, failed_revision=None, failures=())
            return Sync(sink=sink.name, outcome=SyncOutcome.SYNCED, digest=revision)
        if family not in known:
            _update(entry, sink, failed_revision=revision, failures=(*known, family))
        key = (board.goal.id, sink.name)
        asking = "SELECT tries FROM cache_sink_tries WHERE goal = ? AND sink = ?"
        tries = (context.db.value(asking, *key) or 0) if sink.failures else 0
        retry_at = entry.board.now + _FIRST_WAIT * 2 ** min(tries, _MOST_DOUBLINGS)
        noting = "INSERT OR REPLACE INTO cache_sink_tries VALUES (?, ?, ?, ?)"
        context.db.run(noting, *key, tries + 1, stamp(retry_at))
    failed = {"outcome": SyncOutcome.FAILED, "error_family": family, "cause": cause}
    return result.model_copy(update={**failed, "retry_at": retry_at})


def _deliver(
    context: Context, board: Board, sink: Sink, projection: object
) -> tuple[ErrorFamily, str] | tuple[None, None]:
    """How it failed, if it did, and why."""
    from signoff.core.progress import transports

    body = json.dumps(projection, ensure_ascii=False, indent=2).encode() + b"\n"
    try:
        if sink.url:
            found = transports.through_webhook(sink.url, body, board.thresholds.sink_seconds)
        else:
            found = transports.through_file(workspaces.located(context, sink.file or ""), body)
    except transports.SinkError as error:
        return error.family, error.cause
    if found != json.loads(body):
        return ErrorFamily.READBACK_MISMATCH, "what it holds is not what was sent"
    return None, None


def _update(entry: Entry, sink: Sink, **fields: object) -> None:
    """A sink that was set anew meanwhile is left as it is."""
    sinks = entry.board.goal.sinks
    entry.set_goal(sinks=tuple(s.model_copy(update=fields) if s == sink else s for s in sinks))


def _finish_sync_todos(entry: Entry) -> None:
    for todo in entry.board.todos:
        if todo.kind is TodoKind.SINK_SYNC:
            entry.set_todo(todo, state=TodoState.DONE)


def _checked_url(url: str) -> str:
    if found := secrets(url):
        raise not_public("url", found[0], "The ledger keeps it for ever. Use a relay that adds it.")
    if not re.fullmatch(_URL, url.strip(), re.ASCII):
        hint = "Give one such as https://status.example.com/goals/atlas."
        raise SignoffError(ErrorCode.INVALID_VALUE, "That is no http or https address.", hint)
    return url


def _checked_file(context: Context, file: Path) -> str:
    file = file.resolve()
    if file.suffix.lower() != ".json" or file.is_relative_to(context.home.resolve()):
        hint = "Name a .json file outside .signoff/. It is overwritten at each sync."
        raise SignoffError(ErrorCode.INVALID_VALUE, f"{file.name} cannot be a sink.", hint)
    return workspaces.recorded(context, file)
