# SPDX-License-Identifier: BSD-2-Clause
"""File capabilities. An initramfs cannot hold them, so init sets them from a list."""

import errno
import os
import struct

from .common import TinyxError
from .tree import Tree, encode

ATTRIBUTE = "security.capability"
# A revision with a flag, then the permitted and inheritable sets, each in two halves.
LAYOUT = struct.Struct("<5I")
REVISION_2 = 2 << 24
EFFECTIVE = 1
SIZES = {1: 12, 2: 20, 3: 24}
MAY_USE_RAW_SOCKETS = LAYOUT.pack(REVISION_2, 1 << 13, 0, 0, 0)


def parse(value: bytes, name: str) -> bytes:
    """Return an attribute as revision 2. Revision 3 adds an owner, who means nothing in a guest."""
    if len(value) < min(SIZES.values()) or SIZES.get(value[3]) != len(value):
        raise TinyxError(f'"{name}" has damaged capabilities')
    head, *sets = LAYOUT.unpack_from(value.ljust(LAYOUT.size, b"\0"))
    return LAYOUT.pack(REVISION_2 | head & EFFECTIVE, *sets)


def read(path: str) -> bytes:
    try:
        return parse(os.getxattr(path, ATTRIBUTE, follow_symlinks=False), path)
    except OSError as error:
        if error.errno in (errno.ENODATA, errno.ENOTSUP, errno.EOVERFLOW):
            return b""
        raise


def listing(tree: Tree) -> bytes:
    """Each record is an attribute's value, then a path that ends in NUL."""
    files = ((path, node) for path, node in tree.walk() if node.capabilities)
    return b"".join(node.capabilities + encode(path) + b"\0" for path, node in files)
