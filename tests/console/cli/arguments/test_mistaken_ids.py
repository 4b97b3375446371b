import re
import shlex

import pytest

from signoff.console.demo import build_demo
from tests.console.cli.program import Program


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """Every command here is refused, or only reads, so one store serves them all."""
    with build_demo(tmp_path_factory.mktemp("mistaken") / "demo", actor="reviewer") as store:
        yield store


@pytest.fixture
def signoff(demo):
    return Program(demo.root)


def first(items):
    return next(iter(items), None) or pytest.skip("the demo's findings need git")


def request_of(store, kind):
    return first(request for request in store.requests.pending() if request.kind == kind)


ID_OF = {
    "an order": lambda store: store.changes.inbox_rows()[0].id,
    "a plan": lambda store: request_of(store, "plan").id,
    "a finding": lambda store: first(store.findings.list()).id,
    "a note": lambda store: "projects/atlas",
    "an actor": lambda store: "web-reader",
    "a goal": lambda store: "atlas-relevance",
    "a todo": lambda store: store.progress.todos.list("atlas-relevance")[0].id,
    "a run": lambda store: store.progress.goals.runs("billing-export")[0].id,
    "an experiment": lambda store: store.progress.experiments.list("atlas-relevance")[0].id,
    "a suggestion": lambda store: store.supersession.suggestions()[0].id,
}
VERBS = {
    "an order": ("order_not_found", "rollback"),
    "a plan": ("order_not_found", "plan", "show"),
    "a finding": ("finding_not_found", "finding", "show"),
    "a note": ("note_not_found", "restore"),
    "a goal": ("goal_not_found", "goal", "show"),
    "a todo": ("todo_not_found", "todo", "show"),
    "a suggestion": ("suggestion_not_found", "suggestion", "dismiss"),
}


@pytest.mark.parametrize("kind", ID_OF)
def test_every_verb_says_what_an_id_of_another_kind_names(signoff, demo, kind):
    typed = ID_OF[kind](demo)
    [hint] = {signoff.refused(*VERBS[verb], typed)["hint"] for verb in VERBS if verb != kind}
    assert hint.startswith(f"{typed} is {kind}")
    for words in re.findall(r"`signoff ([^`]*(?:show|runs|list|log) [^`]*|show \w+)`", hint):
        signoff.json(*shlex.split(words))


@pytest.mark.parametrize("kind", ["fix", "contract"])
def test_accepting_a_finding_points_to_its_request(signoff, demo, kind):
    request = request_of(demo, kind)
    answer = signoff.refused("order_not_found", "accept", "zzzz", request.subject[:6])
    unknown, finding = answer["refused"]
    assert "`signoff inbox`" in unknown["hint"]
    assert f"`signoff accept {request.id}`" in finding["hint"]


def test_only_the_argument_that_was_not_found_is_looked_up(signoff):
    words = ("note", "move", "nowhere", "billing-export", "--reason", "planner")
    assert "note list" in signoff.refused("note_not_found", *words)["hint"]


def test_a_short_word_is_not_taken_for_the_start_of_an_id(signoff, demo):
    typed = ID_OF["an order"](demo)[:3]
    assert "note list" in signoff.refused("note_not_found", "log", typed)["hint"]
