"""Makes every kind of write until it is killed, and gives a receipt for each that is acknowledged.

    python writer.py ROOT SEED

It imports Signoff alone, since it also runs in the guest that loses power.
"""

import os
import random
import sys
from pathlib import Path

from signoff import SignoffError, Store

TOPICS = {f"n{n}": f"---\nimportance: 0.1\n---\nnote {n}\n\n## Facts\n\n## End\n" for n in range(4)}
INDEXES = {
    "index": "".join(f"[[{note}]]\n" for note in TOPICS),
    "MEMORY": "".join(f"- [{note}]({note}.md) — a topic\n" for note in TOPICS),
}
GOAL = "soak"
MANY_FILES = 20
"""Enough that one write syncs them side by side."""
ACTIONS = ["add", "remember", "merge", "merge under", "rewrite", "reword", "set", "move", "delete"]


def make_store(root):
    root.mkdir()
    for note, text in (TOPICS | INDEXES).items():
        (root / f"{note}.md").write_text(text)
    with Store.init(root, actor="reviewer") as store:
        store.progress.goals.create(GOAL, "Keep writing", agents=["agent"])


def write_until_killed(root, choose, receipts):
    store = Store.open(root, actor="reviewer")
    while True:
        for _ in range(choose.randint(1, 3)):
            propose(store.acting_as(choose.choice(["agent", "agent", "other"])), choose)
        if choose.random() < 0.1:
            for word in [f"w{choose.getrandbits(48):x}" for _ in range(MANY_FILES)]:
                store.acting_as("other").changes.add(word, f"{word}\n")
        for act in (accept_all, choose.choice([roll_one_back, roll_one_back, roll_agent_back])):
            try:
                orders = act(store.changes, choose)
            except SignoffError as error:
                if error.code not in ("target_changed", "rollback_conflict"):
                    raise
                orders = getattr(error, "done", ())
                if refused := getattr(error, "refusals", ()):
                    store.changes.reject(*refused, reason="overtaken")
            give(receipts, "order", [order.id for order in orders if order.state == "executed"])
        if choose.random() < 0.5:
            unread = [row.id for row in store.inbox.unread()]
            store.inbox.mark_read(*unread)
            give(receipts, "read", unread)
        else:
            store.acting_as("agent").progress.quota.report(GOAL, input_tokens=1, output_tokens=0)
            give(receipts, "token", [1])


def give(receipts, kind, ids):
    os.write(receipts, "".join(f"RECEIPT {kind} {each};\n" for each in ids).encode())


def propose(store, choose):
    agent, word = store.changes, f"w{choose.getrandbits(48):x}"
    notes = [note.id for note in store.notes.list() if note.id not in INDEXES]
    action = choose.choice(ACTIONS) if len(notes) > 2 else "add"
    note = choose.choice(notes or [""])
    text = note and store.notes.read(note).text
    if action == "add":
        agent.add(word, f"{word}\n", group=word)
        agent.merge("index", f"[[{word}]]", group=word)
    elif action == "remember":
        store.recall.remember(f"{word} is {word[::-1]}.\n", id=word)
    elif action == "merge under":
        agent.merge(note, word, under="Facts" if "\n## Facts\n" in text else None)
    elif action == "set":
        agent.set(note, status=word)
    elif action == "rewrite":
        agent.rewrite(note, f"{text}{word}\n")
    elif action == "reword":
        agent.rewrite(note, f"{text.rstrip()} {word}\n")
    else:
        given = {"merge": [word], "move": [choose.choice(["", "sub/"]) + word], "delete": []}
        getattr(agent, action)(note, *given[action])


def accept_all(reviewer, _):
    waiting = [row.id for row in reviewer.inbox_rows()]
    return reviewer.accept(*waiting, override=True, reason="soak") if waiting else []


def roll_one_back(reviewer, choose):
    latest = [row.id for row in reviewer.history_rows(limit=6) if row.state == "executed"]
    on_conflict = choose.choice([None, "keep", "revert"])
    return (
        reviewer.rollback(choose.choice(latest), on_conflict=on_conflict).orders if latest else []
    )


def roll_agent_back(reviewer, _):
    if not reviewer.rollbackable(actor="other", limit=1):
        return []
    return reviewer.rollback(*reviewer.done_by("other"), on_conflict="keep").orders


if __name__ == "__main__":
    root = Path(sys.argv[1])
    if not root.exists():
        make_store(root)
        # The first notes were written by hand, with no sync.
        os.sync()
    write_until_killed(root, random.Random(sys.argv[2]), sys.stdout.fileno())
