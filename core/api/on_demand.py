"""What `Store` and its parts import on first use, so that a command pays only for its own work.

Above all, listing the inbox loads no code that writes.
"""

# mypy: implicit-reexport
from typing import TYPE_CHECKING

from signoff.core.api.lazy import importer, imports_in

if TYPE_CHECKING:
    from signoff.core.api.backups import Backups
    from signoff.core.api.findings import Findings
    from signoff.core.api.goals import ProgressDesk
    from signoff.core.api.health import Health
    from signoff.core.api.maintenance import Upkeep
    from signoff.core.api.recall import Recall
    from signoff.core.api.trust import Trust
    from signoff.core.changes import (
        accept,
        blame,
        competing,
        decisions,
        propose,
        recent_edits,
        resubmit,
        review,
        unrated,
        watch,
        write_notes,
        write_protocol,
    )
    from signoff.core.changes.announcements import Announcements
    from signoff.core.changes.kept_edits import KeptEdits
    from signoff.core.changes.outcomes import Outcomes
    from signoff.core.changes.undo import rollback
    from signoff.core.changes.write_queue import WriteQueue
    from signoff.core.health import alerts
    from signoff.core.inbox.decide import Requests
    from signoff.core.inbox.notices import LockWithNotices
    from signoff.core.maintenance.backups.restore import restore
    from signoff.core.maintenance.backups.results import Restored
    from signoff.core.maintenance.recover import Recovered, recover
    from signoff.core.notes import expiry
    from signoff.core.notes.durable_write import sync_folder
    from signoff.core.notes.graph import LinkGraph
    from signoff.core.recall.search import search_index
    from signoff.core.recall.supersede.mark import stage_marks
    from signoff.core.recall.supersession import Supersession
    from signoff.core.trust.tokens import Tokens
else:
    __getattr__ = importer(__name__, imports_in("on_demand.py"))
