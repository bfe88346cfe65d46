# SPDX-License-Identifier: BSD-2-Clause
"""Patch series: applying one to its upstream, and editing it as a git tree."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from . import sources
from .common import CHECKOUT, LabError, say

BASE = "base"
GIT = ["git", "-c", "user.name=chaos", "-c", "user.email=chaos@chaos.invalid"]


def apply_patch(tree: Path, patch: Path) -> None:
    sources.tool(["patch", "-d", tree, "-p1", "--forward", "--batch", "-i", patch])


@dataclass(frozen=True)
class Series:
    name: str
    package: str
    # The upstream's file among the downloads, and what unpacks it.
    download: str
    unpack: Callable[[str, Path], None]
    # The noxs-abi headers that the patches use, and the upstream folder that gets them.
    headers: tuple[str, ...]
    header_folder: str

    @property
    def folder(self) -> Path:
        return CHECKOUT / f"{self.name}-patches"

    @property
    def tree(self) -> Path:
        return CHECKOUT / "build/series" / self.name

    def patches(self) -> list[Path]:
        return sorted(self.folder.glob("*.patch"))

    def inputs(self) -> list[Path]:
        """Return every file that decides what the patched tree holds."""
        abi = [CHECKOUT / "noxs-abi" / header for header in self.headers]
        return [sources.download(self.download), *abi, *self.patches()]

    def _unpack(self, target: Path) -> None:
        self.unpack(self.package, target)
        for header in self.headers:
            shutil.copy(CHECKOUT / "noxs-abi" / header, target / self.header_folder)

    def apply(self, target: Path) -> None:
        self._unpack(target)
        for patch in self.patches():
            apply_patch(target, patch)

    def _git(self, *arguments: str | Path) -> str:
        return sources.tool([*GIT, "-C", self.tree, *arguments])

    def open(self) -> None:
        if self.tree.exists():
            raise LabError(f"{self.tree} is already open: save it, then remove it")
        self.tree.parent.mkdir(parents=True, exist_ok=True)
        self._unpack(self.tree)
        self._git("init", "-q", "-b", "main")
        self._git("add", "-f", ".")
        self._git("commit", "-qm", f"Debian's {self.package}, with the noxs ABI")
        self._git("tag", BASE)
        if self.patches():
            self._git("am", "-q", *self.patches())
        say(f"each patch is a commit in {self.tree}, after the tag '{BASE}'")

    def save(self) -> None:
        if not self.tree.exists():
            raise LabError(f"the series is not open: run make patches-open SERIES={self.name}")
        if (self.tree / ".git/rebase-apply").exists() or (self.tree / ".git/rebase-merge").exists():
            raise LabError(f"{self.tree} is in the middle of a rebase or of git am")
        if self._git("status", "--porcelain"):
            raise LabError(f"{self.tree} has changes that are not committed")
        with tempfile.TemporaryDirectory(dir=self.tree.parent) as fresh:
            stable = ["--zero-commit", "--no-signature", "--no-numbered", "--full-index"]
            self._git("format-patch", "-q", *stable, "-o", fresh, BASE)
            self.folder.mkdir(exist_ok=True)
            for patch in self.patches():
                patch.unlink()
            for patch in Path(fresh).iterdir():
                shutil.move(patch, self.folder)
        say(f"wrote {len(self.patches())} patches to {self.folder}")


HYPERVISOR = Series(
    name="hypervisor",
    package="xen",
    download="xen_*.dsc",
    unpack=sources.unpack_source,
    headers=("noxs_domain.h", "noxs_memory.h", "noxs_snapshot.h"),
    header_folder="xen/include/xen",
)
LINUX_GUEST = Series(
    name="linux-guest",
    package="linux-source",
    download="linux-source-*.deb",
    unpack=sources.unpack_linux,
    headers=("noxs_domain.h", "noxs_control.h", "noxs_identity.h", "noxs_conduit.h"),
    header_folder="include/xen",
)
ALL = {series.name: series for series in (HYPERVISOR, LINUX_GUEST)}
