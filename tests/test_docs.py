"""The manual is held to the product: its commands run, and its lists are whole."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from signoff import ErrorCode, Store
from signoff.console.cli.program import root
from signoff.console.demo import build_demo
from signoff.core.settings import Settings
from tests.console.cli.program import Program

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


def commands(page, language):
    text = "".join(blocks(page, language)).replace("\\\n", " ")
    return re.findall(r"(?m)^(?:\$ )?signoff (.*)$", text)


def each_page(wanted):
    return pytest.mark.parametrize("page", list(filter(wanted, PAGES)), ids=lambda page: page.name)


@pytest.fixture(scope="module")
def built_demo(tmp_path_factory):
    with build_demo(tmp_path_factory.mktemp("docs") / "demo", actor="reviewer") as store:
        return store.root


@pytest.fixture
def demo(built_demo, tmp_path):
    """A copy of the sample store, named as in the README."""
    return shutil.copytree(built_demo, tmp_path / "memory", symlinks=True)


@each_page(lambda page: commands(page, "console"))
def test_the_commands_of_a_page_run_in_the_demo(page, demo):
    """`$ORDER` is the last order that a command made."""
    signoff, order = Program(demo), ""
    for command in commands(page, "console"):
        words = shlex.split(command.replace("$ORDER", order), comments=True)
        ran = signoff(*words, "--json")
        assert ran.json["ok"] or ran.json["error"] == "lint_problems", (command, ran.out)
        made = ran.json.get("order")
        order = made["id"] if isinstance(made, dict) else order


@each_page(lambda page: commands(page, "sh"))
def test_commands_that_cannot_run_here_at_least_parse(page, tmp_path):
    """They serve, reboot, or write a client's files."""
    for command in commands(page, "sh"):
        words = shlex.split(re.split(r" [|>&<]| -- ", command)[0], comments=True)
        assert Program(tmp_path)(*words, "--help").code == 0, command


def test_the_readme_example_runs(demo, monkeypatch, capsys):
    with Store.open(demo, actor="reviewer") as store:
        waiting = store.changes.inbox_count()
        monkeypatch.chdir(demo.parent)
        [example] = blocks(PAGES[0], "python")
        exec(example, {})
        assert capsys.readouterr().out.startswith("pending\n")
        assert store.changes.inbox_count() == waiting + 1


@each_page(lambda page: True)
def test_links_between_pages_lead_somewhere(page):
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)$", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("errors.md", list(ErrorCode)),
        ("settings.md", list(Settings.model_fields)),
        ("commands.md", root.list_commands(None)),
    ],
    ids=["error codes", "settings", "commands"],
)
def test_the_reference_leaves_nothing_out(page, names):
    text = (PROJECT / "docs" / page).read_text(encoding="utf-8")
    assert [name for name in names if not re.search(rf"[`\[|]{name}\b", text)] == []
