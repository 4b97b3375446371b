"""A person saves a note at each step of an accept."""

import os
import sys
import threading
import time

import pytest

from signoff.core.notes import durable_write
from tests.faults.harness import at_every_step, open_store, trial_of
from tests.faults.scenes import NOTES, staged

pytestmark = pytest.mark.slow

LINE = b"by hand\n"


def in_place(file):
    file.write_bytes(contents(file) + LINE)


def appending(file):
    with file.open("ab") as opened:
        opened.write(LINE)


def atomically(file):
    file.with_name("saving").write_bytes(contents(file) + LINE)
    file.with_name("saving").replace(file)


def contents(file):
    return file.read_bytes() if file.exists() else b""


def holders(root):
    """The notes that hold the person's line, once the ledger has caught up with all of them."""
    with open_store(root) as store:
        store.changes.scan()
        store.upkeep.verify()
        assert not list(root.rglob(".signoff-*"))
        found = [note.id for note in store.notes.list() if LINE in store.notes.read_bytes(note.id)]
        waiting = {order.target for order in store.changes.inbox()}
    assert all(note in waiting for note in found if "saved during write" in note)
    return found


def saves(scene, path, save, *, plain=False):
    """For each step: its name, the store, and the outcome when the person saves just before it."""
    file = trial_of(scene.template) / path

    def editor(step):
        file.parent.mkdir(parents=True, exist_ok=True)
        save(file)

    trials = at_every_step(scene.template, scene.operation, fault=editor, plain_renames=plain)
    for number, (root, outcome) in enumerate(trials):
        yield outcome.steps[number], root, outcome


@pytest.mark.parametrize("plain", [False, True], ids=["renameat2", "plain renames"])
@pytest.mark.parametrize("save", [in_place, appending, atomically])
def test_a_save_at_any_step_is_merged_with_the_order(tmp_path, save, plain):
    scene = staged("merge", tmp_path)
    lost_at = []
    for step, root, outcome in saves(scene, "a.md", save, plain=plain):
        assert outcome.acknowledged
        text = (root / "a.md").read_bytes()
        assert text.count(b"an item") == 1
        if holders(root) != ["a"] or text.count(LINE) != 1:
            lost_at.append(step)
    # The one window that the manual states for systems that cannot swap two files.
    assert lost_at == (["replace"] if plain and save is atomically else [])


@pytest.mark.parametrize(
    ("name", "path", "save"),
    [
        ("delete", "sub/fan.md", appending),
        ("delete", "sub/fan.md", atomically),
        ("add", "new/deep/b.md", in_place),
        ("move", "a.md", atomically),
        ("group", "index.md", appending),
        ("undo merge", "a.md", in_place),
    ],
)
def test_a_save_at_any_step_is_kept_whatever_the_action(tmp_path, name, path, save):
    scene = staged(name, tmp_path)
    for _, root, outcome in saves(scene, path, save):
        assert outcome.acknowledged or outcome.error.code == "target_changed"
        [holder] = holders(root)
        assert "saved during write" not in holder
        with open_store(root) as store:
            states = {store.changes.get(order).state for order in scene.orders}
        assert states == (scene.after if outcome.acknowledged else scene.before).states


def test_a_note_deleted_at_any_step_of_its_move_stays_deleted_or_has_moved(tmp_path):
    scene = staged("move", tmp_path)
    for _, root, outcome in saves(scene, "a.md", lambda file: file.unlink(missing_ok=True)):
        moved = outcome.acknowledged
        assert (root / "new/b.md").exists() == moved
        assert ((root / "index.md").read_text() == NOTES["index"]) != moved


def test_a_write_through_a_file_kept_open_is_saved_until_the_old_file_goes(tmp_path, monkeypatch):
    monkeypatch.setattr(durable_write, "PATIENCE_SECONDS", 0)
    scene = staged("merge", tmp_path)
    kept_open = []

    def accept(root):
        kept_open.append(os.open(root / "a.md", os.O_WRONLY | os.O_APPEND))
        scene.operation(root)

    trials = at_every_step(scene.template, accept, fault=lambda _: os.write(kept_open[0], LINE))
    fates = [(outcome.steps[n], holders(root)) for n, (root, outcome) in enumerate(trials)]
    too_late = [step for step, found in fates if not found]
    assert too_late == ["unlink", "create", "fsync", "commit", "return"]
    assert sum("saved during write" in "".join(found) for _, found in fates) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who has a file open")
def test_a_program_that_is_in_the_middle_of_saving_is_waited_for(make_sample, monkeypatch):
    monkeypatch.setattr(durable_write, "PATIENCE_SECONDS", 60)
    sample = make_sample({"a": "one\n"})
    order = sample.agent.merge("a", "an item")
    accepting = threading.Thread(target=sample.reviewer.accept, args=[order.id])
    with sample.file("a").open("ab") as file:
        accepting.start()
        while accepting.is_alive() and "an item" not in sample.read("a"):
            time.sleep(0.001)
        accepting.join(0.2)
        file.write(LINE)
    accepting.join()
    assert sample.read("a") == f"one\nby hand\n- (2026-03-02 order {order.id}) an item\n"


def test_a_program_that_never_stops_saving_gets_the_accept_refused(tmp_path):
    scene = staged("merge", tmp_path)
    file = trial_of(scene.template) / "a.md"
    how = {"fault": lambda step: appending(file), "lasting": True}
    root, outcome = next(at_every_step(scene.template, scene.operation, **how))
    assert outcome.error.code == "target_changed"
    assert file.read_bytes() == NOTES["a"].encode() + LINE * len(outcome.steps)
    assert holders(root) == ["a"]
