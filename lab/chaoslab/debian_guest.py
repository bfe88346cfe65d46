# SPDX-License-Identifier: BSD-2-Clause
"""A guest that knows nothing of chaos: Debian's kernel and initrd, and a BusyBox root disk."""

import shutil
from pathlib import Path

from . import cache, roots, sources
from .common import LAB

FILES = LAB / "debian-guest"
PACKAGES = ["linux-image-amd64", "initramfs-tools", "zstd"]
DISK_SIZE = "8M"


def _boot_files() -> Path:
    def build(out: Path) -> None:
        roots.bootstrap(out / "root", PACKAGES, [])
        for name in "vmlinuz", "initrd.img":
            shutil.copyfile(out / "root" / name, out / name)
        shutil.rmtree(out / "root")

    return cache.entry("debian-boot", PACKAGES, build)


def folder() -> Path:
    """Return a folder with `vmlinuz`, `initrd.img` and `disk.img`."""
    boot = _boot_files()
    busybox = roots.build_root() / "usr/bin/busybox"
    script = """mkdir "$1"; cd "$1"; ln "$2"/* .; mkdir -p root/{bin,sbin,dev,etc,proc,run,sys}
        cp "$3" root/bin; cp "$4"/* root/etc
        for name in bin/sh sbin/init sbin/poweroff; do ln -s ../bin/busybox root/$name; done
        mke2fs -q -t ext4 -d root disk.img "$5"; rm -r root"""

    def build(out: Path) -> None:
        sources.shell(script, out / "debian", boot, busybox, FILES, DISK_SIZE)

    inputs: list[str | Path] = [Path(__file__), str(boot), busybox, *sorted(FILES.iterdir())]
    return cache.entry("debian-guest", inputs, build) / "debian"
