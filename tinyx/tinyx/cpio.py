# SPDX-License-Identifier: BSD-2-Clause
"""Writing files as a "newc" cpio archive, which Linux unpacks as its root."""

from collections import Counter
from collections.abc import Sequence

from .tree import Node, encode

MAX_FIELD = 0xFFFFFFFF


def _record(name: bytes, node: Node, inode: int, links: int, data: bytes) -> bytes:
    mtime = min(max(node.mtime, 0), MAX_FIELD)
    fields = (inode, node.mode, node.uid, node.gid, links, mtime, len(data), 0, 0, *node.device)
    head = b"070701" + b"".join(b"%08X" % n for n in (*fields, len(name) + 1, 0)) + name + b"\0"
    return b"".join([head, bytes(-len(head) % 4), data, bytes(-len(data) % 4)])


def archive(entries: Sequence[tuple[str, Node]]) -> bytes:
    """Pack absolute paths in the order given."""
    links = Counter(node for _, node in entries if node.is_file)
    inodes: dict[Node, int] = {}
    records = []
    for path, node in entries:
        data = b"" if node.is_file and node in inodes else node.data
        inode = inodes.setdefault(node, len(inodes) + 1)
        # With "." before it, no name can be taken for the trailer.
        records.append(_record(encode(f".{path}"), node, inode, links[node] or 1, data))
    return b"".join([*records, _record(b"TRAILER!!!", Node(0), 0, 1, b"")])
