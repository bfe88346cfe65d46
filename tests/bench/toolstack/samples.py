# SPDX-License-Identifier: BSD-2-Clause
"""The samples that the scripts in this directory print."""

import math
import statistics
from collections import defaultdict
from pathlib import Path

# The paper's five toolstacks.
MODES = {
    "xl": "xl",
    "xenstore-cold": "chaos, XenStore, cold",
    "xenstore-pooled": "chaos, XenStore, pooled",
    "cold": "chaos, noxs, cold",
    "pooled": "chaos, noxs, pooled",
}
PERCENTILE_NEEDS = 100


class Samples:
    """Each sample is a number and a value, under the name "MEASURE/CASE".

    A line "# WHAT: TEXT" describes the machine.
    """

    def __init__(self, path: Path) -> None:
        self.all: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self.machine: dict[str, str] = {}
        for line in path.read_text().splitlines():
            if line.startswith("# "):
                what, _, self.machine[what] = line[2:].partition(": ")
                continue
            name, number, value = line.split()
            self.all[name].append((int(number), int(value)))

    def __contains__(self, name: str) -> bool:
        return name in self.all

    def numbers(self, name: str) -> list[int]:
        return sorted({number for number, _ in self.all.get(name, [])})

    def values(self, name: str, first: int = 0, last: float = math.inf) -> list[int]:
        return [value for number, value in self.all.get(name, []) if first <= number <= last]

    def median(self, name: str, first: int = 0, last: float = math.inf) -> float:
        return statistics.median(self.values(name, first, last))

    def at(self, name: str, number: int) -> float:
        return self.median(name, number, number)


def percentile_99(values: list[int]) -> int | None:
    """Return it by nearest rank, or None if there are too few samples to have one."""
    if len(values) < PERCENTILE_NEEDS:
        return None
    return sorted(values)[math.ceil(0.99 * len(values)) - 1]
