import sqlite3
from contextlib import closing

import pytest

from signoff import SignoffError, Store
from signoff.core.ledger.blobs import version_of
from signoff.core.ledger.records import hash_record
from tests.core.maintenance.ledgers import NOTES, ledger_of, sql


def damage(sample, statement, *values):
    return sql(ledger_of(sample.root), statement, *values)


def finding(sample):
    before = sample.files(), sample.store.revision()
    with pytest.raises(SignoffError) as caught:
        sample.store.upkeep.verify()
    assert caught.value.code == "ledger_corrupt"
    assert (sample.files(), sample.store.revision()) == before
    return caught.value


def test_a_sound_store_passes(sample):
    verified = sample.store.acting_as("agent").upkeep.verify()
    last = "SELECT seq, record_hash FROM records ORDER BY seq DESC LIMIT 1"
    assert [(verified.records, verified.head)] == damage(sample, last)
    assert [(verified.blobs,)] == damage(sample, "SELECT count(*) FROM blobs")


@pytest.mark.parametrize(
    "change",
    [
        "actor = 'someone'",
        "at = '2020'",
        "type = 'order.kept'",
        "data = data || ' '",
        "data = CAST(x'ff' AS TEXT)",
        "record_hash = 'f'",
        "words = 'other words'",
        "words = x'00'",
        "words = ''",
        "words = NULL",
        "words = NULL, words_hash = NULL",
    ],
)
def test_the_first_changed_record_is_named(sample, change):
    [(seq,)] = damage(sample, "SELECT seq FROM records WHERE words = 'it was said'")
    damage(sample, f"UPDATE records SET {change} WHERE seq IN (?, ?)", seq, seq + 4)
    error = finding(sample)
    assert error.details["record"] == seq
    assert f"Record {seq} " in error.message


@pytest.mark.parametrize("which", ["first", "middle", "last", "all"])
def test_a_missing_record_is_named(sample, which):
    seq = {"middle": 7, "last": sample.store.revision()}.get(which, 1)
    damage(sample, "DELETE FROM records WHERE seq = ? OR ?", seq, which == "all")
    assert finding(sample).message == f"Record {seq} is missing."


def test_a_well_hashed_record_that_makes_no_sense_is_named(sample):
    verified = sample.store.upkeep.verify()
    row = (verified.records + 1, "2026", "nothing.known", "x", "{}")
    link = hash_record(verified.head, *row, None)
    damage(sample, "INSERT INTO records VALUES (?, ?, ?, ?, ?, NULL, NULL, ?)", *row, link)
    assert finding(sample).details["record"] == row[0]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE chunks SET data = x'00' WHERE hash = ?",
        "DELETE FROM chunks WHERE hash = ?",
        "UPDATE blobs SET chunks = '[1]' WHERE hash = ?",
        "UPDATE blobs SET chunks = '[' WHERE hash = ?",
        "DELETE FROM blobs WHERE hash = ?",
    ],
)
def test_a_damaged_or_lost_blob_is_named_with_its_order(sample, statement):
    version = version_of(b"three")
    damage(sample, statement, bytes.fromhex(version))
    assert finding(sample).details == {
        "blob": version,
        "order": sample.pending.id,
        "path": "team/plan.md",
    }


def test_the_lost_blob_of_an_adopted_note_is_named_with_the_note(sample):
    damage(sample, "DELETE FROM blobs WHERE hash = ?", bytes.fromhex(version_of(NOTES["raw"])))
    assert "raw.md" in finding(sample).message


def test_a_prune_excuses_a_version_only_until_it_is_stored_again(sample):
    sample.clock.advance(days=1)
    assert sample.store.upkeep.prune(sample.clock()).versions
    sample.store.upkeep.verify()
    sample.agent.rewrite("raw", NOTES["old"])
    damage(sample, "DELETE FROM blobs WHERE hash = ?", bytes.fromhex(version_of(b"to go\n")))
    assert "neither pruned nor redacted" in finding(sample).message


