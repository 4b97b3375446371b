import click

from signoff.console.cli.arguments.goals import goal_option
from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.reply import Reply


@command(example="signoff evidence event --goal-id atlas pr_merged:412")
@goal_option
@click.argument("what", metavar="pr_merged:REF")
def event(call: Call, goal_id: str, what: str) -> Reply:
    """Record a merge, which makes the todos that wait for it ready."""
    seen = call.store.progress.evidence.event(goal_id, what)
    return Reply(
        {"event": seen}, lambda out: out.line(f"{seen.what} is on record as event:{seen.id}.")
    )
