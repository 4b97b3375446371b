"""What the index knows of one note."""

from typing import Protocol

from signoff.core.base.model import Model

SUPERSEDED = "superseded"
ARCHIVED = "archived"
EXPIRED = "expired"


class _HasStatus(Protocol):
    @property
    def status(self) -> str | None: ...
    @property
    def lifecycle(self) -> str | None: ...


def is_hidden(note: _HasStatus | None) -> bool:
    """Whether search leaves the note out."""
    return note is not None and (note.status == SUPERSEDED or note.lifecycle == ARCHIVED)


class NoteEntry(Model):
    """It is copied into ledger records, so it holds none of the note's prose."""

    id: str
    path: str
    hash: str
    size: int
    lines: int
    layer: str | None = None
    kind: str | None = None
    status: str | None = None
    lifecycle: str | None = None
    importance: float | None = None
    protected: bool = False
    immutable: bool = False
    merge_count: int | None = None
    superseded_by: str | None = None


class Edges(Model):
    """A note's neighbours, each a sorted list of ids."""

    declared: tuple[str, ...] = ()
    children: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    backlinks: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()
    """For a change: the notes with a whole link that it leaves dangling, or diverts."""
