"""`store.progress.monitors`: todos that watch something. A poll is no run, and spends nothing."""

from datetime import timedelta

from signoff.core.changes.context import Context
from signoff.core.errors import ErrorCode, SignoffError
from signoff.core.progress.operations import todo_steps
from signoff.core.progress.operations.speakers import is_person, speaking_lane
from signoff.core.progress.operations.todo_steps import touching
from signoff.core.progress.rules.public_safety import public_text
from signoff.core.progress.storage.draft import writing
from signoff.core.progress.todos import check_span
from signoff.core.progress.values.todo import Monitor, Poll, Todo, TodoKind, TodoState


class Monitors:
    def __init__(self, context: Context) -> None:
        self._context = context

    def add(
        self,
        goal_id: str,
        target: str,
        *,
        every: timedelta = timedelta(hours=1),
        agent_id: str | None = None,
    ) -> Todo:
        """It is due at once. It ends as any todo does."""
        check_span(every, "The time between polls")
        target = public_text(target, "target")
        with writing(self._context, goal_id, "monitor_added") as draft:
            agent = speaking_lane(self._context, draft.board, agent_id).agent_id
            due = draft.board.now
            monitor = Monitor(target=target, every_seconds=every.total_seconds(), next_due_at=due)
            return todo_steps.add(draft, TodoKind.MONITOR, target, agent_id=agent, monitor=monitor)

    def poll(
        self,
        todo: str,
        *,
        changed: bool | None = None,
        observed: str | None = None,
        agent_id: str | None = None,
    ) -> Poll:
        """Say whether it `changed`, or what was `observed`, of which only a hash is kept."""
        if changed is None and observed is None:
            hint = "Give --changed, --unchanged or --observed."
            raise SignoffError(ErrorCode.USAGE, "A poll says what it found.", hint)
        with touching(self._context, todo, agent_id, "monitor_polled") as (draft, found, _):
            todo_steps.require_state(found, "polled", TodoState.OPEN)
            vouched = is_person(self._context)
            return todo_steps.poll(
                draft, found, vouched=vouched, changed=changed, observed=observed
            )
