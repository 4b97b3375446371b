"""Versions of notes, addressed by hash.

A large blob is cut where its content says so, and chunks are shared. An edit of one line then
stores one chunk, and any version can be dropped without touching another.
"""

import hashlib
import json
import re
import threading
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import cache, lru_cache

from signoff.core.base.errors import ErrorCode, SignoffError
from signoff.core.base.next_step import Hint, Step
from signoff.core.ledger.database import Database
from signoff.core.ledger.records import to_json
from signoff.core.ledger.windows import Window, trimmed, windows

ABSENT = "absent"
"""The version of a file that does not exist."""

LOST = (ErrorCode.PREIMAGE_MISSING, ErrorCode.PREIMAGE_UNREADABLE)
"""The codes for a version that cannot be read."""

_CHUNK_BYTES = 4096
_FRONTMATTER = re.compile(rb"(?:\xef\xbb\xbf)?---.*?\n---.*?\n", re.DOTALL)
_RECENT_BYTES = 16 * 1024 * 1024


# A write asks for the same two or three versions many times over.
@lru_cache(maxsize=4)
def version_of(data: bytes | None) -> str:
    return ABSENT if data is None else hashlib.sha256(data).hexdigest()


def _cut(data: bytes) -> Iterator[bytes]:
    if len(data) <= 2 * _CHUNK_BYTES:
        yield data
        return
    from pyfastcdc import FastCDC

    # Frontmatter changes with most writes, and must not take a whole chunk of text along.
    if fields := _FRONTMATTER.match(data, 0, _CHUNK_BYTES):
        yield fields[0]
        data = data[fields.end() :]
    for chunk in FastCDC(_CHUNK_BYTES).cut_buf(data):
        yield data[chunk.offset : chunk.offset + chunk.length]


def _packed(chunk: bytes) -> bytes:
    # A window no larger than most chunks packs them as well, and is quicker to set up.
    return zlib.compress(chunk, wbits=13)


def _unpacked(chunks: list[bytes]) -> bytes | None:
    try:
        return b"".join(map(zlib.decompress, chunks))
    except (zlib.error, TypeError):  # TypeError: a damaged row may no longer hold bytes
        return None


def _unreadable(version: str) -> SignoffError:
    return SignoffError(
        ErrorCode.PREIMAGE_UNREADABLE,
        f"The stored version {version[:12]} does not match its hash.",
        Hint("{} takes a sound copy from a backup, if there is one.", Step("recover")),
    )


def _missing(version: str) -> SignoffError:
    return SignoffError(
        ErrorCode.PREIMAGE_MISSING,
        f"Version {version[:12]} is no longer stored.",
        "It was pruned or redacted. A backup from before then still holds it.",
    )


class _DamagedChunkError(Exception):
    pass


