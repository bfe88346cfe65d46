# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of compute.sh."""

import json
import math
import statistics
import sys
from pathlib import Path

from report import read_samples

LABELS = {
    "alone": "alone",
    "cold": "alone, with no pool",
    "burst": "in a burst of 20",
    "sustained": "20 clients without a pause",
}


def percentile_99(times: list[float]) -> float:
    """Return the least time that 99 in 100 do not exceed."""
    return sorted(times)[math.ceil(len(times) * 0.99) - 1]


def main(samples_path: Path, clock: str) -> None:
    samples = read_samples(samples_path)
    medians = {case: statistics.median(samples[case]) for case in LABELS}
    tails = {case: percentile_99(samples[case]) for case in LABELS}

    print(f"A compute request, from connect to whole reply: emulated, {clock} clock, one CPU\n")
    print(f"{'':28} {'median':>9} {'99th':>9} {'runs':>5}")
    for case, label in LABELS.items():
        print(f"{label:28} {medians[case]:6.2f} ms {tails[case]:6.2f} ms {len(samples[case]):5}")

    result = {"clock": clock, "samples_ms": samples, "median_ms": medians, "p99_ms": tails}
    samples_path.with_suffix(".json").write_text(json.dumps(result, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
