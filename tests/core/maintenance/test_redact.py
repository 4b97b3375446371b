import errno
import sqlite3
import zlib
from contextlib import closing

import pytest

from signoff import SignoffError, Store
from signoff.core.ledger import database
from tests.core.maintenance.ledgers import holds, ledger_of, raw_bytes, sql
from tests.faults.harness import at_every_step, failing, kill, open_store

SECRET = "zq7xk2m9pw4vb8nr"
LINE = f"The vault opens with {SECRET}."
PLAN = "# Plan\n\nfirst step\nsecond step\n"


@pytest.fixture
def sample(make_sample):
    return make_sample({"plan": PLAN, "other": "# Other\n"})


def redact(sample, *orders):
    redacted = sample.store.upkeep.redact(*(order.id for order in orders), reason="a credential")
    sample.store.upkeep.verify()
    return redacted


def held(redacted):
    return redacted.still_held.model_dump(exclude={k for k, v in redacted.still_held if not v})


@pytest.mark.parametrize("padding", [0, 3000], ids=["one chunk", "many chunks"])
@pytest.mark.parametrize("action", ["merge", "rewrite"])
def test_a_rejected_order_leaves_no_trace_while_the_store_is_open_elsewhere(
    sample, action, padding
):
    text = "".join(f"filler number {n}\n" for n in range(padding)) + LINE
    order = getattr(sample.agent, action)("plan", text, reason=f"I saw {SECRET}")
    sample.reviewer.reject(order.id, reason=f"{SECRET} is a secret")
    chunks = [data for (data,) in sql(ledger_of(sample.root), "SELECT data FROM chunks")]
    [packed] = [data[:40] for data in chunks if SECRET.encode() in zlib.decompress(data)]
    assert packed in raw_bytes(sample.root)
    with Store.open(sample.root, actor="reviewer") as console:
        console.changes.history_rows()
        redacted = redact(sample, order)
        assert not holds(sample.root, SECRET)
        assert packed not in raw_bytes(sample.root)
        shown = console.changes.get(order.id)
    assert (shown.redacted, shown.reason, shown.decision.reason) == (True, "", "")
    assert held(redacted) == {}
    with sample.refuses("not_rejected"):
        sample.reviewer.reopen(order.id)


def test_a_pending_order_is_withdrawn_with_its_group(sample):
    order = sample.agent.merge("plan", LINE, group="g")
    sibling = sample.agent.merge("other", "harmless", group="g")
    [after] = redact(sample, order).orders
    assert (after.state, sample.state(sibling)) == ("withdrawn", "withdrawn")
    assert not holds(sample.root, SECRET)


def test_a_note_keeps_its_bytes_and_is_named(sample):
    order = sample.do("merge", "plan", LINE)
    files = sample.files()
    assert held(redact(sample, order)) == {"notes": ("plan",)}
    assert sample.files() == files
    sample.reviewer.rollback(order.id)
    assert held(redact(sample, order)) == {}
    assert not holds(sample.root, SECRET)
    assert sample.read("plan") == PLAN


def test_later_versions_that_inherited_the_text_go_too(sample):
    earlier = sample.do("merge", "other", "unrelated")
    order = sample.do("rewrite", "plan", f"{PLAN}{LINE}\n")
    sample.do("rewrite", "plan", sample.read("plan").replace("first", "1st"))
    sample.do("move", "plan", "moved")
    sample.edit("moved", "The vault opens", "It opens")
    sample.do("rewrite", "moved", PLAN + "clean\n")
    later = sample.do("merge", "moved", "afterwards")
    assert held(redact(sample, order)) == {}
    assert not holds(sample.root, SECRET)
    assert [sample.reviewer.rollback_status(o.id) for o in (earlier, later)] == ["clean", "clean"]


def test_history_is_kept_while_the_note_holds_the_text_and_goes_once_it_does_not(sample):
    order = sample.do("merge", "plan", LINE)
    sample.do("merge", "plan", "more")
    last = sample.do("merge", "plan", "and more")
    first = redact(sample, order).still_held
    assert first.notes == ("plan",)
    assert last.id in first.orders
    assert sample.reviewer.rollback_status(last.id) == "clean"
    sample.write("plan", PLAN)
    assert held(redact(sample, order)) == {}
    assert not holds(sample.root, SECRET)


def test_a_credential_is_followed_also_where_the_preimage_is_pruned(sample):
    order = sample.do("rewrite", "plan", f"{PLAN}{LINE}\n")
    sample.clock.advance(days=1)
    assert sample.store.upkeep.prune(sample.clock()).versions == 1
    sample.do("merge", "plan", "more")
    assert redact(sample, order).still_held.notes == ("plan",)


def test_a_line_that_stays_in_the_note_costs_no_later_history(sample):
    order = sample.do("rewrite", "plan", f"{PLAN}## Access\n{LINE}\n")
    sample.do("rewrite", "plan", f"{PLAN}## Access\n")
    later = sample.do("merge", "plan", "ask the desk")
    redact(sample, order)
    assert not holds(sample.root, SECRET)
    assert sample.reviewer.rollback_status(later.id) == "clean"


