"""SIGKILL before every durable step."""

import itertools
import json
import os
import random
import sqlite3
from contextlib import closing
from functools import cache, partial

import pytest

from signoff import Store
from tests.compatibility.stores import KEPT, MADE_AT, contents, unpacked
from tests.faults.harness import Child, at_every_step, copy_of, kill, open_store, steps_of
from tests.faults.scenes import NOTES, SCENES, staged
from tests.faults.soak import soak
from tests.stores import SampleStore, files_in

pytestmark = pytest.mark.slow


def append_by_hand(file):
    with file.open("a") as opened:
        opened.write("by hand\n")


def not_after_a_sync(steps, start=0):
    """A kill leaves the kernel's cache, so one just after a sync leaves what one before it does."""
    return [n for n in range(start, len(steps)) if n == start or steps[n - 1] != "fsync"]


@pytest.fixture(scope="module")
def wrecked(tmp_path_factory):
    """Gives a scene, and a fresh copy of each wreck that killing it can leave.

    The kills are made once. Those that differ only in a half-written file count as one.
    """

    @cache
    def kept(name, plain):
        folder = tmp_path_factory.mktemp("wrecks")
        scene, wrecks, last = staged(name, folder), [], None
        how = {"plain_renames": plain, "only": not_after_a_sync}
        for root, _ in at_every_step(scene.template, scene.operation, **how):
            left = {path: data for path, (data, _) in files_in(root).items() if ".part" not in path}
            shape = sorted((path.split(".signoff-")[0], data or b"") for path, data in left.items())
            if shape != last:
                wrecks.append(root.rename(folder / f"wreck-{len(wrecks)}"))
            last = shape
        assert len(wrecks) > 2
        return scene, wrecks

    def copies(name, plain=False):
        scene, wrecks = kept(name, plain)
        return scene, map(copy_of, wrecks)

    return copies


@pytest.mark.parametrize("plain", [False, True], ids=["renameat2", "plain renames"])
@pytest.mark.parametrize("name", SCENES)
def test_a_killed_write_is_done_whole_or_not_at_all(tmp_path, name, plain):
    scene = staged(name, tmp_path)
    # Up to the first call of `renameat2`, a system without it does the same.
    usual = steps_of(scene.template, scene.operation) if plain else ()
    start = usual.index("renameat2") if "renameat2" in usual else 0
    how = {"plain_renames": plain, "only": partial(not_after_a_sync, start=start)}
    done = []
    for root, outcome in at_every_step(scene.template, scene.operation, **how):
        assert outcome.killed
        left = files_in(root)
        for path in scene.paths:
            assert left.get(path) in (scene.before.files.get(path), scene.after.files.get(path))
        done.append(scene.settled(root) == scene.after)
    # There is one point of no return, and the kill just before the answer lies past it.
    assert done == sorted(done)
    assert (done[0], done[-1]) == (False, True)


@pytest.mark.parametrize(("name", "plain"), [("move", False), ("merge", True), ("undo add", True)])
def test_a_killed_recovery_is_recovered(wrecked, name, plain):
    scene, wrecks = wrecked(name, plain)

    def recover(root):
        open_store(root).close()

    for wreck in wrecks:
        trials = at_every_step(wreck, recover, plain_renames=plain, only=not_after_a_sync)
        first, *others = [scene.settled(root) for root, _ in trials]
        assert all(side == first for side in others)


@pytest.mark.parametrize(
    ("name", "plain"),
    [("add", False), ("merge", False), ("delete", False), ("move", False), ("group", True)],
)
def test_an_edit_between_the_kill_and_the_reopening_is_recorded_as_only_that(wrecked, name, plain):
    scene, wrecks = wrecked(name, plain)
    for wreck in wrecks:
        for path in scene.paths:
            if (wreck / path).exists():
                root = copy_of(wreck)
                append_by_hand(root / path)
                open_store(root).close()
                assert (root / path).read_text().endswith("by hand\n")
                scene.settled(root, by_hand=1)
                assert (root / path).read_bytes() == (wreck / path).read_bytes()


