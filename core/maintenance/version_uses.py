"""Who refers to the stored versions: orders, and the other parts of a store."""

import re
from collections.abc import Iterator

from signoff.core.ledger.blobs import ABSENT
from signoff.core.ledger.database import Database

WITH_USES = f"""
    WITH uses (version, order_id, path, seq) AS (
        SELECT * FROM (
            SELECT base AS version, id, path, seq FROM orders
            UNION ALL SELECT json_extract(body, '$.meta.text'), id, path, seq FROM orders
            UNION ALL SELECT before, order_id, path, seq FROM revisions
            UNION ALL SELECT after, order_id, path, seq FROM revisions
        ) WHERE version != '{ABSENT}'
    )
"""
"""Every version that an order refers to, with the record as of which it had to be stored."""

NEEDED = f"""{WITH_USES}
    SELECT version FROM uses LEFT JOIN dropped USING (version)
    WHERE uses.seq > coalesce(dropped.seq, 0)
    UNION SELECT hash FROM notes WHERE hash != '{ABSENT}'
"""
"""Every version that must be stored."""

STILL_OPEN = (
    "(orders.waiting"
    " OR (orders.state = 'rejected' AND json_extract(orders.body, '$.redacted') IS NOT 1))"
)
"""True of an order that may yet be decided: it stands in the inbox, or can be reopened."""

STORED = "SELECT lower(hex(hash)) FROM blobs"

_HASH = re.compile("[0-9a-f]{64}")


def named_by_other_parts(db: Database) -> Iterator[tuple[str, int]]:
    """Each hash in a record that is not about orders, notes or upkeep, with that record."""
    for seq, data in db.stream(
        "SELECT seq, data FROM records WHERE substr(type, 1, instr(type, '.') - 1)"
        " NOT IN ('order', 'notes', 'upkeep')"
    ):
        for version in _HASH.findall(data):
            yield version, seq


def named_by_intents(db: Database) -> set[str]:
    """One that is decided has only scratch files to remove, and needs no version."""
    undecided = db.column("SELECT body FROM intents WHERE json_type(body, '$.outcome') != 'null'")
    return {version for body in undecided for version in _HASH.findall(body)}


def orphans(db: Database) -> set[str]:
    """Stored versions that nothing can reach. A write that was given up leaves them."""
    found = set(
        db.column(
            f"{WITH_USES} {STORED} EXCEPT SELECT version FROM uses EXCEPT SELECT hash FROM notes"
        )
    )
    found -= named_by_intents(db)
    # The records are the proof, so a damaged table cannot make an orphan of a version.
    if found:
        # A pending order names the version that it would write, which stores nothing.
        for (data,) in db.stream(
            "SELECT iif(type = 'order.opened', json_remove(data, '$.after'), data) FROM records"
            " WHERE type NOT LIKE 'upkeep.%'"
        ):
            found.difference_update(_HASH.findall(data))
    return found
