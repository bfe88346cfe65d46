# SPDX-License-Identifier: BSD-2-Clause
"""Debian's Ganeti, as far as its Xen module needs it, and a disk for an instance."""

import shutil
import struct
from pathlib import Path

from . import cache, roots, sources
from .common import LAB

PACKAGE = "ganeti-3.1"
INITTAB = LAB / "ganeti-instance/inittab"
SECTOR = 512
PARTITION_START = 2048
PARTITION_SECTORS = 16384


def _code() -> Path:
    # A copy has new times, so the compiled files must not depend on those.
    script = """cd "$1"; mkdir python
        cp -a root/usr/lib/python3/dist-packages/* root/usr/share/ganeti/*/ganeti python
        cp root/usr/lib/ganeti/*/usr/lib/ganeti/tools/xen-console-wrapper .
        find python -xtype l -delete
        PYTHONPYCACHEPREFIX= python3 -m compileall -q --invalidation-mode unchecked-hash python"""

    def build(out: Path) -> None:
        roots.bootstrap(out / "root", [PACKAGE], ["--variant=extract"])
        sources.shell(script, out)
        shutil.rmtree(out / "root")

    return cache.entry("ganeti-code", [PACKAGE, script, *roots.last_update()], build)


def _add_partition_table(disk: Path) -> None:
    """Ganeti's root is /dev/xvda1."""
    linux = struct.pack("<4xB3xII", 0x83, PARTITION_START, PARTITION_SECTORS)
    with disk.open("r+b") as file:
        file.seek(446)
        file.write(linux.ljust(64, b"\0") + b"\x55\xaa")


def folder() -> Path:
    """Return a folder with `python` for PYTHONPATH, `xen-console-wrapper` and `disk.img`."""
    code = _code()
    busybox = roots.build_root() / "usr/bin/busybox"
    script = """cp -al "$2" "$1"; cd "$1"; mkdir -p root/{bin,sbin,dev,etc,proc,sys}
        cp "$3" root/bin; cp "$4" root/etc
        for name in bin/sh sbin/{init,poweroff,reboot}; do ln -s ../bin/busybox root/$name; done
        truncate -s $(($5 + $6)) disk.img
        mke2fs -q -t ext4 -E offset="$5" -d root disk.img $(($6 / 1024))k; rm -r root"""

    def build(out: Path) -> None:
        sizes = str(PARTITION_START * SECTOR), str(PARTITION_SECTORS * SECTOR)
        sources.shell(script, out / "ganeti", code, busybox, INITTAB, *sizes)
        _add_partition_table(out / "ganeti/disk.img")

    return cache.entry("ganeti", [Path(__file__), str(code), busybox, INITTAB], build) / "ganeti"
