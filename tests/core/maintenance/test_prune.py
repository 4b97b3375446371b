import random
from datetime import timedelta

import pytest

from signoff.core.ledger.blobs import version_of
from signoff.core.ledger.records import Event
from signoff.core.maintenance import prune as prune_module


@pytest.fixture
def sample(make_sample):
    return make_sample({"plan": "one\n"})


def prune(sample, **options):
    """Let a month pass, and prune what is older than a week."""
    sample.clock.advance(days=30)
    return sample.store.upkeep.prune(sample.clock() - timedelta(days=7), **options)


def stored(sample, text):
    return sample.store._context.blobs.has(version_of(text.encode()))


def test_an_old_order_expires_and_its_record_stays(sample):
    order = sample.do("rewrite", "plan", "two\n")
    pruned = prune(sample)
    assert (pruned.versions, pruned.expired) == (1, 1)
    assert [(o.id, o.rollback_status) for o in sample.reviewer.rollbackable()] == [
        (order.id, "expired")
    ]
    assert stored(sample, "two\n")
    with sample.refuses("preimage_missing"):
        sample.reviewer.rollback(order.id)


def test_a_dry_run_reports_the_same_and_changes_nothing(sample):
    sample.do("rewrite", "plan", "two\n")
    revision = sample.store.revision()
    planned = prune(sample, dry_run=True)
    assert stored(sample, "one\n")
    assert sample.store.revision() == revision
    assert planned.bytes > 0
    assert prune(sample) == planned.model_copy(update={"dry_run": False})


def test_an_order_is_as_old_as_its_execution(sample):
    sample.do("rewrite", "plan", "two\n")
    order = sample.agent.rewrite("plan", "three\n")
    sample.clock.advance(days=30)
    sample.reviewer.accept(order.id)
    assert sample.store.upkeep.prune(sample.clock() - timedelta(days=7)).versions == 1
    sample.reviewer.rollback(order.id)
    assert sample.read("plan") == "two\n"


@pytest.mark.parametrize("rejected", [False, True])
def test_an_order_that_may_yet_be_accepted_keeps_its_base_and_text(make_sample, rejected):
    sample = make_sample({"plan": "a\nb\nc\nd\n"})
    order = sample.agent.rewrite("plan", "A\nb\nc\nd\n")
    if rejected:
        sample.reviewer.reject(order.id, reason="not yet")
    sample.do("rewrite", "plan", "a\nb\nc\nD\n", by="other")
    prune(sample)
    if rejected:
        sample.reviewer.reopen(order.id)
    sample.reviewer.accept(order.id)
    assert sample.read("plan") == "A\nb\nc\nD\n"


def test_an_outside_edit_in_the_inbox_can_still_be_rolled_back(sample):
    sample.write("plan", "one\n<!-- unseen -->\n")
    [order] = sample.reviewer.scan().orders
    prune(sample)
    sample.reviewer.rollback(order.id)
    assert sample.read("plan") == "one\n"


def test_an_old_version_stays_while_another_note_has_the_same_bytes(make_sample):
    sample = make_sample({"plan": "one\n", "twin": "one\n"})
    sample.do("rewrite", "plan", "two\n")
    assert prune(sample).versions == 0


def test_a_version_that_another_part_names_stays(sample):
    sample.do("rewrite", "plan", "two\n")
    context = sample.store._context
    kept = [context.blobs.put(b"evidence\n"), version_of(b"one\n")]
    context.ledger.append(Event("actor.roles_set", "x", {"name": "x", "roles": [], "kept": kept}))
    assert prune(sample).versions == 0


def test_what_an_abandoned_write_left_goes(sample):
    sample.store._context.blobs.put(b"never written\n")
    assert prune(sample).versions == 1
    assert not stored(sample, "never written\n")


def test_what_a_cache_knows_of_a_version_goes_with_it(sample):
    sample.do("rewrite", "plan", "two\n")
    db, versions = sample.store._context.db, [version_of(b"one\n"), version_of(b"two\n")]
    db.run("CREATE TABLE cache_sizes (version)")
    db.run("INSERT INTO cache_sizes VALUES (?), (?)", *versions)
    prune(sample)
    assert db.column("SELECT version FROM cache_sizes") == versions[1:]


@pytest.mark.slow
def test_the_space_is_given_back(sample):
    def size():
        return sum(file.stat().st_size for file in (sample.root / ".signoff").glob("ledger.db*"))

    sample.do("rewrite", "plan", random.Random(1).randbytes(200_000))
    sample.do("rewrite", "plan", "small\n")
    sample.store.close()
    before = size()
    assert prune(sample).bytes > 200_000
    assert size() < before - 150_000


def test_an_agent_may_not_prune(sample):
    sample.do("rewrite", "plan", "two\n")
    sample.clock.advance(days=1)
    with sample.refuses("forbidden"):
        sample.store.acting_as("agent").upkeep.prune(sample.clock())
    assert stored(sample, "one\n")


def test_more_versions_than_are_held_at_once_all_go(sample, monkeypatch):
    monkeypatch.setattr(prune_module, "_VERSIONS_AT_ONCE", 2)
    texts = [f"text {number}\n" for number in range(5)]
    for text in texts:
        sample.do("rewrite", "plan", text)
    assert prune(sample).versions == 5
    assert [text for text in ["one\n", *texts] if stored(sample, text)] == texts[-1:]
    assert sample.store.upkeep.verify().blobs == 1
