"""Schema versions. Version N is reached by running the files `vN_*.sql` beside this one.

A released version's files never change: a change to the schema is the next version.
"""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.ledger.database import Database

VERSION = 3
_STEPS = Path(__file__).parent


def version_of(db: Database) -> int:
    """The store's schema version, which is 0 until `init` has committed."""
    version: int = db.value("PRAGMA user_version")
    if version > VERSION:
        raise SignoffError(
            ErrorCode.STORE_TOO_NEW,
            f"This store has format {version}, and this Signoff reads up to format {VERSION}.",
            "Upgrade Signoff. The store has not been touched.",
        )
    return version


def has_fingerprints(db: Database) -> bool:
    """False for a store of format 1 that could not be migrated."""
    return version_of(db) >= 2


def migrate(db: Database, up_to: int | None = None) -> bool:
    """Bring the schema up to date, in one transaction. False if it already was."""
    with db.transaction():
        missing = range(version_of(db) + 1, (up_to or VERSION) + 1)
        for version in missing:
            for file in sorted(_STEPS.glob(f"v{version}_*.sql")):
                for statement in _statements(file.read_text(encoding="utf-8")):
                    db.run(statement)
            db.run(f"PRAGMA user_version = {version}")
    return bool(missing)


def _statements(script: str) -> Iterator[str]:
    # `executescript` would commit the open transaction first.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
