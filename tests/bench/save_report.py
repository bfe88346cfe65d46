# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of save.sh."""

import statistics
import sys
from pathlib import Path

from report import read_samples

LABELS = {
    "xl": "xl",
    "xenstore": "chaos, XenStore",
    "cold": "chaos, noxs",
    "pooled": "chaos, noxs, image shell",
}


def main(samples_path: Path, clock: str) -> None:
    samples = read_samples(samples_path)
    medians = {case: statistics.median(times) for case, times in samples.items()}

    print(f"Medians of {len(samples['save-xl'])} runs: emulated, {clock} clock, one CPU\n")
    print(f"{'':26} {'save':>10} {'vs xl':>7} {'restore':>10} {'vs xl':>7}")
    for case, label in LABELS.items():
        columns = [
            f"{medians[f'{step}-{case}']:7.2f} ms "
            f"{medians[f'{step}-xl'] / medians[f'{step}-{case}']:6.1f}x"
            for step in ("save", "restore")
        ]
        print(f"{label:26} {' '.join(columns)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
