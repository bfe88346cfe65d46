# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of containers.sh, and fail if one misses its target."""

import sys
from pathlib import Path

from report import compare, read_samples

CASES = {
    "crun": "crun run",
    "runc": "runc run",
    "pooled": "chaos run, from a pool",
    "cold": "chaos run, with no pool",
    "cold-sharing": "the same, with --tenant",
    "first": "an image's first chaos run",
    "crun-exec": "crun exec",
    "exec": "chaos exec",
}
TARGETS = {"pooled": ("crun", 1.0), "cold": ("runc", 1.0), "exec": ("crun-exec", 1.0)}


def main(samples_path: Path, clock: str) -> None:
    print(f"/bin/true, from the command's start to its end: emulated, {clock} clock, one CPU")
    misses = compare(read_samples(samples_path), "true", CASES, TARGETS)
    if clock == "counted":
        sys.exit("\n".join(misses) or None)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
