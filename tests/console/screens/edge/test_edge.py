import json
from functools import partial

import pytest

from signoff.console.app import SignoffApp
from signoff.console.screens.edge.run import RunPaths
from signoff.console.screens.edge.screen import EdgeScreen
from signoff.core.edge.bounds import permille
from tests.console.views.both import assert_both_say
from tests.core.edge.board import Board, edit

pytestmark = pytest.mark.slow


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr("signoff.console.screens.edge.screen.user_state_path", tmp_path.joinpath)
    return tmp_path / "signoff" / "edge"


@pytest.fixture
def laptop(tmp_path, files, monkeypatch):
    """The board's readings, with nothing mounted at the data path."""
    board = Board(tmp_path)
    board.session, board.report = files / "session.json", files / "report.json"
    RunPaths.recall(files).model_copy(update={"data_path": board.data}).remember(files)
    (files / "manifest.json").write_text(board.manifest.model_dump_json())
    board.mount(point="/elsewhere")
    board.data.chmod(0o755)
    monkeypatch.setitem(SignoffApp.MODES, "Edge", partial(EdgeScreen, "Edge", board))
    return board


@pytest.fixture
def board(laptop):
    laptop.mount()
    laptop.data.chmod(0o700)
    return laptop


async def test_a_laptop_is_told_why_not_and_how_to_prepare_a_partition(console, laptop):
    async with console("7", "p", "enter", "r") as reviewer:
        assert "It is on the root filesystem." in reviewer.page_text
        assert "mkfs.ext4" in reviewer.page_text
        assert {"not_root", "private"} < set(reviewer.listed)
        await reviewer.press("G", "k")
        assert "Leave this folder as it is" in reviewer.page_text
    assert not any(laptop.data.iterdir())


async def test_no_disk_is_to_be_erased_where_the_partition_is_fine(console, board):
    (board.data / "notes/.signoff").mkdir(parents=True)
    async with console("7") as reviewer:
        assert "apart from every store" in reviewer.page_text
        assert "mkfs" not in reviewer.page_text


async def test_a_waiting_session_is_told_to_mount_only_what_is_not_mounted(console, board):
    board.prepare()
    board.data.chmod(0o755)
    async with console("7") as reviewer:
        assert "Run chmod" in reviewer.page_text
        board.mount(point="/elsewhere")
        await reviewer.press("v")
        assert "Mount its partition again" in reviewer.page_text


async def test_the_real_machine_is_read_unless_python_passes_another(console, files, tmp_path):
    RunPaths.recall(files).model_copy(update={"data_path": tmp_path}).remember(files)
    async with console("7") as reviewer:
        assert "Cannot run here" in reviewer.screen_text


async def test_v_sees_that_a_condition_is_now_met(console, board):
    board.data.chmod(0o755)
    async with console("7", "j", "j") as reviewer:
        assert reviewer.selected == "private"
        board.data.chmod(0o700)
        await reviewer.press("v")
        assert reviewer.listed == ["run", "preflight", "unproven"]


async def test_a_run_is_prepared_and_after_the_reboot_resumed(console, board):
    async with console("7", "p", "enter") as reviewer:
        assert "Awaiting a reboot" in reviewer.page_text
        await reviewer.press("r")
        assert "has not been rebooted" in reviewer.toasts
    board.reboot()
    async with console("7") as reviewer:
        assert "Ready to resume" in reviewer.page_text
        await reviewer.press("r")
        assert "Passed" in reviewer.page_text
    assert board.recorder.aggregate([board.report]).claims


async def test_the_commands_and_the_tab_say_the_same_of_a_run(console, board, store, monkeypatch):
    monkeypatch.setattr("signoff.core.api.recorder.System", lambda: board)
    board.prepare()
    board.reboot()
    bound = board.resume().resume
    async with console("7") as reviewer:
        said = "verdict ✓ within ✓ within", f"{bound.sectors_written:,} ‰: bytes", "snapshots"
        aggregate = "edge", "aggregate", board.report
        assert_both_say(store, aggregate, reviewer.page_text, *said, "· Endurance")
        board.data.chmod(0o755)
        await reviewer.press("v", "j")
        check = "edge", "check", "--data-path", board.data
        assert_both_say(store, check, reviewer.page_text, "not met Its mode is 0755")
        await reviewer.press("j")
        assert_both_say(store, check, reviewer.page_text, "Cure Run chmod 00700")


async def test_a_further_run_replaces_no_file(console, board, files):
    board.prepare()
    before = board.session.read_bytes()
    async with console("7", "p") as reviewer:
        assert "set aside" in reviewer.screen_text
        await reviewer.press("enter")
    assert board.session.read_bytes() == before
    assert RunPaths.recall(files).session == files / "session-2.json"
    assert (files / "session-2.json").exists()


async def test_without_a_manifest_the_starter_is_saved(console, board, files, monkeypatch):
    monkeypatch.setattr("signoff.core.api.recorder.starter", lambda *_: board.manifest)
    (files / "manifest.json").unlink()
    async with console("7", "p", "enter"):
        assert board.session.exists()
    assert json.loads((files / "manifest.json").read_text()) == dict(board.manifest)


async def test_d_changes_the_data_path_for_good(console, board, files, tmp_path):
    async with console("7", "d") as reviewer:
        await reviewer.answer("~/[b]card")
        assert "~/[b]card" in reviewer.page_text
        assert "no such folder" in reviewer.page_text
    assert RunPaths.recall(files).data_path == tmp_path / "[b]card"


async def test_a_damaged_session_is_named(console, board):
    board.session.touch(0o600)
    async with console("7") as reviewer:
        assert "The run cannot be shown" in reviewer.screen_text


async def test_it_takes_an_operator(console, board, store):
    store.actors.add("reviewer", "reviewer")
    async with console("7", "p", "enter") as reviewer:
        assert "may not run the edge recorder" in reviewer.page_text
    assert not board.session.exists()


def figures(phase, sectors, logical, threshold):
    """Pictures need fixed figures, and a snapshot's size moves with the schema."""
    bound = {"sectors_written": sectors, "logical_bytes": logical, "max_permille": threshold}
    return {phase: bound | {"permille": permille(sectors, logical)}}


@pytest.mark.parametrize("phase", ["unsuitable", "ready", "awaiting", "passed", "failed"])
def test_picture(looks_the_same, request, phase):
    board = request.getfixturevalue("laptop" if phase == "unsuitable" else "board")
    prepare = figures("prepare", 69_000, 13_500_000, 3900)
    if phase not in ("unsuitable", "ready"):
        board.prepare()
    if phase == "awaiting":
        edit(board.session, prepare)
    if phase in ("passed", "failed"):
        board.reboot()
        board.resume()
        resume = figures("resume", 560 if phase == "passed" else 1200, 4_500_000, 96)
        edit(board.report, prepare | resume | {"status": phase})
    assert looks_the_same("7")
