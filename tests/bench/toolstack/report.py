# SPDX-License-Identifier: BSD-2-Clause
"""usage: report.py SAMPLES counted|real|host

Print the tables for the samples of one of the scripts in this directory, and write JSON, figures
and a page with all of them beside the samples. On the counted clock, fail if a ratio is past its
limit.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import comparison
import page
import tables
import uses
from figures import Drawing
from samples import Samples

METHODS = {
    "counted": "emulated, counted clock, one CPU",
    "real": "emulated, real clock",
    "host": "on this host",
}
# How many times faster than xl each must stay.
FLOORS = {
    "create, pooled": 95,
    "create, pooled, libchaos": 200,
    "create, cold": 55,
    "create noop, pooled, libchaos": 100,
    "destroy": 20,
    "save": 10,
    "restore, pooled": 50,
    "migrate --live": 10,
}


def misses(rows: list[tables.Row]) -> list[str]:
    ratios = {str(row["work"]): float(row["vs_xl"] or 0) for row in rows}
    return [
        f'"{work}" is less than {floor} times faster than xl'
        for work, floor in FLOORS.items()
        if ratios[work] < floor
    ]


def excesses(rows: list[tables.Row], ratio: str = "ratio") -> list[str]:
    return [
        f'"{row["create"]}" has a ratio above {row["at_most"]}'
        for row in rows
        if float(row[ratio] or 0) > float(row["at_most"] or 0)
    ]


def large_misses(made: tables.Tables) -> list[str]:
    return excesses(made["beside"]) + [
        f'"{row["2 GiB"]}" is less than {row["at_least"]} times faster than xl'
        for row in made["large"]
        if float(row["vs_xl"] or 0) < float(row["at_least"] or 0)
    ]


Judge = Callable[[tables.Tables], list[str]]
# By a sample that only that script has: its tables, its figures, and what it has missed.
SCRIPTS: dict[str, tuple[Callable[[Samples], tables.Tables], Callable[[Drawing], None], Judge]] = {
    "start/empty": (tables.latency, Drawing.latency, lambda made: misses(made["latency"])),
    "create/bridge": (tables.networks, Drawing.networks, lambda made: excesses(made["networks"])),
    "again/large-xl": (tables.large, lambda _: None, large_misses),
    "total/cpus-2": (tables.cpus, lambda _: None, lambda _: []),
    "start/crun-bare": (comparison.tabulate, Drawing.comparison, lambda _: []),
    "start/crun": (comparison.tabulate, Drawing.comparison, lambda _: []),
    "save/pooled": (tables.density, Drawing.density, lambda _: []),
    "running/noop": (
        tables.noops,
        Drawing.noops,
        lambda made: excesses(made["growth"], "last_to_first"),
    ),
    "passed/firewall": (uses.firewalls, Drawing.firewalls, lambda _: []),
    "request/tlsproxy": (uses.proxies, Drawing.proxies, lambda _: []),
    "sent/newcomers": (uses.newcomers, Drawing.newcomers, lambda _: []),
    "interval/load-106": (uses.overload, Drawing.overload, lambda _: []),
    "upload/linux": (uses.bandwidth, Drawing.bandwidth, lambda _: []),
}


def main(path: Path, clock: str) -> str | None:
    samples = Samples(path)
    tabulate, draw, judge = next(parts for name, parts in SCRIPTS.items() if name in samples)
    results = tabulate(samples)
    results["machine"] = [{"machine": what, "": text} for what, text in samples.machine.items()]
    title = f"{path.stem}: {METHODS[clock]}"
    print(f"\n{title}")
    for rows in filter(None, results.values()):
        page.print_table(rows)

    whole = {"method": METHODS[clock], **results, "samples": samples.all}
    path.with_suffix(".json").write_text(json.dumps(whole) + "\n")
    drawing = Drawing(samples, path.with_suffix(""), METHODS[clock])
    draw(drawing)
    page.write(path.with_suffix(".html"), title, results, drawing.files)
    return ("\n".join(judge(results)) or None) if clock == "counted" else None


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2]))
