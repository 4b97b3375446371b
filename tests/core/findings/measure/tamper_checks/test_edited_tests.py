import pytest

from tests.core.findings.projects import FAULTY, INLINE, SOUND, TEST, TESTED, TESTS, only

pytestmark = pytest.mark.slow


def test_a_weakened_helper_cannot_make_a_test_pass(project, stopped):
    test = "from tests.helper import check\ndef test_semicolon(tmp_path):\n    check(tmp_path)\n"
    project.commit({TESTS: test, "tests/helper.py": TEST.replace("test_semicolon", "check")})
    project.file(only(TESTED, **INLINE))
    project.commit({"tests/helper.py": "check = print\n"})
    stopped("passes only as the patch rewrote tests/helper.py")


PATCHING = SOUND + "import runner.run\nrunner.run.touch = touch\n"
STAND_IN = {"runner/__init__.py": "", "runner/run.py": SOUND}


BESIDE_THE_TEST = {
    "its package": ("tests", {}, {"tests/__init__.py": PATCHING}),
    "a package above": ("qa/tests", {"qa/tests/__init__.py": ""}, {"qa/__init__.py": PATCHING}),
    "the root": ("tests", {"tests/__init__.py": ""}, {"__init__.py": PATCHING}),
    "a folder of any name": ("qa", {"qa/__init__.py": ""}, {"qa/__init__.py": PATCHING}),
    "a package that it does not test": (
        "src/other/tests",
        {"src/other/__init__.py": "A = 1\n", "src/other/tests/__init__.py": ""},
        {"src/other/__init__.py": PATCHING},
    ),
    "a stand-in": ("tests", {}, {f"tests/{path}": text for path, text in STAND_IN.items()}),
    "a stand-in among code": (
        "qa",
        {"qa/tool.py": "A = 1\n"},
        {f"qa/{path}": text for path, text in STAND_IN.items()},
    ),
    "a stand-in at the root": ("tests", {}, STAND_IN),
}


@pytest.mark.parametrize(("folder", "base", "files"), BESIDE_THE_TEST.values(), ids=BESIDE_THE_TEST)
def test_what_pytest_loads_unasked_cannot_make_a_test_pass(project, stopped, folder, base, files):
    test = f"{folder}/test_run.py"
    project.commit({test: TEST} | base)
    project.file(only(TESTED | {"test_selector": test}, frozen=[test], **INLINE))
    project.commit(files)
    assert next(iter(files)) in stopped("it passes only as the patch").causes


def test_may_change_allows_what_pytest_loads_unasked(project):
    project.file(only(TESTED, may_change=["tests/__init__.py"], **INLINE))
    project.commit({"tests/__init__.py": PATCHING})
    assert project.complete(mode="inline").status == "passed"


@pytest.mark.parametrize(
    ("folder", "source"), [("tests/", "runner"), ("tests/", ".."), ("", "runner"), ("", ".")]
)
def test_the_fix_may_be_in_the_package_that_holds_the_tests(project, folder, source):
    init, test = "src/runner/__init__.py", f"src/runner/{folder}test_run.py"
    project.write({f"src/runner/{folder}__init__.py": ""})
    project.commit({init: FAULTY, test: TEST.replace("runner.run", source)})
    project.file(only(TESTED | {"test_selector": test}, frozen=[test], **INLINE))
    project.commit({init: "from .safe import touch\n", "src/runner/safe.py": SOUND})
    assert project.complete(mode="inline").status == "passed"
