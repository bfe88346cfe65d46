# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of wake.sh."""

import statistics
import sys
from pathlib import Path

from report import read_samples

LABELS = {
    "xl": "xl create, then the request",
    "cold": "asleep: destroyed, no pool",
    "pooled": "asleep: destroyed, from the pool",
    "saved": "asleep: saved",
    "paused": "asleep: paused",
    "warm": "awake",
}


def main(samples_path: Path, clock: str) -> None:
    samples = read_samples(samples_path)
    print(f"The first byte of a service's first answer: emulated, {clock} clock, one CPU")
    for image in "httpd", "tinyx-nginx":
        print(f"\n{image:34} {'median':>10} {'most':>10} {'vs xl':>8} {'runs':>5}")
        for case, label in LABELS.items():
            times = samples[f"{image}/{case}"]
            median = statistics.median(times)
            ratio = statistics.median(samples[f"{image}/xl"]) / median
            print(f"{label:34} {median:7.2f} ms {max(times):7.2f} ms {ratio:7.1f}x {len(times):5}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
