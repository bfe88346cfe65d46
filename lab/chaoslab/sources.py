# SPDX-License-Identifier: BSD-2-Clause
"""Unpacking what Debian ships: sources, the stock hypervisor and the stock kernel."""

import shutil
from pathlib import Path

from . import cache, roots, sandbox
from .common import Command, LabError, run

HERE = Path(__file__)
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def tool(command: Command) -> str:
    """Run one of the build root's tools."""
    return run(sandbox.wrap(command))


def shell(script: str, *arguments: str | Path) -> str:
    return tool(["bash", "-euo", "pipefail", "-c", script, "bash", *arguments])


def download(pattern: str) -> Path:
    found = sorted(roots.downloads().glob(pattern))
    if len(found) != 1:
        raise LabError(f"expected one {pattern} in {roots.downloads()}, found {len(found)}")
    return found[0]


def kernel_release() -> str:
    return download("kernel-release").read_text().strip()


def unpack_source(package: str, target: Path) -> None:
    """Unpack a source package with Debian's patches applied."""
    tool(["dpkg-source", "--no-check", "--no-copy", "-x", download(f"{package}_*.dsc"), target])
    shutil.rmtree(target / ".pc", ignore_errors=True)


def unpack_linux(package: str, target: Path) -> None:
    """Unpack the kernel's source, which Debian ships as a tarball in a binary package."""
    script = """mkdir -p "$2"
        dpkg-deb --fsys-tarfile "$1" | tar -xO --wildcards '*/linux-source-*.tar.xz' |
        tar -xJ -C "$2" --strip-components=1 --no-same-owner"""
    shell(script, download(f"{package}-*.deb"), target)


def library(package: str) -> Path:
    """Return the source of a library that the unikernels are built from."""

    def build(out: Path) -> None:
        unpack_source(package, out / package)

    return cache.entry(package, [HERE, download(f"{package}_*.dsc")], build) / package


def linux_backends() -> Path:
    """Return the part of the kernel's source tree that the modules are built from."""
    package = download("linux-source-*.deb")
    script = """dpkg-deb --fsys-tarfile "$1" | tar -xO --wildcards '*/linux-source-*.tar.xz' |
        tar -xJ -C "$2" --strip-components=1 --wildcards '*/drivers/*/xen-???back'"""

    def build(out: Path) -> None:
        shell(script, package, out)

    return cache.entry("linux-backends", [HERE, package.name], build)


def stock_xen() -> Path:
    """Return a folder with Debian's hypervisor as `xen`, and its `config`."""
    package = download("xen-hypervisor-*.deb")
    script = """cd "$2"; dpkg-deb -x "$1" files
        gunzip <files/boot/xen-*.gz >xen; mv files/boot/xen-*.config config; rm -r files"""

    def build(out: Path) -> None:
        shell(script, package, out)

    return cache.entry("stock-xen", [HERE, package.name], build)


def stock_kernel() -> Path:
    """Return a folder with Debian's kernel as `vmlinux`, and its usr/lib/modules.

    Everything is decompressed here, where that is many times faster than under emulation.
    """
    package = download("linux-image-*.deb")

    def build(out: Path) -> None:
        shell('dpkg-deb -x "$1" "$2"; depmod -b "$2/usr" "$3"', package, out, kernel_release())
        (out / "vmlinux.zst").write_bytes(_payload(next(out.glob("boot/vmlinuz-*")).read_bytes()))
        tool(["zstd", "-qd", "--rm", out / "vmlinux.zst"])

    return cache.entry("stock-kernel", [HERE, package.name], build)


def _payload(image: bytes) -> bytes:
    """Cut the compressed kernel out of a bzImage, by the x86 boot protocol's header."""
    start = (image[0x1F1] + 1) * 512 + int.from_bytes(image[0x248:0x24C], "little")
    length = int.from_bytes(image[0x24C:0x250], "little")
    if not image.startswith(ZSTD_MAGIC, start):
        raise LabError("Debian's kernel is no longer compressed with zstd")
    return image[start : start + length - 4]  # The last word is the unpacked size.


def stock_bzimage() -> Path:
    return next(stock_kernel().glob("boot/vmlinuz-*"))
