# SPDX-License-Identifier: BSD-2-Clause
"""What the samples come to. Each table is a list of rows, for the terminal and for JSON."""

import statistics

from samples import MODES, Samples, percentile_99

Row = dict[str, str | float | None]
Tables = dict[str, list[Row]]

# The work, its samples, and xl's.
LATENCIES = [
    ("xl create", "create/xl", "create/xl"),
    ("create, pooled", "create/pooled", "create/xl"),
    ("create, pooled, libchaos", "create/library", "create/xl"),
    ("create, flavour shell", "create/flavour", "create/xl"),
    ("create, cold", "create/cold", "create/xl"),
    ("create, XenStore, pooled", "create/xenstore-pooled", "create/xl"),
    ("create, XenStore, cold", "create/xenstore-cold", "create/xl"),
    ("the same, xenconsoled stopped", "create/xenstore-alone", "create/xl"),
    ("xl create noop", "create/noop-xl", "create/noop-xl"),
    ("create noop, pooled, libchaos", "create/noop", "create/noop-xl"),
    ("start an empty static program", "start/empty", None),
    ("xl destroy", "destroy/xl", "destroy/xl"),
    ("destroy", "destroy/pooled", "destroy/xl"),
    ("destroy, libchaos", "destroy/library", "destroy/xl"),
    ("destroy, XenStore", "destroy/xenstore-cold", "destroy/xl"),
    ("xl save", "save/xl", "save/xl"),
    ("save", "save/cold", "save/xl"),
    ("save, XenStore", "save/xenstore-cold", "save/xl"),
    ("xl restore", "restore/xl", "restore/xl"),
    ("restore, pooled", "restore/pooled", "restore/xl"),
    ("restore, cold", "restore/cold", "restore/xl"),
    ("restore, XenStore", "restore/xenstore-cold", "restore/xl"),
    ("xl migrate", "migrate/xl", "migrate/xl"),
    ("migrate --live", "migrate/cold", "migrate/xl"),
    ("Dom0's CPU after a pooled create", "refill/pooled", None),
    ("Dom0's CPU after a pooled noop", "refill/noop", None),
    ("Dom0's CPU after a cold create", "refill/cold", None),
    ("Dom0's CPU after a destroy", "teardown/pooled", None),
]
BURST_POOL = 16  # as in latency.sh
CURVES = {**MODES, "managed": "the same, managed network"}
GROWTHS = {**CURVES, "noop": "noop, pooled"}
# The most that the guest with each number may take, against the first.
MOST_GROWTH = [("managed", 1000, 1.1), ("managed", 4000, 1.25), ("bridge", 400, 2.0)]
MOST_AGAINST_BRIDGE = 1.15
MOST_NOOP_GROWTH = 1.1
# The work on a guest of 2 GiB, and how many times faster than xl it must be.
LARGE = {"create": None, "destroy": 20, "again": None, "save": 10, "restore": 10}
LONG_WORK = "create", "save", "restore", "destroy", "bake"
MOST_BESIDE = 5
# The first and the last guests stand for the first and the last guest.
WINDOW = 20


def _ms(microseconds: float | None) -> float | None:
    return None if microseconds is None else microseconds / 1000


def _latency(samples: Samples, work: str, name: str, baseline: str | None) -> Row:
    values = samples.values(name, 1)
    median = statistics.median(values)
    return {
        "work": work,
        "median_ms": _ms(median),
        "p99_ms": _ms(percentile_99(values)),
        "most_ms": _ms(max(values)),
        "runs": len(values),
        "vs_xl": samples.median(baseline, 1) / median if baseline else None,
    }


def _burst(samples: Samples, guest: str, case: str) -> Row:
    count = samples.numbers(f"total/{case}")[0]
    return {
        "burst": f"{count} {guest}, pool of {BURST_POOL}",
        "from_pool_ms": _ms(samples.median(f"create/{case}", 0, BURST_POOL - 1)),
        "past_pool_ms": _ms(samples.median(f"create/{case}", BURST_POOL)),
        "p99_ms": _ms(percentile_99(samples.values(f"create/{case}"))),
        "a_second_with_refill": count * 1e6 / samples.at(f"total/{case}", count),
    }


def steps(samples: Samples) -> list[Row]:
    """Return the steps of "chaos create -v" in their order, which is that of the first case."""
    names = dict.fromkeys(name.split("/")[0] for name in samples.all if name.startswith("step-"))
    cases = [case for case in MODES if f"step-total/{case}" in samples]
    return [
        {"step": name.removeprefix("step-")}
        | {
            f"{case}_ms": _ms(samples.median(f"{name}/{case}", 1))
            if samples.values(f"{name}/{case}", 1)
            else None
            for case in cases
        }
        for name in names
    ]


def _xenstore_profile(samples: Samples) -> list[Row]:
    return [
        {"cold on XenStore": name.removeprefix("cpu/"), "cpu_ms": _ms(samples.median(name, 1))}
        for name in samples.all
        if name.startswith("cpu/")
    ]


