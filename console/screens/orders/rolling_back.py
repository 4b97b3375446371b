"""Preview a rollback, ask, do it, and show the readings."""

from collections.abc import Callable, Sequence
from functools import partial

from signoff.console.screens.browser import AnyBrowser
from signoff.console.screens.dialog import Dialog, Question, anything
from signoff.console.screens.orders import page, rollback_page
from signoff.console.screens.orders.rollback_page import Prospect, read_prospect
from signoff.console.screens.orders.undoable import Undoable
from signoff.console.text.counts import counted
from signoff.console.widgets.blocks import Heading
from signoff.core.changes.orders import RollbackStatus
from signoff.core.changes.results import RolledBack

_REASON = Question("Reason", "Optional: it is kept in the ledger", anything)


def offer_rollback(screen: AnyBrowser, find: Callable[[], Sequence[str]]) -> None:
    """`find` names the orders, and runs off the UI thread."""

    def read() -> Prospect | None:
        orders = find()
        return read_prospect(screen.store.changes, *orders) if orders else None

    def ask(prospect: Prospect | None) -> None:
        if prospect is None or not prospect.preview.undoes:
            screen.say("There is nothing left to roll back.")
        else:
            ask_to_roll_back(screen, prospect, partial(_remember, screen, prospect))

    screen.perform(read, ask)


def ask_to_roll_back(
    screen: AnyBrowser, prospect: Prospect, done: Callable[[RolledBack], None]
) -> None:
    preview = prospect.preview
    force = preview.status is RollbackStatus.CONFLICT
    if preview.obstacle and not force:
        screen.refuse(preview.obstacle)
        return
    orders = [order.id for order in preview.undoes]
    count = counted(len(orders), "order")

    def finish(result: RolledBack) -> None:
        screen.release(orders)
        done(result)
        if result.readings is not None:
            blocks = list(rollback_page.readings(result.readings))
            screen.app.push_screen(Dialog(f"Rolled back {count}: read again from disk", blocks))

    def roll_back(reason: str) -> None:
        call = partial(screen.store.changes.rollback, *orders, reason=reason, force=force)
        screen.perform(partial(call, expect=preview.versions), finish)

    blocks = [
        *page.listed("Undoes", preview.undoes),
        *rollback_page.status(prospect),
        *rollback_page.conflicts(prospect),
        *([Heading("Forcing it loses the later work")] if force else []),
        *page.diffs(preview.diffs, screen.diff_style),
    ]
    verb = f"force the rollback of {count}" if force else f"roll back {count}"
    screen.app.push_screen(
        Dialog(f"{verb.capitalize()}?", blocks, verb, roll_back, [_REASON], wide=True, grave=force)
    )


def _remember(screen: AnyBrowser, prospect: Prospect, result: RolledBack) -> None:
    if result.replayed:
        screen.say("That had been rolled back already.")
        return
    undone = prospect.preview.undoes
    what = undone[0].target if len(undone) == 1 else counted(len(undone), "order")
    rollbacks = tuple(order.id for order in result.orders)
    screen.shell.decisions.append(Undoable(f"rolled back {what}", roll_back=rollbacks))
    screen.report(f"Rolled back {what}", "u undoes it")
