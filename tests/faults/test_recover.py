"""`signoff recover` on ledgers that were emptied, cut short or scribbled on."""

import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from signoff import Store
from signoff.core.notes.home import UNLISTED
from tests.console.cli.program import Program
from tests.faults.harness import at_every_step, open_store
from tests.stores import files_in

pytestmark = pytest.mark.slow

PAGE = 4096


@pytest.fixture
def sample(make_sample):
    """A closed store with one order before its backup, and two after it."""
    sample = make_sample({"a": "One.\n", "b": "Kept.\n"})
    sample.early = sample.do("merge", "a", "Early.")
    sample.store.backups.create()
    sample.late = sample.do("add", "c", "Late.\n")
    sample.pending = sample.agent.rewrite("b", "Changed.\n")
    sample.store.close()
    sample.ledger = sample.root / ".signoff/ledger.db"
    return sample


def scribble(ledger, table):
    with closing(sqlite3.connect(ledger)) as db:
        [(page,)] = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", [table])
    with ledger.open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(b"\xff" * PAGE)


def recovered(sample, *options):
    """No note changes, and the store is sound and up to date."""
    before, signoff = sample.files(), Program(sample.root)
    result = signoff.json("recover", *options)
    signoff.json("verify")
    assert signoff.json("scan")["orders"] == []
    assert sample.files() == before
    return result


@pytest.mark.parametrize(
    "left", [None, b"", b"not a database" * 400], ids=["gone", "empty", "junk"]
)
def test_an_unreadable_ledger_points_to_recover_which_takes_the_backup(sample, left):
    sample.ledger.unlink() if left is None else sample.ledger.write_bytes(left)
    signoff = Program(sample.root)
    for command in ("inbox", "verify", "init"):
        assert "signoff recover" in signoff.refused("ledger_corrupt", command)["hint"]
    result = recovered(sample)
    assert (result["backup"]["generation"], result["lost_records"]) == (1, None)
    [edit] = result["outside_edits"]
    assert signoff.json("show", edit)["order"]["target"] == "c"
    if left:
        assert (sample.root / result["set_aside"] / "ledger.db").read_bytes() == left
    signoff.json("rollback", sample.early.id)
    assert sample.read("a") == "One.\n"


def test_records_after_the_backup_are_kept_where_they_can_be_read(sample):
    scribble(sample.ledger, "orders")
    result = recovered(sample)
    assert (result["lost_records"], result["lost_versions"], result["outside_edits"]) == (0, 0, [])
    Program(sample.root).json("accept", sample.pending.id)
    assert sample.read("b") == "Changed.\n"


def test_a_damaged_record_ends_what_is_kept_and_the_loss_is_counted(sample):
    with closing(sqlite3.connect(sample.ledger)) as db, db:
        for (trigger,) in db.execute(
            "SELECT name FROM sqlite_schema WHERE type = 'trigger'"
        ).fetchall():
            db.execute(f"DROP TRIGGER {trigger}")
        [(last,)] = db.execute("SELECT max(seq) FROM records")
        db.execute("UPDATE records SET actor = 'other' WHERE seq IN (2, ?)", [last])
    text = Program(sample.root).text("recover")
    assert f"Recovered {last - 1} records" in text
    assert "1 record after" in text
    with open_store(sample.root) as store:
        assert (store.changes.inbox(), store.changes.get(sample.late.id).actor) == ([], "agent")


def test_a_damaged_backup_gives_way_to_an_older_one(sample):
    with open_store(sample.root) as store:
        scribble(store.backups.create().path, "records")
    sample.ledger.write_bytes(b"")
    assert recovered(sample)["backup"]["generation"] == 1


def test_with_nothing_to_read_the_notes_are_adopted_and_the_loss_is_said(sample):
    shutil.rmtree(sample.root / ".signoff/backups")
    sample.ledger.write_bytes(b"")
    assert "All history is lost" in Program(sample.root).text("recover")
    assert recovered(sample)["changed"] is False


def test_a_sound_ledger_is_left_alone(sample):
    before = sample.ledger.read_bytes()
    assert Program(sample.root).json("recover")["changed"] is False
    assert sample.ledger.read_bytes() == before


def test_an_agent_cannot_recover_and_a_plain_folder_is_no_store(sample, tmp_path):
    sample.ledger.write_bytes(b"")
    assert Program(sample.root)("recover", "--as", "agent").code == 1
    assert sample.ledger.read_bytes() == b""
    (tmp_path / "plain").mkdir()
    Program(tmp_path / "plain").refused("no_store", "recover")


def test_a_backup_brings_back_nothing_that_was_redacted_since(make_sample):
    sample = make_sample({"a": "One.\n"})
    order = sample.agent.rewrite("a", "The code is zq81xk92mm.\n", reason="It is zq81xk92mm.")
    sample.store.backups.create()
    sample.store.upkeep.redact(order.id, reason="a secret")
    sample.store.close()
    scribble(sample.root / ".signoff/ledger.db", "orders")
    recovered(sample)
    assert b"zq81xk92mm" not in (sample.root / ".signoff/ledger.db").read_bytes()
    assert "zq81xk92mm" not in Program(sample.root).text("show", order.id)


@pytest.mark.parametrize("seed", range(6))
def test_any_damage_is_mended(sample, seed):
    choose, data = random.Random(seed), bytearray(sample.ledger.read_bytes())
    if seed % 3 == 0:
        del data[choose.randrange(len(data)) :]
    for _ in range(seed % 3 * 12):
        start = choose.randrange(len(data) - 600)
        data[start : start + 600] = choose.randbytes(600)
    sample.ledger.write_bytes(data)
    recovered(sample)
    Program(sample.root).json("rollback", sample.early.id)
    assert sample.read("a") == "One.\n"


def test_a_killed_recovery_can_be_run_again_and_loses_no_more(sample):
    scribble(sample.ledger, "orders")

    def recover(root):
        return Store.recover(root, actor="reviewer").changed

    def around_the_swap(steps):
        return [n for n, step in enumerate(steps) if step in ("unlink", "rename", "commit")][:7]

    for root, outcome in at_every_step(sample.root, recover, only=around_the_swap):
        assert outcome.killed
        recover(root)
        assert files_in(root) == sample.files()
        with open_store(root) as store:
            assert [order.id for order in store.changes.inbox()] == [sample.pending.id]


def test_a_ledger_that_is_kept_from_codex_is_recovered_where_it_was(sample):
    unlisted = sample.root / ".signoff" / UNLISTED
    unlisted.mkdir(parents=True)
    scribble(sample.ledger.rename(unlisted / "ledger.db"), "orders")
    assert recovered(sample)["lost_records"] == 0
    assert not sample.ledger.exists()