def _growth(samples: Samples, case: str) -> Row:
    name = f"create/{case}"
    count = len(samples.numbers(name))
    window = max(1, min(WINDOW, count // 4))
    first, last = samples.median(name, 1, window), samples.median(name, count - window)
    return {
        "create": GROWTHS[case],
        "guests": count,
        "first_ms": _ms(first),
        "last_ms": _ms(last),
        "last_to_first": last / first,
        "p99_ms": _ms(percentile_99(samples.values(name))),
    }


def used_kib(samples: Samples, case: str, count: int) -> tuple[float, float]:
    """Return how much more of Xen's memory, and of Dom0's, is in use than with no guest."""
    xen, dom0 = f"xen-free/{case}", f"dom0-used/{case}"
    return samples.at(xen, 0) - samples.at(xen, count), samples.at(dom0, count) - samples.at(
        dom0, 0
    )


def _upkeep(samples: Samples, case: str, count: int) -> Row:
    xen, dom0 = used_kib(samples, case, count)
    return {
        "idle": f"{count} {'noop' if case == 'noop' else 'daytime'}",
        "xen_kib_each": xen / count,
        "dom0_kib_each": dom0 / count,
        "dom0_cpu_%": samples.at(f"dom0-cpu/{case}", count) / 1e4,
        "guests_cpu_%": samples.at(f"guests-cpu/{case}", count) / 1e4,
        **{
            f"{work}_ms": _ms(samples.at(f"{work}/{case}", count))
            for work in ("list", "lookup", "restart")
        },
    }


def _moves(samples: Samples, count: int) -> Row:
    works = "save", "restore", "migrate"
    return {"guests": count, **{f"{w}_ms": _ms(samples.at(f"{w}/pooled", count)) for w in works}}


def _left(samples: Samples) -> list[Row]:
    lost = samples.at("memory/before", 0) - samples.at("memory/after", 0)
    return [{"afterwards": "Xen's free memory", "fell_by_kib": lost}]


def latency(samples: Samples) -> Tables:
    return {
        "latency": [_latency(samples, *row) for row in LATENCIES],
        "bursts": [_burst(samples, "daytime", "burst"), _burst(samples, "noop", "noop-burst")],
        "steps": steps(samples),
        "xenstore_profile": _xenstore_profile(samples),
        "left": _left(samples),
    }


def density(samples: Samples) -> Tables:
    return {
        "growth": [_growth(samples, case) for case in CURVES],
        "upkeep": [_upkeep(samples, "pooled", count) for count in samples.numbers("list/pooled")],
        "moves": [_moves(samples, count) for count in samples.numbers("save/pooled")],
        "left": _left(samples),
    }


def noops(samples: Samples) -> Tables:
    count = samples.numbers("running/noop")[0]
    if samples.at("running/noop", count) != count:
        raise SystemExit(f"not all of {count} guests were running")
    return {
        "growth": [_growth(samples, "noop") | {"at_most": MOST_NOOP_GROWTH}],
        "upkeep": [_upkeep(samples, "noop", count) for count in samples.numbers("list/noop")],
    }


def _against(work: str, time: float, base: float, most: float) -> Row:
    return {
        "create": work,
        "median_ms": _ms(time),
        "against_ms": _ms(base),
        "ratio": time / base,
        "at_most": most,
    }


def networks(samples: Samples) -> Tables:
    """A run that stops short of a guest holds its last one to that guest's limit."""
    alone = [samples.median(f"create/{case}-alone", 1) for case in ("managed", "bridge")]
    rows = [_against("alone, managed against bridge", alone[0], alone[1], MOST_AGAINST_BRIDGE)]
    seen = set()
    for case, number, most in MOST_GROWTH:
        name = f"create/{case}"
        count = min(number, len(samples.numbers(name)))
        if (case, count) not in seen:
            seen.add((case, count))
            last = samples.median(name, count - WINDOW, count - 1)
            first = samples.median(name, 1, WINDOW)
            rows.append(_against(f"guest {count}, {case}, against the first", last, first, most))
    return {"networks": rows}


def _large(samples: Samples, work: str) -> Row:
    xl, chaos = (samples.median(f"{work}/large-{tool}") for tool in ("xl", "chaos"))
    return {
        "2 GiB": "destroy, and create again" if work == "again" else work,
        "xl_ms": _ms(xl),
        "chaos_ms": _ms(chaos),
        "vs_xl": xl / chaos,
        "at_least": LARGE[work],
    }


def _beside(samples: Samples, work: str, idle: float) -> Row:
    values = samples.values(f"create/beside-{work}", 1)
    return {
        "create": f"pooled, beside a {work}",
        "median_ms": _ms(statistics.median(values)),
        "most_ms": _ms(max(values)),
        "runs": len(values),
        "idle_ms": _ms(idle),
        "ratio": max(values) / idle,
        "at_most": MOST_BESIDE,
    }


def large(samples: Samples) -> Tables:
    idle = samples.median("create/beside-nothing", 1)
    return {
        "large": [_large(samples, work) for work in LARGE],
        "beside": [_beside(samples, work, idle) for work in LONG_WORK],
    }


def _rates(samples: Samples, count: int) -> Row:
    name = f"total/cpus-{count}"
    rates = sorted(creates * 1e6 / us for creates, us in samples.all[name])
    return {
        "Dom0's CPUs": str(count),
        "creates_a_second": statistics.median(rates),
        "least": rates[0],
        "most": rates[-1],
    }


def cpus(samples: Samples) -> Tables:
    return {"cpus": [_rates(samples, count) for count in (1, 2)]}
