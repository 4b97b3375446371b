"""What a release offered keeps working, and what it stored opens whole."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from signoff import Store
from signoff.core.ledger import schema
from tests.compatibility.stores import KEPT, MADE_AT, contents, unpacked
from tests.compatibility.surface import REQUIRES, promised, surface


@pytest.fixture(params=range(1, schema.VERSION + 1), ids=lambda number: f"format {number}")
def kept(request, tmp_path):
    root = unpacked(KEPT / f"format-{request.param}.tar.xz", tmp_path)
    with Store.open(root, actor="reviewer", clock=lambda: MADE_AT) as store:
        yield store


def test_a_kept_store_opens_whole(kept, tmp_path):
    assert contents(kept) == json.loads((tmp_path / "contents.json").read_text(encoding="utf-8"))
    assert kept.changes.scan().orders == []
    assert kept.upkeep.verify().records == kept.revision()
    assert kept.recall.search("deploy")


def test_a_kept_store_goes_on_working(kept):
    oldest = kept.changes.inbox(limit=1)[0]
    assert kept.changes.accept(oldest.id)[0].state == "executed"
    undone = kept.changes.rollback(*kept.changes.done_by("web-reader"))
    assert len(undone.orders) > 1
    assert kept.upkeep.verify().records == kept.revision()


def test_a_kept_backup_restores(kept, tmp_path):
    Store.restore(kept.backups.list()[-1].path, tmp_path / "restored")
    with Store.open(tmp_path / "restored", actor="reviewer", clock=lambda: MADE_AT) as restored:
        assert contents(restored) | {"backups": []} == contents(kept) | {"backups": []}


def test_a_kept_store_ends_up_with_the_tables_of_a_new_one(kept, tmp_path):
    """It fails when a released format's SQL is edited, where a new version is due."""

    def tables(store):
        with closing(sqlite3.connect(store.root / ".signoff/ledger.db")) as db:
            return set(
                db.execute("SELECT name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite%'")
            )

    assert tables(kept) == tables(Store.init(tmp_path / "new", actor="reviewer"))


def test_the_public_surface_has_lost_nothing_and_asks_for_nothing_more():
    was, now = promised(), surface()
    made_optional = {fact.replace(" takes ", REQUIRES) for fact in now}
    assert sorted(was - now - made_optional) == []
    newly_required = [f for f in now - was if REQUIRES in f and f.partition(REQUIRES)[0] in was]
    assert newly_required == []
    assert sorted(now - was) == [], "To promise these: python -m tests.compatibility.surface"


def _undone_in_format_1(root):
    """Text that an order of the kept store added, and that was rolled back there."""
    with Store.open(root, actor="reviewer") as store:
        undone = next(o for o in store.changes.log() if o.state == "rolled_back")
        diff = store.changes.get(undone.id).diff
    return "\n".join(line[1:] for line in diff.splitlines()[2:] if line.startswith("+"))


@pytest.mark.parametrize("from_backup", [False, True])
def test_text_that_was_undone_in_format_1_is_known_when_it_comes_back(tmp_path, from_backup):
    root = unpacked(KEPT / "format-1.tar.xz", tmp_path)
    text = _undone_in_format_1(root)
    if from_backup:
        with Store.open(root, actor="reviewer") as store:
            root = Store.restore(store.backups.list()[-1].path, tmp_path / "restored").root
    with Store.open(root, actor="agent") as store:
        assert "undone_before" in store.changes.add("again", text).flags


def test_links_that_format_1_did_not_know_are_indexed_when_it_is_opened(tmp_path):
    root = unpacked(KEPT / "format-1.tar.xz", tmp_path)
    with closing(sqlite3.connect(root / ".signoff/ledger.db")) as db, db:
        assert db.execute("DELETE FROM links").rowcount
    with Store.open(root, actor="reviewer") as store:
        assert any(store.notes.read(note.id).backlinks for note in store.notes.list())
        store.upkeep.verify()


def test_two_programs_may_open_a_store_of_format_1_at_once(tmp_path):
    root = unpacked(KEPT / "format-1.tar.xz", tmp_path)
    opening = "import sys, signoff; signoff.Store.open(sys.argv[1], actor='a').upkeep.verify()"
    programs = [subprocess.Popen([sys.executable, "-c", opening, root]) for _ in range(2)]
    assert [program.wait() for program in programs] == [0, 0]


READ_ALL = """
import sys, signoff
store = signoff.Store.open(sys.argv[1], actor="reviewer")
assert [store.changes.review(order.id) for order in store.changes.inbox(by_risk=True)]
assert store.upkeep.verify().records == store.revision()
assert store.recall.search("How are the deploys done?")
"""


@pytest.mark.parametrize(("number", "shut"), [(1, "ledger.db"), (1, "lock"), (2, "ledger.db")])
def test_an_older_store_that_cannot_be_written_is_read_as_it_is(tmp_path, number, shut):
    root = unpacked(KEPT / f"format-{number}.tar.xz", tmp_path)
    (root / ".signoff" / shut).chmod(0o444)
    command = [sys.executable, "-c", READ_ALL, root]
    if os.geteuid() == 0:
        dropping = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
        if not shutil.which("setpriv") or subprocess.run([*dropping, "true"]).returncode:
            pytest.skip("root cannot give up its privileges here")
        command = dropping + command
    assert subprocess.run(command).returncode == 0
    with closing(sqlite3.connect(root / ".signoff/ledger.db")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (number,)


def test_a_store_of_format_1_that_has_lost_a_table_can_be_rebuilt(tmp_path):
    root = unpacked(KEPT / "format-1.tar.xz", tmp_path)
    with closing(sqlite3.connect(root / ".signoff/ledger.db")) as db:
        db.execute("DROP TABLE revisions")
    with Store.open(root, actor="reviewer") as store:
        store.upkeep.rebuild()
    with Store.open(root, actor="agent") as store:
        assert "undone_before" in store.changes.add("again", _undone_in_format_1(root)).flags
