# SPDX-License-Identifier: BSD-2-Clause
"""What takes the space in an image, and how much memory it needs."""

from collections import Counter
from dataclasses import dataclass

from .common import MIB, printable
from .tree import Tree

PAGE = 4096
INODE_BYTES = 1024
KERNEL_MIB = 22
VCPU_MIB = 1
UNPACKER_MIB = {"lz4": 8, "zstd": 3, "none": 0}
APPLICATION_MIB = 32
LISTED_FILES = 100


@dataclass
class Sizes:
    """In bytes, unpacked. The tables have the largest first."""

    in_memory: int
    origins: dict[str, int]
    files: dict[str, int]

    def __post_init__(self) -> None:
        for table in self.origins, self.files:
            if not isinstance(table, dict) or not all(type(n) is int for n in table.values()):
                raise TypeError("not a table of sizes")


def measure(tree: Tree) -> Sizes:
    paths = {node: path for path, node in tree.walk()}
    origins: Counter[str] = Counter()
    files: Counter[str] = Counter()
    in_memory = len(paths) * INODE_BYTES
    for node, path in paths.items():
        if node.is_file:
            origins[node.origin] += len(node.data)
            files[printable(path)] = len(node.data)
            in_memory += -(-len(node.data) // PAGE) * PAGE
    return Sizes(in_memory, dict(origins.most_common()), dict(files.most_common(LISTED_FILES)))


def memory_mib(sizes: Sizes, packed: int, compression: str, vcpus: int) -> int:
    """Return enough memory to unpack the image, and then to run a modest application."""
    # The root is a tmpfs, which may take half of what the kernel and the packed image leave.
    unpacked = sizes.in_memory / MIB
    to_unpack = packed / MIB + max(2 * unpacked, unpacked + UNPACKER_MIB[compression])
    needed = KERNEL_MIB + vcpus * VCPU_MIB + 1.05 * max(to_unpack, unpacked + APPLICATION_MIB)
    return -(-int(needed + 1) // 8) * 8


def amount(size: int) -> str:
    return f"{size / 1e6:.2f} MB" if size >= 1e5 else f"{size / 1e3:.1f} kB"


def _table(title: str, sizes: dict[str, int], rows: int) -> list[str]:
    return ["", title, *(f"{amount(size):>11}  {name}" for name, size in [*sizes.items()][:rows])]


def report(sizes: Sizes, kernel: int, initramfs: int, rows: int) -> str:
    lines = [
        f"{amount(kernel + initramfs):>11}  in all",
        f"{amount(kernel):>11}  kernel",
        f"{amount(initramfs):>11}  initramfs, {amount(sum(sizes.origins.values()))} unpacked",
        *_table("The largest parts, unpacked:", sizes.origins, rows),
        *_table("The largest files:", sizes.files, rows),
    ]
    return "\n".join(lines)
