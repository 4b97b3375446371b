import random
from io import BytesIO

import pytest

from signoff import SignoffError
from signoff.core.ledger import schema
from signoff.core.ledger.blobs import Blobs
from signoff.core.ledger.database import Database
from signoff.core.ledger.windows import trimmed

LARGE = random.Random(0).randbytes(200_000)


@pytest.fixture
def db(tmp_path):
    db = Database(tmp_path / "ledger.db")
    schema.migrate(db)
    with db.transaction():
        yield db


@pytest.mark.parametrize("size", [0, 1, 8192, 8193, len(LARGE)])
def test_a_blob_reads_back_exactly(db, size):
    blobs = Blobs(db)
    assert blobs.get(blobs.put(LARGE[:size])) == LARGE[:size]


def test_dropping_a_version_leaves_the_chunks_that_another_shares(db):
    blobs = Blobs(db)
    first = blobs.put(LARGE)
    chunks = db.value("SELECT count(*) FROM chunks")
    second = blobs.put(b"new start" + LARGE)
    assert db.value("SELECT count(*) FROM chunks") <= chunks + 2
    blobs.drop([first])
    assert blobs.get(second) == b"new start" + LARGE
    with pytest.raises(SignoffError) as caught:
        blobs.get(first)
    assert caught.value.code == "preimage_missing"


@pytest.mark.parametrize("form", [b"---\nn: %d\n---\n", b"\xef\xbb\xbf---\r\nn: %d\r\n---\r\n"])
def test_a_change_of_frontmatter_stores_none_of_the_text_again(db, form):
    blobs, stored = Blobs(db), "SELECT sum(length(data)) FROM chunks"
    blobs.put(form % 9 + LARGE)
    before = db.value(stored)
    assert blobs.get(blobs.put(form % 10 + LARGE)) == form % 10 + LARGE
    assert db.value(stored) - before < 50


@pytest.mark.parametrize("damage", ["x'00'", "'text'", "(SELECT data FROM chunks WHERE id = 1)"])
def test_a_damaged_chunk_is_noticed_and_does_not_spoil_a_later_version(db, damage):
    blobs = Blobs(db)
    first = blobs.put(LARGE)
    db.run(f"UPDATE chunks SET data = {damage} WHERE id = 5")
    with pytest.raises(SignoffError) as caught:
        blobs.get(first)
    assert (caught.value.code, blobs.get_or_empty(first)) == ("preimage_unreadable", b"")
    assert blobs.get(blobs.put(LARGE + b"more")) == LARGE + b"more"
    assert blobs.get(first) == LARGE


def test_a_remembered_version_does_not_stand_in_for_a_stored_preimage(db):
    blobs = Blobs(db)
    with blobs.remembering():
        version = blobs.put(b"text")
        db.run("UPDATE chunks SET data = x'00'")
        assert blobs.get(version) == b"text"
        blobs.put_checked(b"text")
    assert Blobs(db).get(version) == b"text"


def test_nothing_is_remembered_past_the_write_or_past_a_drop(db):
    blobs = Blobs(db)
    with blobs.remembering():
        dropped = blobs.put(b"dropped")
        blobs.drop([dropped])
        assert blobs.get_or_empty(dropped) == b""
        damaged = blobs.put(b"damaged")
    db.run("UPDATE chunks SET data = x'00'")
    assert blobs.get_or_empty(damaged) == b""


@pytest.mark.parametrize("line_bytes", [1, 40, 30_000])
def test_the_windows_of_a_difference_turn_one_version_into_the_other(db, line_bytes):
    blobs, chance = Blobs(db), random.Random(line_bytes)
    old = b"".join(chance.randbytes(line_bytes).hex().encode() + b"\n" for _ in range(3))
    old += b"\n".join(
        chance.randbytes(line_bytes).hex().encode() for _ in range(40_000 // line_bytes)
    )
    for _ in range(20):
        new = bytearray(old)
        for _ in range(chance.randint(1, 4)):
            at, source = chance.choice([0, len(new), chance.randrange(len(new))]), len(new) // 3
            new[at : at + chance.choice([0, 5, 9000])] = old[source:][: chance.choice([0, 7, 9000])]
        before, after, reader = blobs.put(old), blobs.put(bytes(new)), blobs.reader()
        lines = BytesIO(old).readlines()
        for window in reversed(reader.windows(before, after)):
            skipped, was, now = trimmed(window.old, window.new)
            start, was = reader.lines_above(before, window) + skipped, BytesIO(was).readlines()
            assert lines[start : start + len(was)] == was
            lines[start : start + len(was)] = [now]
        assert b"".join(lines) == new


def test_a_difference_reads_only_what_changed_and_checks_it(db):
    blobs = Blobs(db)
    before, after = blobs.put(LARGE), blobs.put(b"top\n" + LARGE + b"end\n")
    db.run("UPDATE chunks SET data = x'00' WHERE id = 20")
    (_, top), (_, end) = blobs.difference(before, after)
    assert top.startswith(b"top\n")
    assert end.endswith(b"end\n")
    assert blobs.difference("absent", blobs.put(b"new\n")) == [(b"", b"new\n")]
    assert LARGE.startswith(start := blobs.beginning(before, 5000))
    assert 5000 <= len(start) < 40_000
    db.run("UPDATE chunks SET data = (SELECT data FROM chunks WHERE id = 2) WHERE id = 1")
    assert blobs.beginning(before, 1) == blobs.beginning("0" * 64, 1) == b""
    for version, code in ((before, "preimage_unreadable"), ("0" * 64, "preimage_missing")):
        with pytest.raises(SignoffError) as caught:
            blobs.difference(version, after)
        assert caught.value.code == code
