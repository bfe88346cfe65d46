# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of linux.sh."""

import sys
from pathlib import Path

from report import print_times, read_samples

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
        print_times(samples, image, LABELS)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
