"""A long run must give what its orders give when they are undone one by one."""

import random
import shutil

import pytest

from signoff import Store
from signoff.core.changes.undo import intact
from tests.stores import SampleStore

pytestmark = pytest.mark.slow

FILLER = "".join(f"Filler line {n}, which takes the note past one chunk.\n" for n in range(400))
STARTS = [
    "# Log\n\nfirst\n",
    "---\nimportance: 0.10\n---\n# Log\n",
    "\ufeff---\r\ntags: [log]\r\n---\r\n# Log\r\nno final newline",
    f"---\ntags: [log]\n---\n{FILLER}",
]


def busy_note(root, seed, steps=40):
    """Two agents and a person merge, append, insert, reword, remove and set."""
    chance, start = random.Random(seed), STARTS[seed % len(STARTS)]
    sample, end = SampleStore(root, {"log": start}), "\r\n" if "\r" in start else "\n"
    for number in range(steps):
        by, lines = chance.choice(["ann", "ann", "bob"]), sample.read("log").split(end)
        body = lines.index("---", 1) + 1 if "---" in lines[1:] else 0
        at = chance.randrange(body, len(lines))
        word = chance.randbytes(6).hex()
        match chance.choice("mmmmaaiiwrs"):
            case "m":
                sample.do("merge", "log", word + chance.choice(["", "\nand more"]), by=by)
                continue
            case "s":
                sample.do("set", "log", importance=(number + 1) / 1000, by="bob")
                continue
            case "a":
                lines.insert(len(lines) - (not lines[-1]), word)
            case "w" if lines[at]:
                lines[at] = word
            case "r" if lines[at] and len(lines) > body + 3:
                del lines[at]
            case _:
                lines.insert(at, word)
        if chance.random() < 0.2:
            sample.write("log", end.join(lines))
            sample.reviewer.scan()
        else:
            sample.do("rewrite", "log", end.join(lines), by=by)
    return sample


def undoable(sample, actor):
    """The actor's orders that meet no conflict, when they are undone one by one on a copy."""
    copy = shutil.copytree(sample.root, sample.root.with_name("copy"))
    with Store.open(copy, actor="reviewer") as store:
        ids = []
        for order in store.changes.rollbackable(actor=actor):
            if store.changes.rollback_status(order.id) != "conflict":
                store.changes.rollback(order.id)
                ids.append(order.id)
        return ids, (copy / "log.md").read_bytes().decode()


@pytest.mark.parametrize("seed", range(4))
def test_a_long_run_equals_its_orders_one_by_one_and_can_be_undone(tmp_path, monkeypatch, seed):
    sample = busy_note(tmp_path / "store", seed)
    was, authors = sample.read("log"), sample.reviewer.blame("log")
    ids, one_by_one = undoable(sample, "ann")
    monkeypatch.setattr(intact, "LONG_RUN", 2)
    for order in sample.reviewer.rollbackable():
        assert order.rollback_status == sample.reviewer.rollback_status(order.id)
    [previewed] = sample.reviewer.preview_rollback(*ids).diffs
    made = sample.reviewer.rollback(*ids).orders
    assert sample.read("log") == previewed.new.decode() == one_by_one
    assert [order.undoes for order in made] == ids
    assert [order.meta.covers for order in made if order.files] == [len(ids)]
    sample.reviewer.rollback(made[0].id)
    assert sample.read("log") == was
    assert sample.reviewer.blame("log") == authors
    assert {sample.reviewer.get(id_).state for id_ in ids} == {"executed"}


@pytest.fixture
def log(make_sample):
    sample = make_sample({"log": "---\ntags: [log]\n---\n# Log\n", "other": "[[log]]\n"})
    for number in range(22):
        sample.do("merge", "log", f"from ann {number}", by="ann")
        sample.do("merge", "log", f"from bob {number}", by="bob")
    return sample


def test_a_long_run_tells_its_progress_and_stores_one_version(log):
    told, stored = [], len(list(log.store._context.blobs.versions()))
    log.reviewer.rollback(*log.reviewer.done_by("ann"), progress=lambda *both: told.append(both))
    assert told[-22:] == [(done, 22) for done in range(1, 23)]
    assert len(list(log.store._context.blobs.versions())) == stored + 1
    assert "from ann" not in log.read("log")
    assert "merge_count: 22\n" in log.read("log")
    log.reviewer.rollback(*log.reviewer.done_by("bob"))
    assert log.read("log") == "---\ntags: [log]\n---\n# Log\n"


def test_a_long_run_is_reinstated_after_later_work(log):
    was = log.read("log")
    made = log.reviewer.rollback(*log.reviewer.done_by("ann")).orders
    later = log.do("merge", "log", "later", by="bob")
    log.reviewer.rollback(made[5].id)
    assert "merge_count: 45\n" in log.read("log")
    log.reviewer.rollback(later.id)
    assert log.read("log") == was


def test_one_more_rollback_does_not_bring_back_what_a_long_run_undid(log):
    log.reviewer.rollback(*log.reviewer.done_by("ann"))
    log.reviewer.rollback(log.reviewer.rollbackable(actor="bob")[0].id)
    assert "from ann" not in log.read("log")
    assert log.read("log").count("from bob") == 21


def test_a_long_run_follows_a_rename_that_is_undone_with_it(log):
    log.do("move", "log", "diary", by="ann")
    log.do("merge", "diary", "from ann, last", by="ann")
    was = log.files()
    made = log.reviewer.rollback(*log.reviewer.done_by("ann")).orders
    assert (log.read("log").count("from bob"), log.read("log").count("from ann")) == (22, 0)
    assert log.read("other") == "[[log]]\n"
    log.reviewer.rollback(*(order.id for order in made))
    assert log.files() == was


def test_a_long_run_refuses_a_conflict_and_a_lost_version(log):
    line = log.read("log").split("\n")[8]
    log.do("rewrite", "log", log.read("log").replace("# Log", "# Ann's title"), by="ann")
    log.edit("log", "# Ann's title", "# Bob's heading")
    with log.refuses("rollback_conflict"):
        log.reviewer.rollback(*log.reviewer.done_by("ann"))
    assert line in log.read("log")
    lost = log.reviewer.rollbackable(actor="bob")[9]
    with log.store._context.db.transaction():
        log.store._context.blobs.drop([lost.before])
    assert log.reviewer.rollbackable(actor="bob")[9].rollback_status == "expired"
    with log.refuses("preimage_missing"):
        log.reviewer.rollback(*log.reviewer.done_by("bob"))


def test_identical_lines_are_taken_out_one_for_each_order(make_sample):
    sample = make_sample({"log": "# Log\n"})
    for by in ("ann", "bob") * 22:
        sample.do("rewrite", "log", sample.read("log") + "done\n", by=by)
    sample.reviewer.rollback(*sample.reviewer.done_by("ann"))
    assert sample.read("log") == "# Log\n" + "done\n" * 22
    assert {line.actor for line in sample.reviewer.blame("log")[1:]} == {"bob"}
    sample.reviewer.rollback(*sample.reviewer.done_by("bob"))
    assert sample.read("log") == "# Log\n"
