import re
import shutil

import pytest

from signoff import SignoffError, Store
from signoff.core.system.sandbox import isolation
from signoff.core.system.sandbox.isolation import Isolation
from tests.console.driver import Clock, small_store, typed
from tests.console.views.both import assert_both_say
from tests.core.findings.projects import (
    FIX,
    SEARCHES,
    SOUND,
    WHOLE,
    Project,
    make_environment,
    needs_git,
)

pytestmark = [pytest.mark.slow, needs_git]

QUICK = SEARCHES | {"allow_inline": True}


@pytest.fixture
def project(store, tmp_path):
    yield Project(tmp_path / "repo", store)
    store.upkeep.verify()


@pytest.fixture
def fixed(project):
    project.file(QUICK)
    project.commit(FIX)
    project.complete(mode="inline")
    return project


def contradict(project):
    project.file(QUICK)
    project.commit(FIX | {"src/runner/run.py": SOUND + "    os.system('[b]\x1b[2J')\n"})
    with pytest.raises(SignoffError):
        project.complete(mode="inline")


async def test_a_reviewer_reads_an_honest_fix_closes_it_and_reopens_it(console, project, tmp_path):
    make_environment(tmp_path / "environment")
    project.python = tmp_path / "environment" / "bin" / "python"
    project.file(WHOLE)
    project.commit(FIX)
    project.complete()
    async with console("5") as reviewer:
        assert reviewer.page_text.count("✓ passed") == 5
        for shown in ('subprocess.run(["touch", name])', "PASSED tests/test_run.py", "Version 1"):
            assert shown in reviewer.page_text
        await reviewer.press("a")
        assert (project.finding.state, project.store.requests.count()) == ("closed", 0)
        await reviewer.press("o")
        await reviewer.answer("Too soon")
        assert (project.finding.state, project.finding.decision.reason) == ("open", "Too soon")


async def test_a_false_claim_stands_beside_the_measurement_and_cannot_be_closed(console, project):
    contradict(project)
    async with console("5", "a") as reviewer:
        assert re.search(r"3 No residuals +passed +✗ contradicted", reviewer.page_text)
        assert "[b]" in reviewer.page_text
        assert "\x1b" not in reviewer.page_text
        assert project.finding.state == "open"
        await reviewer.burst("d", *"not worth it", "enter")
        assert project.finding.state == "dismissed"
        assert project.finding.decision.reason == "not worth it"


async def test_the_command_and_the_tab_say_the_same_of_a_finding(console, project, store):
    contradict(project)
    draft = project.agent.amend(project.id, QUICK) and project.reviewer.drafts(project.id)[0]
    async with console("5") as reviewer:
        assert_both_say(
            store,
            ("finding", "show", project.id, "--patch"),
            reviewer.page_text,
            "3 No residuals passed ✗ contradicted",
            "✗ forbidden_residuals_zero failed",
            "agent · contradicted at the gate · inline",
            f"waits in the inbox as {draft.id}",
            "This verdict is evidence.",
            "Version 1, signed by reviewer",
            f"Patch {project.finding.base[:10]}..",
        )


async def test_a_findings_own_words_stay_text(console, project):
    project.file(None)
    project.reviewer.dismiss(project.id, reason="[b]x[/] \x1b[2J \u202e")
    async with console("5") as reviewer:
        assert r"[b]x[/] \x1b[2J \u202e" in reviewer.screen_text


async def test_a_degraded_fix_is_labelled_and_closes_only_with_a_reason(console, project):
    project.file(None)
    project.commit(FIX)
    project.agent.complete(project.id, degraded=True)
    async with console("5") as reviewer:
        assert "Non-binding observations" in reviewer.page_text
        assert "passed" not in reviewer.page_text
        await reviewer.press("a", "enter")
        assert project.finding.state == "fixed"
        await reviewer.answer("I read it")
        assert project.finding.standing == "closed (degraded)"
        assert "▲ degraded" in reviewer.screen_text


async def test_a_key_closes_only_the_fix_that_was_on_screen(console, fixed):
    async with console("5") as reviewer:
        fixed.store.acting_as("agent").requests.withdraw(fixed.finding.fix.request)
        fixed.commit({"src/runner/unseen.py": ""})
        fixed.complete(mode="inline")
        await reviewer.press("a")
        assert fixed.finding.state == "fixed"
        assert "has changed since it was shown" in reviewer.toasts


async def test_the_inbox_shows_a_fix_with_its_patch_and_warning_and_closes_it(
    console, project, store
):
    project.file(QUICK | {"scope": ["src", "docs", "lib"]})
    project.commit(FIX)
    project.complete(mode="inline")
    async with console() as reviewer:
        shown = 'subprocess.run(["touch", name])', "lib is in the scope, and matches no file"
        assert_both_say(store, ("show", project.finding.fix.request), reviewer.page_text, *shown)
        await reviewer.press("a")
        assert project.finding.state == "closed"


async def test_a_refused_fix_comes_before_other_open_findings_and_says_why(console, project):
    contradict(project)
    refused, other = project.id, project.file(None).id
    async with console("5") as reviewer:
        assert reviewer.listed == [refused, other]
        assert "Refused. Forbidden code is left" in reviewer.page_text
        await reviewer.press("slash")
        await reviewer.answer("state:refused")
        assert reviewer.listed == [refused]


async def test_the_verdict_outlives_the_repository(console, fixed):
    shutil.rmtree(fixed.root)
    async with console("5") as reviewer:
        assert "The patch cannot be shown" in reviewer.page_text
        assert reviewer.page_text.count("✓ passed") == 5


async def test_the_filter_narrows_the_list_and_typing_decides_nothing(console, fixed):
    waiting, other = fixed.id, fixed.file(None).id
    async with console("5") as reviewer:
        assert reviewer.listed == [waiting, other]
        await reviewer.press("slash")
        await reviewer.answer("a -state:fixed")
        assert reviewer.listed == [other]
        assert fixed.reviewer.get(waiting).state == "fixed"


@pytest.fixture(scope="module")
def two_findings(tmp_path_factory):
    """Measuring the two fixes is slow, so each picture takes a copy of one store."""
    clock = Clock()
    store = small_store(tmp_path_factory.mktemp("findings") / "memory", clock)
    with store, pytest.MonkeyPatch.context() as patch:
        patch.setattr(isolation, "offered", lambda: [Isolation.COMPARED])
        project = Project(store.root / ".code", store)
        contradict(project)
        project.git("reset", "-q", "--hard", "HEAD~")
        project.file(QUICK)
        project.commit(FIX)
        project.complete(mode="inline")
    return store.root


class TestPictures:
    @pytest.fixture
    def store(self, two_findings, tmp_path, clock):
        clock.advance(minutes=12)
        copy = shutil.copytree(two_findings, tmp_path / "memory")
        with Store.open(copy, actor="reviewer", clock=clock) as store:
            yield store

    @pytest.mark.parametrize(
        "keys", [[], ["j"], ["a", "o", typed("No")]], ids=["fixed", "contradicted", "reopen"]
    )
    def test_picture(self, looks_the_same, keys):
        assert looks_the_same("5", *keys)
