# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of sandbox.sh."""

import statistics
import sys
from pathlib import Path

from report import read_samples

CASES = {
    "python": "sandbox.py",
    "go": "sandbox.go",
    "run": "host.run(), with no warm Python",
}


def main(samples_path: Path, clock: str) -> None:
    samples = read_samples(samples_path)
    print(f"One line of Python, from the request to its answer: emulated, {clock} clock, one CPU")
    print(f"\n{'':32} {'median':>10} {'least':>10} {'most':>10}")
    for case, label in CASES.items():
        times = samples[f"request/{case}"]
        figures = statistics.median(times), min(times), max(times)
        print(f"{label:32}", *(f"{time:7.2f} ms" for time in figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
