# SPDX-License-Identifier: BSD-2-Clause
"""Summarise the samples of migrate.sh."""

import json
import statistics
import sys
from collections import defaultdict
from pathlib import Path

LABELS = {
    "xl": "xl migrate -s on",
    "plain-live": "chaos migrate -s on --live",
    "tls-live": "chaos migrate --live (TLS)",
    "tls": "chaos migrate (TLS)",
    "idle-32": "--live (TLS), 32 MiB",
    "idle-2048": "--live (TLS), 2 GiB",
}
MEASURES = ("time_ms", "downtime_ms")


def summary(times: list[float]) -> str:
    return f"{statistics.median(times):.0f} ms ({min(times):.0f} to {max(times):.0f})"


def main(path: Path) -> None:
    samples: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for line in path.read_text().splitlines():
        case, *microseconds = line.split()
        for measure, value in zip(MEASURES, microseconds, strict=True):
            samples[case][measure].append(int(value) / 1000)

    print("Migration of daytime between two hosts: emulated, real clock, one CPU each\n")
    print(f"{'':27} {'time':>26} {'downtime':>26}")
    for case, measures in samples.items():
        columns = " ".join(f"{summary(measures[measure]):>26}" for measure in MEASURES)
        print(f"{LABELS[case]:27} {columns}")
    result = {"clock": "real", "samples": samples}
    path.with_suffix(".json").write_text(json.dumps(result, indent=2) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
