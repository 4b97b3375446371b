from signoff.console.cli.arguments.goals import agent_option, goal_argument
from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.reply import Reply


@command(example="signoff goal release atlas --agent-id builder")
@goal_argument
@agent_option
def release(call: Call, goal_id: str, agent_id: str | None) -> Reply:
    """Let a lane go on that has used up its attempts."""
    lane = call.store.progress.goals.release(goal_id, agent_id)
    return Reply({"lane": lane}, lambda out: out.line((lane.agent_id, "bold"), " may go on."))
