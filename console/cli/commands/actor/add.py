import click

from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.reply import Reply
from signoff.core.trust.actors import Role


@command(example="signoff actor add release-lead --role reviewer --role operator")
@click.argument("name")
@click.option(
    "--role",
    "roles",
    type=click.Choice(Role, case_sensitive=False),
    multiple=True,
    help="Repeat it for several. Default: agent.",
)
def add(call: Call, name: str, roles: tuple[Role, ...]) -> Reply:
    """Register an actor, or replace its roles."""
    actor = call.store.actors.add(name, *roles)
    said = f" now has the role of {' and '.join(actor.roles)}."
    return Reply({"actor": actor}, lambda out: out.line((actor.name, "bold"), said))
