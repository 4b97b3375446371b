from signoff.console.cli.arguments.goals import goal_argument
from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.reply import Reply


@command(example="signoff goal close atlas")
@goal_argument
def close(call: Call, goal_id: str) -> Reply:
    """Close a goal whose outcome is evidenced, and that has nothing left open."""
    goal = call.store.progress.goals.close(goal_id)
    return Reply({"goal": goal}, lambda out: out.line((goal.id, "bold"), " is closed."))
