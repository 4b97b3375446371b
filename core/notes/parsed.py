"""A note's bytes, read for their fields and links."""

from __future__ import annotations

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.ledger.blobs import version_of
from signoff.core.notes.entry import NoteEntry
from signoff.core.notes.ids import fold, id_of, name_of

if TYPE_CHECKING:
    from signoff.core.notes.frontmatter import Frontmatter
    from signoff.core.notes.links import Link


class LinkRef(NamedTuple):
    """A link without its place in the text."""

    kind: str
    target: str
    relation: str

    @property
    def name(self) -> str:
        """The folded name of the file or folder that it ends in."""
        return name_of(self.target.rstrip("/"))

    @classmethod
    def of(cls, link: Link) -> LinkRef:
        return cls(link.kind.value, link.target, link.relation or "")


class ParsedNote:
    """Any bytes can be read this way: what is not UTF-8 simply says nothing."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.text = data.decode(errors="replace")

    @cached_property
    def frontmatter(self) -> Frontmatter:
        # The readers are imported late, as many commands open a store and read no note.
        from signoff.core.notes.frontmatter import read_frontmatter

        return read_frontmatter(self.text)

    @cached_property
    def links(self) -> frozenset[LinkRef]:
        from signoff.core.notes.links import find_links

        return frozenset(map(LinkRef.of, find_links(self.text, self.frontmatter)))

    @property
    def aliases(self) -> frozenset[str]:
        """Claude Code links to a memory by its `name`, which need not be its file's."""
        names = (*self.frontmatter.fields.aliases, self.frontmatter.text_of("name"))
        return frozenset(fold(name) for name in names if name)

    def entry(self, path: str) -> NoteEntry:
        fields = self.frontmatter.fields
        return NoteEntry(
            id=id_of(path),
            path=path,
            hash=version_of(self.data),
            size=len(self.data),
            lines=self.data.count(b"\n") + (self.data[-1:] not in (b"", b"\n")),
            layer=fields.layer,
            kind=fields.kind,
            status=fields.status,
            lifecycle=fields.lifecycle,
            importance=fields.importance,
            protected=fields.protected,
            immutable=fields.immutable,
            merge_count=fields.merge_count,
            superseded_by=fields.superseded_by,
        )


_SMALL_BYTES = 8192
_parse_small = lru_cache(maxsize=2048)(ParsedNote)
_parse_large = lru_cache(maxsize=4)(ParsedNote)


def parse(data: bytes) -> ParsedNote:
    """A write asks about the same versions many times over, and so does the review before it."""
    return _parse_small(data) if len(data) <= _SMALL_BYTES else _parse_large(data)


def text_of(data: bytes, what: str) -> str:
    """The exact text, for an edit that must give every other byte back."""
    try:
        # UTF-16 without a BOM can pass for UTF-8, but for its NUL bytes.
        if b"\0" not in data:
            return data.decode()
        position = data.index(b"\0")
    except UnicodeDecodeError as error:
        position = error.start
    line = data.count(b"\n", 0, position) + 1
    raise SignoffError(
        ErrorCode.NOT_UTF8,
        f"{what} is not UTF-8 text: line {line} holds the byte {data[position]:#04x}.",
        "Save it as UTF-8. As it is, a note can still be rewritten, deleted and rolled back.",
    )
