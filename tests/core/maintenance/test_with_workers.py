"""Lint, verify and restore give with workers just what they give alone."""

import gc
import os
import subprocess
from contextlib import contextmanager

import pytest

from signoff import SignoffError, Store
from signoff.core.maintenance import indexed_notes, shared_state, verify
from signoff.core.maintenance.backups import restore
from signoff.core.maintenance.projection import DerivedTables
from signoff.core.recall.lint import lint_notes
from signoff.core.recall.suggestions import whole_store
from signoff.core.system import workers as module
from tests.core.maintenance.ledgers import ledger_of, sql
from tests.stores import files_in


@pytest.fixture(scope="module")
def workers():
    """One real worker serves all these tests, as it is slow to start."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "cores", lambda: 2)
        with module.working(1) as workers:
            patch.undo()
            yield workers


@pytest.fixture
def use_workers(workers, monkeypatch):
    """Calling it brings the worker in, and gives the list that its results go to."""
    results, submit = [], workers.submit

    def submit_and_wait(*job):
        # On a store this small, the caller would be done before the worker began.
        future = submit(*job)
        results.append(future.result())
        return future

    @contextmanager
    def working(_):
        yield workers
        workers.in_each(shared_state.opened.cache_clear)
        workers.in_each(gc.collect)

    def use():
        monkeypatch.setattr(workers, "submit", submit_and_wait)
        monkeypatch.setattr(module, "_BATCH", 3)
        monkeypatch.setattr(whole_store, "_TRIM_EVERY", 4)
        for user in (verify, restore, lint_notes, whole_store):
            monkeypatch.setattr(user, "working", working)
        return results

    return use


def outcome(sample):
    try:
        return sample.store.upkeep.verify()
    except SignoffError as error:
        return error.code, error.message, error.hint, error.details


@pytest.mark.parametrize(
    ("statement", "failed"),
    [
        ("SELECT 1", 0),
        ("UPDATE search_docsize SET sz = x'0101'", 1),
        ("DELETE FROM aliases", 1),
        ("UPDATE notes SET entry = '{}'", 1),
        ("UPDATE chunks SET data = x'00' WHERE id = (SELECT max(id) FROM chunks)", 1),
        # What the workers take on trust, and what they never read.
        ("UPDATE notes SET name = 'other'", 0),
        ("UPDATE records SET actor = 'x' WHERE seq = 4", 0),
    ],
)
def test_verify_says_the_same(sample, use_workers, statement, failed):
    sql(ledger_of(sample.root), statement)
    alone = outcome(sample)
    assert isinstance(alone, tuple) == (statement != "SELECT 1")
    results = use_workers()
    assert outcome(sample) == alone
    assert (len(results), results.count(None)) == (3, failed)


@pytest.mark.parametrize(("writes", "shared"), [(1, 3), (2, 0)])
def test_workers_check_their_callers_state_or_none(
    sample, workers, use_workers, monkeypatch, writes, shared
):
    """Each time that the worker has begun to read, another part of the ledger is damaged."""
    damages, in_each = ["DELETE FROM links", "DELETE FROM aliases"][:writes], workers.in_each

    def begin_then_damage(*job):
        begun = in_each(*job)
        if damages:
            sql(ledger_of(sample.root), damages.pop())
        return begun

    results = use_workers()
    monkeypatch.setattr(workers, "in_each", begin_then_damage)
    monkeypatch.setattr(shared_state, "_TRIES", 2)
    with pytest.raises(SignoffError, match="The table"):
        sample.store.upkeep.verify()
    assert len(results) == shared


def test_a_sound_store_is_verified_without_indexing_its_notes_anew(sample, monkeypatch):
    monkeypatch.delattr(DerivedTables, "catch_up")
    assert sample.store.upkeep.verify().records == sample.store.revision()


def test_verify_passes_where_sqlite_refuses_to_copy_the_search_index(sample, monkeypatch):
    monkeypatch.setattr(indexed_notes, "_SEARCH_PARTS", {"refused": "?"})
    assert not indexed_notes.are_sound(sample.store._context.db)
    assert sample.store.upkeep.verify().records == sample.store.revision()


def test_lint_says_the_same(make_sample, use_workers):
    notes = {f"n{n}": f"The cache holds {n % 25} entries. [[n{n + 3}]]" for n in range(30)}
    long = " ".join(a + b + "x" for a in "bcdfg" for b in "aeiouy" * 2 + "klmnprst")
    notes |= {f"long{n}": f"The pool holds {n}00 entries. {long}" for n in (1, 2)}
    notes |= {
        "a": "Herons wade.",
        "z": "herons  wade",
        "raw": b"caf\xe9",
        "b": "Tw\u200bo [[nick]]",
    }
    sample = make_sample(notes | {"y": "---\naliases: [nick]\n---\n", "c": "---\nx: [\n---\n"})
    for age, note in enumerate(notes):
        os.utime(sample.file(note), (age, age))
    sample.write("unrecorded", "The cache holds 99 entries.")
    alone = sample.store.recall.lint(), sample.store.supersession.likely_outdated()
    assert len({problem.kind for problem in alone[0]}) == 6
    assert ("long1", "long2") in [(pair.old, pair.new) for pair in alone[1]]
    results = use_workers()
    assert (sample.store.recall.lint(), sample.store.supersession.likely_outdated()) == alone
    assert len(results) > 40
    assert None not in results


@pytest.mark.parametrize("fails", [False, True])
def test_a_restore_is_the_same(make_sample, use_workers, tmp_path, monkeypatch, fails):
    sample = make_sample({f"f{n % 3}/n{n}": f"Note {n}\n" for n in range(20)})
    sample.file("f0/n0").chmod(0o440)
    backup = sample.store.backups.create()
    results = use_workers()
    if fails:
        # The worker finds its folder taken.
        is_large = restore.is_large
        monkeypatch.setattr(
            restore,
            "is_large",
            lambda copy: (copy.parent / "notes/1").mkdir(parents=True) or is_large(copy),
        )
    root = Store.restore(backup.path, tmp_path / "there").root
    assert results == [None if fails else True, True, True, True]
    assert files_in(root) == sample.files()
    assert not (root / ".signoff/notes").exists()


def test_a_small_store_starts_no_process(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **__: pytest.fail("A process was started."))
    sample.store.recall.lint()
    Store.restore(sample.store.backups.create().path, tmp_path / "there")
