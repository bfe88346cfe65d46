# SPDX-License-Identifier: BSD-2-Clause
"""The minimal Debian 13 under every installation, and the BusyBox under every image."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from . import cache, mirror, namespace
from .common import run, say

RECIPE_VERSION = "1"


@dataclass(frozen=True)
class Base:
    folder: Path

    @property
    def archive(self) -> Path:
        """As an archive, the root keeps its owners whoever owns the cache."""
        return self.folder / "root.tar"

    @property
    def busybox(self) -> bytes:
        return (self.folder / "busybox").read_bytes()

    @property
    def applets(self) -> list[str]:
        return (self.folder / "applets").read_text().split()


def scratch() -> Path:
    """Return an empty folder in memory. Call it only in a namespace, which the folder ends with."""
    path = cache.directory() / "scratch"
    path.mkdir(exist_ok=True)
    run(["mount", "-t", "tmpfs", "-o", "mode=755,size=75%", "tinyx", path], "mount a tmpfs")
    return path


def _bootstrap(base: Base, sources: list[str]) -> None:
    say("making a minimal Debian 13, once")
    root = scratch() / "root"
    options = ["--mode=root", "--variant=apt", "--architectures=amd64", "--include=busybox-static"]
    options += [f"--keyring={mirror.KEYRING}", "--dpkgopt=force-unsafe-io"]
    options += ['--aptopt=Acquire::Retries "3"', '--aptopt=APT::Sandbox::User "root"']
    run(["mmdebstrap", *options, mirror.SUITE, root, *sources], "make a minimal Debian 13")
    pack = ["tar", "-c", "--numeric-owner", "--exclude=./dev/*", "-f", os.fspath(base.archive)]
    run([*pack, "-C", root, "."], f"write {base.archive}")
    shutil.copyfile(root / "usr/bin/busybox", base.folder / "busybox")
    applets = run([root / "usr/bin/busybox", "--list"], "list BusyBox's commands")
    (base.folder / "applets").write_bytes(applets)


def get() -> Base:
    sources = mirror.sources()

    def build(out: Path) -> None:
        namespace.call(_bootstrap, Base(out), sources)

    return Base(cache.entry("base", [RECIPE_VERSION, *sources], build))
