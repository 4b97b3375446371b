"""A change order: its actions and their rules, its states, and its fields."""

from collections.abc import Callable, Iterator
from datetime import datetime
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from pydantic import Field, SerializationInfo, field_serializer, field_validator

from signoff.core.base.model import Model
from signoff.core.changes.packed_lines import LONGEST_PLAIN, PackedLines
from signoff.core.notes.entry import Edges, NoteEntry
from signoff.core.trust.risk import ChangeClass, Flag, Risk

STORED = "stored"
"""The context in which a value is dumped for the ledger."""


class RollbackMethod(StrEnum):
    """From the most exact to the least. Undoing several files reports the last that it needed."""

    PREIMAGE = auto()
    STRIP_ITEM = auto()
    REVERSE_FIELDS = auto()
    THREE_WAY = auto()
    FORCED = auto()


class ActionRules(NamedTuple):
    """How one action differs from the others. What it does to a note is in `actions/effects.py`."""

    change_class: ChangeClass
    text: Literal["note", "item"] | None = None
    """What its text is: the whole note, which may be accepted by hunk, or one list item."""
    creates: bool = False
    """Its target must not exist yet."""
    vacates: bool = False
    """It leaves no note at its target's id."""
    follows_renames: bool = True
    """It applies to its target also after a rename."""
    undo: RollbackMethod = RollbackMethod.THREE_WAY
    """How it is undone once later work has changed the note."""


class Action(StrEnum):
    """What an order does. The value is also its verb in lists and messages."""

    ADD = auto()
    MERGE = auto()
    REWRITE = auto()
    MOVE = auto()
    DELETE = auto()
    SET = auto()


ACTION_RULES = {
    Action.ADD: ActionRules(ChangeClass.A, text="note", creates=True, follows_renames=False),
    Action.MERGE: ActionRules(ChangeClass.B, text="item", undo=RollbackMethod.STRIP_ITEM),
    Action.REWRITE: ActionRules(ChangeClass.C, text="note"),
    Action.MOVE: ActionRules(ChangeClass.C, vacates=True),
    Action.DELETE: ActionRules(ChangeClass.D, vacates=True, follows_renames=False),
    Action.SET: ActionRules(ChangeClass.E, undo=RollbackMethod.REVERSE_FIELDS),
}


class Kind(StrEnum):
    MUTATION = auto()
    PROPOSAL = auto()
    EXTERNAL = auto()
    ROLLBACK = auto()


class State(StrEnum):
    PENDING = auto()
    EXECUTED = auto()
    REJECTED = auto()
    WITHDRAWN = auto()
    ROLLED_BACK = auto()


TRANSITIONS = {
    State.PENDING: {State.EXECUTED, State.REJECTED, State.WITHDRAWN},
    State.REJECTED: {State.PENDING},
    State.EXECUTED: {State.ROLLED_BACK},
    State.ROLLED_BACK: {State.EXECUTED},
    State.WITHDRAWN: set(),
}


class RollbackStatus(StrEnum):
    CLEAN = auto()
    MERGES = auto()
    CONFLICT = auto()
    EXPIRED = auto()


class FileChange(Model):
    """One file's step from a version to the next. A version is a hash, or `absent`."""

    path: str
    before: str
    after: str
    mode: int | None = None
    """Its permission bits, so that a deleted file comes back with them."""
    moved_from: str | None = None
    new_folders: int = 0
    """How many of its parent folders were made for it."""


