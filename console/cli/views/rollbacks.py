"""A rollback: what it would do, or what it did."""

from __future__ import annotations

from typing import TYPE_CHECKING

from signoff.console.cli.views.diffs import show_conflicts, show_diffs
from signoff.console.cli.views.orders import summary

if TYPE_CHECKING:
    from signoff.console.cli.printing.printer import Printer
    from signoff.core.changes.results import Readings, RollbackPreview, RolledBack


def show_preview(out: Printer, preview: RollbackPreview, *, refused: bool) -> None:
    for order in preview.undoes:
        out.line(("Would undo: ", "bold"), *summary(order))
    if not preview.undoes:
        out.line("There is nothing left to undo.")
    show_conflicts(out, preview.conflicts)
    if not refused:
        show_diffs(out, preview.diffs)
    out.line()
    out.hint("This was a dry run: nothing was written.")


def show_rolled_back(out: Printer, result: RolledBack) -> None:
    if result.replayed:
        out.line("That was rolled back already, so nothing has changed.")
        return
    for order in result.orders:
        undone = f" (order {order.undoes})"
        out.line(
            ("Rolled back: ", "good bold"),
            f"{order.action} ",
            (order.target, "bold"),
            (undone, "muted"),
        )
    if result.readings:
        out.line(f"Read back from disk: {_measured(result.readings)}.")
    if result.orders:
        batch = " --batch" if len(result.orders) > 1 else ""
        out.hint(f"`signoff rollback {result.orders[0].id}{batch}` undoes this rollback.")


def _measured(readings: Readings) -> str:
    if readings.bytes_equal_preimage:
        return "byte for byte as before"
    residual = readings.residual
    restored = {
        "merged items": residual.agg_lines_restored,
        "links": residual.edges_restored,
        "index entries": residual.index_restored,
    }
    if unrestored := [name for name in restored if not restored[name]]:
        return f"later work is kept, and {' and '.join(unrestored)} are not all as before"
    return "the change is gone, and later work is kept"
