from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.commands._writes import show_recorded
from signoff.console.cli.garbage_collection import collect_often
from signoff.console.cli.reply import Reply
from signoff.console.cli.stop_signal import stop_on_signal
from signoff.console.views.text.formats import counted
from signoff.core.api import SignoffError

if TYPE_CHECKING:
    from signoff.core.api import Order, Scan


@command(section="History", example="signoff watch")
def watch(call: Call) -> Reply:
    """Record outside edits as they happen, until stopped.

    Ctrl-C or SIGTERM stops it. With --json, that is when its one object is printed.
    """
    orders: list[Order] = []
    recorded = 0
    collect_often()
    with stop_on_signal() as stop, call.store.health.announcing():
        try:
            for number, scan in enumerate(call.store.changes.watch(stop)):
                recorded += len(scan.orders)
                # Only the JSON object lists them, and a watch may run for months.
                orders += scan.orders if call.json else []
                _report(call, scan, is_first=not number)
        except SignoffError as error:
            return Reply({"orders": orders}, error=error)
    said = f"Stopped, after recording {counted(recorded, 'edit')}."
    return Reply({"orders": orders}, lambda out: out.line(said))


def _report(call: Call, scan: Scan, *, is_first: bool) -> None:
    from signoff.console.cli.output.printer import Printer

    problems = Printer(sys.stderr)
    for path, reason in scan.skipped:
        problems.line(("Warning: ", "warning"), reason if path == "." else f"{path}: {reason}")
    if not call.json:
        out = Printer(sys.stdout)
        if is_first:
            out.hint(f"Watching {call.store.root}. Ctrl-C stops.")
        show_recorded(out, scan.orders)
        out.stream.flush()
