# SPDX-License-Identifier: BSD-2-Clause
"""The disk that `--init systemd` boots: a Debian server with GRUB, and our packages on it."""

import shutil
import struct
import subprocess
import sys
from pathlib import Path

from . import dom0, packages, sandbox, server_root
from .common import LAB, Command, LabError
from .machine import LINUX_OPTIONS, XEN_OPTIONS, FirmwareBoot

FILES = LAB / "server"
SECTOR = 512
DISK_SIZE = 4 << 30
SPARE_DISK_SIZE = 256 << 20
PARTITION_START = 1 << 20
PARTITION_TABLE = 446


def _add_partition_table(disk: Path) -> None:
    no_geometry = b"\xfe\xff\xff"
    extent = PARTITION_START // SECTOR, (DISK_SIZE - PARTITION_START) // SECTOR
    entry = struct.pack("<B3sB3sII", 0x80, no_geometry, 0x83, no_geometry, *extent)
    with disk.open("r+b") as file:
        file.seek(PARTITION_TABLE)
        file.write(entry.ljust(4 * len(entry), b"\0"))


def disk(
    scratch: Path,
    settings: dict[str, str],
    script: bytes | None,
    setup: bytes | None,
    share: Path | None,
    linux: bool,
) -> Path:
    """Write this run's disk into `scratch`. `setup` installs the packages, in place of ours."""
    archive = server_root.archive()
    overlay = scratch / "overlay"
    shutil.copytree(FILES / "files", overlay, symlinks=True)
    more = {
        "LAB_XEN_OPTIONS": XEN_OPTIONS,
        "LAB_LINUX_OPTIONS": " ".join(LINUX_OPTIONS),
        "LAB_SETUP": "yes" if setup else "",
    }
    dom0.write_lab_folder(overlay / "lab", settings | more, script)
    (overlay / "lab/setup").write_bytes(setup or (FILES / "setup").read_bytes())
    packages.build(overlay / "root/chaos/build/deb", linux)

    image = scratch / "disk.img"
    with image.open("wb") as file:
        file.truncate(DISK_SIZE)
    extent = str(PARTITION_START), f"{(DISK_SIZE - PARTITION_START) >> 10}k"
    shared = [share] if share else []
    make: Command = [FILES / "make-disk", archive, overlay, image, *extent, *shared]
    command = sandbox.wrap(make, visible=shared, as_root=True)
    # Only a caller's own setup has anything to say.
    output = None if setup else subprocess.PIPE
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    if done.returncode:
        sys.stderr.buffer.write((done.stdout or b"") + (done.stderr or b""))
        raise LabError(f"setting the server up failed with status {done.returncode}")
    _add_partition_table(image)
    return image


def boot(image: Path, uefi: bool) -> FirmwareBoot:
    """Return how to boot what `disk` has made, with an empty second disk beside it."""
    spare = image.with_name("spare.img")
    with spare.open("wb") as file:
        file.truncate(SPARE_DISK_SIZE)
    return FirmwareBoot([image, spare], image.with_name("uefi") if uefi else None)
