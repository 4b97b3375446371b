import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.program import COMPLETION_VARIABLE, PROGRAM, root
from signoff.console.cli.reply import Reply

_SHELLS = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}


@command(
    section="Get started",
    example='eval "$(signoff completion bash)"\nsignoff completion fish | source',
)
@click.argument("shell", type=click.Choice(_SHELLS, case_sensitive=False))
def completion(call: Call, shell: str) -> Reply:
    """Print the script for a shell's tab completion.

    It completes commands, options, orders and notes.
    """
    script = _SHELLS[shell](root, {}, PROGRAM, COMPLETION_VARIABLE).source()
    return Reply({"script": script}, lambda out: out.text(script))
