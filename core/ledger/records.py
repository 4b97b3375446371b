"""What the ledger holds: events, each chained to the one before by a hash."""

import hashlib
import json
from typing import Any, NamedTuple

FIRST_LINK = "0" * 64


class Event(NamedTuple):
    """Something that happened. `data` never holds a note's text, only hashes of it."""

    type: str
    actor: str
    data: dict[str, Any]
    words: str = ""
    """Free text, such as a reason. The chain covers its hash alone, so it can be redacted."""


class Record(NamedTuple):
    seq: int
    at: str
    type: str
    actor: str
    data: dict[str, Any]
    words: str


to_json = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, separators=(",", ":"), sort_keys=True
).encode
"""The one spelling of a value, which hashes and rebuilt tables depend on."""


def hash_words(words: str | None) -> str | None:
    return hashlib.sha256(words.encode()).hexdigest() if words else None


def hash_record(
    previous: str, seq: int, at: str, type_: str, actor: str, data: str, words_hash: str | None
) -> str:
    """SHA-256 of these values, one a line. None of them can hold a line break."""
    lines = f"{previous}\n{seq}\n{at}\n{type_}\n{actor}\n{data}\n{words_hash or ''}"
    return hashlib.sha256(lines.encode()).hexdigest()
