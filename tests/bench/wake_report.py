# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of wake.sh."""

import sys
from pathlib import Path

from report import print_times, read_samples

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
        print_times(samples, image, LABELS)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