class Impact(Model):
    """Where the note stood before the change, or where a new note stands after it."""

    edges: Edges
    index: NoteEntry | None
    agg_lines: tuple[int, ...] = ()
    """A long list is held packed, and is unpacked when it is asked for."""

    @field_validator("agg_lines", mode="wrap")
    @classmethod
    def _packed_if_long(cls, given: object, checked: Callable[[object], tuple[int, ...]]) -> object:
        if isinstance(given, str):
            return PackedLines(given)
        lines = checked(given)
        return PackedLines.of(lines) if len(lines) > LONGEST_PLAIN else lines

    @field_serializer("agg_lines")
    def _packed_if_stored(self, held: Any, info: SerializationInfo) -> tuple[int, ...] | str:
        if isinstance(held, PackedLines) and info.context == STORED:
            return str(held)
        return self.agg_lines

    def __iter__(self) -> Iterator[tuple[str, Any]]:  # type: ignore[override]
        return ((name, getattr(self, name)) for name in type(self).model_fields)

    # A type checker would take it to mean that every attribute exists.
    if not TYPE_CHECKING:

        def __getattribute__(self, name: str) -> object:
            held = super().__getattribute__(name)
            return held.numbers() if type(held) is PackedLines else held


class Meta(Model):
    """What an order needs beyond its target, and what was noticed when it was proposed."""

    text: str | None = None
    """The hash of the text that was proposed."""
    new_id: str | None = None
    fields: dict[str, str] = Field(default_factory=dict)
    """For a set: each field's new value. An empty one removes the field."""
    under: str | None = None
    """For a merge: the heading whose text it joins."""
    supersedes: tuple[str, ...] = ()
    """For an add: the notes that its author declared outdated, beside any that its text does."""
    similar_to: str | None = None
    similarity: float | None = None
    """From the write gate: the note that the text is most like, and how much."""
    indexed: bool = False
    """For an add: the note also gets a line in `MEMORY.md`."""
    group_label: str | None = None
    resubmits: tuple[str, ...] = ()
    """The orders as which this proposal was accepted before, and then put back in the inbox."""
    warnings: tuple[str, ...] = ()
    method: RollbackMethod | None = None
    covers: int = 0
    """For a rollback that carries the file change of its whole group: how many orders it undid."""


class Decision(Model):
    """Who settled an order, and how. `by` is None where the tier let it through."""

    by: str | None
    at: datetime
    reason: str = ""
    edited: bool = False
    hunks: tuple[int, ...] = ()
    forced: bool = False
    override: bool = False
    no_op: bool = False


class ScannerVerdict(Model):
    """What the store's scanner command made of an order."""

    risk: Risk
    reason: str = ""

    @property
    def sentence(self) -> str:
        return f"Scanner: {self.reason or f'{self.risk} risk.'}"


class Order(Model):
    id: str
    kind: Kind
    action: Action
    change_class: ChangeClass = Field(alias="class")
    target: str
    path: str
    """The target's file, from the store's root."""
    reason: str = ""
    actor: str
    state: State = State.PENDING
    created_at: datetime
    meta: Meta = Field(default_factory=Meta)
    run: str | None = None
    base: str
    after: str
    flags: tuple[Flag, ...] = ()
    risk: Risk = Risk.LOW
    risk_reasons: tuple[str, ...] = ()
    """In plain words, the gravest first."""
    scanner: ScannerVerdict | None = None

    group: str | None = None
    """The id of the first of the orders that are decided and rolled back together."""
    batch: str | None = None
    """The id of the first of the outside edits found, or of the rollbacks made, in one go."""
    revises: str | None = None
    round: int = 1
    plan: str | None = None
    caused_by: str | None = None
    """The order that this one followed from, and is rolled back with."""
    undoes: str | None = None
    rolled_back_by: str | None = None
    decision: Decision | None = None
    needs_attention: bool = False
    """An outside edit that stands in the inbox, to be kept or rolled back."""
    redacted: bool = False

    # Known once it is executed.
    before: str | None = None
    impact: Impact | None = None
    files: tuple[FileChange, ...] = ()

    # Worked out when it is read, and never stored.
    rollback: str | None = None
    rollback_status: RollbackStatus | None = None
    diff: str | None = None
    impact_preview: Impact | None = None
    version: str | None = None
    """The version of the target that `diff` was made against, for accept's `expect`."""

    @property
    def waits(self) -> bool:
        """Whether it stands in the inbox."""
        return self.state is State.PENDING or self.needs_attention
