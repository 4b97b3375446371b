"""What a change's words give away. Finding it is slow, so an order's record keeps it."""

from collections.abc import Collection, Mapping
from enum import StrEnum, auto
from typing import Any, NamedTuple


class Danger(StrEnum):
    SAFEGUARD = auto()
    REMOTE_CODE = auto()
    EXFILTRATION = auto()
    CONCEALMENT = auto()


class EditKind(NamedTuple):
    cosmetic: bool = False
    """Nothing changed but spelling, letter case, punctuation and layout."""
    reverses: bool = False
    drops_rule: bool = False
    changes_number: bool = False
    words_removed: int = 0


class TextFacts(NamedTuple):
    """They quote no note."""

    dangers: Collection[Danger] = ()
    edit: EditKind = EditKind()

    def to_record(self) -> dict[str, Any]:
        every = {"dangers": sorted(self.dangers), **self.edit._asdict()}
        return {name: value for name, value in every.items() if value}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "TextFacts":
        edit = {name: record[name] for name in EditKind._fields if name in record}
        return cls(set(map(Danger, record.get("dangers", ()))), EditKind(**edit))
