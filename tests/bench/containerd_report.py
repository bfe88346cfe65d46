# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of containerd.sh, and fail if one misses its target."""

import statistics
import sys
from pathlib import Path

from report import read_samples

CASES = {
    "runc": "runc",
    "pooled": "chaos, from a pool",
    "cold": "chaos, with no pool",
    "first": "chaos, an image's first run",
}
# The most that each may take, as a share of runc's time.
TARGETS = {"pooled": 0.5, "cold": 1.0}


def main(samples_path: Path, clock: str) -> None:
    samples = read_samples(samples_path)
    medians = {case: statistics.median(samples[f"true/{case}"]) for case in CASES}
    print(f"ctr run --rm of /bin/true: emulated, {clock} clock, one CPU")
    print(f"\n{'':30} {'median':>10} {'least':>10} {'most':>10} {'of runc':>8}")
    for case, label in CASES.items():
        times = samples[f"true/{case}"]
        columns = " ".join(f"{time:7.1f} ms" for time in (medians[case], min(times), max(times)))
        print(f"{label:30} {columns} {medians[case] / medians['runc']:8.2f}")
    misses = [
        f"{CASES[case]} takes more than {share:.0%} of runc's time"
        for case, share in TARGETS.items()
        if medians[case] > share * medians["runc"]
    ]
    if clock == "counted":
        sys.exit("\n".join(misses) or None)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
