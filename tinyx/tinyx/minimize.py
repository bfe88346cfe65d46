# SPDX-License-Identifier: BSD-2-Clause
"""tinyx minimize: leaving out each kernel option that the user's test can do without."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import cache, image, kconfig, kernel
from .common import SHOWN_LINES, TinyxError, say
from .sizes import amount
from .trial import Trial

PROGRESS = "minimize.json"
REMOVED = "removed"


class Progress:
    """The verdicts so far. They hold for one image, one first kernel and one way to test."""

    def __init__(self, trial: Trial, first_kernel: Path) -> None:
        self.folder = trial.folder
        self.key = cache.digest([repr(trial), trial.folder / "initramfs", first_kernel])
        self.verdicts: dict[str, str] = {}
        try:
            saved = json.loads((self.folder / PROGRESS).read_bytes())
            if saved["key"] == self.key:
                self.verdicts = dict(saved["verdicts"])
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            pass

    def record(self, option: str, verdict: str) -> None:
        self.verdicts[option] = verdict
        saved = {"key": self.key, "verdicts": self.verdicts}
        image.write(self.folder, {PROGRESS: json.dumps(saved, indent=1).encode()})


def _config(built: Path) -> dict[str, str]:
    return kconfig.parse((built / "config").read_text())


def _judge(trial: Trial, options: Mapping[str, str], without: list[str], option: str) -> str:
    if _config(kernel.build(trial.platform, options, without)).get(option, "n") == "n":
        return "already off"
    try:
        built = kernel.build(trial.platform, options, [*without, option])
    except kernel.ForcedOnError:
        return "kept: other options force it on"
    except kernel.CompileError:
        return "kept: the kernel does not compile without it"
    failure = trial.failure(built / "kernel")
    return f"kept: {failure.splitlines()[0]}" if failure else REMOVED


def minimize(trial: Trial, words: Sequence[str]) -> None:
    manifest = image.read_manifest(trial.folder)
    options, without = manifest.kernel_options, list(manifest.kernel_without)
    if options is None:
        raise TinyxError(f"{trial.folder} has a ready-made kernel, which tinyx cannot rebuild")
    names = list(dict.fromkeys(map(kconfig.option_name, words)))
    trial.check_tools()
    first = kernel.build(trial.platform, options, without)
    known = _config(first) | _config(kernel.build(trial.platform, options))
    for name in names:
        if known.get(name) not in ("y", "n"):
            raise TinyxError(f"{name} is not an on/off option of this kernel (see {first}/config)")

    # Also on resuming: a test that fails for its own reasons would keep every option.
    say("testing the kernel as it is")
    if failure := trial.failure(first / "kernel"):
        cause, *output = failure.splitlines()
        tail = "".join(f"\n  {line}" for line in output[-SHOWN_LINES:])
        raise TinyxError(f"{cause}, before any option was turned off{tail}")

    progress = Progress(trial, first / "kernel")
    for number, name in enumerate(names, start=1):
        step = f"[{number}/{len(names)}] {name}"
        # A verdict holds only for the kernel that it was reached on.
        case = " ".join([*without, name])
        earlier = case in progress.verdicts
        if not earlier:
            say(f"{step}: trying without it")
            progress.record(case, _judge(trial, options, without, name))
        print(f"{step}: {progress.verdicts[case]}{' (from an earlier run)' * earlier}", flush=True)
        if progress.verdicts[case] == REMOVED:
            without.append(name)

    smallest = (kernel.build(trial.platform, options, without) / "kernel").read_bytes()
    manifest.kernel_without = without
    image.write(trial.folder, {"kernel": smallest, image.MANIFEST: manifest.encode()})
    (trial.folder / PROGRESS).unlink()
    print(f"The kernel went from {amount((first / 'kernel').stat().st_size)}", end=" ")
    print(f"to {amount(len(smallest))}. For the recipe:\nkernel_without = {json.dumps(without)}")
