import click

from signoff.console.cli.arguments.goals import goal_option
from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.reply import Reply


@command(example="signoff experiment promote --goal-id atlas rerank-holdout")
@goal_option
@click.argument("experiment_id", metavar="EXPERIMENT")
def promote(call: Call, goal_id: str, experiment_id: str) -> Reply:
    """Promote a candidate that was measured on the holdout. For reviewers."""
    done = call.store.progress.experiments.promote(goal_id, experiment_id)
    return Reply({"experiment": done}, lambda out: out.line((done.id, "bold"), " is promoted."))
