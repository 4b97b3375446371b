"""Quitting while work is under way."""

import asyncio
import gc
import threading
import warnings

from textual.messages import ExitApp

from signoff.console.screens.inbox.screen import InboxScreen
from signoff.core.api import ErrorCode, SignoffError
from tests.console.driver import PATIENCE, THURSDAYS, Reviewer


async def test_work_that_is_cancelled_before_it_starts_prints_no_warning(console, agent):
    agent.rewrite("deploy", THURSDAYS)
    async with console() as reviewer:
        # What earlier tests left behind must not warn here.
        gc.collect()
        agent.move("style", "taste")
        reviewer.app.screen.relist()
        with warnings.catch_warnings(record=True) as warned:
            warnings.simplefilter("always", RuntimeWarning)
            await reviewer.app.catch_up()
            reviewer.app.screen.rows_shown()
            reviewer.app.workers.cancel_all()
            await reviewer.pilot.pause(0)
            await reviewer.until(lambda: not reviewer.app.workers)
            gc.collect()
    assert [str(each.message) for each in warned if each.category is RuntimeWarning] == []


async def test_a_tab_that_gets_a_message_after_the_quit_starts_no_work(new_app, monkeypatch):
    """Such work would outlive the tab's widgets, and fail on finding none."""
    app, reads = new_app(), []

    async def quit_then_relist(pilot):
        await Reviewer(pilot).settle()
        monkeypatch.setattr(InboxScreen, "read_rows", lambda *_: reads.append("rows") or [])
        # As when a browser's page is closed.
        app.post_message(ExitApp())
        while app.is_running:
            await asyncio.sleep(0.01)
        app.screen.relist()
        await asyncio.gather(*(each.wait() for each in app.workers), return_exceptions=True)

    await app.run_async(headless=True, auto_pilot=quit_then_relist)
    assert reads == []


async def test_a_decision_made_during_a_reading_is_not_lost(new_app, store, agent, monkeypatch):
    monkeypatch.setattr("signoff.console.screens.shell._QUIT_WAITS_SECONDS", PATIENCE)
    order = agent.rewrite("deploy", THURSDAYS)
    app, may_read, read_rows = new_app(), threading.Event(), InboxScreen.read_rows

    def read_late(*arguments):
        may_read.wait(PATIENCE)
        return read_rows(*arguments)

    async def accept_and_quit(pilot):
        reviewer = Reviewer(pilot)
        await reviewer.settle()
        monkeypatch.setattr(InboxScreen, "read_rows", read_late)
        agent.move("style", "taste")
        await app.catch_up()
        app.timer.seconds += 1
        for key in "aq":
            app.post_message(reviewer.key_event(key))
        asyncio.get_running_loop().call_later(0.5, may_read.set)

    await app.run_async(headless=True, auto_pilot=accept_and_quit)
    assert (app.return_code, store.changes.get(order.id).state) == (0, "executed")


async def test_quitting_does_not_wait_for_long_work_without_end(new_app, monkeypatch):
    monkeypatch.setattr("signoff.console.screens.shell._QUIT_WAITS_SECONDS", 0.1)
    app, has_quit, ended = new_app(), threading.Event(), []

    async def start_and_quit(pilot):
        reviewer = Reviewer(pilot)
        await reviewer.settle()
        app.screen.perform(lambda: has_quit.wait(PATIENCE), ended.append)
        app.post_message(reviewer.key_event("q"))

    await app.run_async(headless=True, auto_pilot=start_and_quit)
    has_quit.set()
    assert (app.return_code, ended) == (0, [])


async def test_a_store_that_fails_as_a_tab_opens_gives_one_message(new_app, monkeypatch, capsys):
    app = new_app()

    def fail():
        raise SignoffError(ErrorCode.NO_STORE, "The store is gone.", "Put it back.")

    async def open_and_fail(pilot):
        await Reviewer(pilot).settle()
        # The failure comes at once, so that it falls between the tab's creation and its mounting.
        monkeypatch.setattr("signoff.console.app.asyncio.to_thread", lambda _: fail())
        app.switch_mode("History")
        await app.catch_up()
        await app.catch_up()

    await app.run_async(headless=True, auto_pilot=open_and_fail)
    assert (app.return_code, capsys.readouterr().err) == (1, "The store is gone. Put it back.\n")


async def test_a_key_typed_after_the_quit_opens_nothing(new_app):
    app, opened = new_app(), []

    async def quit_then_open_the_palette(pilot):
        reviewer = Reviewer(pilot)
        await reviewer.settle()
        app.screen_change_signal.subscribe(app, opened.append, immediate=True)
        for key in ("ctrl+q", "ctrl+p"):
            app.post_message(reviewer.key_event(key))

    await app.run_async(headless=True, auto_pilot=quit_then_open_the_palette)
    assert (app.return_code, opened) == (0, [])
