# SPDX-License-Identifier: BSD-2-Clause
"""Building the Debian packages, in a copy of the checkout under build/debian.

debian/rules compiles what runs in Dom0. The hypervisor and the guests need Debian's sources, which
the lab has, so it hands them over ready-made: one tree for each package, under `prebuilt`.
"""

import gzip
import re
import shutil
from pathlib import Path

from . import cache, linux, roots, sources, xen
from .common import CHECKOUT, LAB, LabError, run, say

OUTPUT = CHECKOUT / "build/deb"
WORK = CHECKOUT / "build/debian"
TREE = WORK / "chaos"
# GRUB boots the name that sorts last, and this one follows Debian's xen-4.20-amd64.
HYPERVISOR = "xen-4.20-noxs-amd64"
NOT_PACKAGED = ("build", "lab", "tests")
FIRST_RELEASE = "1de61e8fe137366381b9609fc0036ce9d0be6b81"
LIBRARIES = ("lwip", "mbedtls", "micropython")


def _source_files() -> list[Path]:
    folders = [path for path in CHECKOUT.glob("[!.]*") if path.name not in NOT_PACKAGED]
    paths = [path for folder in folders for path in (folder, *folder.rglob("[!.]*"))]
    return sorted(path for path in paths if path.is_file() and "__pycache__" not in path.parts)


def _copy_checkout(files: list[Path]) -> None:
    """Objects of the last build stay, unless what make cannot see has changed."""
    code = [str(path) for path in files if path.suffix == ".c"]
    basis = cache.digest([str(roots.build_root()), CHECKOUT / "debian/rules", *code])
    kept = TREE / "build" / basis
    if not kept.exists():
        shutil.rmtree(WORK, ignore_errors=True)
        kept.mkdir(parents=True)
    script = """find "$1" -mindepth 1 -maxdepth 1 ! -name build -exec rm -rf {} +
        tar -c --anchored --exclude=./build --exclude='./.*' --exclude='*/__pycache__' . |
        tar -x -C "$1" --no-same-owner"""
    sources.shell(script, TREE)


def _version(source: str) -> str:
    dsc = sources.download(f"{source}_*.dsc").read_text()
    return str(re.findall(r"^Version: (\S+)", dsc, re.MULTILINE)[0])


def _add_hypervisor(prebuilt: Path) -> None:
    boot = prebuilt / "chaos-hypervisor/boot"
    boot.mkdir(parents=True)
    (boot / f"{HYPERVISOR}.gz").write_bytes(gzip.compress(xen.patched().read_bytes(), mtime=0))
    script = """mkdir -p "$2"; tar -xOf "$1" debian/copyright >"$2/copyright.xen" """
    doc = prebuilt / "chaos-hypervisor/usr/share/doc/chaos-hypervisor"
    sources.shell(script, sources.download("xen_*.debian.tar.*"), doc)


def _add_unikernels(checkout: Path, prebuilt: Path) -> None:
    script = 'make -C "$1" -j"$(nproc)" install-images DESTDIR="$2" PREFIX=/usr'
    with cache.locked(checkout / "build/lab.lock"):
        sources.shell(script, checkout, prebuilt / "chaos-images")
    doc = prebuilt / "chaos-images/usr/share/doc/chaos-images"
    doc.mkdir(parents=True, exist_ok=True)
    for name in LIBRARIES:
        shutil.copy(sources.library(name) / "debian/copyright", doc / f"copyright.{name}")


def _add_linux_images(prebuilt: Path, folder: Path) -> None:
    places = [f"LINUX_IMAGE_FOLDER={folder}", f"DESTDIR={prebuilt / 'chaos-images-linux'}"]
    sources.tool(["make", "install-linux-images", "PREFIX=/usr", *places])


def _add_versions(prebuilt: Path) -> None:
    versions = {name: _version(name) for name in ("xen", *LIBRARIES)}
    versions["linux"] = sources.download("linux-source-*.deb").name.split("_")[1]
    lines = [f"version_{name} := {version}\n" for name, version in versions.items()]
    (prebuilt / "versions.mk").write_text("".join(lines))


def _package(tree: Path, checkout: Path, images: Path | None) -> None:
    """Leave the packages beside `tree`. The unikernels are built in `checkout`."""
    prebuilt = tree / "prebuilt"
    _add_hypervisor(prebuilt)
    _add_unikernels(checkout, prebuilt)
    if images:
        _add_linux_images(prebuilt, images)
    _add_versions(prebuilt)
    script = """cd "$1"; umask 022; chmod -R go-w,a+rX .
        export DEB_BUILD_OPTIONS=noautodbgsym DEB_BUILD_PROFILES=$2
        export DPKG_DEB_COMPRESSOR_TYPE=gzip DPKG_DEB_COMPRESSOR_LEVEL=6
        dpkg-checkbuilddeps; dpkg-buildpackage --build=binary --no-pre-clean --no-sign"""
    sources.shell(script, tree, "" if images else "pkg.chaos.nolinux")


def first_release() -> Path:
    """Return a folder with the first release's packages. They have today's Xen, and no Linux."""

    def build(out: Path) -> None:
        work, archive = out / "work", out / "work/source.tar"
        tree = work / "chaos"
        (tree / "build").mkdir(parents=True)
        try:
            run(["git", "-C", CHECKOUT, "archive", "-o", archive, FIRST_RELEASE])
        except LabError as error:
            raise LabError(f"this needs git, and a clone that has {FIRST_RELEASE}") from error
        sources.tool(["tar", "-xf", archive, "-C", tree, "--no-same-owner"])
        # Its own lab would make a second build root.
        (tree / "lab/tool").unlink()
        (tree / "lab/tool").symlink_to(LAB / "tool")
        _package(tree, tree, None)
        (out / "first-release").mkdir()
        for package in work.glob("*.deb"):
            shutil.move(package, out / "first-release")
        shutil.rmtree(work)

    inputs = map(str, [FIRST_RELEASE, roots.build_root(), xen.patched()])
    return cache.entry("first-release", inputs, build) / "first-release"


def build(out: Path, with_linux: bool) -> None:
    """Leave the packages of today's checkout in `out`, and no others."""
    images = linux.images("shipped") if with_linux else None
    files = _source_files()
    names = map(str, [roots.build_root(), xen.patched(), images, *files])
    done = WORK / cache.digest([*names, *files, Path(__file__)])
    OUTPUT.parent.mkdir(exist_ok=True)
    with cache.locked(CHECKOUT / "build/debian.lock"):
        if not done.exists():
            say("building the packages")
            _copy_checkout(files)
            for old in filter(Path.is_file, WORK.iterdir()):
                old.unlink()
            _package(TREE, CHECKOUT, images)
            done.touch()
        out.mkdir(parents=True, exist_ok=True)
        for old in out.glob("*.deb"):
            old.unlink()
        for package in WORK.glob("*.deb"):
            shutil.copy(package, out)
