# SPDX-License-Identifier: BSD-2-Clause
"""The paper's figures, from what was measured and no more."""

from collections.abc import Callable
from pathlib import Path

import comparison
import matplotlib
import uses
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter
from samples import MODES, Samples
from tables import CURVES, steps, used_kib

POINTS_MAX = 50
GUESTS = "Running guests"
RUNNING = "Already running"
MS = "Milliseconds"

Points = list[tuple[float, float]]

# Text stays text, and the same samples give the same file.
matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "chaos"})


class Drawing:
    """Writes PREFIX-NAME.svg for each figure, with how it was measured in its title."""

    def __init__(self, samples: Samples, prefix: Path, method: str) -> None:
        self.samples = samples
        self.prefix = prefix
        self.method = method
        self.files: list[Path] = []

    def _axes(self, title: str, x: str, y: str) -> tuple[Figure, Axes]:
        figure = Figure(figsize=(8, 4), layout="constrained")
        axes = figure.add_subplot(title=f"{title}\n({self.method})", xlabel=x, ylabel=y)
        axes.grid(alpha=0.3)
        return figure, axes

    def _save(self, figure: Figure, name: str) -> None:
        self.files.append(Path(f"{self.prefix}-{name}.svg"))
        figure.legend(loc="outside right center")
        figure.savefig(self.files[-1], metadata={"Date": None, "Creator": None})

    def _lines(self, name: str, title: str, x: str, y: str, lines: dict[str, Points]) -> None:
        """Times, and whatever spans two powers of ten, are on a logarithmic scale."""
        figure, axes = self._axes(title, x, y)
        for label, points in lines.items():
            axes.plot(*zip(*points, strict=True), marker=".", markersize=4, label=label)
        values = [value for points in lines.values() for _, value in points]
        if y == MS or 0 < 100 * min(values) < max(values):
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        self._save(figure, name)

    def _times(self, name: str, title: str, lines: dict[str, str], x: str = GUESTS) -> None:
        """Each point is the median of a run of neighbouring samples."""
        made: dict[str, Points] = {}
        for sample, label in lines.items():
            numbers = self.samples.numbers(sample)
            size = -(-len(numbers) // POINTS_MAX)
            runs = [numbers[at : at + size] for at in range(0, len(numbers), size)]
            made[label] = [(r[0], self.samples.median(sample, r[0], r[-1]) / 1000) for r in runs]
        self._lines(name, title, x, MS, made)

    def _each(self, sample: str, value: Callable[[float], float]) -> Points:
        return [(n, value(self.samples.at(sample, n))) for n in self.samples.numbers(sample)]

    def _idle(self, cases: dict[str, str], x: str) -> None:
        memory: dict[str, Points] = {}
        cpu: dict[str, Points] = {}
        for case, label in cases.items():
            counts = self.samples.numbers(f"xen-free/{case}")[1:]
            memory[label] = [(n, sum(used_kib(self.samples, case, n)) / 1024) for n in counts]
            cpu[label] = [(n, comparison.idle_cpu(self.samples, case, n) / 1e4) for n in counts]
        self._lines("memory", "Host memory, in Xen and Linux", x, "MiB", memory)
        self._lines("cpu", "The host's CPU while they are idle", x, "Per cent of a CPU", cpu)

    def density(self) -> None:
        creates = {f"create/{case}": label for case, label in CURVES.items()}
        self._times("create", "xl create, or a libchaos call, to daytime's first answer", creates)
        for work in "save", "restore", "migrate":
            self._times(work, f"{work.title()}, daytime", {f"{work}/pooled": MODES["pooled"]})
        self._idle({"pooled": "daytime"}, GUESTS)

    def noops(self) -> None:
        self._times("create", "Create to ready, noop", {"create/noop": MODES["pooled"]})
        self._idle({"noop": "noop"}, GUESTS)

    def comparison(self) -> None:
        cases = comparison.fastest(self.samples)
        lines = {f"start/{case}": label for case, label in cases.items()}
        self._times("start", "Time to start one more", lines, RUNNING)
        self._idle(cases, RUNNING)

    def networks(self) -> None:
        lines = {"create/bridge": "Plain bridge", "create/managed": "Managed network"}
        self._times("create", "A pooled libchaos call to daytime's first answer", lines)

    def firewalls(self) -> None:
        x = "Clients that send"
        lines = {
            n.title(): self._each(f"{n}/firewall", lambda k: k / 1000)
            for n in ("offered", "passed")
        }
        self._lines("rate", "Traffic through all firewalls", x, "Mbit/s", lines)
        self._times("delay", "Delay in an idle client's firewall", {"delay/firewall": "Median"}, x)

    def proxies(self) -> None:
        lines = {
            label: self._each(f"request/{case}", lambda us: 1e6 / us)
            for case, label in uses.PROXIES.items()
        }
        self._lines(
            "rate", "HTTPS with a handshake each", "Clients and proxies", "Requests a second", lines
        )

    def newcomers(self) -> None:
        lines: dict[str, Points] = {}
        for rate in self.samples.numbers("sent/newcomers"):
            times = sorted(self.samples.values("echo/newcomers", rate, rate))
            sent = self.samples.at("sent/newcomers", rate)
            lines[f"{rate} a second"] = [
                (100 * n / sent, us / 1000) for n, us in enumerate(times, 1)
            ]
        self._lines("ping", "A new client's first ping", "Per cent of clients", MS, lines)

    def overload(self) -> None:
        labels = {load: f"Load of {load}%" for load in uses.LOADS}
        times = {f"served/load-{load}": label for load, label in labels.items()}
        self._times("time", "Time to serve a program", times, "Request")
        lines: dict[str, Points] = {
            label: list(enumerate(uses.backlog(self.samples, load)))
            for load, label in labels.items()
        }
        self._lines("backlog", "Programs that run or wait", "Request", "Programs", lines)

    def bandwidth(self) -> None:
        lines = {f"echo/{case}": label for case, label in uses.MIRRORS.items()}
        self._times("latency", "UDP echo of 1,472 bytes", lines, "Datagrams offered in a second")

    def latency(self) -> None:
        figure, axes = self._axes("The steps of one create, daytime", "Milliseconds", "")
        cases = [case for case in MODES if case != "xl"]
        ends = [0.0] * len(cases)
        for row in steps(self.samples)[:-1]:
            times = [float(row[f"{case}_ms"] or 0) for case in cases]
            axes.barh([MODES[case] for case in cases], times, left=ends, label=row["step"])
            ends = [end + time for end, time in zip(ends, times, strict=True)]
        self._save(figure, "steps")
