"""`store.notes`: reading notes as they are on disk."""

from datetime import datetime

from signoff.core.api import on_demand
from signoff.core.base.clock import Clock, system_clock
from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.base.next_step import Hint, Step
from signoff.core.notes.entry import NoteEntry
from signoff.core.notes.expiry import expiry_of, has_expired, written_expiry
from signoff.core.notes.folder import Folder
from signoff.core.notes.ids import fold, id_of
from signoff.core.notes.index import NoteIndex
from signoff.core.notes.locator import NoteLocator
from signoff.core.notes.parsed import parse


class Note(NoteEntry):
    """`hash` is the version that was read, which a proposal may cite as its `base`."""

    text: str
    """Exact when `utf8` is true. Otherwise each byte that is not UTF-8 reads as U+FFFD."""
    utf8: bool
    tags: tuple[str, ...]
    aliases: tuple[str, ...]
    links: tuple[str, ...]
    backlinks: tuple[str, ...]
    frontmatter_problem: str | None
    expires_at: datetime | None = None
    expired: bool = False

    @property
    def expiry_warning(self) -> str | None:
        """What goes before the text of a note that has expired, or whose expiry is no date."""
        if self.expired and self.expires_at:
            return f"{self.id} expired at {self.expires_at:%Y-%m-%d %H:%M} UTC. Do not rely on it."
        if self.expires_at is None and written_expiry(parse(self.text.encode())):
            return f"The expiry of {self.id} is no date such as 2027-03-01, so it never expires."
        return None


class Notes:
    def __init__(
        self, folder: Folder, index: NoteIndex, locator: NoteLocator, now: Clock = system_clock
    ) -> None:
        self._now = now
        self._folder = folder
        self._index = index
        self._locator = locator

    def read(self, note: str) -> Note:
        path = self._locator.existing(note)
        parsed = parse(self._bytes_at(path))
        around = on_demand.LinkGraph(self._index).neighbours(path, parsed)
        return Note(
            **dict(parsed.entry(path)),
            text=parsed.text,
            utf8=parsed.text.encode() == parsed.data,
            tags=parsed.frontmatter.fields.tags,
            aliases=parsed.frontmatter.fields.aliases,
            links=around.declared,
            backlinks=around.backlinks,
            frontmatter_problem=parsed.frontmatter.problem,
            expires_at=expiry_of(parsed),
            expired=has_expired(parsed, self._now),
        )

    def read_bytes(self, note: str) -> bytes:
        return self._bytes_at(self._locator.existing(note))

    def page(self, folder: str, offset: int, limit: int) -> tuple[int, list[NoteEntry]]:
        """How many notes lie below a folder, and some of them, by id. `""` is the whole store."""
        return self._index.page(fold(folder.strip("/")), offset, limit)

    def list(self, limit: int | None = None, after: str | None = None) -> list[NoteEntry]:
        """The notes as last recorded, by id. `after` is the path that the last page ended with."""
        return self._index.entries(limit, after or "")

    def count(self) -> int:
        return self._index.count()

    def passed_over(self) -> tuple[str, ...]:
        """The paths of Markdown files that only the `include` setting would make notes."""
        return tuple(self._folder.passed_over()) if self._folder.scope.takes_markdown else ()

    def _bytes_at(self, path: str) -> bytes:
        data = self._folder.read(path).data
        if data is None:
            message = f"{id_of(path)} has just been removed."
            hint = Hint("{} shows by whom.", Step("log"))
            raise SignoffError(ErrorCode.NOTE_NOT_FOUND, message, hint)
        return data
