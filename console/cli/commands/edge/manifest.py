from pathlib import Path

from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.commands.edge._options import path_option, recorder
from signoff.console.cli.reply import Reply


@command(example="signoff edge manifest --data-path /mnt/edge > manifest.json")
@path_option("--data-path", "Take the filesystem from here. Default: ext4.", required=False)
def manifest(call: Call, data_path: Path | None) -> Reply:
    """Print a starter manifest for this device."""
    starter = recorder(call).starter(data_path)
    return Reply({"manifest": starter}, lambda out: out.text(starter.model_dump_json(indent=2)))
