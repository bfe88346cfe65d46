# SPDX-License-Identifier: BSD-2-Clause
"""The paper's figures, from what was measured and no more."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter
from samples import MODES, Samples
from tables import CURVES, steps, used_kib

POINTS_MAX = 100
GUESTS = "Running guests"
KINDS = {"pooled": "daytime", "noop": "noop"}

# Text stays text, and the same samples give the same file.
matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "chaos"})


class Drawing:
    """Writes PREFIX-NAME.svg for each figure, with how it was measured in its title."""

    def __init__(self, samples: Samples, prefix: Path, method: str) -> None:
        self.samples = samples
        self.prefix = prefix
        self.method = method

    def _axes(self, title: str, x: str, y: str) -> tuple[Figure, Axes]:
        figure = Figure(figsize=(8, 4), layout="constrained")
        axes = figure.add_subplot(title=f"{title}\n({self.method})", xlabel=x, ylabel=y)
        axes.grid(alpha=0.3)
        return figure, axes

    def _save(self, figure: Figure, name: str) -> None:
        figure.legend(loc="outside right center")
        figure.savefig(f"{self.prefix}-{name}.svg", metadata={"Date": None, "Creator": None})

    def _times(self, name: str, title: str, lines: dict[str, str]) -> None:
        """Each point is the median of a run of neighbouring samples."""
        figure, axes = self._axes(title, GUESTS, "Milliseconds")
        for sample, label in lines.items():
            numbers = self.samples.numbers(sample)
            size = -(-len(numbers) // POINTS_MAX)
            runs = [numbers[at : at + size] for at in range(0, len(numbers), size)]
            times = [self.samples.median(sample, run[0], run[-1]) / 1000 for run in runs]
            axes.plot([run[0] for run in runs], times, marker=".", markersize=4, label=label)
        axes.set_yscale("log")
        axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        self._save(figure, name)

    def density(self) -> None:
        creates = {f"create/{case}": label for case, label in CURVES.items()}
        self._times("create", "xl create, or a libchaos call, to daytime's first answer", creates)
        self._times("noop", "Create to ready, noop", {"create/noop": MODES["pooled"]})
        for work in "save", "restore", "migrate":
            self._times(work, f"{work.title()}, daytime", {f"{work}/pooled": MODES["pooled"]})

        figure, axes = self._axes("Host memory, in Xen and Dom0", GUESTS, "MiB")
        for case, guest in KINDS.items():
            counts = self.samples.numbers(f"xen-free/{case}")
            used = [sum(used_kib(self.samples, case, count)) / 1024 for count in counts]
            axes.plot(counts, used, marker=".", label=guest)
        self._save(figure, "memory")

        figure, axes = self._axes("CPU with idle guests", GUESTS, "Per cent of a CPU")
        for case, guest in KINDS.items():
            for user, label in ("dom0", f"Dom0, with {guest}"), ("guests", f"All {guest} guests"):
                counts = self.samples.numbers(f"{user}-cpu/{case}")
                shares = [self.samples.at(f"{user}-cpu/{case}", count) / 1e4 for count in counts]
                axes.plot(counts, shares, marker=".", label=label)
        self._save(figure, "cpu")

    def networks(self) -> None:
        lines = {"create/bridge": "Plain bridge", "create/managed": "Managed network"}
        self._times("create", "A pooled libchaos call to daytime's first answer", lines)

    def latency(self) -> None:
        figure, axes = self._axes("The steps of one create, daytime", "Milliseconds", "")
        cases = [case for case in MODES if case != "xl"]
        ends = [0.0] * len(cases)
        for row in steps(self.samples)[:-1]:
            times = [float(row[f"{case}_ms"] or 0) for case in cases]
            axes.barh([MODES[case] for case in cases], times, left=ends, label=row["step"])
            ends = [end + time for end, time in zip(ends, times, strict=True)]
        self._save(figure, "steps")
