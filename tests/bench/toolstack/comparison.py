# SPDX-License-Identifier: BSD-2-Clause
"""What the samples of compare.sh come to."""

from samples import Samples
from tables import Row, Tables, used_kib

KINDS = {
    "process": "A process",
    "crun": "crun",
    "docker": "Docker",
    "pooled": "chaos unikernel, pooled",
    "cold": "chaos unikernel, no pool",
    "run_pooled": "chaos run, pooled",
    "run": "chaos run, no pool",
    "xl": "xl, the same unikernel",
}
BARE = "-bare"
WINDOW = 10


def _label(samples: Samples, case: str) -> str:
    kind = case.removesuffix(BARE)
    if f"start/{kind}{BARE}" not in samples:
        return KINDS[kind]
    return f"{KINDS[kind]}, {'in Dom0' if case == kind else 'without Xen'}"


def _cases(samples: Samples, kind: str) -> list[str]:
    return [case for case in (kind + BARE, kind) if f"start/{case}" in samples]


def fastest(samples: Samples) -> dict[str, str]:
    """Return a label for each kind's faster case."""
    kinds = filter(None, (_cases(samples, kind) for kind in KINDS))
    cases = [min(both, key=lambda c: samples.median(f"start/{c}", 1, WINDOW)) for both in kinds]
    return {case: _label(samples, case) for case in cases}


def idle_cpu(samples: Samples, case: str, count: int) -> float:
    """Return the millionths of a CPU that the host uses with that many."""
    return sum(samples.at(f"{user}-cpu/{case}", count) for user in ("dom0", "guests"))


def _row(samples: Samples, case: str) -> Row:
    count = samples.numbers(f"xen-free/{case}")[-1]
    window = max(1, min(WINDOW, count // 4))
    return {
        "kind": _label(samples, case),
        "count": count,
        "first_ms": samples.median(f"start/{case}", 1, window) / 1000,
        "last_ms": samples.median(f"start/{case}", count - window) / 1000,
        "mib_each": sum(used_kib(samples, case, count)) / count / 1024,
        "idle_us_a_second_each": (idle_cpu(samples, case, count) - idle_cpu(samples, case, 0))
        / count,
    }


def tabulate(samples: Samples) -> Tables:
    return {"kinds": [_row(samples, case) for kind in KINDS for case in _cases(samples, kind)]}
