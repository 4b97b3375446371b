"""Orders, outside edits and rollbacks in any order, against a model that knows no diff or merge.

Every line is a word that is used once, so a note is a name, a status and a set of words.
`python -m tests.faults.test_model 2000` tries that many histories, from a new seed.
"""

import itertools
import re
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings, strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from signoff import SignoffError
from tests.stores import SampleStore

pytestmark = pytest.mark.slow

PICK = st.integers(0, 11)
ACTIONS = st.sampled_from(["rewrite", "rewrite", "merge", "set", "add", "move", "delete"])


class Note(NamedTuple):
    name: str
    words: frozenset
    status: str | None = None

    @property
    def is_empty(self):
        return not (self.words or self.status)


class Change(NamedTuple):
    order: str
    key: int
    before: Note | None
    after: Note | None
    action: str
    undoes: "Change | None" = None

    @property
    def chain(self):
        return [self, *self.undoes.chain] if self.undoes else [self]


def carried(now, source, goal):
    """`now`, with what it takes to get from `source` to `goal`."""
    if now in (source, goal):
        return goal
    if source is None or now is None:
        return now
    if goal is None:
        status = None if now.status == source.status else now.status
        return Note(now.name, now.words - source.words, status)
    return Note(
        goal.name if goal.name != source.name else now.name,
        now.words - (source.words - goal.words) | (goal.words - source.words),
        goal.status if goal.status != source.status else now.status,
    )


def described(name, text):
    status = re.search(r"^status: (\w+)", text, re.MULTILINE)
    words = re.findall(r"\bw\d+\b", text)
    assert len(words) == len(set(words))
    return Note(name, frozenset(words), status and status[1])


