import json
import os
import shutil

import pytest

from signoff import Store
from signoff.core.edge.report import CHECKS, Checks
from signoff.core.maintenance.backups import collect
from signoff.core.maintenance.backups.results import Outcome
from tests.core.edge.board import NUMBER, refused
from tests.faults.harness import kill, run

KILLED_SECTORS = 24
TWO_BACKUPS = [f"generation-00000{n}.{ending}" for n in (3, 4) for ending in ("db", "json")]


@pytest.fixture
def board(prepared):
    prepared.reboot()
    return prepared


def has_converged(board):
    with Store.open(board.scratch.store, actor="reader") as store:
        buried = [r.data["digest"] for r in store.upkeep.export() if r.type == "backup.collected"]
    left = sorted(os.listdir(board.staged.stage.parent))
    return left == TWO_BACKUPS and buried.count(board.staged.digest) == 1


def test_the_collection_converges_and_is_reported(board):
    report = board.resume()
    assert has_converged(board)
    assert dict(report.checks) == dict.fromkeys(CHECKS, True)
    assert (report.resume.sectors_written, report.resume.logical_bytes) == (8, board.staged.size)
    saved = json.loads(board.report.read_text())
    flags = saved["supported"], saved["virtual_machine"], saved["interrupted"]
    assert (saved["status"], *flags) == ("passed", False, False, False)
    assert board.report.stat().st_mode & 0o777 == 0o600


def test_a_report_from_a_virtual_machine_says_so(board):
    board.put("proc/cpuinfo", "flags\t: fpu hypervisor\n")
    assert board.resume().virtual_machine


def test_an_output_that_exists_is_refused_before_anything_is_collected(board):
    board.report.write_text("mine")
    refused("output_exists", board.resume)
    assert (board.report.read_text(), board.staged.stage.exists()) == ("mine", True)


def test_a_finished_session_is_never_measured_again(board):
    first = board.resume()
    board.report, board.step = board.report.with_name("again.json"), 1
    board.reboot()
    assert board.resume() == first


@pytest.mark.parametrize(("over", "status"), [(0, "passed"), (1, "failed")])
def test_one_sector_over_the_resume_threshold_fails(board, over, status):
    board.step = board.manifest.max_resume_permille * board.staged.size // 512_000 + over
    report = board.resume()
    assert (report.status, json.loads(board.report.read_text())["status"]) == (status, status)
    assert not over or "The resume bound" in report.refusal().message


def test_a_prepare_bound_over_its_threshold_fails(board):
    board.session, board.step = board.session.with_name("heavy.json"), 100_000
    board.prepare()
    board.reboot()
    board.step = 8
    error = board.resume().refusal()
    assert (error.code, error.message[:17]) == ("candidate_failed", "The prepare bound")


@pytest.mark.parametrize(("step", "words"), [(-4, "backwards"), (0, "stood still")])
def test_a_counter_that_fails_gives_no_bound_even_once_it_has_recovered(board, step, words):
    board.step = step
    assert words in refused("counter_invalid", board.resume).message
    board.step = 20
    refused("counter_invalid", board.resume)
    assert not board.report.exists()


def after_the_commit(board, monkeypatch, spoil):
    """`spoil` may change the files, or give another answer in place of the commit's."""
    commit = collect.commit

    def spoiled(context, collection_id):
        done = commit(context, collection_id)
        return done.model_copy(update=spoil(board, context, done) or {})

    monkeypatch.setattr(collect, "commit", spoiled)


def keep_as_much(board, *_):
    (board.scratch.store / "kept").write_bytes(os.urandom(board.staged.size))


