"""What a repository's code can do to the machine. Every path here is the test's own."""

import fcntl
import subprocess
import sys
import time

import pytest

from signoff.core.system.sandbox import isolation
from tests.core.findings.projects import INLINE, RUN, SOUND, TESTED, command, only
from tests.stores import files_in

pytestmark = pytest.mark.slow


def offered(name):
    skip = pytest.mark.skipif(name not in isolation.offered(), reason=f"there is no {name} here")
    return pytest.param(name, marks=skip)


ENFORCED = [offered("bubblewrap"), offered("landlock")]


def run_as_the_fix(project, code, **terms):
    """The contract runs `job.py`, which does nothing until the fix."""
    project.commit({"job.py": ""})
    project.file(only(command(project.python, "job.py"), **INLINE, **terms))
    project.commit({"job.py": code})


def holding(lock):
    """Code that leaves a daemon behind, which holds a lock for as long as it lives."""
    lock.touch()
    return (
        f"import fcntl, os, time\nheld = open({str(lock)!r})\nfcntl.flock(held, fcntl.LOCK_EX)\n"
        "if not os.fork():\n    os.setsid()\n    os.fork()\n    time.sleep(60)\n    os._exit(0)\n"
        "print('holding', flush=True)\n"
    )


def is_free(lock):
    with lock.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("sandbox", ENFORCED)
def test_a_sandboxed_test_writes_neither_repository_nor_ledger(project, sandbox):
    ledger = project.store.root / ".signoff" / "ledger.db"
    project.file(only(TESTED, **INLINE))
    writer = f"""
import os, sqlite3
repo = {str(project.root)!r}
for write in (
    lambda: open(repo + "/new", "w"),
    lambda: os.truncate(repo + "/docs/usage.md", 0),
    lambda: os.remove(repo + "/.git/HEAD"),
    lambda: os.link(repo + "/pyproject.toml", "linked") or open("linked", "w"),
    lambda: sqlite3.connect({str(ledger)!r}).executescript("DELETE FROM actors"),
):
    try:
        write()
    except (OSError, sqlite3.Error):
        continue
    raise SystemExit("A write went through.")
open("in-the-export", "w")
"""
    project.commit({RUN: SOUND + writer})
    before = files_in(project.root)
    assert project.complete(mode="inline").isolation == sandbox
    assert files_in(project.root) == before
    assert [actor.name for actor in project.store.actors.list()] == ["reviewer"]


@pytest.mark.parametrize("sandbox", ["none"])
@pytest.mark.usefixtures("verifier_process")
def test_with_no_sandbox_writes_to_the_export_are_thrown_away(project):
    run_as_the_fix(project, "open('docs/usage.md', 'w').write('gone')")
    before = files_in(project.root)
    assert project.complete().isolation == "compared"
    assert files_in(project.root) == before


@pytest.mark.parametrize("sandbox", ["none"])
def test_with_no_sandbox_a_write_to_the_repository_fails_the_fix(project, stopped):
    run_as_the_fix(project, f"open({str(project.root / 'docs/usage.md')!r}, 'w').write('gone')")
    stopped("docs/usage.md changed while the fix was being measured", "closure_failed")


@pytest.mark.parametrize("sandbox", ["none"])
def test_with_no_sandbox_a_write_to_the_ledger_fails_the_fix(project, stopped):
    ledger = str(project.store.root / ".signoff" / "ledger.db")
    sql = "UPDATE actors SET roles = 'reviewer'"
    run_as_the_fix(project, f"import sqlite3\nsqlite3.connect({ledger!r}).executescript({sql!r})")
    stopped("the ledger changed while the fix was being measured", "closure_failed")
    project.store.upkeep.rebuild()


@pytest.mark.parametrize("sandbox", [offered("landlock")])
def test_a_change_of_mode_that_landlock_lets_through_fails_the_fix(project, stopped):
    run_as_the_fix(project, f"import os\nos.chmod({str(project.root / 'job.py')!r}, 0o600)")
    stopped("job.py changed while", "closure_failed")


def test_with_neither_sandbox_it_compares_and_a_named_one_is_refused(monkeypatch, refused):
    monkeypatch.setattr(isolation, "_bubblewrap_works", lambda: False)
    monkeypatch.setattr(isolation, "landlock_version", lambda: 0)
    assert isolation.chosen("auto") == "compared"
    refused("verifier_failed", isolation.chosen, "landlock")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can find a daemon's parent")
@pytest.mark.parametrize("sandbox", [*ENFORCED, "none"])
class TestProcesses:
    def test_children_left_behind_are_ended(self, project, tmp_path):
        run_as_the_fix(project, holding(tmp_path / "lock"))
        assert project.complete(mode="inline").checks[0].evidence[0].output == "holding"
        assert is_free(tmp_path / "lock")

    def test_a_hang_is_ended_at_the_limit_with_its_children(self, project, stopped, tmp_path):
        run_as_the_fix(project, holding(tmp_path / "lock") + "time.sleep(60)", timeout_seconds=1)
        stopped("ended at the time limit of 1 s")
        assert is_free(tmp_path / "lock")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can find a daemon's parent")
def test_nothing_outlives_a_caller_that_is_killed(project, tmp_path):
    run_as_the_fix(project, holding(tmp_path / "lock") + "time.sleep(60)")
    call = f"Store.open({str(project.store.root)!r}, actor='agent').findings.check({project.id!r})"
    with subprocess.Popen([sys.executable, "-c", f"from signoff import Store; {call}"]) as caller:
        eventually(lambda: not is_free(tmp_path / "lock"))
        caller.kill()
    eventually(lambda: is_free(tmp_path / "lock"))


def test_a_flood_of_output_is_cut_to_its_end(project):
    run_as_the_fix(project, "print('x' * 20_000_000, 'the end')")
    output = project.complete(mode="inline").checks[0].evidence[0].output
    assert output.endswith("the end")
    assert len(output) < 5000