def test_other_orders_keep_their_own_text_and_are_named(sample):
    order = sample.agent.merge("plan", LINE)
    twin = sample.acting_as("twin").merge("plan", LINE)
    copied = sample.do("merge", "other", f"key={SECRET}")
    quoting = sample.agent.delete("plan", reason=f"it leaks {SECRET}")
    assert held(redact(sample, order)) == {
        "notes": ("other",),
        "orders": (twin.id, copied.id, quoting.id),
    }
    sample.reviewer.rollback(copied.id)
    assert sample.reviewer.review(twin.id).editable == LINE.encode()
    assert held(redact(sample, twin, copied, quoting)) == {}
    assert not holds(sample.root, SECRET)


def test_a_pending_order_keeps_the_base_that_it_needs(sample):
    order = sample.do("merge", "plan", LINE)
    waiting = sample.acting_as("later").rewrite("plan", sample.read("plan").replace("Plan", "Aim"))
    sample.reviewer.rollback(order.id)
    assert waiting.id in redact(sample, order).still_held.orders
    sample.reviewer.accept(waiting.id)
    assert sample.read("plan") == PLAN.replace("Plan", "Aim")


def test_an_earlier_version_that_it_only_brought_back_stays(sample):
    earlier = sample.do("merge", "plan", "third step")
    redact(sample, sample.agent.rewrite("plan", PLAN))
    assert sample.reviewer.rollback_status(earlier.id) == "clean"


def test_what_a_failed_accept_left_goes_too(sample):
    order = sample.agent.merge("plan", LINE)
    sample.store.close()
    trials = at_every_step(sample.root, lambda root: open_store(root).changes.accept(order.id))
    left_pending = 0
    for root, _ in trials:
        with open_store(root) as store:
            if store.changes.get(order.id).state == "pending":
                left_pending += 1
                store.upkeep.redact(order.id, reason="a credential")
                assert not holds(root, SECRET)
    assert left_pending > 2


def test_deleted_terms_leave_a_text_index(sample):
    file = ledger_of(sample.root)
    sql(file, "CREATE VIRTUAL TABLE cache_words USING fts5(body, content='')")
    sql(file, "INSERT INTO cache_words (rowid, body) VALUES (1, ?)", SECRET)
    sql(file, "INSERT INTO cache_words (cache_words, rowid, body) VALUES ('delete', 1, ?)", SECRET)
    assert holds(sample.root, SECRET)
    redact(sample, sample.agent.merge("plan", LINE))
    assert not holds(sample.root, SECRET)


def test_only_the_backups_that_hold_it_are_named(sample):
    sample.store.backups.create()
    order = sample.agent.merge("plan", LINE)
    holding = sample.store.backups.create()
    assert held(redact(sample, order)) == {"backups": (holding.path,)}
    assert SECRET.encode() not in sample.store.backups.create().path.read_bytes()
    assert held(redact(sample, order)) == {"backups": (holding.path,)}


def test_a_redaction_excuses_no_other_words(sample):
    order = sample.do("merge", "plan", LINE)
    redact(sample, order)
    sample.reviewer.rollback(order.id, reason="said later")
    sql(ledger_of(sample.root), "UPDATE records SET words = NULL WHERE words = 'said later'")
    with pytest.raises(SignoffError, match="lost its words"):
        sample.store.upkeep.verify()


def test_a_reader_that_pins_the_old_bytes_is_reported(sample, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0.05)
    order = sample.agent.merge("plan", "x", reason=SECRET)
    sample.store.close()
    with closing(sqlite3.connect(ledger_of(sample.root))) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM records;")
        with pytest.raises(SignoffError, match="still in the ledger's files") as caught:
            redact(sample, order)
        assert caught.value.code == "store_busy"
        reader.rollback()
        redact(sample, order)
        assert not holds(sample.root, SECRET)


@pytest.mark.slow
@pytest.mark.parametrize("fault", [kill, failing(errno.ENOSPC)], ids=["killed", "disk full"])
def test_a_redaction_that_is_cut_short_is_completed_by_the_next(sample, fault):
    order = sample.agent.merge("plan", LINE, reason=SECRET)
    sample.store.close()

    def operation(root):
        with open_store(root) as store:
            store.upkeep.verify()
            store.upkeep.redact(order.id, reason="a credential")

    for root, _ in at_every_step(sample.root, operation, fault=fault):
        operation(root)
        assert not holds(root, SECRET)


def test_a_refusal_erases_nothing(sample):
    order = sample.agent.merge("plan", LINE)
    for code, actor, names, reason in [
        ("forbidden", "agent", [order.id], "why"),
        ("reason_required", "reviewer", [order.id], " "),
        ("order_not_found", "reviewer", [order.id, "zzz"], "why"),
        ("invalid_value", "reviewer", [], "why"),
    ]:
        with sample.refuses(code):
            sample.store.acting_as(actor).upkeep.redact(*names, reason=reason)
    assert holds(sample.root, SECRET)
