# SPDX-License-Identifier: BSD-2-Clause
"""Debian's Linux source: finding it, and unpacking it with or without the noxs patches."""

import os
import re
import shutil
from pathlib import Path

from . import base, cache, namespace, overlay
from .common import HOME, TinyxError, run, say

PACKAGE = "linux-source-6.12"
INSTALLED = Path(f"/usr/src/{PACKAGE}.tar.xz")
HEADERS = ("domain", "control", "identity", "conduit")
ORIGINALS = ".originals"
UNPACK = """
if [[ $1 == *.deb ]]; then
    dpkg-deb --fsys-tarfile "$1" | tar -xO --wildcards '*/linux-source-*.tar.xz'
else
    cat "$1"
fi | xz -d -T0 | tar -x -C "$2" --strip-components=1 --no-same-owner \
    --exclude='*/boot/dts' --exclude='*/drm/amd/include/asic_reg'
"""


def archive() -> Path:
    if named := os.environ.get("CHAOS_LINUX_SOURCE"):
        if not os.path.isfile(named):
            raise TinyxError(f"CHAOS_LINUX_SOURCE: {named} is not a file")
        return Path(named).resolve()
    if INSTALLED.exists():
        return INSTALLED

    def fetch(out: Path) -> None:
        say(f"fetching {PACKAGE}")
        namespace.call(overlay.download, base.get(), PACKAGE, out)

    return next(cache.entry("download", [PACKAGE], fetch).glob("*.deb"))


def _patches(noxs: bool) -> list[Path]:
    return sorted((HOME / "patches").glob("*.patch")) if noxs else []


def _headers(noxs: bool) -> list[Path]:
    return [HOME / f"abi/noxs_{name}.h" for name in HEADERS] if noxs else []


def identity(noxs: bool) -> str:
    source = archive()
    return cache.digest([source.name, str(source.stat().st_size), *_headers(noxs), *_patches(noxs)])


def tree(noxs: bool) -> Path:
    """Return the unpacked source. The one for noxs is a copy of its own, for patch()."""

    def unpack(out: Path) -> None:
        say("unpacking the kernel's source")
        shell = ["bash", "-euo", "pipefail", "-c", UNPACK, "bash"]
        run([*shell, archive(), out], f"unpack {archive()} in {cache.directory()}")

    return cache.entry("linux-noxs" if noxs else "linux", [identity(noxs=False)], unpack)


def _save_original(source: Path, name: str) -> None:
    """An empty copy stands for a file that a patch adds."""
    original, copy = source / name, source / ORIGINALS / name
    if not copy.exists():
        copy.parent.mkdir(parents=True, exist_ok=True)
        if original.exists():
            os.link(original, copy)  # patch replaces a file, and never writes into it.
        else:
            copy.touch()


def patch(source: Path) -> None:
    """Put the present series in place of any other, so that only the files that differ rebuild."""
    stamp = source / f".patched-{identity(noxs=True)}"
    if stamp.exists():
        return
    for old in source.glob(".patched-*"):
        old.unlink()
    earlier = {}
    for copy in filter(Path.is_file, (source / ORIGINALS).rglob("*")):
        target = source / copy.relative_to(source / ORIGINALS)
        if target.exists():
            earlier[target] = target.read_bytes(), target.stat().st_mtime_ns
        target.unlink(missing_ok=True)
        if copy.stat().st_size:
            shutil.copy(copy, target)
    for header in _headers(noxs=True):
        shutil.copy(header, source / "include/xen")
    for file in _patches(noxs=True):
        for name in re.findall(r"^(?:--- a|\+\+\+ b)/(\S+)", file.read_text(), re.MULTILINE):
            _save_original(source, name)
        run(
            ["patch", "-p1", "--forward", "--batch", "-d", source, "-i", file], f"apply {file.name}"
        )
    for target, (content, modified_ns) in earlier.items():
        if target.exists() and target.read_bytes() == content:
            os.utime(target, ns=(modified_ns, modified_ns))
    stamp.touch()
