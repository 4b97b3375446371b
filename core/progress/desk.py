"""`store.progress`: goals, and all that is recorded about the work on them."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from signoff.core.changes.context import Context
from signoff.core.progress.quota import Quotas
from signoff.core.progress.rules.gaps import gaps
from signoff.core.progress.rules.held_lanes import holds
from signoff.core.progress.storage.reading import read_board
from signoff.core.progress.storage.tables import Tables
from signoff.core.progress.values.board import Board
from signoff.core.progress.values.results import Gap, Hold, Refreshed
from signoff.core.progress.values.run import Report

if TYPE_CHECKING:
    from signoff.core.progress.evidence import EvidenceDesk
    from signoff.core.progress.experiments import Experiments
    from signoff.core.progress.goals import Goals
    from signoff.core.progress.monitors import Monitors
    from signoff.core.progress.signals import Signals
    from signoff.core.progress.sinks import Sinks
    from signoff.core.progress.todos import Todos
    from signoff.core.progress.turns import Turns


class ProgressDesk:
    """An agent speaks for its own lane. A reviewer or operator names one, with `agent_id`.

    `workspace` is the folder that the caller works in. Default: the goal's repository.
    """

    def __init__(self, context: Context) -> None:
        self._context = context

    def refresh(
        self,
        goal_id: str,
        report: Report,
        *,
        agent_id: str | None = None,
        workspace: Path | None = None,
    ) -> Refreshed:
        """Record a run. `Report.parse` makes a report from plain values."""
        from signoff.core.progress.operations.refreshing import refresh

        return refresh(self._context, goal_id, report, agent_id, workspace)

    def gaps(self, goal_id: str | None = None) -> tuple[Gap, ...]:
        """Of one goal, or of all."""
        return tuple(gap for board in self._boards(goal_id) for gap in gaps(board))

    def held(self, goal_id: str | None = None) -> tuple[Hold, ...]:
        """The lanes that wait for a person at the cap on attempts: of one goal, or of all."""
        return tuple(hold for board in self._boards(goal_id) for hold in holds(board))

    def _boards(self, goal_id: str | None) -> Iterator[Board]:
        goals = Tables(self._context.db).goal_ids() if goal_id is None else [goal_id]
        return (read_board(self._context, goal) for goal in goals)

    @property
    def quota(self) -> Quotas:
        return Quotas(self._context)

    # A scheduler asks should-run often, and loads none of the parts below to do so.

    @property
    def goals(self) -> Goals:
        from signoff.core.progress.goals import Goals

        return Goals(self._context)

    @property
    def todos(self) -> Todos:
        from signoff.core.progress.todos import Todos

        return Todos(self._context)

    @property
    def monitors(self) -> Monitors:
        from signoff.core.progress.monitors import Monitors

        return Monitors(self._context)

    @property
    def evidence(self) -> EvidenceDesk:
        from signoff.core.progress.evidence import EvidenceDesk

        return EvidenceDesk(self._context)

    @property
    def sinks(self) -> Sinks:
        from signoff.core.progress.sinks import Sinks

        return Sinks(self._context)

    @property
    def turns(self) -> Turns:
        from signoff.core.progress.turns import Turns

        return Turns(self._context)

    @property
    def signals(self) -> Signals:
        from signoff.core.progress.signals import Signals

        return Signals(self._context)

    @property
    def experiments(self) -> Experiments:
        from signoff.core.progress.experiments import Experiments

        return Experiments(self._context)