FAULTY = {
    "collected": lambda *_: {"outcome": Outcome.EXISTING},
    "replay_existing": lambda *_: {"outcome": Outcome.COLLECTED},
    "database_sound": lambda _, c, __: c.db.run_many("UPDATE records SET actor = ?", ["x"]),
    "stage_gone": lambda b, _, d: d.outcome == "existing" and b.staged.stage.touch(),
    "tombstone_matches": lambda _, __, d: {"tombstone": d.tombstone.model_copy(update={"size": 1})},
    "two_backups_remain": lambda b, *_: b.staged.stage.with_name(TWO_BACKUPS[0]).unlink(True),
    "space_freed": keep_as_much,
}


@pytest.mark.parametrize("check", Checks.model_fields)
def test_each_check_catches_a_faulty_collection(board, monkeypatch, check):
    after_the_commit(board, monkeypatch, FAULTY[check])
    report = board.resume()
    assert (report.status, getattr(report.checks, check)) == ("failed", False)
    assert CHECKS[check] in report.refusal().message


@pytest.fixture(scope="module")
def files_after_each_kill(prepared_once, tmp_path_factory):
    """A copy of the board's files for each step at which a real process's resume was killed."""
    template, session, kept = prepared_once
    copies = tmp_path_factory.mktemp("killed")

    def rebooted():
        board = template.restored(kept, session)
        board.reboot()
        return board

    def killed_at(step):
        board = rebooted()

        def write_and_die(at):
            board.count(board.sectors_written(NUMBER) + KILLED_SECTORS)
            kill(at)

        assert run(board.resume, at=step, fault=write_and_die).killed
        return shutil.copytree(board.data.parent, copies / str(step), symlinks=True)

    # A kill just after an fsync leaves the same files as one just before it.
    steps = run(rebooted().resume).steps
    return [killed_at(n) for n in range(len(steps)) if n == 0 or steps[n - 1] != "fsync"]


@pytest.fixture
def killed_at_every_step(prepared_once, files_after_each_kill):
    """Those boards, one after another, and whether the resume had touched the store."""
    template, session, _ = prepared_once
    boards = (template.restored(files, session) for files in files_after_each_kill)
    return ((board, board.scratch.tree() != session.tree) for board in boards)


def finish(board):
    if board.report.exists():
        refused("output_exists", board.resume)
        board.report.unlink()
    return board.resume()


@pytest.mark.slow
def test_a_killed_resume_converges_and_counts_both_attempts(killed_at_every_step):
    seen = set()
    for board, touched in killed_at_every_step:
        measured = board.scratch.report.exists()
        report = finish(board)
        assert all(passed for _, passed in report.checks)
        assert has_converged(board)
        if touched and not measured:
            assert report.interrupted
            assert report.resume.sectors_written > KILLED_SECTORS
        seen.add((touched, measured))
    assert seen == {(False, False), (True, False), (True, True)}


@pytest.mark.slow
def test_after_a_further_reboot_it_converges_and_gives_no_partial_bound(killed_at_every_step):
    seen = set()
    for board, touched in killed_at_every_step:
        measured, first_boot = board.scratch.report.exists(), board.boot_id()
        board.reboot()
        board.count(90_000)
        if lost := board.scratch.attempt.exists() and not measured:
            assert "started afresh" in refused("counter_invalid", board.resume).message
            assert not board.report.exists()
        else:
            assert measured or not touched
            assert finish(board).boot_id == (first_boot if measured else board.boot_id())
        assert has_converged(board)
        seen.add(lost)
    assert seen == {False, True}


def kill_in_the_commit(board):
    def die_once_written(step):
        if not board.staged.stage.exists():
            kill(step)

    assert run(board.resume, at=0, fault=die_once_written, lasting=True).killed


def test_a_disk_that_was_plugged_in_again_gives_no_bound(board):
    kill_in_the_commit(board)
    board.put("sys/devices/mmcblk0/diskseq", "12\n")
    refused("counter_invalid", board.resume)


def test_losing_the_note_of_an_attempt_does_not_lower_the_bound(board):
    kill_in_the_commit(board)
    board.scratch.attempt.unlink()
    refused("session_invalid", board.resume)
