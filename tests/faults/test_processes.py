"""Many processes on one store."""

import os
import random
import re
import signal
from collections import Counter
from contextlib import suppress

import pytest

from signoff import SignoffError
from tests.faults.harness import Child, at_every_step, copy_of, open_store, run, steps_of, trial_of
from tests.faults.scenes import staged
from tests.stores import SampleStore

pytestmark = pytest.mark.slow

COUNTED = "---\ntitle: shared\n---\n"


def together(*works):
    outcomes = [child.wait() for child in [Child(work) for work in works]]
    assert [outcome.error for outcome in outcomes if not outcome.acknowledged] == []
    return [outcome.value for outcome in outcomes]


def closed_sample(tmp_path, *notes):
    sample = SampleStore(tmp_path / "store", dict.fromkeys(notes, COUNTED))
    sample.store.close()
    return sample


def items(sample, *notes):
    return Counter(re.findall(r"item \d+-\d+", "".join(map(sample.read, notes))))


def test_two_processes_append_ten_times_each_and_all_twenty_are_kept(tmp_path):
    sample = closed_sample(tmp_path, "a")

    def append(worker):
        changes = open_store(sample.root).changes
        for n in range(10):
            changes.merge("a", f"item {worker}-{n}", accept=True)

    together(lambda: append(0), lambda: append(1))
    assert items(sample, "a") == Counter(f"item {w}-{n}" for w in range(2) for n in range(10))
    assert "merge_count: 20\n" in sample.read("a")


def test_eight_processes_lose_no_change_and_apply_none_twice(tmp_path):
    sample = closed_sample(tmp_path, "a", "b")

    def work(worker):
        """Propose, then accept and roll back whatever is there, whoever proposed it."""
        choose, store = random.Random(worker), open_store(sample.root)
        changes, proposed, accepted, undone = store.changes, {}, [], []
        for n in range(10):
            item = f"item {worker}-{n}"
            order = store.acting_as(f"agent{worker}").changes.merge(choose.choice("ab"), item)
            proposed[order.id] = item
            for row in changes.inbox_rows():
                try:
                    accepted += [order.id for order in changes.accept(row.id)]
                except SignoffError as error:
                    if error.code != "already_decided":
                        raise
            if n % 2:
                latest = next(row for row in changes.history_rows() if row.kind == "mutation")
                if not changes.rollback(latest.id).replayed:
                    undone.append(latest.id)
        return proposed, accepted, undone

    reports = together(*(lambda worker=worker: work(worker) for worker in range(8)))
    proposed = {order: item for report in reports for order, item in report[0].items()}
    accepted, undone = (Counter(o for report in reports for o in report[n]) for n in (1, 2))
    assert (len(proposed), accepted) == (80, Counter(list(proposed)))
    assert set(undone.values()) == {1}
    assert items(sample, "a", "b") == Counter(proposed[order] for order in accepted - undone)
    for note in "ab":
        assert f"merge_count: {items(sample, note).total()}\n" in sample.read(note)
    assert sample.reviewer.scan().orders == []
    sample.store.upkeep.verify()
    sample.reviewer.rollback(*proposed)
    assert sample.read("a") == sample.read("b") == COUNTED


def test_a_store_that_is_already_open_takes_over_from_a_killed_holder_of_the_lock(tmp_path):
    scene = staged("merge", tmp_path)

    def survivor(root):
        changes = open_store(root).changes
        os.kill(os.getpid(), signal.SIGSTOP)
        with suppress(SignoffError):
            changes.accept(*scene.orders)
        return changes.merge("index", "waits").state

    root = trial_of(scene.template)
    for number in range(len(steps_of(scene.template, scene.operation))):
        copy_of(scene.template)
        waiting = Child(lambda: survivor(root))
        os.waitpid(waiting.pid, os.WUNTRACED)
        assert run(lambda: scene.operation(root), at=number).killed
        os.kill(waiting.pid, signal.SIGCONT)
        assert waiting.wait().value == "pending"
        assert scene.settled(root) == scene.after


def test_a_reader_neither_waits_for_a_live_writer_nor_settles_its_write(tmp_path):
    scene = staged("group", tmp_path)
    root = trial_of(scene.template)

    def read(step):
        with open_store(root) as store:
            assert store.notes.read("index").text.startswith("- [[a]]\n")
            assert len({order.state for order in store.changes.log()}) == 1

    for _, outcome in at_every_step(scene.template, scene.operation, fault=read):
        assert outcome.acknowledged
        assert scene.settled(root) == scene.after
