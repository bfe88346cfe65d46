# SPDX-License-Identifier: BSD-2-Clause
"""An image's folder: written whole or not at all, and read back."""

import json
import os
import secrets
import shutil
import signal
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from . import sizes
from .common import TinyxError
from .sizes import Sizes

MANIFEST = "tinyx.json"
FILES = ("kernel", "initramfs", "vm.cfg", MANIFEST)
INTERRUPTS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}


@dataclass
class Manifest:
    platform: str
    memory: int
    vcpus: int
    # None if the kernel came ready-made.
    kernel_options: dict[str, str] | None
    kernel_without: list[str]
    sizes: Sizes

    def encode(self) -> bytes:
        return json.dumps(asdict(self), indent=1).encode() + b"\n"


def read_manifest(folder: Path) -> Manifest:
    try:
        fields = json.loads((folder / MANIFEST).read_bytes())
        return Manifest(**fields | {"sizes": Sizes(**fields["sizes"])})
    except (FileNotFoundError, NotADirectoryError):
        raise TinyxError(f"{folder} is not a tinyx image: it has no {MANIFEST}") from None
    except (ValueError, TypeError, KeyError):
        raise TinyxError(f"{folder / MANIFEST} is damaged: build the image again") from None


def report(folder: Path, rows: int) -> str:
    measured = read_manifest(folder).sizes
    kernel, initramfs = ((folder / name).stat().st_size for name in ("kernel", "initramfs"))
    return sizes.report(measured, kernel, initramfs, rows)


def _nearest(folder: Path) -> Path:
    return next(path for path in (folder, *folder.parents) if path.exists())


def check_target(folder: Path) -> None:
    """Refuse a folder that cannot be written, or where a file of the user's would be lost."""
    nearest = _nearest(folder)
    if not nearest.is_dir():
        raise TinyxError(f"{nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise TinyxError(f"cannot write to {nearest}")
    for path in (folder / name for name in FILES):
        if path.is_dir() or os.path.lexists(path) and not (folder / MANIFEST).exists():
            raise TinyxError(f"{path} is not from tinyx, and would be lost: choose another folder")


def write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write every file aside, then rename. Other files in the folder stay."""
    staging = _nearest(folder) / f".tinyx-{secrets.token_hex(4)}"
    try:
        staging.mkdir()
        for name, content in files.items():
            with (staging / name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, INTERRUPTS)
        try:
            if folder.exists():
                for name in files:
                    (staging / name).replace(folder / name)
            else:
                folder.parent.mkdir(parents=True, exist_ok=True)
                staging.rename(folder)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    except OSError as error:
        raise TinyxError(f"cannot write {folder}: {error.strerror}") from None
    finally:
        shutil.rmtree(staging, ignore_errors=True)
