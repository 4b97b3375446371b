"""Writers that share a commit: each is told only what is durable, and fails alone."""

import errno
import gc
import os
import threading
from concurrent.futures import Future
from functools import partial

import pytest

from signoff import SignoffError
from signoff.core.ledger.records import Event
from tests.faults.harness import at_every_step, failing, kill, open_store, steps_of


@pytest.fixture
def sample(make_sample):
    return make_sample({"log": "# Log\n"})


def together(store, *works):
    """Their futures. All of them wait in the queue before the first is served."""
    queue = store.write_queue()
    with store._context.lock.held():
        return [queue.submit(work) for work in works]


def appending(store, text):
    return partial(store.acting_as("agent").changes.merge, "log", text)


def adding(store, note):
    return partial(store.acting_as("agent").changes.add, note, f"About {note}.\n")


def outcomes(futures):
    return [getattr(f.exception(), "code", f.exception()) or f.result().state for f in futures]


@pytest.fixture(autouse=True)
def _long_rounds(monkeypatch):
    monkeypatch.setattr("signoff.core.changes.write_queue._ROUND_SECONDS", 60)


def test_writers_that_wait_together_are_served_in_turn_by_one_commit(sample):
    def five(root):
        store = open_store(root)
        orders = [f.result() for f in together(store, *(appending(store, t) for t in "abcde"))]
        assert [order.id for order in store.changes.inbox()] == [order.id for order in orders]

    sample.store.close()
    assert steps_of(sample.root, five).count("commit") == 1


def test_a_queue_that_is_never_empty_keeps_nothing_of_past_writes(sample, monkeypatch):
    monkeypatch.setattr("signoff.core.changes.write_queue._ROUND_SECONDS", 0.0005)
    queue, done, counts = sample.store.write_queue(), threading.Event(), []

    def write(left):
        if left in (1000, 0):
            counts.append(sum(type(each) is Future for each in gc.get_objects()))
        queue.submit(partial(write, left - 1)) if left else done.set()

    queue.submit(partial(write, 1500))
    assert done.wait(30)
    assert counts[1] - counts[0] < 500


def test_nobody_is_told_before_the_commit(sample):
    reached, go_on = threading.Event(), threading.Event()
    first, _ = together(
        sample.store, appending(sample.store, "a"), lambda: reached.set() or go_on.wait(30)
    )
    reached.wait(30)
    early = first.done(), sample.reviewer.inbox()
    go_on.set()
    assert early == (False, [])
    assert [first.result().id] == [order.id for order in sample.reviewer.inbox()]


def test_a_refusal_a_bug_and_a_half_written_transaction_each_fail_alone(sample):
    store, bug = sample.store, KeyError("unknown")

    def half_written():
        lint = Event("lint.silenced", "agent", {})
        store._context.ledger.append(lint, Event("order.kept", "agent", {"id": "none"}))

    def crashing():
        raise bug

    head, missing = store.revision(), partial(sample.agent.merge, "missing", "x")
    works = appending(store, "a"), missing, half_written, crashing, appending(store, "b")
    told = outcomes(together(store, *works))
    assert told == ["pending", "note_not_found", "ledger_corrupt", bug, "pending"]
    assert store.revision() == head + 2


def test_a_caller_that_gave_up_is_not_served(sample):
    queue = sample.store.write_queue()
    with sample.store._context.lock.held():
        queue.submit(appending(sample.store, "a")).cancel()
        kept = queue.submit(appending(sample.store, "b"))
    assert [kept.result().id] == [order.id for order in sample.reviewer.inbox()]


def test_a_busy_store_refuses_all_who_wait(sample):
    sample.store._context.lock._wait_seconds = 0.05
    with sample.store._context.lock.held():
        futures = together(sample.store, *(appending(sample.store, text) for text in "ab"))
        assert outcomes(futures) == ["store_busy"] * 2


def test_a_ledger_that_is_replaced_during_a_round_acknowledges_nothing(sample):
    store, ledger = sample.store, sample.root / ".signoff/ledger.db"
    told = outcomes(
        together(store, appending(store, "a"), partial(ledger.unlink, missing_ok=True))[:1]
    )
    assert told == ["ledger_replaced"]


def test_with_a_scanner_no_writer_waits_for_another(sample):
    (sample.root / ".signoff/settings.toml").write_text("[scanner]\ncommand = ['true']\n")
    both = threading.Barrier(2, timeout=30)
    with open_store(sample.root) as store:
        assert {f.result() for f in together(store, both.wait, both.wait)} == {0, 1}


def mixed_round(root):
    """Each writer that is acknowledged leaves a link, which a kill cannot take back."""
    store = open_store(root)
    works = appending(store, "a"), adding(store, "new"), appending(store, "b")
    for number, future in enumerate(together(store, *works)):
        if not isinstance(future.exception(), SignoffError):
            os.symlink(future.result().id, root / f"told-{number}")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "lasting"),
    [(kill, False), (failing(errno.EIO), False), (failing(errno.ENOSPC), True)],
    ids=["killed", "one error", "a full disk"],
)
def test_at_every_step_what_was_acknowledged_is_kept_once(sample, fault, lasting):
    sample.store.close()

    def in_the_round(steps):
        return [number for number, step in enumerate(steps) if step != "create"]

    trials = at_every_step(
        sample.root, mixed_round, fault=fault, lasting=lasting, only=in_the_round
    )
    for root, outcome in trials:
        told = {link.name: os.readlink(link) for link in root.glob("told-*")}
        with open_store(root) as store:
            orders = {row.id: row for row in store.changes.inbox_rows()}
            orders |= {row.id: row for row in store.changes.history_rows()}
            assert set(told.values()) <= orders.keys()
            assert len(orders) <= 3
            is_added = any(row.state == "executed" for row in orders.values())
            assert (root / "new.md").exists() == is_added >= ("told-1" in told)
            store.upkeep.verify()
        if not (outcome.killed or lasting):
            assert len(told) >= 2
