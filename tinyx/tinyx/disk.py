# SPDX-License-Identifier: BSD-2-Clause
"""Reading files from a folder of the machine into nodes."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from . import capabilities
from .tree import Node, Tree, resolve


class Disk:
    """A folder that is read as a root: its absolute links stay inside it."""

    def __init__(self, root: Path) -> None:
        self.root = str(root)
        self._inodes: dict[tuple[int, int], Node] = {}

    def link_target(self, real_path: str) -> str | None:
        path = self.root + real_path
        return os.readlink(path) if os.path.islink(path) else None

    def locate(self, path: str) -> Path:
        return Path(self.root + resolve(self, path))

    def data(self, path: str) -> bytes:
        found = self.locate(path)
        return found.read_bytes() if found.is_file() else b""

    def text(self, path: str) -> str:
        found = self.locate(path)
        return found.read_text(errors="surrogateescape") if found.is_file() else ""

    def exists(self, real_path: str) -> bool:
        return os.path.lexists(self.root + real_path)

    def paths(self) -> Iterator[str]:
        """Yield every path, each folder before its content."""

        def fail(error: OSError) -> None:
            raise error

        for above, folders, files in os.walk(self.root, onerror=fail):
            yield from (f"{above[len(self.root) :]}/{name}" for name in sorted(folders + files))

    def node(self, real_path: str, origin: str, tree: Tree) -> Node | None:
        """Read a file, folder or link for `tree`. Devices, pipes and sockets give None."""
        path = self.root + real_path
        status = os.lstat(path)
        node = Node(status.st_mode, b"", status.st_uid, status.st_gid, int(status.st_mtime))
        node.origin = origin
        if node.is_link:
            node.data = os.fsencode(os.readlink(path))
        elif node.is_file:
            if known := self._inodes.get((status.st_dev, status.st_ino)):
                return known
            tree.reserve(status.st_size)
            node.data = Path(path).read_bytes()
            node.capabilities = capabilities.read(path)
            self._inodes[status.st_dev, status.st_ino] = node
        elif not stat.S_ISDIR(status.st_mode):
            return None
        return node
