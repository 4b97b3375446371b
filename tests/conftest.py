import gc
import os
import shutil

import pytest
from hypothesis import settings

from tests.bytecode import compile_source

pytest.register_assert_rewrite(
    "tests.stores",
    "tests.clients.jail",
    "tests.core.integrations.hook.client",
    "tests.faults.harness",
    "tests.faults.scenes",
    "tests.core.edge.board",
    "tests.core.integrations.mcp.agent",
    "tests.console.cli.program",
    "tests.console.cli.commands.goals.work",
)

# These need outside programs, and have steps of their own in `.ci/run`.
collect_ignore = ["browser", "clients", "languages"]

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.register_profile("long", max_examples=20_000, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, as tests also wait for the disk and for other processes."""
    return (yield) + 1


def pytest_sessionstart(session):
    """Where Python keeps no bytecode, each process that a test starts would compile the source."""
    if not hasattr(session.config, "workerinput"):
        compile_source()


@pytest.fixture(autouse=True)
def _own_list_of_stores(tmp_path_factory):
    """No test reads or writes the real user's list, or another test's."""
    folder = tmp_path_factory.getbasetemp() / "state" / os.urandom(8).hex()
    os.environ["XDG_STATE_HOME"] = str(folder)


@pytest.fixture
def make_sample(tmp_path):
    """Makes a `SampleStore` on a folder that holds the given notes, by id."""
    from tests.stores import SampleStore

    return lambda notes=(): SampleStore(tmp_path / "store", notes)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """On a machine with only Python, a test that starts git is skipped."""
    report = yield
    error = call.excinfo and call.excinfo.value
    if isinstance(error, FileNotFoundError) and error.filename == "git" and not shutil.which("git"):
        report.outcome, report.longrepr = "skipped", (str(item.path), item.location[1], "no git")
    return report


def pytest_collection_finish():
    """All that is imported by now lives on, so the collector need not search it time and again."""
    gc.freeze()
    gc.set_threshold(50_000)
