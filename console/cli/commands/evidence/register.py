import click

from signoff.console.cli.arguments.goals import goal_option
from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.reply import Reply


@command(
    example="signoff evidence register --goal-id atlas --smoke tests -- pytest -q\n"
    "signoff evidence register --goal-id atlas --readback -- gh pr view"
)
@goal_option
@click.option("--smoke", metavar="NAME", help="It is the check behind smoke:NAME.")
@click.option("--readback", is_flag=True, help="It confirms a pr:, given as its last argument.")
@click.option("--remove", is_flag=True, help="Remove it instead.")
@click.argument("argv", nargs=-1, metavar="-- COMMAND...")
def register(
    call: Call, goal_id: str, smoke: str | None, readback: bool, remove: bool, argv: tuple[str, ...]
) -> Reply:
    """Register a command that validates evidence by exiting with 0. For reviewers."""
    if readback == (smoke is not None) or remove == bool(argv):
        raise click.UsageError("Give --smoke NAME or --readback, and a command or --remove.")
    goal = call.store.progress.evidence.register(goal_id, smoke, argv)
    what = "The readback" if readback else f"smoke:{smoke}"
    return Reply(
        {"goal": goal}, lambda out: out.line(f"{what} is {'removed' if remove else 'registered'}.")
    )
