from pathlib import Path

import click

from signoff.console.cli.arguments.goals import FILE, goal_argument
from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.reply import Reply


@command(example="signoff goal sink atlas board --file status/atlas.json")
@goal_argument
@click.argument("name")
@click.option("--url", metavar="URL", help="A webhook. A GET must give back what a POST sent.")
@click.option("--file", type=FILE, metavar="FILE", help="A .json file, which is overwritten.")
@click.option("--remove", is_flag=True, help="Remove the sink.")
def sink(
    call: Call, goal_id: str, name: str, url: str | None, file: Path | None, remove: bool
) -> Reply:
    """Send the goal's public projection to a file or a webhook after each refresh."""
    sinks = call.store.progress.sinks
    if remove:
        sinks.remove(goal_id, name)
        return Reply({"sink": None}, lambda out: out.line(f"The sink {name} is removed."))
    done = sinks.set(goal_id, name, url=url, file=file)
    said = f"The sink {name} is set. `signoff goal sync {goal_id}` writes to it now."
    return Reply({"sink": done}, lambda out: out.line(said))
