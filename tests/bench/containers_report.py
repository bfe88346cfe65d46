# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of containers.sh, and fail if one misses its target."""

import statistics
import sys
from pathlib import Path

from report import read_samples

CASES = {
    "crun": "crun run",
    "runc": "runc run",
    "pooled": "chaos run, from a pool",
    "cold": "chaos run, with no pool",
    "cold-sharing": "the same, with --tenant",
    "first": "an image's first chaos run",
    "crun-exec": "crun exec",
    "exec": "chaos exec",
}
PEERS = {"pooled": "crun", "cold": "runc", "exec": "crun-exec"}


def main(samples_path: Path, clock: str) -> None:
    samples = read_samples(samples_path)
    medians = {case: statistics.median(samples[f"true/{case}"]) for case in CASES}
    print(f"/bin/true, from the command's start to its end: emulated, {clock} clock, one CPU")
    print(f"\n{'':30} {'median':>10} {'least':>10} {'most':>10}")
    for case, label in CASES.items():
        times = samples[f"true/{case}"]
        columns = " ".join(f"{time:7.2f} ms" for time in (medians[case], min(times), max(times)))
        print(f"{label:30} {columns}")
    misses = [
        f"{CASES[case]} is slower than {CASES[peer]}"
        for case, peer in PEERS.items()
        if medians[case] > medians[peer]
    ]
    if clock == "counted":
        sys.exit("\n".join(misses) or None)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
