"""What resume refuses. Each refusal leaves the stage where it is."""

import shutil

import pytest

from tests.core.edge.board import edit, refused


@pytest.fixture
def board(prepared):
    prepared.reboot()
    return prepared


def refusal(board, code):
    error = refused(code, board.resume)
    assert board.staged.stage.exists()
    assert not board.scratch.attempt.exists()
    assert not board.report.exists()
    return error


def test_the_same_boot_is_refused(prepared):
    refusal(prepared, "same_boot")


CHANGES = {
    "uid": lambda b: setattr(b, "uid", b.uid + 1),
    "architecture": lambda b: setattr(b, "architecture", "armv7l"),
    "filesystem": lambda b: b.mount("f2fs"),
    "device": lambda b: (b.plug("sda/sda1"), b.mount(source="/dev/sda1")),
    "device_sectors": lambda b: b.put("sys/devices/mmcblk0/mmcblk0p3/size", "99\n"),
    "device_serial": lambda b: b.put("sys/devices/mmcblk0/device/cid", "035344\n"),
}


@pytest.mark.parametrize("key", CHANGES)
def test_another_device_or_user_is_refused(board, key):
    CHANGES[key](board)
    assert refusal(board, "device_changed").details == {"changed": key}


def test_a_new_device_number_is_the_same_device(board):
    board.plug("mmcblk0/mmcblk0p3", "259:1")
    board.mount(number="259:1")
    assert board.resume().status == "passed"


def test_the_mount_is_examined_again(board):
    board.mount(own="ro")
    refusal(board, "unsuitable_mount")


def test_a_looser_manifest_is_refused(board):
    board.manifest = board.manifest.model_copy(update={"max_resume_permille": 9999})
    assert "another manifest" in refusal(board, "session_invalid").message


def test_an_edited_session_does_not_match_its_digest(board):
    edit(board.session, {"collection.size": 5}, reseal=False)
    assert "SHA-256" in refusal(board, "session_invalid").message


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"prepare.max_permille": 99_999}, "It was edited"),
        ({"collection.digest": "0" * 64}, "It was edited"),
        ({"tree": []}, "It was edited"),
        ({"id": "00000000-0000-4000-8000-000000000000"}, "points outside"),
        ({"id": "../elsewhere"}, "id:"),
        ({"waive": True}, "waive:"),
        ({"boot_id": ...}, "boot_id:"),
        ({"prepare.permille": 0}, "does not follow"),
        ({"commands.commit.options.keep": 0}, "equal options"),
        ({"commands.commit.at": "2001-01-01T00:00:00Z"}, "rising times"),
    ],
)
def test_a_recomputed_digest_does_not_make_an_edit_good(board, changes, words):
    edit(board.session, changes)
    assert words in refusal(board, "session_invalid").message


def test_an_edited_boot_id_does_not_stand_for_a_reboot(prepared):
    edit(prepared.session, {"boot_id": "another"})
    refusal(prepared, "session_invalid")


@pytest.mark.parametrize(
    "keys",
    [
        ["scratch"],
        ["collection.stage"],
        ["collection.target"],
        ["commands.prepare.options.store", "commands.commit.options.store"],
    ],
)
def test_a_session_cannot_point_elsewhere_even_if_its_copy_agrees(board, tmp_path, keys):
    (bystander := tmp_path / "notes.db").write_text("mine")
    for file in (board.session, board.scratch.session):
        edit(file, dict.fromkeys(keys, str(bystander)))
    assert "points outside" in refusal(board, "session_invalid").message
    assert bystander.read_text() == "mine"


@pytest.mark.parametrize("part", ["", "store", "store/.signoff/backups"])
def test_a_link_out_of_the_mount_is_refused(board, tmp_path, part):
    inside = board.scratch.folder / part
    inside.symlink_to(shutil.move(inside, tmp_path / "outside"))
    assert "is a link" in refusal(board, "session_invalid").message


def test_a_store_that_changed_since_the_barrier_is_refused(board):
    (board.scratch.store / "payload-0.md").write_text("other")
    assert "payload-0.md has changed" in refusal(board, "session_invalid").message


def test_a_scratch_folder_that_is_gone_is_named(board):
    shutil.rmtree(board.scratch.folder)
    assert "is gone" in refused("session_invalid", board.resume).message


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda f: f.chmod(0o644), "not private"),
        (lambda f: f.unlink(), "cannot be read"),
        (lambda f: f.write_bytes(f.read_bytes()[:300]), "cannot be read"),
        (lambda f: f.write_text("[]"), "not a mapping"),
        (lambda f: f.write_text("2026-01-01: !!set {a}"), "no valid session"),
        (lambda f: f.symlink_to(f.rename(f.with_name("real"))), "not a plain file"),
    ],
)
def test_a_file_that_is_no_session_is_refused(board, spoil, words):
    spoil(board.session)
    assert words in refusal(board, "session_invalid").message
