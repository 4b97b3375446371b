"""Where links lead: in the store as it is recorded, or as some changes would leave it."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Protocol

from signoff.core.notes.entry import Edges
from signoff.core.notes.ids import fold, id_of, is_markdown, key_of, name_of
from signoff.core.notes.links import LinkKind
from signoff.core.notes.parsed import LinkRef, ParsedNote, parse

_PART_OF = "part_of"
_FOLDER_PAGES = ("index", "readme")


class Lookups(Protocol):
    def paths_keyed(self, key: str) -> list[str]: ...
    def paths_named(self, name: str) -> list[str]: ...
    def paths_aliased(self, alias: str) -> list[str]: ...
    def links_naming(self, name: str) -> list[tuple[str, LinkRef]]: ...


def is_explicitly_relative(target: str) -> bool:
    return target.startswith(("./", "../"))


def is_anchored(target: str) -> bool:
    """Whether it says where it starts from, and so is not looked for anywhere else."""
    return target.startswith(("/", "./", "../"))


def is_folder_page(path: str) -> bool:
    return name_of(path) in _FOLDER_PAGES


def joined(source: str, target: str) -> str:
    """The path from the root that `target` spells when it is written in `source`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), target)).lstrip("/")


class LinkGraph:
    """The notes of `below`, with some of them replaced, added or removed."""

    def __init__(self, below: Lookups) -> None:
        self._below = below
        self._notes: dict[str, ParsedNote | None] = {}
        # From a name to the replaced notes that go by it, or link to it, or once did.
        self._going_by: defaultdict[str, set[str]] = defaultdict(set)
        self._linking_to: defaultdict[str, set[str]] = defaultdict(set)

    def put(self, path: str, data: bytes | None) -> None:
        note = self._notes[path] = None if data is None else parse(data)
        if note is not None:
            for name in (name_of(path), *note.aliases):
                self._going_by[name].add(path)
            for link in note.links:
                self._linking_to[link.name].add(path)

    def after(self, changes: Mapping[str, bytes | None]) -> "LinkGraph":
        graph = LinkGraph(self)
        for path, data in changes.items():
            graph.put(path, data)
        return graph

    def resolve(self, source: str, link: LinkRef) -> str | None:
        """The note that a link leads to: by path, unique name, alias, or as a folder's page."""
        if link.kind == LinkKind.IMPORT:
            found = self._at(spelled := joined(source, link.target))
            return found if found and fold(found) == fold(spelled) else None
        return self._file(source, link) or self._folder_page(source, link)

    def _folder_page(self, source: str, link: LinkRef) -> str | None:
        """As in Foam, a link to a folder leads to its index.md or README.md."""
        if link.kind == LinkKind.FIELD or is_markdown(link.target) or link.name in ("", ".", ".."):
            return None
        folders = [joined(source, link.target)]
        if not is_anchored(link.target):
            folders.append(link.target.rstrip("/"))
        pages = (f"{folder}/{page}" for folder in dict.fromkeys(folders) for page in _FOLDER_PAGES)
        return next(filter(None, map(self._at, pages)), None)

    def _file(self, source: str, link: LinkRef) -> str | None:
        target = link.target
        if link.kind == LinkKind.PATH or is_anchored(target):
            found = self._at(joined(source, target))
            if found or is_anchored(target):
                return found
        if "/" in target:
            ending = "/" + key_of(target)
            if found := self._by_path(source, target):
                return found
            named = [p for p in self.paths_named(name_of(target)) if key_of(p).endswith(ending)]
        else:
            named = self.paths_named(name_of(target))
            # A name that only one note has is that note's path too, if it is any.
            if len(named) > 1 and (found := self._by_path(source, target)):
                return found
        candidates = named or (
            [] if link.kind == LinkKind.PATH else self.paths_aliased(fold(target))
        )
        return candidates[0] if len(candidates) == 1 else None

    def neighbours(self, path: str, note: ParsedNote) -> Edges:
        leaving = [(self.resolve(path, link), link) for link in note.links]
        near = self.links_near((path, *note.aliases))
        arriving = [(source, link) for source, link, destination in near if destination == path]

        def ids(pairs: Iterable[tuple[str | None, LinkRef]], relation: str = "") -> tuple[str, ...]:
            others = {p for p, link in pairs if p and p != path and relation in ("", link.relation)}
            return tuple(sorted(map(id_of, others)))

        return Edges(
            declared=ids(leaving),
            parents=ids(leaving, _PART_OF),
            backlinks=ids(arriving),
            children=ids(arriving, _PART_OF),
        )

    def links_near(self, names: Iterable[str]) -> Iterator[tuple[str, LinkRef, str]]:
        """Source, link and destination of every whole link that ends in one of these names."""
        leads: dict[tuple[str, LinkRef], str | None] = {}
        names = list(names)
        folders = [posixpath.dirname(name) for name in names if is_folder_page(name)]
        for name in sorted(set(map(name_of, [*names, *filter(None, folders)]))):
            for source, link in self.links_naming(name):
                # The same link leads to the same note from anywhere in one folder.
                place = source.rpartition("/")[0], link
                if place not in leads:
                    leads[place] = self.resolve(source, link)
                if destination := leads[place]:
                    yield source, link, destination

    def _by_path(self, source: str, target: str) -> str | None:
        return self._at(target) or self._at(joined(source, target))

    def _at(self, spelled: str) -> str | None:
        found = self.paths_keyed(key_of(spelled))
        if len(found) > 1:
            found = [path for path in found if id_of(path) == id_of(spelled)]
        return found[0] if len(found) == 1 else None

    def paths_keyed(self, key: str) -> list[str]:
        name = key.rpartition("/")[2]
        mine = [path for path, _ in self._present(self._going_by, name) if key_of(path) == key]
        return self._unreplaced(self._below.paths_keyed(key)) + mine

    def paths_named(self, name: str) -> list[str]:
        below = self._below.paths_named(name)
        if not self._notes:
            return below
        mine = [path for path, _ in self._present(self._going_by, name) if name_of(path) == name]
        return self._unreplaced(below) + mine

    def paths_aliased(self, alias: str) -> list[str]:
        mine = [
            path for path, note in self._present(self._going_by, alias) if alias in note.aliases
        ]
        return self._unreplaced(self._below.paths_aliased(alias)) + mine

    def links_naming(self, name: str) -> list[tuple[str, LinkRef]]:
        below = [pair for pair in self._below.links_naming(name) if pair[0] not in self._notes]
        return below + [
            (path, link)
            for path, note in self._present(self._linking_to, name)
            for link in note.links
            if link.name == name
        ]

    def _unreplaced(self, paths: list[str]) -> list[str]:
        return [path for path in paths if path not in self._notes]

    def _present(self, by_name: Mapping[str, set[str]], name: str) -> list[tuple[str, ParsedNote]]:
        paths = by_name.get(name, ())
        return [(path, note) for path in paths if (note := self._notes[path]) is not None]
