# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of containerd.sh, and fail if one misses its target."""

import sys
from pathlib import Path

from report import compare, read_samples

CASES = {
    "runc": "runc",
    "pooled": "chaos, from a pool",
    "cold": "chaos, with no pool",
    "first": "chaos, the host's first run",
}
TARGETS = {"pooled": ("runc", 0.5), "cold": ("runc", 1.0)}


def main(samples_path: Path, clock: str) -> None:
    print(f"ctr run --rm of /bin/true: emulated, {clock} clock, one CPU")
    misses = compare(read_samples(samples_path), "true", CASES, TARGETS)
    if clock == "counted":
        sys.exit("\n".join(misses) or None)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
