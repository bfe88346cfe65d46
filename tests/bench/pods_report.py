# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of pods.sh, and fail if one misses its target."""

import sys
from pathlib import Path

from report import compare, read_samples

CASES = {"crun": "crun", "pooled": "chaos, from a pool", "cold": "chaos, with no pool"}
TARGETS = {"cold": ("crun", 1.0)}
MOST_MIB = 34


def main(samples_path: Path, clock: str) -> None:
    print(f"crictl run of a pod with CNI and one container: emulated, {clock} clock, one CPU")
    misses = compare(read_samples(samples_path), "pod", CASES, TARGETS)
    sizes = read_samples(samples_path, unit=1024)
    keys = "crun-dom0", "chaos-dom0", "chaos-xen"
    crun, dom0, xen = (sizes[f"memory/{key}"][0] for key in keys)
    print(f"\nEach pod of chaos takes {xen + dom0:.1f} MiB beside its limit: ", end="")
    print(f"{xen:.1f} of Xen's, and {dom0:.1f} in Dom0.\nEach of crun takes {crun:.1f} in Dom0.")
    if xen + dom0 > MOST_MIB:
        misses.append(f"a pod takes more than {MOST_MIB} MiB beside its limit")
    if clock == "counted":
        sys.exit("\n".join(misses) or None)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