class ChunkReader:
    """Reads parts of versions. Keep it for one piece of work, as a prune frees chunks' ids."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._chunk = lru_cache(maxsize=256)(self._read_chunk)
        self._ids = lru_cache(maxsize=4)(self._read_ids)
        self._line_breaks = cache(lambda chunk: self._chunk(chunk).count(b"\n"))

    def windows(self, before: str, after: str) -> list[Window]:
        old, new = self._ids(before), self._ids(after)
        try:
            return windows(old, new, self._chunk)
        except _DamagedChunkError as damaged:
            raise _unreadable(before if damaged.args[0] in old else after) from None

    def lines_above(self, before: str, window: Window) -> int:
        try:
            return sum(map(self._line_breaks, self._ids(before)[: window.chunks_above]))
        except _DamagedChunkError:
            raise _unreadable(before) from None

    def beginning(self, version: str, size: int) -> bytes:
        data = bytearray()
        try:
            for chunk in self._ids(version):
                if len(data) >= size:
                    break
                data += self._chunk(chunk)
        except _DamagedChunkError:
            return b""
        except SignoffError as error:
            if error.code not in LOST:
                raise
        return bytes(data)

    def _read_ids(self, version: str) -> list[int]:
        if version == ABSENT:
            return []
        listed = self._db.value("SELECT chunks FROM blobs WHERE hash = ?", bytes.fromhex(version))
        if listed is None:
            raise _missing(version)
        with suppress(ValueError, TypeError):
            if ids := list(json.loads(listed)):
                return ids
        raise _unreadable(version)

    def _read_chunk(self, chunk: int) -> bytes:
        for digest, packed in self._db.rows("SELECT hash, data FROM chunks WHERE id = ?", chunk):
            data = _unpacked([packed])
            if data is not None and hashlib.sha256(data).digest() == digest:
                return data
        raise _DamagedChunkError(chunk)


class _Recent(threading.local):
    """The versions that this thread has had in hand, while it is `Blobs.remembering`."""

    def __init__(self) -> None:
        self.is_on = False
        self.clear()

    def clear(self) -> None:
        self.data: dict[str, bytes] = {}
        self._size = 0

    def add(self, version: str, data: bytes) -> None:
        if self.is_on and version not in self.data:
            if self._size + len(data) > _RECENT_BYTES:
                self.clear()
            self.data[version] = data
            self._size += len(data)


class Blobs:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._recent = _Recent()

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """Within one write, read no version twice. `put_checked` still looks at what is stored."""
        self._recent.is_on = True
        try:
            yield
        finally:
            self._recent.is_on = False
            self._recent.clear()

    def put(self, data: bytes) -> str:
        version = version_of(data)
        if not self.has(version):
            self._write(version, data)
        self._recent.add(version, data)
        return version

    def put_checked(self, data: bytes) -> None:
        """Store a preimage. A copy that is already there must read back, or it is mended."""
        version = version_of(data)
        if self._stored(version) != data:
            self._write(version, data)
        self._recent.add(version, data)

    def has(self, version: str) -> bool:
        return version == ABSENT or bool(
            self._db.value("SELECT 1 FROM blobs WHERE hash = ?", bytes.fromhex(version))
        )

    def get(self, version: str) -> bytes | None:
        """The bytes of a version, checked against its hash. None for `ABSENT`."""
        if version == ABSENT:
            return None
        if (data := self._sound(version)) is not None:
            return data
        raise _unreadable(version) if self.has(version) else _missing(version)

    def difference(self, before: str, after: str) -> list[tuple[bytes, bytes]]:
        """The old and the new text of each stretch of whole lines that holds a change, in order.

        It costs what the change does, however long the note. Stretches hold unchanged lines too.
        """
        old, new = map(self._recent.data.get, (before, after))
        if old and new and old != new and max(len(old), len(new)) <= 2 * _CHUNK_BYTES:
            return [(old, new)]
        return [
            trimmed(old, new)[1:] if len(old) > 2 * _CHUNK_BYTES else (old, new)
            for old, new, _ in self.reader().windows(before, after)
        ]

    def changed_stretches(self, before: str, after: str) -> tuple[bytes, bytes]:
        """Those of `difference`, as one old and one new text."""
        windows = self.difference(before, after)
        return b"\n".join(old for old, _ in windows), b"\n".join(new for _, new in windows)

    def beginning(self, version: str, size: int) -> bytes:
        """At least `size` leading bytes, if the version has as many. Empty if it is lost."""
        return self.reader().beginning(version, size)

    def reader(self) -> "ChunkReader":
        return ChunkReader(self._db)

    def get_or_empty(self, version: str) -> bytes:
        """For a version whose loss must not stop the work. A failing disk still does."""
        return b"" if version == ABSENT else self._sound(version) or b""

    def versions(self) -> Iterator[str]:
        return (digest.hex() for (digest,) in self._db.stream("SELECT hash FROM blobs"))

    def drop(self, versions: Collection[str]) -> None:
        """Remove blobs, and the chunks that no other blob shares."""
        self._recent.clear()
        digests = [(bytes.fromhex(version),) for version in versions]
        self._db.run_many("DELETE FROM blobs WHERE hash = ?", digests)
        self._db.run(
            "DELETE FROM chunks WHERE id NOT IN (SELECT value FROM blobs, json_each(blobs.chunks))"
        )

    def _sound(self, version: str) -> bytes | None:
        data = self._recent.data.get(version)
        if data is None:
            data = self._stored(version)
            if data is None or version_of(data) != version:
                return None
            self._recent.add(version, data)
        return data

    def _write(self, version: str, data: bytes) -> None:
        ids = to_json([self._put_chunk(chunk) for chunk in _cut(data)])
        self._db.run("INSERT OR REPLACE INTO blobs VALUES (?, ?)", bytes.fromhex(version), ids)

    def _put_chunk(self, chunk: bytes) -> int:
        """A shared chunk that is damaged is mended, or it would spoil the new blob too."""
        digest = hashlib.sha256(chunk).digest()
        found = self._db.rows("SELECT id, data FROM chunks WHERE hash = ?", digest)
        if not found:
            insert = "INSERT INTO chunks (hash, data) VALUES (?, ?)"
            return self._db.run(insert, digest, _packed(chunk))
        known, packed = found[0]
        if _unpacked([packed]) != chunk:
            self._db.run("UPDATE chunks SET data = ? WHERE id = ?", _packed(chunk), known)
        return int(known)

    def _stored(self, version: str) -> bytes | None:
        packed = self._db.column(
            "SELECT chunks.data FROM blobs, json_each(blobs.chunks) AS part"
            " JOIN chunks ON chunks.id = part.value WHERE blobs.hash = ? ORDER BY part.key",
            bytes.fromhex(version),
        )
        return _unpacked(packed) if packed else None
