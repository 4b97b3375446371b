import re
import shlex

import click
import pytest

from signoff.console.cli.program import root
from tests.console.cli.program import Program


def paths_under(group, path=()):
    yield path
    if isinstance(group, click.Group):
        for name in group.list_commands(None):
            yield from paths_under(group.get_command(None, name), (*path, name))


EVERY_COMMAND = pytest.mark.parametrize("path", list(paths_under(root)), ids=" ".join)


@EVERY_COMMAND
def test_help_has_an_example_whose_options_exist(tmp_path, path):
    signoff = Program(tmp_path)
    example = signoff.text(*path, "--help").partition("\nExample")[2]
    assert "signoff" in example
    for line in example.splitlines()[1:]:
        if line.startswith("  signoff"):
            assert signoff(*shlex.split(line.partition(" -- ")[0])[1:], "--help").code == 0, line


@EVERY_COMMAND
def test_wrong_usage_is_one_object_too(tmp_path, path):
    signoff = Program(tmp_path)
    assert (
        " ".join(("signoff", *path, "--help")) in signoff.refused("usage", *path, "--wat")["hint"]
    )


def test_help_leads_with_ten_commands_and_names_each_other_once(signoff):
    _, first, rest = re.split(r"(?m)^(?:Start with|The rest).*\n", signoff.text("--help"))
    leading = re.findall(r"(?m)^  (\w+)  +[A-Z]", first)
    others = re.findall(r"(?:  |, )([a-z]+)", rest.partition("\n\n")[0])
    assert (len(leading), leading[:2]) == (10, ["demo", "connect"])
    assert sorted(leading + others) == root.list_commands(None)


def test_help_and_version_have_a_json_form(signoff):
    assert signoff.text("--version") == f"signoff {signoff.json('--version')['version']}\n"
    assert signoff.json("inbox", "-h")["help"].startswith("Usage: signoff inbox")


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        (["inbx"], "inbox"),
        (["INBOX"], "inbox"),
        (["note", "ad"], "note add"),
        (["merge"], "note merge"),
        (["approve", "7k2m"], "accept"),
        (["note", "rm"], "note delete"),
        (["help"], "--help"),
    ],
)
def test_a_mistyped_command_gets_a_suggestion(signoff, words, meant):
    assert f"`signoff {meant}`" in signoff.refused("usage", *words)["message"]


def test_wrong_usage_is_answered_with_an_example(signoff):
    assert "`signoff remember --text " in signoff.refused("usage", "remember", "Some words")["hint"]
    assert "B merge" in signoff.refused("usage", "inbox", "--class", "merge")["message"]


def test_the_choices_of_a_missing_argument_stay_on_its_line(signoff):
    assert signoff.refused("usage", "completion")["message"].endswith("from: bash, zsh, fish")


def test_a_group_alone_is_wrong_usage(signoff):
    signoff.refused("usage", "note")
    assert "Name a command: add, delete" in signoff("note").err


@pytest.mark.parametrize("place", [0, 1, 2, 5])
def test_shared_options_work_anywhere(signoff, sample, tmp_path, place):
    signoff.folder = tmp_path
    words = ["note", "add", "new", "--text", "x"]
    words[place:place] = ["--store", sample.root, "--as", "bot", "--json"]
    assert signoff(*words).json["order"]["actor"] == "bot"


def test_json_as_a_value_is_only_a_value(signoff, sample):
    assert signoff.text("note", "add", "new", "--text", "--json").startswith("Done")
    assert sample.read("new") == "--json"


def test_the_store_is_the_option_then_the_variable_then_the_nearest(signoff, sample, tmp_path):
    def count(*words, **env):
        return len(signoff.json("note", "list", *words, env=env)["notes"])

    empty = signoff.json("init", tmp_path / "empty")["store"]
    signoff.folder = sample.root / "inner"
    signoff.folder.mkdir()
    assert (count(), count(SIGNOFF_STORE=""), count(SIGNOFF_STORE=empty)) == (2, 2, 0)
    assert count("--store", sample.root, SIGNOFF_STORE=empty) == 2
    signoff.refused("no_store", "inbox", "--store", ".")
    signoff.folder = tmp_path
    signoff.refused("no_store", "inbox")


def test_the_actor_is_the_option_then_the_variable_then_the_os_user(signoff):
    def actor(*words, **env):
        return signoff.json("note", "delete", "plan", *words, env=env)["order"]["actor"]

    assert (actor(), actor(SIGNOFF_ACTOR="bot")) == ("reviewer", "bot")
    assert actor("--as", "bot", SIGNOFF_ACTOR="reviewer") == "bot"
    signoff.refused("invalid_value", "inbox", "--as", "")


@pytest.mark.parametrize("name", ["reviewer", " reviewer "])
def test_an_agent_in_the_environment_cannot_be_raised(signoff, sample, name):
    order = sample.agent.delete("plan")
    signoff.refused("forbidden", "accept", order.id, "--as", name, env={"SIGNOFF_ACTOR": "agent"})
    assert sample.state(order) == "pending"


def test_people_get_refusals_on_stderr(signoff):
    ran = signoff("show", "zzz")
    assert (ran.code, ran.out) == (1, "")
    assert ran.err.startswith("Error: There is no order 'zzz'. [order_not_found]\nHint:  ")


@pytest.mark.parametrize(
    "words",
    [("log", "--actor", "\udcff"), ("accept", "\udcff"), ("note", "add", "a", "--text", "\udcff")],
)
def test_arguments_that_are_not_utf8_are_refused(signoff, words):
    signoff.refused("not_utf8", *words)
