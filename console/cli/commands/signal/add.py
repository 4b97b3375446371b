from typing import Any

import click

from signoff.console.cli.arguments.goals import agent_option, goal_option
from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.reply import Reply


@command(example='signoff signal add --goal-id atlas --source chat --text "Search feels slow"')
@goal_option
@click.option("--text", required=True, metavar="TEXT", help="The message.")
@click.option("--source", default="unknown", metavar="TEXT", help="Where it came from.")
@agent_option
@click.option("--run-id", metavar="RUN", help="The run that it is about. Default: the lane's last.")
def add(call: Call, **fields: Any) -> Reply:
    """Store an outside message for a reviewer to route. It is no todo."""
    signal = call.store.progress.signals.add(**fields)
    said = " waits in the inbox. It grants nothing."
    return Reply({"signal": signal}, lambda out: out.line((signal.id, "bold"), said))
