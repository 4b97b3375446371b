from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING

import click

from signoff.console.cli.arguments import completing
from signoff.console.cli.arguments.options import reason_option, since_option
from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.reply import Reply
from signoff.console.cli.views.rollbacks import show_preview, show_rolled_back

if TYPE_CHECKING:
    from signoff.core.changes.results import RollbackPreview


@command(
    section="History",
    example="signoff rollback 7k2m\nsignoff rollback --actor web-reader --since 2d --dry-run",
)
@click.argument(
    "orders", nargs=-1, metavar="[ORDER...]", shell_complete=completing.settled_orders("executed")
)
@click.option("--actor", metavar="NAME", help="Undo all that this actor did.")
@since_option
@click.option("--run", metavar="LABEL", help="Only this run of the actor.")
@click.option("--batch", is_flag=True, help="Also what was found, or undone, in one go with ORDER.")
@click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing.")
@click.option("--force", is_flag=True, help="On a conflict, restore the earlier bytes anyway.")
@reason_option("Why, for the record.")
def rollback(
    call: Call,
    orders: Sequence[str],
    actor: str | None,
    since: datetime | None,
    run: str | None,
    batch: bool,
    dry_run: bool,
    force: bool,
    reason: str,
) -> Reply:
    """Undo orders, or all that one agent did.

    Later work is kept. It is all or nothing, and can itself be rolled back.
    """
    if bool(orders) == (actor is not None):
        raise click.UsageError("Name either orders or --actor.")
    if orders and (since or run is not None):
        raise click.UsageError("--since and --run go with --actor.")
    if batch and not orders:
        raise click.UsageError("--batch goes with an order.")
    changes = call.store.changes
    if actor is not None:
        orders = changes.done_by(actor, since=since, run=run)
    elif batch:
        orders = [member for order in orders for member in changes.in_batch(order)]
    if dry_run:
        return _previewed(changes.preview_rollback(*orders), force=force)
    result = changes.rollback(*orders, reason=reason, force=force)
    data = {"orders": result.orders, "replayed": result.replayed, "readings": result.readings}
    return Reply(data, lambda out: show_rolled_back(out, result))


def _previewed(preview: RollbackPreview, *, force: bool) -> Reply:
    error = None if force and preview.conflicts else preview.obstacle
    data = {
        "dry_run": True,
        "orders": [],
        "replayed": not preview.undoes,
        "readings": None,
        "undoes": preview.undoes,
        "rollback_status": preview.status,
        "conflicts": preview.conflicts,
        "diff": "" if error else "".join(diff.unified() for diff in preview.diffs),
    }
    return Reply(data, lambda out: show_preview(out, preview, refused=bool(error)), error)
