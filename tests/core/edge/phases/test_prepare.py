import errno
import hashlib
import json
import os

import pytest

from tests.core.edge.board import refused
from tests.faults.harness import failing, run


def test_three_backups_are_left_and_the_oldest_is_staged(prepared):
    names = sorted(os.listdir(prepared.staged.stage.parent))
    whole = [f"generation-00000{n}.{ending}" for n in (2, 3, 4) for ending in ("db", "json")]
    assert names == [prepared.staged.stage.name, *whole[1:]]
    assert hashlib.sha256(prepared.staged.stage.read_bytes()).hexdigest() == prepared.staged.digest


def test_the_session_is_private_and_its_digest_can_be_checked_without_signoff(prepared):
    fields = json.loads(prepared.session.read_text())
    seal = fields.pop("sha256")
    canonical = json.dumps(fields, sort_keys=True, separators=(",", ":"))
    assert seal == hashlib.sha256(canonical.encode()).hexdigest()
    assert prepared.session.stat().st_mode & 0o777 == 0o600


def test_the_database_grows_by_the_payload_and_the_bound_is_of_three_snapshots(prepared):
    prepared.manifest = prepared.manifest.model_copy(update={"payload_bytes": 320 * 1024})
    prepared.session = prepared.session.with_name("larger.json")
    prepared.step = 3001
    session = prepared.prepare()
    assert session.collection.size - prepared.staged.size == pytest.approx(256 * 1024, rel=0.2)
    logical = sum(file.stat().st_size for file in session.collection.stage.parent.glob("*.db"))
    assert (session.prepare.sectors_written, session.prepare.logical_bytes) == (3001, logical)


@pytest.mark.parametrize("occupy", [lambda f: f.write_text("mine"), lambda f: f.symlink_to("no")])
def test_a_session_never_replaces_a_file(board, occupy):
    occupy(board.session)
    before = board.session.lstat()
    refused("output_exists", board.prepare)
    assert (board.session.lstat(), os.listdir(board.data)) == (before, [])


def test_nor_one_that_appears_during_the_work(board):
    flush = board.flush
    board.flush = lambda: (flush(), board.session.write_text("mine"))
    refused("output_exists", board.prepare)
    assert (board.session.read_text(), os.listdir(board.data)) == ("mine", [])


def test_a_session_with_nowhere_to_go_is_refused_before_the_work(board):
    board.session = board.session.parent / "none" / "session.json"
    board.flush = lambda: pytest.fail("the work began")
    assert "none/session.json" in refused("io_error", board.prepare).message


@pytest.mark.parametrize(("step", "words"), [(-8, "backwards"), (0, "stood still")])
def test_a_counter_that_does_not_rise_gives_no_session(board, step, words):
    board.step = step
    assert words in refused("counter_invalid", board.prepare).message
    assert (board.session.exists(), os.listdir(board.data)) == (False, [])


def test_a_full_partition_is_left_as_it_was(board):
    def full(step):
        if step in ("create", "write", "commit"):
            failing(errno.ENOSPC)(step)

    outcome = run(board.prepare, at=20, fault=full, lasting=True)
    assert (outcome.error.code, os.listdir(board.data)) == ("disk_full", [])
