import click

from signoff.console.cli.arguments.goals import goal_option
from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.reply import Reply


@command(example="signoff evidence confirm --goal-id atlas pr:412")
@goal_option
@click.argument("ref")
def confirm(call: Call, goal_id: str, ref: str) -> Reply:
    """Vouch for a pr:, which cannot be checked here. For reviewers."""
    event = call.store.progress.evidence.confirm(goal_id, ref)
    return Reply({"event": event}, lambda out: out.line(f"{ref} now resolves."))
