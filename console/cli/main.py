"""The `signoff` program. It starts on the standard library alone, and loads the rest on demand."""

import gc
import io
import os
import sys


def main() -> int:
    if sys.getfilesystemencoding() != "utf-8":
        # Note ids are file names, and must be the same in every locale.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])

    if _hook_passes_at_once():
        return 0

    from signoff.console.cli.garbage_collection import collect_rarely

    collect_rarely()

    from signoff.console.cli.output.output import Output, prepare_streams

    prepare_streams()
    output = Output(sys.argv[1:])
    sys.excepthook = output.last_words

    from signoff.console.cli.program import run

    code = run(sys.argv[1:], output)
    # Nothing need be searched for garbage on the way out.
    gc.freeze()
    return code


def _hook_passes_at_once() -> bool:
    """An agent waits for the hook at every tool call, and most of those touch no note."""
    arguments = sys.argv[1:]
    if (
        arguments[:1] != ["hook"]
        or {"-h", "--help"} & set(arguments)
        or not sys.stdin
        or sys.stdin.isatty()
    ):
        return False

    from signoff.core.integrations.hook.quick_path import passes_at_once

    payload = sys.stdin.buffer.read()
    # Otherwise the command reads it again.
    sys.stdin = io.TextIOWrapper(io.BytesIO(payload))
    return passes_at_once(payload, arguments[1:])
