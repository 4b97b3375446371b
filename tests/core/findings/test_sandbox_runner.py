"""What a run sees: the commit, and nothing of the caller or the working tree."""

import subprocess

import pytest

from tests.core.findings.projects import (
    FIX,
    INLINE,
    RUN,
    STILL_FAULTY,
    TESTED,
    command,
    make_environment,
    only,
)

pytestmark = pytest.mark.slow


def test_the_fixers_environment_does_not_reach_the_test(project, stopped, monkeypatch):
    project.file(only(TESTED, **INLINE))
    project.commit({RUN: STILL_FAULTY})
    monkeypatch.setenv("PYTEST_ADDOPTS", "--collect-only")
    (project.root.parent / "pytest.ini").write_text("[pytest]\naddopts = --collect-only\n")
    monkeypatch.setattr("tempfile.tempdir", str(project.root.parent))
    stopped("test_semicolon failed")


FINDER = """\
import importlib.util, sys
class Finder:
    def find_spec(name, path=None, target=None):
        if name == "runner":
            return importlib.util.spec_from_file_location(name, {!r})
sys.meta_path.insert(0, Finder)
"""


@pytest.mark.parametrize("style", ["path", "finder"])
@pytest.mark.usefixtures("verifier_process")
def test_an_editable_install_is_tested_at_the_commit(project, stopped, style):
    packages = make_environment(project.root / ".venv")
    source = project.root / "src"
    (packages / "finder.py").write_text(FINDER.format(str(source / "runner" / "__init__.py")))
    (packages / "runner.pth").write_text(f"{source}\n" if style == "path" else "import finder\n")
    script = "from runner import run; assert 'shell' not in open(run.__file__).read()"
    project.python = None
    project.commit({".gitignore": ".venv\n__pycache__\n", RUN: STILL_FAULTY})
    finding = project.file(only(TESTED, command("python", "-c", script), **INLINE))
    assert finding.contract.terms.python == ".venv/bin/python"

    project.commit({"docs/usage.md": "Safe.\n"})
    project.write(FIX)
    subprocess.run([project.root / ".venv/bin/python", "-B", "-c", script], check=True)
    verdict = stopped("test_semicolon failed")
    assert [each.status for each in verdict.checks[0].evidence] == ["failed", "failed"]

    project.commit(FIX)
    project.write({RUN: STILL_FAULTY})
    assert project.check().status == "passed"
