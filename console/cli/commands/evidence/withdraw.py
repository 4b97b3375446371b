import click

from signoff.console.cli.arguments.goals import goal_option
from signoff.console.cli.arguments.options import reason_option
from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.reply import Reply


@command(example='signoff evidence withdraw --goal-id atlas order:7g3x --reason "No longer needed"')
@goal_option
@click.argument("revoked")
@reason_option("Why nothing takes its place.")
def withdraw(call: Call, goal_id: str, revoked: str, reason: str) -> Reply:
    """Accept that revoked evidence is gone, and nothing takes its place. For reviewers."""
    call.store.progress.evidence.withdraw(goal_id, revoked, reason=reason)
    return Reply({}, lambda out: out.line(f"{revoked} is withdrawn."))
