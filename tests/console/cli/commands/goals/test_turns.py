import json
import os
import signal

import pytest

from signoff.core.goals.turns.turn import Phase
from tests.console.cli.commands.goals.work import GOAL, wait_until
from tests.faults import harness

RUN = ("turn", "run", *GOAL, "--turn-key", "monday", "--")
RESULT = {
    "classification": "built",
    "delivery_outcome": "outcome_progress",
    "evidence": ["doc:built.txt"],
    "vision": {"vision_summary": "Ship it."},
    "todo_done": True,
    "slots": 3,
    "usage": {"output_tokens": 700},
}


def host(first="true", **changed):
    """It notes each run that it completes in `runs`."""
    script = f'cat > plan.json; {first}; echo built > built.txt; echo ran >> runs; printf %s "$0"'
    return ("sh", "-c", script, json.dumps(RESULT | changed))


def done_once(work):
    assert (work.folder / "runs").read_text() == "ran\n"
    assert len(work.json("goal", "runs", "atlas")["runs"]) == 1
    assert work.quota()["spent_slots"] == 3
    assert work.json("todo", "list", *GOAL)["todos"] == []
    assert work.json("turn", "list", *GOAL)["turns"][0]["completed_phases"] == list(Phase)


def test_a_turn_runs_its_host_as_the_agent_and_then_replays(solo):
    todo = solo.todo()
    first = solo.json(*RUN, *host("echo $SIGNOFF_ACTOR > actor"))
    assert json.loads((solo.folder / "plan.json").read_text())["decision"]["todo"]["id"] == todo
    assert (solo.folder / "actor").read_text() == "builder\n"
    assert solo.json(*RUN, *host()) == first | {"replayed": True}
    assert "Nothing was run" in solo.text(*RUN, *host())
    done_once(solo)
    assert list((solo.sample.root / ".signoff/progress").iterdir()) == []


@pytest.mark.slow
def test_a_turn_that_is_killed_at_any_step_resumes_with_nothing_done_twice(solo):
    def run_turn(root):
        counting = host('echo ran >> "$SIGNOFF_STORE/runs"')
        return solo.json(*RUN, *counting, env={"SIGNOFF_STORE": str(root)})["turn"]

    solo.todo()
    solo.sample.store.close()
    killed_in = set()
    for root, outcome in harness.at_every_step(solo.sample.root, run_turn):
        assert outcome.killed
        with harness.open_store(root) as store:
            progress = store.progress
            killed_in |= {turn.next_phase for turn in progress.turns.list("atlas")} or {Phase.PLAN}
            assert run_turn(root)["completed_phases"] == list(Phase)
            assert (root / "runs").read_text() == "ran\n"
            kinds = [record.type for record in store.upkeep.export() if "turn" in record.type]
            # A host that had not returned is planned anew.
            assert kinds[kinds[1] == kinds[0] :] == [f"progress.turn_{phase}" for phase in Phase]
            assert [run.spent_slots for run in progress.goals.runs("atlas")] == [3]
            status = progress.quota.status("atlas")
            assert (status.spent_slots, status.usage.tokens) == (3, 700)
            store.upkeep.verify()
    assert killed_in == {*Phase, None}


@pytest.mark.parametrize("host_dies", [False, True])
def test_a_kill_while_the_host_runs_still_leaves_one_completed_run(solo, host_dies):
    solo.todo()
    solo.sample.store.close()
    slow = host("echo $PPID > group; for _ in $(seq 3000); do [ -f go ] && break; sleep 0.01; done")
    driver, group = harness.Child(lambda: solo.json(*RUN, *slow)), solo.folder / "group"
    wait_until(lambda: group.exists() and group.read_text())
    os.kill(driver.pid, signal.SIGKILL)
    assert driver.wait().killed
    solo.refused("turn_running", *RUN, *slow)
    if host_dies:
        os.killpg(int(group.read_text()), signal.SIGKILL)
    (solo.folder / "go").touch()
    wait_until(lambda: solo(*RUN, *slow, "--json").json.get("error") != "turn_running")
    done_once(solo)


