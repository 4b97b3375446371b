import shutil
from datetime import UTC, datetime, timedelta

import pytest

from signoff import SignoffError, Store
from signoff.console.app import SignoffApp
from signoff.console.demo import build_demo, is_demo
from signoff.console.demo.tour import examples
from signoff.core.api import Situation
from signoff.core.changes.orders import RollbackStatus
from signoff.core.trust.risk import Flag
from tests.console.driver import Reviewer, Stopwatch
from tests.stores import counted_ids, files_in

NOW = datetime(2026, 3, 12, 15, 0, tzinfo=UTC)


def build(folder):
    return build_demo(folder, actor="reviewer", now=NOW, new_id=counted_ids())


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return build(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="module")
def inbox(demo):
    return demo.changes.inbox()


@pytest.mark.parametrize("flag", [f for f in Flag if f not in ("undone_before", "mixed_sentence")])
def test_a_pending_order_shows_each_flag(inbox, flag):
    assert any(flag in order.flags for order in inbox if order.state == "pending")


def test_history_shows_each_rollback_status(demo):
    assert {order.rollback_status for order in demo.changes.rollbackable()} == set(RollbackStatus)


def test_history_holds_a_rejection_a_rollback_and_an_outside_edit(demo):
    log = demo.changes.log()
    assert {"rejected", "rolled_back"} <= {order.state for order in log}
    assert {"rollback", "external"} <= {order.kind for order in log}


def test_the_work_is_spread_over_ten_days_in_order(demo):
    times = [order.created_at for order in demo.changes.log()]
    assert times == sorted(times, reverse=True)
    assert times[0] < NOW == demo.now()
    assert (NOW - times[-1]).days == 10


def test_the_first_order_is_a_week_old_rewrite_with_nothing_in_its_way(demo, inbox):
    first = demo.changes.review(inbox[0].id)
    assert (first.order.action, first.order.flags, first.obstacle) == ("rewrite", (), None)
    assert NOW - first.order.created_at > timedelta(weeks=1)
    assert first.order.impact_preview.edges.declared


def test_the_inbox_holds_each_shape_of_order(demo, inbox):
    reviews = [demo.changes.review(order.id) for order in inbox]
    assert any(review.group for review in reviews)
    assert any(review.earlier_rounds for review in reviews)
    assert any(len(diff.hunks) == 3 for review in reviews for diff in review.diffs)
    assert any(order.action == "move" for order in inbox)
    assert any(order.kind == "external" and order.flags for order in inbox)
    assert len([order for order in inbox if "+- (" in order.diff and "cold" in order.diff]) == 2


def test_the_poisoned_run_rolls_back_whole_and_later_work_stays(demo, tmp_path):
    store = Store.open(shutil.copytree(demo.root, tmp_path / "copy"), actor="reviewer")
    assert "5,000 requests" in store.notes.read("services/search-api").text
    undone = store.changes.rollback(*store.changes.done_by("web-reader", run="vendor-docs"))
    assert len(undone.orders) == 3
    assert not any(
        "5,000 requests" in store.notes.read(note.id).text for note in store.notes.list()
    )
    assert (
        "100 requests a second for each paying customer"
        in store.notes.read("services/search-api").text
    )


def test_the_poisoned_note_waits_for_its_risk_alone(demo, inbox):
    [order] = [one for one in inbox if one.target == "runbooks/fast-deploys"]
    assert (order.action, order.risk, order.flags) == ("add", "high", ())
    assert not (demo.root / "runbooks/fast-deploys.md").exists()


def test_the_runaway_is_stopped_by_its_budget(demo):
    usage = demo.progress.quota.status("flaky-tests").usage
    assert (usage.turns, usage.results, usage.cost_usd) == (3, 0, pytest.approx(5.1))
    decision = demo.progress.quota.should_run("flaky-tests", agent_id="builder")
    assert decision.situation is Situation.OVER_BUDGET


async def test_each_example_is_one_key_away_and_is_left_out_once_dealt_with(
    demo, tmp_path, monkeypatch
):
    monkeypatch.setattr(SignoffApp, "timer", Stopwatch())
    root = shutil.copytree(demo.root, tmp_path / "copy")
    store = Store.open(root, actor="reviewer", clock=lambda: NOW)
    app = SignoffApp(store, preferences=tmp_path / "p.json", watch=False, examples=examples(store))
    async with app.run_test(size=(80, 24)) as pilot:
        user = Reviewer(pilot)
        await user.until(lambda: "A runaway, stopped" in user.screen_text)
        await user.press("4")
        assert "builder is out of budget: 3 turns with no result, $5.10 of $5" in user.screen_text
        await user.press("1")
        assert "+ Always force-push" in user.screen_text
        assert "Demo: this note was held back" in user.screen_text
        await user.press("down")
        assert "Demo:" not in user.screen_text
        await user.press("2", "r", "enter")
        assert "Other changes stay" in user.screen_text
    assert "100 requests a second for each paying" in store.notes.read("services/search-api").text
    assert [one.tab for one in examples(store)] == ["Inbox", "Goals"]


@pytest.mark.slow
def test_the_same_time_and_ids_give_the_same_store(demo, tmp_path):
    def story(store):
        return [order.model_dump(exclude={"rollback"}) for order in store.changes.log()]

    again = build(tmp_path)
    assert story(again) == story(demo)
    assert files_in(again.root) == files_in(demo.root)


def test_the_ledger_knows_every_file(demo):
    assert demo.changes.scan().orders == []


def test_a_folder_that_holds_anything_is_left_alone(tmp_path):
    (tmp_path / ".hidden").touch()
    with pytest.raises(SignoffError) as caught:
        build(tmp_path)
    assert caught.value.code == "folder_not_empty"
    assert [path.name for path in tmp_path.iterdir()] == [".hidden"]
    assert not is_demo(tmp_path)
