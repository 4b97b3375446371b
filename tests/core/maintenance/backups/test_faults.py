"""Each operation is killed, or meets a failing disk, before every one of its durable steps."""

import errno
import os

import pytest

from signoff import Store
from signoff.core.maintenance.backups.restore import restore
from tests.faults.harness import at_every_step, failing, open_store
from tests.stores import files_in

FAULTS = {
    "killed": (None, {}),
    "full once": ("disk_full", {"fault": failing(errno.ENOSPC)}),
    "failing for good": ("io_error", {"fault": failing(errno.EIO), "lasting": True}),
}

pytestmark = [pytest.mark.slow, pytest.mark.parametrize("fault", FAULTS)]


@pytest.fixture
def sample(make_sample):
    return make_sample({"plan": "one\n", "team/index": "[[plan]]\n"})


def trials(template, operation, fault):
    code, how = FAULTS[fault]
    for root, outcome in at_every_step(template, operation, **how):
        assert (
            outcome.killed if code is None else outcome.acknowledged or outcome.error.code == code
        )
        yield root, outcome


def names(root):
    return sorted(os.listdir(root / ".signoff/backups"))


def whole(*generations):
    return [f"generation-00000{n}.{ending}" for n in generations for ending in ("db", "json")]


def test_a_backup_is_made_whole_or_not_at_all(sample, fault):
    first = sample.store.backups.create()
    sample.store.close()
    seen = set()
    for root, outcome in trials(sample.root, lambda root: open_store(root).backups.create(), fault):
        with open_store(root) as store:
            listed = store.backups.list()
            seen.add(len(listed))
            assert listed[0].digest == first.digest
            assert len(listed) == 2 or not outcome.acknowledged
            assert store.backups.create().generation == len(listed) + 1
            assert names(root) == whole(*range(1, len(listed) + 2))
            made = [r.data["id"] for r in store.upkeep.export() if r.type == "backup.created"]
            assert made == [backup.id for backup in store.backups.list()]
            if len(listed) == 2:
                assert restore(listed[1].path, root / "there").receipt.id == listed[1].id
    assert seen == {1, 2}


def test_a_collection_converges(sample, three, fault):
    sample.store.close()
    outcomes = set()
    for root, _ in trials(sample.root, lambda root: open_store(root).backups.collect(), fault):
        with open_store(root) as store:
            if len(store.backups.list()) == 3:
                store.backups.prepare_collection()
            collected = store.backups.commit_collection()
            outcomes.add(collected.outcome)
            assert collected.tombstone.digest == three[0].digest
            assert names(root) == whole(2, 3)
            assert [r.type for r in store.upkeep.export()].count("backup.collected") == 1
    assert outcomes == {"collected", "existing"}


def test_a_restore_is_a_whole_store_or_none_and_can_be_run_again(sample, tmp_path, fault):
    backup = sample.store.backups.create()
    sample.store.close()
    (parent := tmp_path / "parent").mkdir()
    seen = set()
    for trial, outcome in trials(parent, lambda at: restore(backup.path, at / "there"), fault):
        root = trial / "there"
        seen.add(is_store := Store.find(root) == root)
        if not is_store:
            assert not outcome.acknowledged
            assert fault != "full once" or os.listdir(trial) == []
            restore(backup.path, root)
        assert files_in(root) == sample.files()
        with open_store(root) as store:
            assert store.upkeep.verify().records == backup.records + 1
    assert seen == {False, True}
