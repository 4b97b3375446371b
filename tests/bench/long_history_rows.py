"""One note with 10,000 orders by two agents, beside the same with 1,000."""

import random
import shutil

from signoff import Store
from signoff.core.changes.actions import aggregate, counters
from signoff.core.changes.events import OrderEvent, opened, step
from signoff.core.changes.orders import (
    ACTION_RULES,
    Action,
    Decision,
    FileChange,
    Impact,
    Kind,
    Order,
    State,
)
from signoff.core.ledger.blobs import version_of
from signoff.core.notes.entry import Edges
from signoff.core.notes.parsed import parse
from tests.bench.pairs import paired, sized, timed
from tests.bench.workloads import sentence

AGENTS = ("first", "second")
HEAD = "---\ntags: [log]\n---\n"


def merged(text, order, chance):
    item = aggregate.item_lines(sentence(chance), order.created_at.date(), order.id)
    return aggregate.append_item(counters.raised(text), item)


def inserted(text, order, chance):
    at = text.index("\n", chance.randrange(len(text))) + 1
    return f"{text[:at]}{sentence(chance)}\n{text[at:]}"


SHAPES = {
    "merges": (HEAD, Action.MERGE, merged),
    "lines inserted anywhere": ("", Action.REWRITE, inserted),
    "one line appended again and again": ("", Action.REWRITE, lambda text, *_: text + "Done.\n"),
}


def with_history(root, shape, orders):
    """The records are appended in bulk: as many durable calls would take half an hour."""
    head, action, change = shape
    text, chance = f"{head}# Log\n", random.Random(0)
    (root / "log.md").write_text(text)
    with Store.init(root, actor="reviewer") as store, store._context.ledger.transaction():
        context, before, events = store._context, version_of(text.encode()), []
        for number in range(orders):
            order = Order(
                id=context.new_id(),
                kind=Kind.MUTATION,
                action=action,
                change_class=ACTION_RULES[action].change_class,
                target="log",
                path="log.md",
                actor=AGENTS[number % 2],
                created_at=store.now(),
                base=before,
                after=before,
            )
            items = range(5, 5 + number) if action is Action.MERGE else ()
            entry = parse(text.encode()).entry("log.md")
            text = change(text, order, chance)
            after = context.blobs.put(text.encode())
            done = {
                "decision": Decision(by=None, at=store.now()),
                "impact": Impact(edges=Edges(), index=entry, agg_lines=tuple(items)),
                "files": [FileChange(path="log.md", before=before, after=after)],
            }
            done |= {"state": State.EXECUTED, "before": before, "after": after}
            events += [opened(order), step(OrderEvent.EXECUTED, order.id, order.actor, **done)]
            before = after
        context.ledger.append(*events)
        (root / "log.md").write_text(text)
    return root


def undo_one_agent(changes):
    changes.rollback(*changes.done_by(AGENTS[0]))


WORK = {
    "`rollback --actor`": undo_one_agent,
    "`blame`": lambda changes: changes.blame("log"),
    "`rollbackable`": lambda changes: changes.rollbackable(),
}


def on_a_copy(root, work):
    def trial():
        copy = shutil.copytree(root, root.with_name("copy"))
        with Store.open(copy, actor="reviewer") as store:
            seconds = timed(work, store.changes)
        shutil.rmtree(copy)
        return seconds

    return trial


def growth_by_one_append(root, appends=60):
    chance = random.Random(1)
    with Store.open(root, actor="reviewer") as store:

        def size():
            value = store._context.db.value
            pages = value("PRAGMA page_count") - value("PRAGMA freelist_count")
            return pages * value("PRAGMA page_size")

        before = size()
        for _ in range(appends):
            order = store.acting_as(AGENTS[0]).changes.merge("log", sentence(chance))
            if order.state is State.PENDING:
                store.changes.accept(order.id)
        return (size() - before) / appends


def long_histories(stores):
    for name, shape in SHAPES.items():
        long, short = (with_history(stores.fresh_folder(), shape, n) for n in (10_000, 1_000))
        for label, work in WORK.items():
            ours, theirs = on_a_copy(long, work), on_a_copy(short, work)
            yield paired(f"{label}: 10,000 orders, {name}", ours, "1,000", theirs, 15, runs=3)
        if name == "merges":
            early = growth_by_one_append(with_history(stores.fresh_folder(), shape, 70))
            # The search index frees its old entries in bursts, which a short sample would miss.
            late = growth_by_one_append(long, appends=300)
            yield sized("ledger growth by one more merge", late, "at the 100th", early, 1.5)
