# SPDX-License-Identifier: BSD-2-Clause
"""The two Debian 13 roots: one to build in, and one that becomes Dom0's disk."""

import os
from pathlib import Path

from . import cache, host
from .common import LAB, Command, read_list, run

DOWNLOAD = LAB / "download"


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


def build_root() -> Path:
    """Return the build root. Its /usr/src/debian holds what `lab/download` fetched."""
    packages = read_list(LAB / "build-root.packages")

    def build(out: Path) -> None:
        hooks = [f"--customize-hook={DOWNLOAD}"]
        bootstrap(out / "root", packages, hooks)

    return cache.entry("build-root", [*packages, DOWNLOAD], build) / "root"


def downloads() -> Path:
    return build_root() / "usr/src/debian"


def dom0_archive() -> Path:
    """Return Dom0's files as a tar archive, which keeps their owners."""
    packages = read_list(LAB / "dom0.packages")

    def build(out: Path) -> None:
        bootstrap(out / "root.tar", packages, [])

    return cache.entry("dom0-root", packages, build) / "root.tar"
