# SPDX-License-Identifier: BSD-2-Clause
"""What the reports on Linux guests and on services share."""

import statistics
from collections import defaultdict
from pathlib import Path

Samples = dict[str, list[float]]


def read_samples(path: Path, unit: int = 1000) -> Samples:
    """Return each case's numbers, by default from microseconds as milliseconds."""
    samples: Samples = defaultdict(list)
    for line in path.read_text().splitlines():
        case, number = line.split()
        samples[case].append(int(number) / unit)
    return samples


def ratio_to_xl(samples: Samples, image: str, case: str) -> float:
    return statistics.median(samples[f"{image}/xl"]) / statistics.median(samples[f"{image}/{case}"])


def print_times(samples: Samples, image: str, labels: dict[str, str]) -> None:
    """Print a row for each of the image's cases."""
    print(f"\n{image:36} {'median':>10} {'least':>10} {'most':>10} {'vs xl':>8} {'runs':>5}")
    for case, label in labels.items():
        times = samples[f"{image}/{case}"]
        figures = statistics.median(times), min(times), max(times)
        columns = " ".join(f"{time:7.2f} ms" for time in figures)
        print(f"{label:36} {columns} {ratio_to_xl(samples, image, case):7.1f}x {len(times):5}")


def compare(
    samples: Samples, work: str, labels: dict[str, str], targets: dict[str, tuple[str, float]]
) -> list[str]:
    """Print a row for each case, and return a line for each that misses its target.

    A target is a peer, and the share of its time that the case may take.
    """
    medians = {case: statistics.median(samples[f"{work}/{case}"]) for case in labels}
    print(f"\n{'':30} {'median':>10} {'least':>10} {'most':>10}")
    for case, label in labels.items():
        times = samples[f"{work}/{case}"]
        columns = " ".join(f"{time:7.2f} ms" for time in (medians[case], min(times), max(times)))
        print(f"{label:30} {columns}")
    return [
        f"{labels[case]} takes {medians[case] / medians[peer]:.0%} of the time of {labels[peer]}, "
        f"and the target is {share:.0%}"
        for case, (peer, share) in targets.items()
        if medians[case] > share * medians[peer]
    ]
