# SPDX-License-Identifier: BSD-2-Clause
"""What the reports on Linux guests and on services share."""

from collections import defaultdict
from pathlib import Path


def read_samples(path: Path) -> dict[str, list[float]]:
    """Return each case's times in milliseconds."""
    samples: dict[str, list[float]] = defaultdict(list)
    for line in path.read_text().splitlines():
        case, microseconds = line.split()
        samples[case].append(int(microseconds) / 1000)
    return samples
