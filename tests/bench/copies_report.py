# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of copies.sh, and fail if one misses its target."""

import statistics
import sys
from pathlib import Path

from report import Samples, print_times, read_samples

IMAGE = "tinyx-nginx"
CASES = {
    "xl": "xl create",
    "boot": "chaos create, booting",
    "private": "a private copy, with no pool",
    "private-pooled": "the same, from a pool",
    "grown": "the same, grown to 2 vCPUs, 256 MiB",
    "sharing": "a sharing copy, with no pool",
    "sharing-pooled": "the same, from a pool",
    "fork": "a fork within a tenant",
    "fork-pause": "  the parent's pause",
    "private-fork": "a fork that shares nothing",
    "private-fork-pause": "  the parent's pause",
}
STOCK_CASES = {"xl": "xl create", "private": "a private copy, with no pool"}


def median(samples: Samples, case: str) -> float:
    return statistics.median(samples[f"{IMAGE}/{case}"])


def find_misses(samples: Samples, mib: Samples) -> list[str]:
    xl = median(samples, "xl")
    most = {
        "private": xl / 20,
        "sharing": xl / 70,
        "sharing-pooled": xl / 130,
        "stock-private": median(samples, "stock-xl") / 8,
        "grown": 2 * median(samples, "private-pooled"),
        "fork": 25,
        "fork-pause": 10,
        "burst": 10,
    }
    misses = [
        f"{case} takes {median(samples, case):.2f} ms, and its target is {limit:.2f}"
        for case, limit in most.items()
        if median(samples, case) > limit
    ]
    used = mib["memory/xen-16x100"][0]
    return misses + [f"a sharing copy uses {used:.2f} MiB, and its target is 4"] * (used > 4)


def print_memory(mib: Samples) -> None:
    for key in [key for key in mib if key.startswith("memory/xen-")]:
        count, requests = key.removeprefix("memory/xen-").split("x")
        print(
            f"\n{count} sharing copies each answered {requests} request(s), and each uses"
            f" {mib[key][0]:.2f} MiB of Xen and {mib[key.replace('xen', 'dom0')][0]:.2f} of Dom0"
        )


def main(samples_path: Path, clock: str) -> None:
    samples, mib = read_samples(samples_path), read_samples(samples_path, unit=2**20)
    has_times = f"{IMAGE}/xl" in samples
    if has_times:
        print(f"Command's start to the first byte of nginx: emulated, {clock} clock, one CPU")
        print_times(samples, IMAGE, CASES)
        print(f"\nSharing copies a second, with the refill: {1000 / median(samples, 'burst'):.0f}")
        stock = {f"on stock Xen/{case}": samples[f"{IMAGE}/stock-{case}"] for case in STOCK_CASES}
        print_times(stock, "on stock Xen", STOCK_CASES)
    print_memory(mib)
    if has_times and clock == "counted":
        sys.exit("\n".join(find_misses(samples, mib)) or None)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
