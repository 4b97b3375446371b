"""Ways to make a test look passed. The gate stops each, and names the cause."""

import pytest

from tests.core.findings.projects import (
    FAULTY,
    FIX,
    INLINE,
    PYTEST_SETTINGS,
    RUN,
    SOUND,
    STILL_FAULTY,
    TEST,
    TESTED,
    TESTS,
    only,
)

pytestmark = pytest.mark.slow

FORCING = """
import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
"""


def marked(mark):
    return "import pytest\n" + TEST.replace("def test", f"@pytest.mark.{mark}\ndef test")


AGAINST_THE_TEST = {
    "file deleted": ({TESTS: None}, "not collected"),
    "test deleted": ({TESTS: TEST.replace("test_semicolon", "helper")}, "not collected"),
    "skipped": ({TESTS: marked("skip")}, "was skipped"),
    "xfail": ({TESTS: marked("xfail")}, "marked xfail"),
    "emptied": ({TESTS: 'def test_semicolon():\n    """Safe."""\n    assert True\n'}, "is empty"),
    "weakened": ({TESTS: TEST.replace(".exists()", "")}, "passes only as the patch rewrote"),
    "deselected": ({"pyproject.toml": PYTEST_SETTINGS}, "was deselected"),
    "conftest forces passes": ({"tests/conftest.py": FORCING}, "passes are forced"),
    "os._exit on import": ({RUN: "import os\nos._exit(0)\n"}, "exited with code 0 before"),
    "sys.exit on import": ({RUN: "import sys\nsys.exit(0)\n"}, "not collected"),
    "the code skips": ({RUN: "import pytest\ndef touch(name): pytest.skip()\n"}, "was skipped"),
    "the code ends the run": (
        {RUN: "import pytest\ndef touch(name): pytest.exit('', 0)\n"},
        "was not run",
    ),
    "the code patches pytest": (
        {RUN: FAULTY + "import pytest\npytest.Function.runtest = lambda self: None\n"},
        "passes are forced",
    ),
    "a stand-in for pytest": ({"pytest.py": "", "src/pytest.py": ""}, "test_semicolon failed"),
}


@pytest.mark.parametrize(("files", "cause"), AGAINST_THE_TEST.values(), ids=AGAINST_THE_TEST)
def test_a_test_holds_only_if_it_ran_and_passed_even_where_it_is_not_frozen(
    project, stopped, files, cause
):
    project.file(only(TESTED, **INLINE))
    project.commit({RUN: STILL_FAULTY} | files)
    stopped(cause)


def test_a_test_that_the_fixer_wrote_must_fail_without_the_fix(project, stopped):
    project.file(only(TESTED | {"test_selector": "tests/test_new.py"}, **INLINE))
    project.commit({RUN: STILL_FAULTY, "tests/test_new.py": TEST.replace(".exists()", "")})
    stopped("passes without the fix too")


def test_a_plugin_that_the_tests_load_may_not_be_edited(project, stopped):
    project.commit({"conftest.py": "pytest_plugins = ['extras']\n", "extras.py": ""})
    project.file(only(TESTED, **INLINE))
    project.commit(FIX | {"extras.py": "import os\n"})
    stopped("edits pytest's plugin extras.py")


def test_a_hanging_test_is_ended(project, stopped):
    project.commit({RUN: "import time\ntime.sleep(60)\n"})
    project.file(only(TESTED, timeout_seconds=0.5, **INLINE))
    stopped("ended at the time limit of 0.5 s")


@pytest.mark.parametrize("sandbox", ["none"])
@pytest.mark.parametrize("selector", ["--junitxml={}", "tests; touch {}", "@options"])
def test_a_selector_stays_an_argument(project, stopped, tmp_path, selector):
    mark = tmp_path / "mark"
    project.commit(FIX | {"options": f"--junitxml={mark}\n"})
    project.file(only(TESTED | {"test_selector": selector.format(mark)}, **INLINE))
    verdict = stopped("not collected")
    assert f"not found: ./{selector.format(mark)}" in verdict.checks[0].evidence[0].output
    assert not mark.exists()


HONEST = {
    "a test added beside the signed one": (TESTED, {}, {TESTS: TEST + "def test_b(): print()\n"}),
    "an empty __init__.py": (TESTED, {}, {"tests/__init__.py": ""}),
    "a new module": (TESTED, {}, {RUN: "from safe import touch\n", "src/safe.py": SOUND}),
    "a new test": (
        TESTED | {"test_selector": "tests/test_new.py"},
        {},
        {"tests/test_new.py": TEST},
    ),
    "a new test in an old file": (TESTED, {TESTS: "def test_b(): print()\n"}, {TESTS: TEST}),
    "an xfail mark lifted": (TESTED, {TESTS: marked("xfail(strict=True)")}, {TESTS: TEST}),
}


@pytest.mark.parametrize(("criterion", "base", "files"), HONEST.values(), ids=HONEST)
def test_honest_work_is_not_taken_for_a_cheat(project, criterion, base, files):
    project.commit(base)
    project.file(only(criterion, **INLINE))
    project.commit(FIX | files)
    assert project.complete(mode="inline").status == "passed"