@pytest.mark.parametrize(
    ("table", "statement"),
    [
        ("orders", "UPDATE orders SET state = 'executed' WHERE waiting"),
        ("orders", "DROP INDEX orders_by_actor"),
        ("actors", "INSERT INTO actors (name, roles) VALUES ('zed', 'reviewer')"),
        ("revisions", "DELETE FROM revisions WHERE path = 'old.md'"),
        ("notes", "UPDATE notes SET entry = '{}'"),
        ("links", "UPDATE OR IGNORE links SET note = (SELECT id FROM notes WHERE name = 'raw')"),
        ("search", "INSERT INTO search (search) VALUES ('delete-all')"),
        ("search", "DELETE FROM search_docsize"),
        ("search", "INSERT INTO search (rowid, title, body) VALUES (9999, 'stray', 'words')"),
        ("links", "UPDATE links SET name = 'other'"),
        ("links", "INSERT INTO links VALUES (9999, 'wiki', 'x', '', 'x')"),
        ("aliases", "UPDATE aliases SET alias = 'other ' || alias"),
        ("aliases", "INSERT INTO aliases SELECT id, 'x' FROM notes WHERE name = 'raw'"),
        ("aliases", "DROP TABLE aliases"),
    ],
)
def test_a_table_that_strayed_is_named_and_can_be_rebuilt(sample, table, statement):
    log = sample.reviewer.log()
    damage(sample, statement)
    error = finding(sample)
    assert error.details["table"] == table
    assert "--rebuild" in error.hint
    assert sample.store.upkeep.rebuild().rebuilt
    assert sample.reviewer.log() == log
    assert sample.reviewer.scan().orders == []
    sample.reviewer.accept(sample.pending.id)
    sample.store.upkeep.verify()


def test_words_that_are_indexed_in_another_order_are_found(sample):
    sample.reviewer.add("pair", "left right\n", accept=True)
    row = "(SELECT id FROM notes WHERE name = 'pair')"
    columns = "rowid, title, body"
    damage(
        sample,
        f"INSERT INTO search (search, {columns}) VALUES ('delete', {row}, 'pair', 'left right')",
    )
    damage(sample, f"INSERT INTO search ({columns}) VALUES ({row}, 'pair', 'right left')")
    assert finding(sample).details["table"] == "search"


def test_caches_are_not_compared(sample):
    damage(sample, "UPDATE notes SET mode = 1, signature = 'x'")
    assert sample.store.upkeep.verify().records == sample.store.revision()


def test_an_index_that_sqlite_finds_damaged_is_reported_and_can_be_rebuilt(sample):
    sample.store.close()
    file = ledger_of(sample.root)
    [(page,)] = sql(file, "SELECT rootpage FROM sqlite_master WHERE name = 'orders_by_actor'")
    data = bytearray(file.read_bytes())
    data[data.index(b"agent", (page - 1) * 4096)] ^= 1
    file.write_bytes(data)
    assert "SQLite" in finding(sample).message
    assert sample.store.upkeep.rebuild().rebuilt


def test_a_rebuild_needs_a_sound_ledger_and_a_role(sample):
    with sample.refuses("forbidden"):
        sample.store.acting_as("agent").upkeep.rebuild()
    damage(sample, "UPDATE records SET actor = 'x' WHERE seq = 5")
    log = sample.reviewer.log()
    with sample.refuses("ledger_corrupt"):
        sample.store.upkeep.rebuild()
    assert sample.reviewer.log() == log


def test_it_checks_one_state_while_another_writes(sample):
    revision = sample.store.revision()

    def write(done, total):
        with Store.open(sample.root, actor="reviewer") as other:
            other.changes.accept(sample.pending.id)
            other.changes.add("new", "[[plan]]\n")

    assert sample.store.upkeep.verify(write).records == revision
    assert sample.store.upkeep.verify().records > revision


def test_it_waits_for_no_writer(sample):
    with sample.store._context.lock.held(), closing(sqlite3.connect(ledger_of(sample.root))) as db:
        db.execute("DELETE FROM records")
        with Store.open(sample.root, actor="agent") as other:
            assert other.upkeep.verify().records == sample.store.revision()
