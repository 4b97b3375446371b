"""A disk that is full, read-only or failing: injected at every step, and then for real."""

import errno
import json
import os
import resource
import shutil
import subprocess
import sys

import pytest

from tests.faults.harness import Child, at_every_step, copy_of, failing, open_store
from tests.faults.scenes import NOTES, staged
from tests.stores import SampleStore, files_in

pytestmark = pytest.mark.slow

CODES = {errno.ENOSPC: "disk_full", errno.EIO: "io_error", errno.EROFS: "read_only"}


@pytest.mark.parametrize(
    ("name", "number", "lasting", "plain"),
    [
        ("move", errno.ENOSPC, False, False),
        ("group", errno.EROFS, True, False),
        ("add", errno.ENOSPC, True, True),
        ("merge", errno.EIO, False, False),
        ("merge", errno.EIO, True, True),
        ("delete", errno.EROFS, False, False),
        ("undo add", errno.EIO, False, False),
        ("undo move", errno.EIO, False, True),
    ],
)
def test_a_failing_step_is_reported_truthfully(tmp_path, name, number, lasting, plain):
    scene = staged(name, tmp_path)
    how = {"fault": failing(number), "lasting": lasting, "plain_renames": plain}
    refusals = 0
    for root, outcome in at_every_step(scene.template, scene.operation, **how):
        error, left = outcome.error, files_in(root)
        side = scene.settled(root)
        if error is None:
            assert side == scene.after
            continue
        refusals += 1
        assert error.details.get("cause", error.code) == CODES[number]
        assert error.hint
        if error.details.get("unsettled"):
            assert "next command" in error.message
        else:
            assert (side, left) == (scene.before, scene.before.files)
    assert refusals >= 4


def test_a_failing_recovery_stops_writes_but_not_reads_and_is_tried_again(tmp_path):
    scene = staged("move", tmp_path)
    for wreck, _ in at_every_step(scene.template, scene.operation):
        if (wreck / "new/b.md").exists():
            break

    def read_then_write(root):
        store = open_store(root)
        assert store.notes.read("index").text
        store.changes.merge("index", "waits")

    for root, outcome in at_every_step(
        wreck, read_then_write, fault=failing(errno.EIO), lasting=True
    ):
        assert outcome.acknowledged or outcome.error.code == "io_error"
        assert scene.settled(root) == scene.after


def test_a_scan_that_fails_records_the_edit_the_next_time(tmp_path):
    sample = SampleStore(tmp_path / "store", NOTES)
    sample.store.close()
    sample.write("a", "edited\n")

    def scan(root):
        open_store(root).changes.scan()

    for root, outcome in at_every_step(sample.root, scan, fault=failing(errno.ENOSPC)):
        assert outcome.acknowledged or outcome.error.code == "disk_full"
        with open_store(root) as store:
            store.changes.scan()
            assert [order.target for order in store.changes.log()] == ["a"]


def test_a_real_limit_on_file_size_loses_nothing_wherever_it_strikes(tmp_path):
    sample = SampleStore(tmp_path / "store", {"a": "a line\n" * 60_000})
    order = sample.agent.merge("a", "an item")
    sample.store.close()

    def accept_within(size):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        open_store(root).changes.accept(order.id)

    codes = set()
    for size in (0, 20_000, 33_000, 60_000, 100_000, 400_000, 2_000_000):
        root = copy_of(sample.root)
        error = Child(lambda size=size: accept_within(size)).wait().error
        codes.add(error and error.details.get("cause", error.code))
        with open_store(root) as store:
            assert store.changes.get(order.id).state == ("pending" if error else "executed")
            assert (files_in(root) == sample.files()) == bool(error)
            assert store.changes.scan().orders == []
            store.upkeep.verify()
    # SQLite calls a file that may not grow an I/O error.
    assert codes == {"io_error", "disk_full", None}


ACCEPT = """
import json, sys
from signoff import SignoffError, Store
try:
    Store.open(sys.argv[1], actor="reviewer").changes.accept(*sys.argv[2:])
except SignoffError as error:
    refusals = getattr(error, "refusals", {"all": error})
    print(json.dumps({name: [e.code, e.message] for name, e in refusals.items()}))
"""


def accept_unprivileged(root, *orders):
    """Gives the refusals. Root passes every permission check unless it gives that up."""
    command = [sys.executable, "-c", ACCEPT, str(root), *(order.id for order in orders)]
    if os.geteuid() == 0:
        dropping = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
        if not shutil.which("setpriv") or subprocess.run([*dropping, "true"]).returncode:
            pytest.skip("root cannot give up its privileges here")
        command = dropping + command
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stderr == ""
    return json.loads(done.stdout)


def test_what_is_really_read_only_refuses_its_own_order_and_no_other(make_sample):
    sample = make_sample({"note": "x\n", "shut/a": "x\n", "hidden": "x\n", "free": "x\n"})
    refused = [
        (sample.agent.merge("note", "y"), "note.md: it is read-only"),
        (sample.agent.delete("shut/a"), "shut is read-only"),
        (sample.agent.move("free", "shut/new/b"), "shut is read-only"),
        (sample.agent.merge("hidden", "y"), "read hidden.md: Permission denied"),
    ]
    allowed = sample.agent.merge("free", "y")
    sample.file("note").chmod(0o444)
    sample.file("hidden").chmod(0o000)
    (sample.root / "shut").chmod(0o555)
    refusals = accept_unprivileged(sample.root, *(order for order, _ in refused), allowed)
    sample.file("hidden").chmod(0o644)
    (sample.root / "shut").chmod(0o755)
    for order, cause in refused:
        code, message = refusals[order.id]
        assert (code, cause in message, sample.state(order)) == ("read_only", True, "pending")
    assert sample.state(allowed) == "executed"
    assert [sample.read(note) for note in ("note", "shut/a", "hidden")] == ["x\n"] * 3


@pytest.mark.parametrize("part", [".", "ledger.db", "lock"])
def test_a_ledger_that_is_really_read_only_changes_no_note(make_sample, part):
    sample = make_sample({"a": "x\n"})
    order = sample.agent.merge("a", "y")
    sample.store.close()
    (sample.root / ".signoff" / part).chmod(0o500)
    [(code, _)] = accept_unprivileged(sample.root, order).values()
    (sample.root / ".signoff" / part).chmod(0o700)
    assert code in ("read_only", "preimage_unavailable")
    assert (sample.read("a"), sample.state(order)) == ("x\n", "pending")
