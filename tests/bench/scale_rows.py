"""The large store beside the small one."""

import itertools
import random
import re
import shutil
import subprocess
import sys
import time

from tests.bench.pairs import paired, sized, timed
from tests.bench.progress_rows import should_run_after
from tests.bench.read_rows import AS_REVIEWER, SIGNOFF
from tests.bench.workloads import COMMON_WORD, LARGE, USUAL, note_id, sentence, write_notes
from tests.bench.write_rows import accepting, adopting, propose_edit, rolling_back

_texts = itertools.count()
_MEMORY_LIMIT = 300 * 2**20

# A child's peak starts from its parent's size, so a small process starts the command.
_PEAK = (
    "import resource, subprocess, sys;"
    "code = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode;"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss);"
    "sys.exit(code > ('lint' in sys.argv))"  # It exits with 1 when it finds something.
)
# Every command that reads or writes much of a store. The rest touch one note, order or goal.
_COMMANDS = f"""\
inbox; log; rollbackable; note list; note list --deleted; search {COMMON_WORD}; superseded
suggestion list; stats; readiness; gaps; scan; note move {note_id(9_000)} moved --accept; lint
verify; export; backup create; prune --older-than 1m; redact $ORDER --reason gone"""


def proposing(store):
    return lambda: timed(propose_edit, store)


def remembering(store):
    def trial():
        text = sentence(random.Random(f"text {next(_texts)}"), 30)
        return timed(store.recall.remember, text)

    return trial


def paging(store):
    while store.changes.inbox_count() < 50:
        propose_edit(store)
    return lambda: timed(store.changes.inbox, limit=40)


def operations(stores):
    for work, trial in (
        ("propose", proposing),
        ("accept", accepting),
        ("rollback", rolling_back),
        ("`remember`", remembering),
        ("first page of the inbox", paging),
    ):
        large, small = trial(stores.large), trial(stores.small)
        yield paired(f"{work}, large store", large, "1,000 notes", small, 1.5, runs=51)


def should_run(stores):
    many, few = should_run_after(stores.large, 100_000), should_run_after(stores.small, 10)
    yield paired(
        *("`should-run`, large store, 100,000 runs", lambda: timed(many)),
        *("1,000 notes, 10 runs", lambda: timed(few), 1.5),
        runs=101,
    )


def peak_memory(stores):
    root = stores.large.root
    order = stores.large.changes.merge(note_id(9_001), "To be redacted").id
    stores.large.changes.withdraw(order)

    def peak_of(name, *words):
        environment = AS_REVIEWER | {"SIGNOFF_STORE": str(root)}
        start = time.perf_counter()
        peak = int(subprocess.check_output([sys.executable, "-c", _PEAK, *words], env=environment))
        peak *= 1 if sys.platform == "darwin" else 1024
        work = f"peak memory, {name} ({time.perf_counter() - start:.1f} s)"
        return sized(work, peak, "the limit", _MEMORY_LIMIT, 1)

    yield peak_of("the console", sys.executable, "-m", "tests.bench.console_rows", root)
    for line in map(str.strip, re.split("[;\n]", _COMMANDS)):
        yield peak_of(f"`{line}`", SIGNOFF, *line.replace("$ORDER", order).split(), "--json")
    backup, copy = stores.large.backups.list()[-1].path, stores.fresh_folder()
    yield peak_of("`backup restore`", SIGNOFF, "backup", "restore", backup, copy, "--json")
    shutil.rmtree(copy / ".signoff")
    yield peak_of("`init`", SIGNOFF, "init", copy, "--json")


def large_init(stores):
    large, usual = (adopting(write_notes(stores.fresh_folder(), n)) for n in (LARGE, USUAL))
    yield paired("`init`, large store", large, "usual store", usual, 12, runs=3)
