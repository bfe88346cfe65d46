# SPDX-License-Identifier: BSD-2-Clause
"""The Debian 13 roots: one to build in, one that becomes Dom0's disk, and one for Go."""

import os
import shutil
from pathlib import Path

from . import cache, host
from .common import LAB, Command, read_list, run

DOWNLOAD = LAB / "download"
UPDATE_STAMP = "updated"


def bootstrap(target: Path, packages: list[str], options: Command) -> None:
    host.install_packages()
    command: Command = [
        "mmdebstrap",
        "--mode=root",
        "--variant=apt",
        "--architectures=amd64",
        f"--keyring={host.KEYRING}",
        f"--include={','.join(packages)}",
        '--aptopt=Acquire::Retries "3"',
        "--dpkgopt=force-unsafe-io",
        "--dpkgopt=path-exclude=/usr/share/doc/*",
        "--dpkgopt=path-exclude=/usr/share/locale/*",
        "--dpkgopt=path-exclude=/usr/share/man/*",
        *options,
        host.SUITE,
        target,
        *host.apt_sources(),
    ]
    # In a mount namespace of its own, an interrupted run leaves nothing mounted.
    script = 'target=$1 owner=$2; shift 2; "$@"; s=$?; chown -hR "$owner" "$target"; exit $s'
    owner = f"{os.getuid()}:{os.getgid()}"
    wrapped: Command = ["sh", "-c", script, "sh", target, owner, "unshare", "--mount", *command]
    run(host.as_root(wrapped, "to make a Debian 13 root with mmdebstrap"))


def last_update() -> list[str]:
    """Return a cache input that changes with each `update`. Before the first there is none."""
    stamp = cache.directory() / UPDATE_STAMP
    return [stamp.read_text()] if stamp.exists() else []


def _build_root(stamp: list[str]) -> Path:
    packages = read_list(LAB / "build-root.packages")

    def build(out: Path) -> None:
        hooks = [f"--customize-hook={DOWNLOAD}"]
        bootstrap(out / "root", packages, hooks)

    return cache.entry("build-root", [*packages, DOWNLOAD, *stamp], build)


def build_root() -> Path:
    """Return the build root. Its /usr/src/debian holds what `lab/download` fetched."""
    return _build_root(last_update()) / "root"


def update() -> None:
    """Make the build root again from today's Debian. After a failure the old one still serves."""
    with cache.locked(cache.directory() / f".{UPDATE_STAMP}.lock"):
        # A second try has the same name, and so clears up after the first.
        stamp = str(int("".join(last_update()) or 0) + 1)
        fresh = _build_root([stamp])
        (cache.directory() / UPDATE_STAMP).write_text(stamp)
        # tinyx takes its images' libraries from a Debian root of its own.
        for pattern in "build-root-*", "tinyx/base-*":
            for old in set(cache.directory().glob(pattern)) - {fresh}:
                shutil.rmtree(old)


def downloads() -> Path:
    return build_root() / "usr/src/debian"


def dom0_archive() -> Path:
    """Return Dom0's files as a tar archive, which keeps their owners."""
    packages = read_list(LAB / "dom0.packages")

    def build(out: Path) -> None:
        bootstrap(out / "root.tar", packages, [])

    return cache.entry("dom0-root", packages, build) / "root.tar"


def go() -> Path:
    """Return Debian's GOROOT. It is kept apart, so that the build root's users need no rebuild."""
    packages = ["golang-go"]

    def build(out: Path) -> None:
        bootstrap(out / "root", packages, ["--variant=extract"])

    return (cache.entry("go", packages, build) / "root/usr/lib/go").resolve()
