"""Kills a busy writer at random moments, and checks the store after each.

    python -m tests.faults.soak [KILLS] [SEED]

Nothing is wrapped here, so a kill can land anywhere: inside SQLite, or in the recovery from the
kill before. Half of the writers have no `renameat2`.
"""

import os
import random
import re
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from signoff.core.notes import renames
from tests.faults.harness import Child, open_store
from tests.faults.writer import GOAL, MANY_FILES, make_store, write_until_killed

KILLS_A_STORE = 50
LONGEST_LIFE_SECONDS = 0.3
WRITE_SECONDS = 0.004


def receipts_in(printed):
    """By kind. One that was cut short is none."""
    receipts = {"order": [], "read": [], "token": []}
    for kind, subject in re.findall(r"RECEIPT (\w+) (\w+);", printed):
        receipts[kind].append(subject)
    return receipts


def check(root, receipts):
    with open_store(root) as store:
        # Any byte that the ledger cannot account for would show as an outside edit.
        assert store.changes.scan() == ([], [])
        orders = {order.id: order for order in store.changes.log()}
        assert not [order for order in orders.values() if order.kind == "external"]
        assert all(orders[order].before for order in receipts["order"])
        assert not {row.id for row in store.inbox.unread()} & {*receipts["read"]}
        assert (store.progress.quota.status(GOAL).usage.tokens or 0) >= len(receipts["token"])
        groups = {(order.group, order.before is None) for order in orders.values() if order.group}
        assert len(groups) == len(dict(groups))
        store.upkeep.verify()
    assert not list(root.rglob(".signoff-*"))
    for file in root.rglob("*.md"):
        items = re.findall(r"order (\w+)\)", file.read_text())
        assert len(items) == len(set(items))


def wait_for_a_write(root):
    """Most of a writer's time goes into planning, where a kill can do no harm."""
    deadline = time.monotonic() + 1
    while time.monotonic() < deadline and not any(".signoff-" in name for name in os.listdir(root)):
        time.sleep(0.0002)


def where_it_died(root):
    if scratch := list(root.rglob(".signoff-*")):
        return f"with {'many ' if len(scratch) > MANY_FILES // 2 else ''}scratch files on disk"
    with closing(sqlite3.connect(root / ".signoff/ledger.db")) as db:
        undecided = "SELECT 1 FROM intents WHERE json_extract(body, '$.outcome') NOT NULL"
        has_intent = db.execute(undecided).fetchone()
    return "elsewhere inside a write" if has_intent else "between writes"


def soak(folder, kills, choose):
    tally = Counter()
    make_store(root := folder / "store")
    receipts = os.open(folder / "receipts", os.O_WRONLY | os.O_CREAT | os.O_APPEND)

    def killed_writer(life, *, aim=False):
        own = random.Random(choose.random())
        plain_renames = choose.random() < 0.5

        def write():
            if plain_renames:
                renames._system_call = lambda: None
            write_until_killed(root, own, receipts)

        child = Child(write)
        time.sleep(life)
        if aim:
            wait_for_a_write(root)
            time.sleep(choose.uniform(0, WRITE_SECONDS))
        outcome = child.kill()
        assert outcome.killed, outcome.error
        tally.update(["kills", f"kills {where_it_died(root)}"])

    while tally["kills"] < kills:
        killed_writer(choose.uniform(0, LONGEST_LIFE_SECONDS), aim=choose.random() < 0.7)
        if tally["kills"] < kills and list(root.rglob(".signoff-*")) and choose.random() < 0.5:
            tally["kills of a process that had to recover first"] += 1
            killed_writer(choose.uniform(0, LONGEST_LIFE_SECONDS / 8))
        acknowledged = receipts_in((folder / "receipts").read_text())
        check(root, acknowledged)
    os.close(receipts)
    return tally + Counter({"acknowledged writes, all kept": sum(map(len, acknowledged.values()))})


def main(kills=1000, seed=0):
    tally, choose = Counter(), random.Random(seed)
    for done in range(0, kills, KILLS_A_STORE):
        with tempfile.TemporaryDirectory() as folder:
            tally += soak(Path(folder), min(KILLS_A_STORE, kills - done), choose)
    for what, count in sorted(tally.items()):
        print(f"{count:6} {what}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
