from pathlib import Path

import pytest

from signoff import Store
from signoff.console.app import SignoffApp
from signoff.console.cli.commands import console
from signoff.console.demo import is_demo
from signoff.console.screens.welcome import WelcomeApp
from signoff.core.base.limits import NOTE_BYTES
from tests.console.cli.program import Program


@pytest.fixture
def elsewhere(tmp_path, monkeypatch):
    """The program, in a folder that is no store."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (tmp_path / "plain").mkdir()
    return Program(tmp_path / "plain")


@pytest.fixture
def opened(monkeypatch):
    """The stores that the console is opened on, as if there were a terminal."""
    roots = []
    monkeypatch.setattr(console, "has_screen", lambda call: True)
    monkeypatch.setattr(SignoffApp, "run", lambda app: roots.append(app.store.root))
    return roots


def test_init_counts_what_it_tracks_and_names_what_it_skips(elsewhere):
    (elsewhere.folder / "a.md").write_text("A")
    (elsewhere.folder / "huge.md").write_bytes(b"x" * (NOTE_BYTES + 1))
    for _ in range(2):
        answer = elsewhere.json("init")
        assert (answer["notes"], [entry["path"] for entry in answer["skipped"]]) == (1, ["huge.md"])
    said = elsewhere.text("init")
    assert said.startswith(f"Tracking 1 note in {elsewhere.folder}\nSkipped huge.md: ")


def test_init_gives_the_roles_to_the_os_user_whoever_acts(elsewhere):
    elsewhere.json("init", "new/notes", env={"SIGNOFF_ACTOR": "bot"})
    assert elsewhere.json("actor", "list", "--store", "new/notes")["actors"] == [
        {"name": "reviewer", "roles": ["operator", "reviewer"]}
    ]


def test_a_long_init_shows_progress_on_a_terminal_only(elsewhere):
    for folder in ("seen", "piped"):
        (elsewhere.folder / folder).mkdir()
        for number in range(250):
            (elsewhere.folder / folder / f"{number}.md").touch()
    assert "250/250" in elsewhere("init", "seen", terminal=True).err
    assert elsewhere("init", "piped").err == ""


@pytest.mark.slow
def test_the_demo_goes_to_a_temporary_folder_and_is_reopened_as_it_was_left(elsewhere):
    built = elsewhere.json("demo")
    store = built["store"]
    assert is_demo(Path(store))
    assert not any(elsewhere.folder.iterdir())
    first = elsewhere.json("inbox", "--store", store)["orders"][0]
    elsewhere.json("accept", first["id"], "--store", store)
    assert elsewhere.json("demo", store)["waiting"] == built["waiting"] - 1


@pytest.mark.slow
def test_what_the_demo_suggests_works_and_every_order_can_be_shown(elsewhere):
    lines = elsewhere.text("demo", "sample", "--no-open").splitlines()
    elsewhere.folder /= "sample"
    assert f"  cd {elsewhere.folder}" in lines
    for line, shown in zip(lines[-3:], ("high risk", "Would undo", "out of budget"), strict=True):
        assert shown in elsewhere.text(*line.split("#")[0].split()[1:])
    for order in elsewhere.json("log")["orders"]:
        assert order["target"] in elsewhere.text("show", order["id"], terminal=True)


def test_the_demo_refuses_a_store_that_is_not_a_demo(signoff):
    signoff.refused("folder_not_empty", "demo", ".")


@pytest.mark.parametrize("words", [(), (".",), ("console",)])
def test_the_console_needs_a_terminal(signoff, words):
    assert "needs a terminal" in signoff.refused("usage", *words)["message"]
    assert "needs a terminal" in signoff(*words).err


def test_without_a_store_or_a_terminal_the_hint_names_init_and_demo(elsewhere):
    hint = elsewhere.refused("no_store")["hint"]
    assert "signoff init" in hint
    assert "signoff demo" in hint
    assert "no folder" in elsewhere.refused("no_store", "./missing")["message"]


def test_the_console_opens_on_the_store_around_a_folder(signoff, sample, opened):
    (sample.root / "inner").mkdir()
    signoff.text("inner")
    signoff.text()
    assert opened == [sample.root, sample.root]


@pytest.mark.parametrize("choice", ["init", "demo", None])
def test_a_folder_with_no_store_is_offered_init_or_the_demo(elsewhere, opened, monkeypatch, choice):
    monkeypatch.setattr(WelcomeApp, "run", lambda app: choice)
    elsewhere.text()
    assert [is_demo(root) for root in opened] == {"init": [False], "demo": [True], None: []}[choice]
    assert (Store.find(elsewhere.folder) is not None) == (choice == "init")


def test_init_inside_a_store_warns_that_the_notes_leave_it(signoff, sample):
    assert "Warning" not in signoff.text("init")
    assert f"Warning: the store {sample.root} around it" in signoff.text("init", "inner")
