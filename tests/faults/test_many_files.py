"""A write of so many files that they are written and synced side by side."""

import errno

import pytest

from tests.faults.harness import at_every_step, failing, kill, open_store
from tests.stores import SampleStore, files_in

NOTES = {f"folder{number % 3}/note{number}": f"Note {number}.\n" for number in range(20)}


@pytest.mark.parametrize("fault", [kill, failing(errno.ENOSPC)], ids=["killed", "disk full"])
def test_a_fault_while_they_are_prepared_changes_nothing_and_leaves_nothing(tmp_path, fault):
    sample = SampleStore(tmp_path / "store", NOTES)
    ids = [sample.agent.rewrite(note, "Changed.\n").id for note in NOTES]
    sample.store.close()

    def accept(root):
        with open_store(root) as store:
            return [order.state for order in store.changes.accept(*ids)]

    def while_preparing(steps):
        return range(steps.index("write"), steps.index("renameat2"), 25)

    for root, outcome in at_every_step(sample.root, accept, fault=fault, only=while_preparing):
        assert outcome.killed or outcome.error.code == "disk_full"
        open_store(root).close()
        assert files_in(root) == files_in(sample.root)
        assert accept(root) == ["executed"] * len(NOTES)
        assert {(root / f"{note}.md").read_text() for note in NOTES} == {"Changed.\n"}
