# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of bake.sh, and fail if a pooled copy misses its target."""

import sys
from pathlib import Path

from report import Samples, print_times, ratio_to_xl, read_samples

TARGET = 50
STARTS = {
    "xl": "xl create",
    "boot": "chaos create, booting",
    "unpooled": "a copy, with no pool",
    "pooled": "a copy, from the pool",
    "grown": "the same, grown to 2 vCPUs, 256 MiB",
}
STORAGE = {
    "plain": "as they are",
    "zfs-64k": "ZFS, gzip and dedup, 64 KiB records",
    "zfs-4k": "the same, 4 KiB records",
}


def print_space(mib: Samples) -> None:
    print(f"\n{'Five Linux guests, MiB':36} {'baked':>10} {'saved':>10}")
    for storage, label in STORAGE.items():
        sizes = (mib[f"{kind}/{storage}"][0] for kind in ("baked", "saved"))
        print(f"{label:36}", *(f"{size:10.1f}" for size in sizes))


def main(samples_path: Path, clock: str) -> None:
    samples = read_samples(samples_path)
    print(f"Command's start to the first byte of nginx's answer: emulated, {clock} clock, one CPU")
    print_times(samples, "tinyx-nginx", STARTS)
    print_space(read_samples(samples_path, unit=2**20))
    if clock == "counted" and ratio_to_xl(samples, "tinyx-nginx", "pooled") < TARGET:
        sys.exit(f"a pooled copy misses its target of {TARGET}x")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
