from pathlib import Path

import click

from signoff.console.cli.arguments.goals import goal_option
from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.reply import Reply


@command(example="signoff evidence replace --goal-id atlas order:7g3x commit:9fceb02")
@goal_option
@click.argument("revoked")
@click.argument("new")
def replace(call: Call, goal_id: str, revoked: str, new: str) -> Reply:
    """Put new evidence in the place of a rolled-back order or a reopened finding."""
    found = call.store.progress.evidence.replace(goal_id, revoked, new, workspace=Path())
    return Reply({"evidence": [found]}, lambda out: out.line(f"{found.ref} stands for {revoked}."))
