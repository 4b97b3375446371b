import click

from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.garbage_collection import collect_often
from signoff.console.cli.reply import Reply
from signoff.console.cli.stop_signal import stop_on_signal
from signoff.core.api import ErrorCode, Role, SignoffError

_AGENT = "agent"
_PORT = 8765


@command(section="Agents", example="signoff mcp --as planner\nsignoff mcp --http --port 8765")
@click.option("--http", is_flag=True, help="Serve many agents, each known by its token.")
@click.option("--host", metavar="ADDRESS", help="With --http. Default: 127.0.0.1.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    help=f"With --http. Default: {_PORT}. 0 takes a free one.",
)
@click.option(
    "--tools",
    type=click.Choice(["all", "needed"], case_sensitive=False),
    default="all",
    help="needed: those for goals and findings only if the store has any. Default: all.",
)
def mcp(call: Call, http: bool, host: str | None, port: int | None, tools: str) -> Reply:
    """Serve the store to agents over MCP.

    On stdio the agent is the one that --as or SIGNOFF_ACTOR names, or else `agent`. Over HTTP each
    has a token from `signoff actor token`. No tool can decide an order.
    """
    only_needed = tools == "needed"
    if http:
        _serve_http(call, host, _PORT if port is None else port, only_needed)
    elif host is not None or port is not None:
        raise SignoffError(ErrorCode.USAGE, "--host and --port go with --http.", "Add --http.")
    else:
        from signoff.core.integrations.agent_identity import as_agent

        store = as_agent(call.store, call.actor_or(_AGENT))

        from signoff.core.integrations.mcp.server import Server

        server = Server(store, only_needed=only_needed)
        collect_often()
        server.run()
    # Standard output has been the protocol's, or has had its one object.
    raise SystemExit


def _serve_http(call: Call, host: str | None, port: int, only_needed: bool) -> None:
    from signoff.core.integrations.mcp import http
    from signoff.core.integrations.sockets import LOOPBACK, LOOPBACK_NAMES, listen, origin_of

    app = http.application(call.store, only_needed=only_needed)
    with (
        listen(host or LOOPBACK, port) as listener,
        stop_on_signal(),
        call.store.health.announcing(),
    ):
        url = origin_of(listener) + http.PATH
        lines = [f"Serving MCP at {url}. Ctrl-C stops."]
        holders = map(call.store.actors.get, call.store.tokens.holders())
        if not any(Role.AGENT in holder.roles for holder in holders):
            lines.append("No agent has a token yet. `signoff actor token NAME` makes one.")
        if host and host not in LOOPBACK_NAMES:
            lines.append("Tokens and notes travel unencrypted. Put a TLS proxy or a VPN in front.")
        call.output.send(Reply({"url": url}, lambda out: out.text("\n".join(lines))))
        collect_often()
        http.serve(app, listener)
