from signoff.console.cli.arguments.goals import SECTION
from signoff.console.cli.group import Group

goal = Group(
    __name__,
    section=SECTION,
    help="""Create, inspect and close goals.

    Each agent of a goal has a lane. Its work counts once there is an artifact, something else has
    validated it, and it is written back, refreshed and spent.""",
    example='signoff goal create atlas --objective "Ship the new index" --agent builder',
)