def test_edits_on_both_sides_of_a_half_made_move_are_all_kept(wrecked):
    _, wrecks = wrecked("move")
    for root in wrecks:
        for file in list(root.rglob("*.md")):
            append_by_hand(file)
        edited = {file: file.read_bytes() for file in root.rglob("*.md")}
        with open_store(root) as store:
            store.changes.scan()
            assert {file: file.read_bytes() for file in root.rglob("*.md")} == edited
            assert not list(root.rglob(".signoff-*"))
            store.upkeep.verify()


@pytest.mark.parametrize("kind", ["folder", "pipe", "link", "nothing"])
def test_recovery_leaves_alone_whatever_took_a_notes_place(wrecked, tmp_path, kind):
    _, wrecks = wrecked("group")
    elsewhere = tmp_path / "elsewhere.md"
    elsewhere.write_text(NOTES["index"])
    for root in wrecks:
        place = root / "index.md"
        place.unlink()
        if kind == "link":
            place.symlink_to(elsewhere)
        elif kind != "nothing":
            (os.mkdir if kind == "folder" else os.mkfifo)(place)
        with open_store(root) as store:
            assert store.changes.add("another", "text\n").state == "executed"
            assert place.is_symlink() if kind == "link" else not place.is_file()
            assert not list(root.rglob(".signoff-*"))
            store.upkeep.verify()
    assert elsewhere.read_text() == NOTES["index"]


def test_a_half_made_move_is_finished_even_if_its_scratch_files_were_cleaned_away(wrecked):
    scene, wrecks = wrecked("move")
    for root in wrecks:
        for scratch in list(root.rglob(".signoff-*")):
            scratch.unlink()
        scene.settled(root)


def test_scratch_files_are_gone_for_good_before_their_intent_is(tmp_path):
    scene = staged("merge", tmp_path)
    steps = [step for step in steps_of(scene.template, scene.operation) if step != "create"]
    assert steps[-4:] == ["unlink", "fsync", "commit", "return"]


def test_a_killed_proposal_that_needs_no_review_is_absent_pending_or_done(tmp_path):
    sample = SampleStore(tmp_path / "store", NOTES)
    sample.store.close()
    seen = set()
    for root, _ in at_every_step(sample.root, add_as_agent):
        with open_store(root) as store:
            seen.add((*(order.state for order in store.changes.log()), (root / "b.md").exists()))
            store.upkeep.verify()
    assert seen == {(False,), ("pending", False), ("executed", True)}


def add_as_agent(root):
    open_store(root, "agent").changes.add("b", "fresh\n")


def test_a_killed_init_changes_no_note_and_can_be_run_again(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "a.md").write_text("one\n")
    for root, _ in at_every_step(folder, lambda root: Store.init(root, actor="me").close()):
        with Store.init(root, actor="me") as store:
            assert files_in(root) == files_in(folder)
            assert (store.notes.count(), store.changes.log()) == (1, [])
            assert (root / ".signoff/.gitignore").read_text() == "*\n"
            store.upkeep.verify()


def test_a_killed_migration_from_format_1_is_done_whole_or_not_at_all(tmp_path):
    template = unpacked(KEPT / "format-1.tar.xz", tmp_path)
    stored = json.loads((tmp_path / "contents.json").read_text(encoding="utf-8"))

    def migrate(root, statements):
        """Dies inside the transaction, with a cache so small that its pages are on the disk."""
        real_connect, counted = sqlite3.connect, itertools.count(1)

        def connect(*arguments, **options):
            db = real_connect(*arguments, **options)
            db.execute("PRAGMA cache_size = 1")
            db.set_trace_callback(lambda sql: next(counted) == statements and kill(sql))
            return db

        sqlite3.connect = connect
        open_store(root).close()
        return next(counted)

    last = Child(partial(migrate, copy_of(template), None)).wait().value
    formats = []
    for statements in sorted({*range(1, last, last // 8), last - 1}):
        root = copy_of(template)
        assert Child(partial(migrate, root, statements)).wait().killed
        with closing(sqlite3.connect(root / ".signoff/ledger.db")) as db:
            formats += db.execute("PRAGMA user_version").fetchone()
        with Store.open(root, actor="reviewer", clock=lambda: MADE_AT) as store:
            assert contents(store) == stored
            store.upkeep.verify()
    assert formats == sorted(formats)
    assert formats.count(1) > 4


def test_the_soak_finds_nothing_in_a_few_kills_at_random_moments(tmp_path):
    assert soak(tmp_path, 5, random.Random(0))["kills"] == 5
