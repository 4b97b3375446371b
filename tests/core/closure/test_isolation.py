"""What a repository's code can do to the machine. Every path here is the test's own."""

import fcntl
import shutil
import subprocess
import sys
import time

import pytest

from signoff.core.closure.sandbox import isolation
from signoff.core.closure.settings import ClosureSettings
from tests.core.closure.projects import (
    FAULTY,
    FIX,
    GREP,
    SOUND,
    STILL_FAULTY,
    TESTED,
    command,
    make_environment,
    only,
)
from tests.stores import files_in

INLINE = {"allow_inline": True}
RUN = "src/runner/run.py"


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
    assert isolation.chosen(ClosureSettings()) == "compared"
    refused("verifier_failed", isolation.chosen, ClosureSettings(sandbox="landlock"))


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


def test_a_hanging_test_is_ended(project, stopped):
    project.commit({RUN: "import time\ntime.sleep(60)\n"})
    project.file(only(TESTED, timeout_seconds=0.5, **INLINE))
    stopped("ended at the time limit of 0.5 s")


def test_a_flood_of_output_is_cut_to_its_end(project):
    run_as_the_fix(project, "print('x' * 20_000_000, 'the end')")
    output = project.complete(mode="inline").checks[0].evidence[0].output
    assert output.endswith("the end")
    assert len(output) < 5000


def test_a_pattern_that_backtracks_without_end_is_ended(project, stopped, refused):
    terms = only(GREP | {"verification_pattern": "^(a+)+$"}, timeout_seconds=0.4, **INLINE)
    project.file(terms)
    project.commit({"src/data.txt": "a" * 60 + "b\n"})
    stopped("the search for ^(a+)+$ was ended at the limit", "closure_failed")
    assert "was ended" in refused("contract_invalid", project.file, terms).message


@pytest.mark.parametrize("sandbox", ["none"])
@pytest.mark.parametrize("selector", ["--junitxml={}", "tests; touch {}", "@options"])
def test_a_selector_stays_an_argument(project, stopped, tmp_path, selector):
    mark = tmp_path / "mark"
    project.commit(FIX | {"options": f"--junitxml={mark}\n"})
    project.file(only(TESTED | {"test_selector": selector.format(mark)}, **INLINE))
    verdict = stopped("not collected")
    assert f"not found: ./{selector.format(mark)}" in verdict.checks[0].evidence[0].output
    assert not mark.exists()


def test_the_repositorys_git_settings_run_nothing(project, tmp_path):
    project.file(only(GREP))
    project.commit(FIX | {".gitattributes": "* filter=x diff=x\n"})
    for key in ("core.fsmonitor", "filter.x.smudge", "filter.x.clean", "diff.x.textconv"):
        project.git("config", key, f"touch {tmp_path / 'mark'}")
    changed = project.reviewer.patch(project.check())
    assert [(each.old, each.new) for each in changed if each.path == RUN] == [(FAULTY, SOUND)]
    assert not (tmp_path / "mark").exists()


def test_a_commit_with_a_path_that_leaves_the_export_is_refused(project, refused):
    project.file(only(GREP))
    tree = project.git("mktree", given=f"040000 tree {project.git('rev-parse', 'HEAD:docs')}\t..\n")
    commit = project.git("commit-tree", "-m", "Out", "-p", "HEAD", tree)
    assert "unsafe path" in refused("repository_invalid", project.check, commit=commit).message


FINDER = """\
import importlib.util, sys
class Finder:
    def find_spec(name, path=None, target=None):
        if name == "runner":
            return importlib.util.spec_from_file_location(name, {!r})
sys.meta_path.insert(0, Finder)
"""


@pytest.mark.parametrize("style", ["path", "finder"])
def test_an_editable_install_is_tested_at_the_commit(project, stopped, style):
    packages = make_environment(project.root / ".venv")
    source = project.root / "src"
    (packages / "finder.py").write_text(FINDER.format(str(source / "runner" / "__init__.py")))
    (packages / "runner.pth").write_text(f"{source}\n" if style == "path" else "import finder\n")
    script = "from runner import run; assert 'shell' not in open(run.__file__).read()"
    project.python = None
    project.commit({".gitignore": ".venv\n__pycache__\n", RUN: STILL_FAULTY})
    finding = project.file(only(TESTED, command("python", "-c", script), **INLINE))
    assert finding.contract.terms.python == ".venv/bin/python"

    project.commit({"docs/usage.md": "Safe.\n"})
    project.write(FIX)
    subprocess.run([project.root / ".venv/bin/python", "-B", "-c", script], check=True)
    verdict = stopped("test_semicolon failed")
    assert [each.status for each in verdict.checks[0].evidence] == ["failed", "failed"]

    project.commit(FIX)
    project.write({RUN: STILL_FAULTY})
    assert project.check().status == "passed"


PLUGIN = {"old-1.dist-info/entry_points.txt": "[pytest11]\nold = old_plugin\n", "old_plugin.py": ""}


@pytest.fixture
def own_environment(project):
    """The path of the packages in a .venv that git ignores, once a contract is signed."""
    packages = make_environment(project.root / ".venv").relative_to(project.root)
    files = PLUGIN | {"old.pth": "import old_hook\n", "old_hook.py": ""}
    project.write({packages / name: text for name, text in files.items()})
    project.python = None
    project.commit({".gitignore": ".venv\n"})
    project.file(only(TESTED, **INLINE))
    project.commit(FIX)
    return packages


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("new.pth", "import os\n"),
        ("old.pth", None),
        ("old_hook.py", "import os\n"),
        ("sitecustomize.py", ""),
        ("usercustomize.py", ""),
        ("new-1.dist-info/entry_points.txt", "[pytest11]\nnew = colorsys\n"),
        ("old_plugin.py", "import os\n"),
    ],
)
def test_what_the_interpreter_loads_unasked_must_be_as_signed(
    project, stopped, own_environment, name, text
):
    project.write({own_environment / name: text})
    verdict = stopped(str(own_environment / name), "closure_failed")
    assert [c.id for c in verdict.checks if c.status == "failed"] == ["consensus_respected"]


def test_signing_again_accepts_an_environment_and_an_ordinary_package_needs_no_signing(
    project, own_environment
):
    project.write({own_environment / "new.pth": "import os\n"})
    assert project.check().status == "failed"
    project.reviewer.amend(project.id, only(TESTED))
    ordinary = {
        "tool/__init__.py": "",
        "tool-1.dist-info/entry_points.txt": "[console_scripts]\ntool = tool:main\n",
        "__pycache__/old_hook.cpython-30.pyc": "",
    }
    project.write({own_environment / name: text for name, text in ordinary.items()})
    assert project.check().status == "passed"


@pytest.mark.skipif(not shutil.which("cc", path="/usr/bin"), reason="there is no C compiler")
def test_a_project_in_c_passes_through_command(project):
    check = '#include "sum.c"\n#include <stdio.h>\nint main() { printf("sum %d", sum(2, 3)); }\n'
    project.commit({"sum.c": "int sum(int a, int b) { return a - b; }\n", "check.c": check})
    criterion = command("sh", "-c", "cc check.c && ./a.out", expected_output="sum 5")
    assert project.file(only(criterion, frozen=["check.c"])).contract.warnings == ()
    project.commit({"sum.c": "int sum(int a, int b) { return a + b; }\n"})
    assert project.complete().checks[0].evidence[0].output == "sum 5"
    assert project.finding.state == "fixed"
