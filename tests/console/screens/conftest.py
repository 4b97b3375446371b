import asyncio
import gc
from contextlib import asynccontextmanager

import pytest

from signoff.console.app import SignoffApp
from tests.console.driver import PATIENCE, Clock, Reviewer, Stopwatch, small_store


@pytest.fixture(autouse=True)
def collect_garbage_once():
    """Drawing makes so many small objects that the collector would take a quarter of the time."""
    gc.disable()
    yield
    gc.collect(0)
    gc.enable()


@pytest.fixture(autouse=True)
def keys_by_the_stopwatch(monkeypatch):
    monkeypatch.setattr(SignoffApp, "timer", Stopwatch())


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def store(tmp_path, clock):
    store = small_store(tmp_path / "memory", clock)
    yield store
    store.close()


@pytest.fixture
def agent(store):
    return store.acting_as("claude").changes


@pytest.fixture
def note(store):
    return lambda name: store.root / f"{name}.md"


@pytest.fixture
def preferences(tmp_path):
    return tmp_path / "config" / "console.json"


@pytest.fixture
def new_app(store, preferences, monkeypatch):
    def make(*, live=False):
        """Unless it is live, it follows the store only when a test says so, and never by chance."""
        if not live:
            monkeypatch.setattr("signoff.console.app.POLL_SECONDS", 10 * PATIENCE)
        return SignoffApp(store, preferences=preferences, watch=live)

    return make


@pytest.fixture
def console(new_app, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("signoff.console.screens.edge.screen.user_state_path", tmp_path.joinpath)

    @asynccontextmanager
    async def run(*keys, size=(120, 32), live=False):
        app = new_app(live=live)
        async with asyncio.timeout(3 * PATIENCE), app.run_test(size=size) as pilot:
            reviewer = Reviewer(pilot)
            await reviewer.settle()
            await reviewer.press(*keys)
            yield reviewer
            # A real run does this before it takes the screens apart, and `run_test` after.
            app.workers.cancel_all()

    return run


@pytest.fixture(
    params=[(80, 24), pytest.param((200, 60), marks=pytest.mark.slow)], ids=["80x24", "200x60"]
)
def looks_the_same(request, snap_compare, new_app, monkeypatch):
    """Whether the screen after some keys is its snapshot, at the smallest size and a large one."""
    monkeypatch.delenv("NO_COLOR", raising=False)

    def compare(*keys):
        async def drive(pilot):
            reviewer = Reviewer(pilot)
            await reviewer.settle()
            await reviewer.press(*keys)

        return snap_compare(new_app(), terminal_size=request.param, run_before=drive)

    return compare
