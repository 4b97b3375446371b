import click

from signoff.console.cli.call import Call
from signoff.console.cli.command import command
from signoff.console.cli.garbage_collection import collect_often
from signoff.console.cli.reply import Reply
from signoff.core.integrations.console_address import DEFAULT_PORT, public_url, remember_origin


@command(section="Review", example="signoff serve\nsignoff serve --port 8080")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    metavar="N",
    help=f"Default: {DEFAULT_PORT}. 0 takes a free one.",
)
def serve(call: Call, port: int) -> Reply:
    """Open the console in a browser.

    It listens on this machine only, and prints an address at which whoever has it acts as you.
    Others get their own from `signoff actor login`. With `[serve] url` in the settings it is
    behind a TLS proxy, and only logins open it.
    """
    from signoff.console.cli.commands.serve.access import Access
    from signoff.console.cli.commands.serve.site import Site
    from signoff.core.integrations.sockets import LOOPBACK, listen, origin_of

    public = public_url(call.store.root)
    access = Access(call.store, public)
    with listen(LOOPBACK, port) as listener:
        origin = origin_of(listener)
        remember_origin(call.store.root, origin)
        if public:
            url = f"{origin}/"
            said = f"Serving {public} from {origin}\n`signoff actor login NAME` lets someone in."
        else:
            url = f"{origin}/{access.own_key}/"
            said = f"The console is at {url}\nKeep that address to yourself. Ctrl-C stops."

        def announce() -> None:
            call.output.send(Reply({"url": url}, lambda out: out.text(said)))

        collect_often()
        Site(call.store.root, access).run(listener, announce)
    # Standard output has had its one object.
    raise SystemExit
