import os
import queue
import subprocess
import threading
import time
from contextlib import contextmanager

import pytest

from signoff.core.base.limits import NOTE_BYTES


def save_atomically(sample):
    (sample.root / "a.tmp").write_text("saved\n")
    (sample.root / "a.tmp").replace(sample.file("a"))


def edit_and_put_mtime_back(sample):
    status = sample.file("a").stat()
    sample.write("a", "TEXT\n")
    os.utime(sample.file("a"), ns=(status.st_atime_ns, status.st_mtime_ns))


EDITS = pytest.mark.parametrize(
    ("action", "edit"),
    [
        ("rewrite", lambda sample: sample.write("a", "in place\n")),
        ("rewrite", save_atomically),
        ("rewrite", edit_and_put_mtime_back),
        ("add", lambda sample: sample.write("b", "new\n")),
        ("delete", lambda sample: sample.file("a").unlink()),
        ("move", lambda sample: sample.file("a").rename(sample.file("b"))),
    ],
)


@contextmanager
def watching(sample):
    """Yields a function that waits for the next outside orders."""
    stop, scans = threading.Event(), queue.Queue()
    thread = threading.Thread(target=lambda: [scans.put(s) for s in sample.reviewer.watch(stop)])
    thread.start()
    try:
        scans.get(timeout=30)
        yield lambda: scans.get(timeout=30).orders
    finally:
        stop.set()
        thread.join()


@EDITS
def test_a_scan_records_an_edit_that_can_be_rolled_back(make_sample, action, edit):
    sample = make_sample({"a": "text\n"})
    # Only a file that has been still for a moment is trusted by its signature.
    time.sleep(0.03)
    assert sample.reviewer.scan().orders == []
    before = sample.files()
    edit(sample)
    [order] = sample.reviewer.scan().orders
    assert (order.kind, order.action, order.state) == ("external", action, "executed")
    assert sample.reviewer.get(order.id).diff
    sample.reviewer.rollback(order.id)
    assert sample.files() == before
    assert sample.reviewer.scan().orders == []


@EDITS
def test_the_watcher_records_an_edit_and_does_not_echo_the_engine(make_sample, action, edit):
    sample = make_sample({"a": "text\n"})
    with watching(sample) as next_orders:
        sample.do("add", "by/engine", "x\n")
        edit(sample)
        assert [order.action for order in next_orders()] == [action]


def test_the_watcher_follows_a_folder_that_is_renamed(make_sample):
    sample = make_sample({"x/a": "a\n", "x/b": "b\n"})
    with watching(sample) as next_orders:
        (sample.root / "x").rename(sample.root / "y")
        moves = {order.target: order.meta.new_id for order in next_orders()}
    assert moves == {"x/a": "y/a", "x/b": "y/b"}


def test_an_append_to_a_protected_note_stands_in_the_inbox(make_sample):
    sample = make_sample({"p": "---\nprotected: true\n---\n", "plain": ""})
    subprocess.run("echo more | tee -a p.md >> plain.md", shell=True, cwd=sample.root, check=True)
    assert len(sample.reviewer.scan().orders) == 2
    [order] = sample.reviewer.inbox()
    assert (order.target, order.flags) == ("p", ("protected",))
    with sample.refuses("already_decided"):
        sample.reviewer.reject(order.id, reason="no")
    sample.reviewer.accept(order.id)
    assert (sample.reviewer.inbox(), sample.read("p")[-5:]) == ([], "more\n")
    sample.reviewer.reopen(order.id)
    assert sample.reviewer.inbox_count() == 1
    sample.reviewer.rollback(order.id)
    assert (sample.reviewer.inbox(), sample.read("p")[-4:]) == ([], "---\n")


@pytest.mark.slow
@pytest.mark.parametrize("watched", [False, True])
def test_a_checkout_of_a_thousand_notes_is_one_batch(make_sample, watched):
    sample = make_sample({f"d{n % 10}/n{n}": f"old {n}\n" for n in range(1000)})

    def git(*words):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *words], cwd=sample.root, check=True, capture_output=True)

    for words in (["init"], ["add", "."], ["commit", "-m", "old"]):
        git(*words)
    for file in sample.root.glob("d*/*.md"):
        file.write_text(file.read_text().replace("old", "new"))
    git("commit", "-am", "new")
    git("checkout", "HEAD~")
    orders = []
    if watched:
        with watching(sample) as next_orders:
            git("checkout", "-")
            while len(orders) < 1000:
                orders += next_orders()
    else:
        git("checkout", "-")
        orders = sample.reviewer.scan().orders
    assert [order.action for order in orders] == ["rewrite"] * 1000
    assert len({order.batch for order in orders}) == 1
    assert sample.reviewer.inbox_count() == 0


def test_a_note_that_outgrows_the_limit_is_named_and_not_taken_for_deleted(make_sample):
    sample = make_sample({"a": "small\n"})
    sample.write("a", b"x" * (NOTE_BYTES + 1))
    scan = sample.reviewer.scan()
    assert scan.orders == []
    assert [(path, "8 MiB" in reason) for path, reason in scan.skipped] == [("a.md", True)]
    with sample.refuses("too_large"):
        sample.agent.delete("a")
