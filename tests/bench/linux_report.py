# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of linux.sh."""

import statistics
import sys
from pathlib import Path

from report import read_samples

LABELS = {
    "debian": "xl create, Debian's kernel",
    "xl": "xl create",
    "cold": "chaos create, cold",
    "pooled": "chaos create, from an image shell",
}


def main(samples_path: Path, clock: str) -> None:
    samples = read_samples(samples_path)
    print(f"Command's start to a Linux guest's ready: emulated, {clock} clock, one CPU")
    for image in "tinyx-noop", "tinyx-nginx":
        print(f"\n{image:36} {'median':>9} {'least':>9} {'most':>9} {'vs xl':>7} {'runs':>5}")
        for case, label in LABELS.items():
            times = samples[f"{image}/{case}"]
            median = statistics.median(times)
            ratio = statistics.median(samples[f"{image}/xl"]) / median
            columns = " ".join(f"{time:6.0f} ms" for time in (median, min(times), max(times)))
            print(f"{label:36} {columns} {ratio:6.1f}x {len(times):5}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
