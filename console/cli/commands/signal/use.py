from typing import Any

import click

from signoff.console.cli.arguments.goals import agent_option
from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.reply import Reply


@command(example='signoff signal use 4k2m --as builder --purpose "Rebuild the staging index"')
@click.argument("signal_id", metavar="SIGNAL")
@click.option(
    "--purpose", required=True, metavar="TEXT", help="What for. For a decision, its exact action."
)
@agent_option
def use(call: Call, **fields: Any) -> Reply:
    """Leave a receipt for acting on a routed signal."""
    signal = call.store.progress.signals.use(**fields)
    return Reply({"signal": signal}, lambda out: out.line(f"The use of {signal.id} is on record."))
