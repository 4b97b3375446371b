"""A finding that is filed with a test command, and nothing else."""

import shutil

import pytest

from signoff import Store
from tests.core.findings.projects import Project, command, only
from tests.core.findings.shop import (
    CODE,
    COMMAND,
    DOUBLES,
    FAULTY,
    FILES,
    FIX,
    HALVES,
    OLD_TESTS,
    SOUND,
)

pytestmark = pytest.mark.slow


@pytest.fixture
def shop(project, dry_run):
    project.commit(FILES)
    project.git("branch", "-M", "main")
    project.claim = None
    return project


def file(shop, test=COMMAND, **options):
    shop.id = shop.reviewer.create("Half is a third", repository=shop.root, test=test, **options).id
    return shop.finding.contract


def another(shop, folder, *words):
    shop.git(*words, str(folder))
    return Project(folder, shop.store)


def test_what_fails_on_the_base_must_pass(shop):
    [baseline] = file(shop).baselines.values()
    assert (baseline.passed, baseline.failing) == (1, ("halves",))
    shop.commit(FIX | {"tests/new.sh": 'is zero "$(half 0)" 0\n'})
    assert shop.complete().fixed_tests == ["halves"]
    assert shop.reviewer.close(shop.id).state == "closed"


def test_where_nothing_fails_the_fix_brings_a_test_that_does(shop):
    shop.commit({OLD_TESTS: DOUBLES})
    file(shop)
    shop.commit(FIX | {"tests/new.sh": 'is zero "$(half 0)" 0\n'})
    assert "pass without the fix too" in shop.check().causes
    shop.commit({OLD_TESTS: DOUBLES + HALVES})
    verdict = shop.check()
    assert (verdict.status, verdict.fixed_tests) == ("passed", ["halves"])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({CODE: FAULTY + "exit 0\n"}, "doubles, halves did not run"),
        ({OLD_TESTS: DOUBLES + "echo 'ok - halves # SKIP'\n"}, "halves was skipped"),
        ({OLD_TESTS: DOUBLES + "is halves 3 3\n"}, "as they stood, halves failed"),
        ({"run.sh": "echo 'ok - doubles'; echo 'ok - halves'\n"}, "as they stood, halves failed"),
        ({CODE: SOUND.replace("* 2", "* 3")}, "doubles failed"),
    ],
    ids=["early exit", "skip", "weaker test", "forged runner", "regression"],
)
def test_a_false_fix_is_refused_whatever_the_exit_code(shop, refused, files, cause):
    file(shop)
    shop.commit(files)
    assert cause in refused("self_report_contradicted", shop.complete).message
    assert [*shop.reviewer.refusals()] == [shop.id]


def test_a_file_that_is_reported_whole_may_not_lose_assertions(shop):
    shop.commit({"count": "5"})
    file(shop, 'echo "ok a.js ... $(cat count)/$(cat count)"')
    shop.commit({"count": "3"})
    assert "fewer assertions ran in a.js" in shop.check().causes


def test_ignored_files_are_pinned_until_a_reviewer_signs_again(shop):
    assert {*file(shop).ignored_files} == {"generated.js", "node_modules/left"}
    shop.commit(FIX)
    shop.write({"node_modules/left/index.js": "1", "node_modules/other/index.js": ""})
    assert "node_modules/left changed since the signing" in shop.check().causes
    shop.reviewer.amend(shop.id)
    assert shop.check().status == "passed"


def test_a_report_is_read_after_the_setup_and_never_from_the_commit(shop):
    report = "<testsuite><testcase name='$NAME'>$(cat mark)</testcase></testsuite>"
    setup = ". ./lib.sh; [ $(half 6) = 3 ] && touch mark || echo '<failure/>' > mark"
    test = f'[ -e skip ] || echo "{report}" > out.xml'
    [baseline] = file(
        shop, test, report="out.xml", setup=setup, env={"NAME": "a"}
    ).baselines.values()
    assert baseline.failing == ("a",)
    shop.commit({"skip": "", "out.xml": "<testsuite><testcase name='a'/></testsuite>"})
    assert "wrote no report out.xml" in shop.check().causes


def test_tests_that_cannot_start_are_refused_or_warned_of_with_their_output(shop, refused):
    error = refused("contract_invalid", file, shop, r"printf 'no \033[31mdatabase'")
    assert "printed:\nno database" in error.message
    assert shop.reviewer.list() == []
    [warning] = shop.file(only(command("sh", "-c", "missing-runner"))).warnings
    assert "cannot start" in warning
    assert "missing-runner:" in warning


@pytest.mark.parametrize("words", [("worktree", "add", "-q"), ("clone", "-q", ".")], ids=str)
def test_a_fix_is_measured_in_its_own_checkout_and_outlives_it(shop, tmp_path, words):
    file(shop)
    checkout = another(shop, tmp_path / "elsewhere", *words)
    commit = checkout.commit(FIX)
    assert shop.agent.checkout_around(shop.id, checkout.root / "tests") == checkout.root
    verdict = shop.complete(checkout=checkout.root)
    shutil.rmtree(checkout.root)
    assert (verdict.commit, [c.path for c in shop.reviewer.patch(verdict)]) == (commit, [CODE])


def test_a_rebased_fix_is_its_own_commits_and_other_work_cannot_weaken_its_test(shop):
    file(shop, contract={"scope": [CODE]})
    shop.commit({"docs/news.md": "News\n", OLD_TESTS: DOUBLES + "is halves 3 3\n"})
    shop.git("switch", "-qc", "fix")
    shop.commit({CODE: FAULTY + "\n"})
    assert "as they were signed, halves failed" in shop.check().causes
    shop.git("switch", "-q", "main")
    landed = shop.commit({OLD_TESTS: DOUBLES + HALVES})
    shop.git("switch", "-qC", "fix")
    shop.commit(FIX)
    verdict = shop.complete()
    assert (verdict.base, verdict.landed.count) == (landed, 2)
    [request] = shop.store.requests.pending()
    assert "They change docs/news.md." in str(request.details)


def test_a_setting_names_a_git_that_can_read_the_repository(shop, tmp_path, refused):
    old = tmp_path / "old-git"
    said = "fatal: unknown repository extension found:\n\trefstorage"
    old.write_text(f"#!/bin/sh\necho '{said}' >&2; exit 128\n")
    old.chmod(0o755)

    def create(git):
        (shop.store.root / ".signoff/settings.toml").write_text(f'[closure]\ngit = "{git}"\n')
        with Store.open(shop.store.root, actor="reviewer") as store:
            return store.findings.create("Half", repository=shop.root)

    error = refused("repository_invalid", create, old)
    assert f"{old} is too old" in error.message
    assert "[closure]" in error.hint
    refused("settings_invalid", create, "git")
    assert create(shutil.which("git")).state == "open"
