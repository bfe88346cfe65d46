# SPDX-License-Identifier: BSD-2-Clause
"""The user's own files, which go over everything else in an image."""

from collections.abc import Mapping
from pathlib import Path

from .common import TinyxError
from .disk import Disk
from .tree import Node, Tree, resolve

ORIGIN = "(your files)"

Files = list[tuple[str, Node]]


def read(sources: Mapping[str, Path]) -> Files:
    """Read files and whole folders. In the image, root owns them."""
    files = []
    budget = Tree()
    for target, source in sources.items():
        disk = Disk(source.resolve(strict=True))
        if target.endswith("/") and not source.is_dir():
            target += source.name
        for path in ["", *disk.paths()] if source.is_dir() else [""]:
            node = disk.node(path, ORIGIN, budget)
            if not node:
                raise TinyxError(f"{source}{path} is not a file, a folder or a link")
            node.uid = node.gid = 0
            files.append((target + path, node))
    return files


def lay(files: Files, tree: Tree) -> list[str]:
    """Put the files in the tree, and return their real paths. A folder that is there stays."""
    for path, node in files:
        old = tree.get(path)
        if node.is_link or not (old and old.is_folder):
            tree.reserve(len(node.data))
            tree.put(path, node)
        elif node.is_file:
            raise TinyxError(
                f'{path} is a folder in the image: write "{path}/" to put a file in it'
            )
    return [resolve(tree, path, follow=False) for path, _ in files]


def has_programs(files: Files) -> bool:
    return any(node.data.startswith(b"\x7fELF") for _, node in files)
