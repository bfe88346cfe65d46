# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the space that bake.sh's images take."""

import sys
from pathlib import Path

from report import Samples, read_samples

STORAGE = {
    "plain": "as they are",
    "zfs-64k": "ZFS, gzip and dedup, 64 KiB records",
    "zfs-4k": "the same, 4 KiB records",
}


def print_space(mib: Samples) -> None:
    print(f"{'Five Linux guests, MiB':36} {'baked':>10} {'saved':>10}")
    for storage, label in STORAGE.items():
        sizes = (mib[f"{kind}/{storage}"][0] for kind in ("baked", "saved"))
        print(f"{label:36}", *(f"{size:10.1f}" for size in sizes))


if __name__ == "__main__":
    print_space(read_samples(Path(sys.argv[1]), unit=2**20))
