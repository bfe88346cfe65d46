# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of create.sh, and fail if pooled chaos misses its target."""

import json
import statistics
import sys
from collections import defaultdict
from pathlib import Path

TARGET = 25
LABELS = {
    "xl": "xl create",
    "cold-no-daemon": "chaos create, cold, chaosd stopped",
    "cold": "chaos create, cold",
    "flavour-shell": "chaos create, from a flavour shell",
    "pooled": "chaos create, from an image shell",
    "xenstore-cold": "chaos create, XenStore, cold",
    "xenstore-pooled": "chaos create, XenStore, image shell",
}


def read_samples(path: Path) -> dict[str, list[float]]:
    """Return each case's times in milliseconds."""
    samples: dict[str, list[float]] = defaultdict(list)
    for line in path.read_text().splitlines():
        case, microseconds = line.split()
        samples[case].append(int(microseconds) / 1000)
    return samples


def main(samples_path: Path, clock: str) -> int:
    samples = read_samples(samples_path)
    medians = {case: statistics.median(samples[case]) for case in LABELS}
    ratios = {case: medians["xl"] / median for case, median in medians.items()}

    print(f"Command's start to first TCP answer: emulated, {clock} clock, one CPU\n")
    print(f"{'':36} {'median':>9} {'least':>9} {'most':>9} {'vs xl':>7} {'runs':>5}")
    for case, label in LABELS.items():
        times = medians[case], min(samples[case]), max(samples[case])
        columns = " ".join(f"{time:6.2f} ms" for time in times)
        print(f"{label:36} {columns} {ratios[case]:6.1f}x {len(samples[case]):5}")

    result = {"clock": clock, "samples_ms": samples, "median_ms": medians, "vs_xl": ratios}
    samples_path.with_suffix(".json").write_text(json.dumps(result, indent=2) + "\n")
    if clock == "counted" and ratios["pooled"] < TARGET:
        print(f"\nPooled chaos is less than {TARGET} times faster than xl.", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2]))