@pytest.mark.parametrize(
    ("first", "said"), [("exit 3", "exited with 3"), ("sleep 60", "took over")]
)
def test_a_host_that_fails_is_run_again(solo, first, said):
    solo.todo()
    failed = solo.refused("turn_failed", *RUN[:-1], "--timeout", "0.3s", "--", *host(first))
    assert (failed["phase"], failed["turn"]["completed_phases"]) == ("host_execute", ["plan"])
    assert said in failed["message"]
    assert solo.json("goal", "audit", "atlas")["audits"][0]["fault"] == "host"
    solo.json("quota", "pause", *GOAL)
    assert solo.json(*RUN, *host())["turn"] is None
    solo.json("quota", "resume", *GOAL)
    solo.json(*RUN, *host())
    done_once(solo)


def test_a_failed_validation_resumes_there_without_the_host(solo):
    solo.todo()
    solo.json("evidence", "register", *GOAL, "--smoke", "tests", "--", "test", "-f", "fixed")
    failed = solo.refused("turn_failed", *RUN, *host(evidence=["smoke:tests"]))
    assert (failed["phase"], failed["cause"]) == ("validation", "evidence_unresolved")
    assert solo.json("goal", "runs", "atlas")["runs"] == []
    (solo.folder / "fixed").touch()
    solo.json(*RUN, *host())
    done_once(solo)


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        ("All done!", "invalid_value"),
        ('{"classification": "x", "spent": 0}', "invalid_value"),
        ('{"classification": "x", "next_action": "Read /home/dev/key"}', "not_public_safe"),
    ],
)
def test_output_that_is_no_result_fails_the_turn_and_is_not_kept(solo, printed, cause):
    for command in (("echo", printed), host()):
        assert solo.refused("turn_failed", *RUN, *command)["cause"] == cause
    assert not (solo.folder / "runs").exists()
    assert "/home/dev" not in str(list(solo.sample.store.upkeep.export()))


def test_failed_turns_count_towards_the_cap_on_attempts(solo):
    for _ in range(10):
        solo.refused("turn_failed", *RUN, "false")
    assert solo.json(*RUN, *host())["decision"]["situation"] == "held"
    assert not (solo.folder / "runs").exists()


def test_a_quiet_poll_is_no_run_and_spends_nothing(solo):
    monitor = solo.monitor("Nightly build")
    turn = solo.json(*RUN, "echo", '{"classification": "polled", "changed": false}')["turn"]
    assert (turn["run_id"], turn["spent_slots"], turn["next"]["should_run"]) == (None, 0, False)
    assert solo.shown(monitor)["monitor"]["consecutive_no_change"] == 1


def test_a_key_belongs_to_its_lane(team):
    team.todo()
    team.json(*RUN, *host(), by="builder")
    team.refused("forbidden", *RUN, *host(), by="watcher")


def test_a_receipt_that_skips_or_invents_a_phase_is_invalid(solo):
    printed = solo.refused("turn_failed", *RUN, "false")
    solo.json("turn", "check", "--file", solo.file(printed))
    for phases in (["plan", "validation"], ["host_execute"], ["plan", "host_execute"], "plan"):
        receipt = solo.file(printed["turn"] | {"completed_phases": phases})
        solo.refused("receipt_invalid", "turn", "check", "--file", receipt)


@pytest.mark.parametrize(
    ("cited", "said"), [("old.txt", "only old evidence"), ("built.txt", "with a result")]
)
def test_a_turn_says_when_its_result_rests_on_old_evidence(solo, cited, said):
    (solo.folder / "old.txt").write_text("From before.")
    os.utime(solo.folder / "old.txt", (0, 0))
    solo.todo()
    assert said in solo.text(*RUN, *host(evidence=[f"doc:{cited}"]))
