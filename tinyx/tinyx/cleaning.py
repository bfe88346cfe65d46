# SPDX-License-Identifier: BSD-2-Clause
"""Which files stay out of an image."""

import fnmatch
import re
from collections.abc import Iterable

from .tree import Tree


def _matcher(patterns: Iterable[str]) -> re.Pattern[str]:
    """Match each pattern, and everything in a folder that matches."""
    both = [p.rstrip("/") + below for p in patterns for below in ("", "/*")]
    return re.compile("|".join(map(fnmatch.translate, both)) or "(?!)")


class Filter:
    def __init__(self, exclude: Iterable[str], keep: Iterable[str]) -> None:
        self._exclude = _matcher(exclude)
        self._keep = _matcher(keep)

    def keeps(self, path: str) -> bool:
        return bool(self._keep.match(path))

    def drops(self, path: str) -> bool:
        return bool(self._exclude.match(path)) and not self.keeps(path)

    def apply(self, tree: Tree) -> None:
        for path, node in reversed(list(tree.walk())):
            if self.drops(path) and not node.children:
                tree.remove(path)
