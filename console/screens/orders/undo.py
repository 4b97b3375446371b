"""Take back the last decision: an accept is rolled back, a reject or a keep is reopened."""

from functools import partial

from signoff.console.screens.browser import AnyBrowser
from signoff.console.screens.dialog import Dialog
from signoff.console.screens.orders.rollback_page import read_prospect
from signoff.console.screens.orders.rolling_back import ask_to_roll_back
from signoff.console.screens.orders.undoable import Undoable
from signoff.console.text.counts import counted
from signoff.console.text.inked import Span
from signoff.console.widgets.blocks import Paragraph
from signoff.core.errors import ErrorCode, SignoffError


def undo_last(screen: AnyBrowser) -> None:
    if screen.is_busy:
        screen.say("That key did nothing: it came before the last decision was written.")
        return
    if not screen.shell.decisions:
        screen.say("There is no decision to undo. History can roll back any order.")
        return
    decision = screen.shell.decisions[-1]
    if decision.size == 0:
        screen.shell.decisions.pop()
        screen.say(f"There is nothing to undo in the last decision ({decision.label}).")
        return
    if decision.size == 1:
        _undo(screen, decision)
        return
    count = counted(decision.size, "order")
    blocks = [Paragraph(Span(f"You {decision.label}."))]
    undo = partial(_undo, screen, decision)
    screen.app.push_screen(Dialog(f"Undo the decision on {count}?", blocks, f"undo {count}", undo))


def _undo(screen: AnyBrowser, decision: Undoable) -> None:
    changes = screen.store.changes
    screen.shell.decisions.remove(decision)

    def call() -> None:
        if decision.roll_back:
            changes.rollback(*decision.roll_back, reason="Undone in the console")
        if decision.reopen:
            changes.reopen(*decision.reopen)

    def done(_: object) -> None:
        screen.release(decision.reopen)
        if decision.reopen:
            screen.select_next(decision.reopen[0])
        aside = "the rollback is in History" if decision.roll_back else ""
        screen.report(f"Undone: {decision.label}", aside)

    def refused(error: SignoffError) -> None:
        if error.code is ErrorCode.ROLLBACK_CONFLICT:
            read = partial(read_prospect, changes, *decision.roll_back)
            screen.perform(read, lambda found: ask_to_roll_back(screen, found, forced))
        else:
            screen.refuse(error)

    def forced(_: object) -> None:
        screen.perform(call, done)

    screen.perform(call, done, refused)