class History(RuleBasedStateMachine):
    @initialize(ending=st.sampled_from(["\n", "\r\n"]), bom=st.booleans(), ends=st.booleans())
    def adopt(self, ending, bom, ends):
        self.numbers, self.ending = itertools.count(10), ending
        texts = {"n0": "---\nimportance: 0.10\n---\nw0\nw1\nw2\nw3", "n1": "w4\nw5"}
        texts = {
            name: "\ufeff" * bom + (text + "\n" * ends).replace("\n", ending)
            for name, text in texts.items()
        }
        self.sample = SampleStore(
            Path(tempfile.mkdtemp()), texts | {"index": "[[n0]]\n[one](n1.md)\n"}
        )
        self.notes = {key: described(*note) for key, note in enumerate(texts.items())}
        self.first = dict(self.notes)
        self.pending, self.done, self.undone = [], [], set()
        self.snapshots = [self.files()]

    @precondition(lambda self: any(self.notes.values()))
    @rule(action=ACTIONS, note=PICK, place=PICK, how=PICK, at_once=st.booleans())
    def propose(self, action, note, place, how, at_once):
        key, before, after, argument = self.drawn(action, note, place, how)
        arguments = [(before or after).name, *argument]
        options = {"status": after.status} if action == "set" else {}
        order = getattr(self.sample.agent, action)(*arguments, **options)
        change = Change(order.id, key, before, after, action)
        if order.state == "executed":
            self.happened(change, after)
        elif order.id not in [waiting.order for waiting in self.pending]:
            self.pending.append(change)
            if at_once:
                self.accept(len(self.pending) - 1)

    @precondition(lambda self: self.pending)
    @rule(pick=PICK)
    def accept(self, pick):
        change = self.pending.pop(pick % len(self.pending))
        now = self.notes.get(change.key)
        may_refuse = self.has_moved_on(change, change.before)
        accept = self.sample.reviewer.accept
        orders = self.attempt(
            lambda: accept(change.order, override=True, reason="checked"),
            "target_changed" if may_refuse else None,
        )
        if orders:
            # A delete is for the name that the agent gave, and follows no rename.
            renamed = change.action == "delete" and now and now.name != change.before.name
            after = now if renamed else carried(now, change.before, change.after)
            assert (orders[0].state == "withdrawn") == (after == now)
            if after != now:
                self.happened(change, after)

    @precondition(lambda self: any(self.notes.values()))
    @rule(
        action=st.sampled_from(["rewrite", "add", "move", "delete"]),
        note=PICK,
        place=PICK,
        how=PICK,
    )
    def edit_by_hand(self, action, note, place, how):
        key, before, after, argument = self.drawn(action, note, place, how)
        if action == "move":
            self.sample.file(after.name).parent.mkdir(exist_ok=True)
            self.sample.file(before.name).rename(self.sample.file(after.name))
        elif action == "delete":
            self.sample.file(before.name).unlink()
        else:
            self.sample.write(after.name, *argument)
        [order] = self.sample.reviewer.scan().orders
        assert order.action == action
        self.happened(Change(order.id, key, before, after, action), after)

    @precondition(lambda self: self.done)
    @rule(pick=PICK)
    def roll_back(self, pick):
        self.undo(self.done[-1 - pick % len(self.done)])

    @precondition(lambda self: len(self.done) > 2)
    @rule(random=st.randoms(use_true_random=True))
    def roll_every_order_back(self, random):
        """In any order. One that is in conflict gets another turn after the others."""
        standing = [change for change in self.done if not change.undoes and self.stands(change)]
        for change in random.sample(standing, len(standing)) + standing[::-1]:
            if self.stands(change):
                self.undo(change)

    def undo(self, change):
        now, stands = self.notes[change.key], self.stands(change)
        may_refuse = stands and self.has_moved_on(change, change.after)
        result = self.attempt(
            lambda: self.sample.reviewer.rollback(change.order),
            "rollback_conflict" if may_refuse else None,
        )
        if result:
            assert result.replayed != stands
        if result and stands:
            self.flip(change)
            after = carried(now, change.after, change.before)
            if not self.is_on_disk(after, now):
                # An emptied note may go, and the last rollback of a run may restore more.
                allowed = [None] * bool(after and after.is_empty) + self.before_undone(change.key)
                after = next((note for note in allowed if self.is_on_disk(note, now)), after)
            undoing = change._replace(order=result.orders[0].id, undoes=change)
            self.happened(undoing, after)

    @invariant()
    def the_folder_is_as_the_model_says(self):
        found = {
            described(path.removesuffix(".md"), data.decode())
            for path, data in self.files().items()
            if path != "index.md"
        }
        assert found == set(filter(None, self.notes.values()))
        assert self.sample.reviewer.scan().orders == []

    @invariant()
    def with_every_order_undone_the_first_bytes_are_back(self):
        undone = all(change.undoes or change.order in self.undone for change in self.done)
        # Words can come back without their order, if the change that removed them is undone last.
        left = {key: note for key, note in self.notes.items() if note and not note.is_empty}
        if undone and left == self.first:
            assert self.files() == self.snapshots[0]

    def teardown(self):
        """Undoing every step, newest first, passes through each earlier state, byte for byte."""
        if not hasattr(self, "sample"):
            return
        try:
            if sys.exc_info()[0] is None:
                for change, earlier in zip(self.done[::-1], self.snapshots[-2::-1], strict=True):
                    self.sample.reviewer.rollback(change.order)
                    assert self.files() == earlier
                self.sample.store.upkeep.verify()
        finally:
            self.sample.store.close()
            shutil.rmtree(self.sample.root)

    def drawn(self, action, note, place, how):
        """The note's key, the note before and after, and what the action is given."""
        number = next(self.numbers)
        word, name = f"w{number}", f"{'sub/' * (how % 2)}n{number}"
        if action == "add":
            return number, None, Note(name, frozenset([word])), [word + self.ending]
        keys = [key for key, note in self.notes.items() if note]
        before = self.notes[key := keys[note % len(keys)]]
        if action == "rewrite":
            text = self.rewritten(self.sample.read(before.name), place, how, word)
            return key, before, described(before.name, text), [text]
        after, argument = {
            "merge": (before._replace(words=before.words | {word}), [word]),
            "set": (before._replace(status=f"s{number}"), []),
            "move": (before._replace(name=name), [name]),
            "delete": (None, []),
        }[action]
        return key, before, after, argument

    def rewritten(self, text, place, how, word):
        """One line is replaced, removed or put before another."""
        lines = list(re.finditer(r"(?:^|(?<=\ufeff))(w\d+)(\r?\n)?", text, re.MULTILINE))
        if not lines:
            return text + self.ending + word + self.ending
        line = lines[place % len(lines)]
        choices = [word + self.ending + line[0], word + (line[2] or ""), ""]
        new = choices[how % (3 if line[2] and len(lines) > 1 else 2)]
        return text[: line.start()] + new + text[line.end() :]

    def has_moved_on(self, change, expected):
        """Whether other work may be in the way. Nothing is in a merge's way but a delete."""
        now = self.notes.get(change.key)
        if change.action == "merge":
            return now is None
        if change.action == "set":
            return now is None or now.status != expected.status
        # The model does not follow the links that moves rewrite, or how lines are ordered.
        return now != expected or bool(self.done and self.done[-1] is not change)

    def before_undone(self, key):
        """What the note was before each of its latest changes, back to one that stands."""
        changes = [change for change in self.done[::-1] if change.key == key]
        undone = itertools.takewhile(lambda c: c.undoes or c.order in self.undone, changes)
        return [change.before for change in undone]

    def is_on_disk(self, note, was):
        if note is None:
            return not (was and self.sample.file(was.name).exists())
        file = self.sample.file(note.name)
        return file.exists() and described(note.name, self.sample.read(note.name)) == note

    def stands(self, change):
        first_stands = change.chain[-1].order not in self.undone
        return change.order not in self.undone and first_stands == (len(change.chain) % 2 == 1)

    def flip(self, change):
        for depth, link in enumerate(change.chain):
            (self.undone.discard if depth % 2 else self.undone.add)(link.order)

    def happened(self, change, after):
        self.done.append(change._replace(before=self.notes.get(change.key), after=after))
        self.notes[change.key] = after
        self.snapshots.append(self.files())

    def attempt(self, act, allowed_refusal):
        try:
            return act()
        except SignoffError as error:
            if error.code != allowed_refusal:
                raise
            assert self.files() == self.snapshots[-1]
            return None

    def files(self):
        return {path: data for path, (data, _) in self.sample.files().items() if data is not False}


def test_any_history_matches_the_model_and_can_be_undone():
    run_state_machine_as_test(History, settings=settings(max_examples=25, stateful_step_count=20))


if __name__ == "__main__":
    longer = settings(
        max_examples=int(sys.argv[1]), stateful_step_count=30, deadline=None, database=None
    )
    run_state_machine_as_test(History, settings=longer)
