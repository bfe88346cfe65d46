# SPDX-License-Identifier: BSD-2-Clause
"""An image's files, in memory. No path or link in here can reach the machine's own files."""

import stat
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from .common import MIB, TinyxError

MAX_BYTES = 2048 * MIB
MAX_FILES = 500_000
MAX_LINKS = 40
MAX_DEPTH = 128
MAX_NAME_BYTES = 255
MAX_PATH_BYTES = 4000


@dataclass(eq=False, slots=True)
class Node:
    """A file of any type. Two names with one Node are hard links."""

    mode: int
    data: bytes = b""  # A file's content, or a symbolic link's target.
    uid: int = 0
    gid: int = 0
    mtime: int = 0
    device: tuple[int, int] = (0, 0)
    capabilities: bytes = b""  # As capabilities.parse() gives them.
    origin: str = ""  # The package or layer, for the report on sizes.
    children: dict[str, "Node"] = field(default_factory=dict)

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)

    @property
    def is_file(self) -> bool:
        return stat.S_ISREG(self.mode)

    @property
    def is_link(self) -> bool:
        return stat.S_ISLNK(self.mode)

    @property
    def target(self) -> str:
        return self.data.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def folder(permissions: int = 0o755) -> Node:
    return Node(stat.S_IFDIR | permissions)


def file(data: bytes, origin: str, permissions: int = 0o644) -> Node:
    return Node(stat.S_IFREG | permissions, data, origin=origin)


def link(target: str, origin: str) -> Node:
    return Node(stat.S_IFLNK | 0o777, encode(target), origin=origin)


class Links(Protocol):
    def link_target(self, real_path: str) -> str | None: ...


def resolve(root: Links, path: str, follow: bool = True, via: list[str] | None = None) -> str:
    """Return `path` without links, as a process whose root is `root` would see it.

    With `follow` false, its last part stays as it is. `via` gets the links that were passed.
    """
    done: list[str] = []
    left = [part for part in reversed(path.split("/")) if part not in ("", ".")]
    links = 0
    while left:
        part = left.pop()
        if part == "..":
            del done[-1:]
            continue
        if len(done) >= MAX_DEPTH:
            raise TinyxError(f"{path[:200]}: more than {MAX_DEPTH} folders deep")
        here = "/".join(["", *done, part])
        target = root.link_target(here) if left or follow else None
        if target is None:
            done.append(part)
            continue
        if (links := links + 1) > MAX_LINKS:
            raise TinyxError(f"{path}: too many levels of symbolic links")
        if via is not None:
            via.append(here)
        if target.startswith("/"):
            done.clear()
        left += [part for part in reversed(target.split("/")) if part not in ("", ".")]
    return "/" + "/".join(done)


class Tree:
    def __init__(self) -> None:
        self.root = folder()
        self._bytes = 0
        self._files = 0

    def _at(self, real_path: str) -> Node | None:
        node = self.root
        for part in filter(None, real_path.split("/")):
            if part not in node.children:
                return None
            node = node.children[part]
        return node

    def link_target(self, real_path: str) -> str | None:
        node = self._at(real_path)
        return node.target if node and node.is_link else None

    def get(self, path: str, follow: bool = True) -> Node | None:
        return self._at(resolve(self, path, follow))

    def text(self, path: str) -> str:
        """Return a file's text, or nothing if there is no such file."""
        node = self.get(path)
        return node.data.decode(errors="surrogateescape") if node else ""

    def reserve(self, size: int) -> None:
        """Count a file's bytes against the limit, before they are read."""
        self._bytes += size
        if self._bytes > MAX_BYTES:
            raise TinyxError(f"the image's files take more than {MAX_BYTES // MIB} MiB")

    def _count_file(self) -> None:
        self._files += 1
        if self._files > MAX_FILES:
            raise TinyxError(f"the image has more than {MAX_FILES} files")

    def make_folder(self, path: str) -> Node:
        """Return the folder at `path`, making whatever part of it is missing."""
        node = self.root
        for part in filter(None, _checked(resolve(self, path)).split("/")):
            if part not in node.children:
                self._count_file()
                node.children[part] = folder()
            node = node.children[part]
            if not node.is_folder:
                raise TinyxError(f'{path}: "{part}" is not a folder')
        return node

    def put(self, path: str, node: Node) -> None:
        """Replace what is at `path`. A folder that replaces a folder keeps its content."""
        above, _, name = _checked(resolve(self, path, follow=False)).rpartition("/")
        if node.is_link and not (0 < len(node.data) <= MAX_PATH_BYTES and 0 not in node.data):
            raise TinyxError(f"{path}: the link's target is empty, too long or holds a NUL")
        if not name:
            if not node.is_folder:
                raise TinyxError("the image's root must be a folder")
            return
        parent = self.make_folder(above)
        old = parent.children.get(name)
        if old and old.is_folder and node.is_folder:
            node.children = old.children
        self._count_file()
        parent.children[name] = node

    def remove(self, path: str) -> None:
        above, _, name = resolve(self, path, follow=False).rpartition("/")
        if parent := self._at(above):
            parent.children.pop(name, None)

    def walk(self) -> Iterator[tuple[str, Node]]:
        """Yield every path and its node, each folder before its content."""
        pending = [("", self.root)]
        while pending:
            path, node = pending.pop()
            if path:
                yield path, node
            names = sorted(node.children, reverse=True)
            pending += [(f"{path}/{name}", node.children[name]) for name in names]


def _checked(path: str) -> str:
    raw = encode(path)
    longest = max(map(len, raw.split(b"/")))
    if 0 in raw or len(raw) > MAX_PATH_BYTES or longest > MAX_NAME_BYTES:
        raise TinyxError(f"{path[:200]}: the name is too long or holds a NUL")
    return path
