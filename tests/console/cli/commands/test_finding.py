import pytest
import yaml

from tests.console.cli.program import Program
from tests.core.findings import shop
from tests.core.findings.projects import FIX, SEARCHES, Project, all_passed, needs_git

pytestmark = needs_git

AGENT = "--as", "agent"


@pytest.fixture
def project(sample, tmp_path):
    yield Project(tmp_path / "repo", sample.store)
    sample.store.upkeep.verify()


@pytest.fixture
def saved(tmp_path):
    """Saves a mapping as an editor on Windows would."""

    def save(name, mapping):
        text = "\ufeff" + yaml.safe_dump(mapping).replace("\n", "\r\n")
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return save


@pytest.fixture
def create(project, saved):
    contract = saved("contract.yaml", SEARCHES)
    return "finding", "create", "--repo", project.root, "--title", "Shell", "--contract", contract


@pytest.mark.slow
def test_from_filing_to_closing(signoff, project, saved, create):
    finding = signoff.json(*create)["finding"]["id"]
    claim = "--closure-result-file", saved("claim.yaml", all_passed(SEARCHES))
    lie = signoff.refused("self_report_contradicted", "fix", "complete", finding, *claim, *AGENT)
    assert [check["status"] for check in lie["checks"]] == [*["failed"] * 3, "passed", "failed"]
    inline = "--self-check-mode", "inline"
    signoff.refused("mode_switch_refused", "fix", "complete", finding, *claim, *inline, *AGENT)

    commit = project.commit(FIX)
    project.commit({"src/runner/run.py": None})
    checked = signoff.text("fix", "check", finding, *claim, "--commit", commit, *AGENT)
    assert "✓ forbidden_residuals_zero passed" in checked
    assert r"grep os\.system\( in src, expecting 0" in checked
    done = signoff.json("fix", "complete", finding, *claim, "--commit", commit, *AGENT)
    assert (done["status"], done["finding"]["state"]) == ("passed", "fixed")

    assert "Any name is safe." in signoff.text("finding", "show", finding[:4], "--patch")
    assert "Contradicted claims: agent 1" in signoff.text("finding", "list")
    assert signoff.json("finding", "list", "--state", "Open")["findings"] == []
    signoff.refused("forbidden", "finding", "close", finding, *AGENT)
    assert "is closed" in signoff.text("finding", "close", finding)
    signoff.refused("reason_required", "finding", "reopen", finding)
    assert "is open" in signoff.text("finding", "reopen", finding, "--reason", "Again")
    assert "is dismissed" in signoff.text("finding", "dismiss", finding, "--reason", "Moot")


def test_an_agents_contract_is_signed_in_the_inbox(signoff, create):
    filed = signoff.json(*create, *AGENT)
    finding = filed["finding"]["id"]
    assert filed["finding"]["contract"] is None
    assert r"grep subprocess\.run\(" in signoff.text("show", filed["draft"]["id"])
    signoff.text("accept", filed["draft"]["id"])
    assert "is a draft" in signoff.text("finding", "amend", finding, *create[-2:], *AGENT)
    assert "version 2 is signed" in signoff.text("finding", "amend", finding, *create[-2:])


def test_the_template_is_a_claim_and_a_smuggled_pattern_is_not(signoff, saved, create):
    finding = signoff.json(*create)["finding"]["id"]
    template = signoff.text("fix", "template", finding).encode()
    check = "fix", "check", finding, "--closure-result-file"
    assert len(signoff.refused("closure_failed", *check, "-", stdin=template)["checks"]) == 5
    claim = yaml.safe_load(template)
    claim["criteria_results"][0]["verification_pattern"] = "."
    signoff.refused("closure_result_invalid", *check, saved("claim.yaml", claim))
    signoff.refused("closure_result_invalid", *check, "-", stdin=b"a: [")


def test_with_no_contract_the_check_fails_and_the_closure_is_labelled(signoff, project, create):
    finding = signoff.json(*create[:-2])["finding"]["id"]
    project.commit(FIX)
    ran = signoff("fix", "check", finding, *AGENT)
    assert ran.code == 1
    assert ran.out.count("failed: no contract in the ledger to recompute") == 5
    assert "┌ Non-binding observations" in ran.out
    assert not {"✓", "passed"} & set(ran.out.split())
    assert "fixed (degraded)" in signoff.text("fix", "complete", finding, "--degraded", *AGENT)
    signoff.text("finding", "close", finding, "--reason", "I read it")
    for view in (["list"], ["show", finding]):
        assert "closed (degraded)" in signoff.text("finding", *view)


def test_a_signer_who_forgot_to_name_the_fixer_is_told_how(signoff, create):
    complete = "fix", "complete", signoff.json(*create)["finding"]["id"]
    assert "`--as NAME`" in signoff.refused("self_review", *complete)["hint"]
    named = signoff.refused("self_review", *complete, "--as", "reviewer", env={"LOGNAME": "other"})
    assert "--as" not in named["hint"]


def test_three_commands_take_a_fix_from_a_worktree_to_its_closing(sample, tmp_path):
    project = Project(sample.root / "code", sample.store)
    project.commit(shop.FILES)
    project.git("worktree", "add", "-q", str(tmp_path / "worktree"))
    filer, fixer = Program(project.root), Program(tmp_path / "worktree")
    create = "finding", "create", "--repo", ".", "--title", "Half", "--test", shop.COMMAND
    finding = filer.json(*create)["finding"]["id"]
    commit = Project(fixer.folder, sample.store).commit(shop.FIX)
    assert fixer.json("fix", "complete", finding, *AGENT)["commit"] == commit
    assert "is closed" in filer.text("finding", "close", finding)
