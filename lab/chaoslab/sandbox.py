# SPDX-License-Identifier: BSD-2-Clause
"""Running a command in the build root."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

from . import cache, host, roots
from .common import CHECKOUT, Command

INSIDE = "CHAOS_IN_BUILD_ROOT"
PASSED = ("CI", "TERM", "http_proxy", "https_proxy", "no_proxy")
PASSED_PREFIXES = ("CHAOS_", "PIP_")
NETWORK_FILES = ("/etc/resolv.conf", "/etc/hosts", "/etc/ssl/certs")
SYSTEM_FOLDERS = ("usr", "var", "bin", "sbin", "lib", "lib64")
GIVE_BACK = 'owner=$1; shift; "$@"; s=$?; chown -hR --from=0 "$owner" "$CHAOS_CACHE" build; exit $s'


def inside() -> bool:
    return INSIDE in os.environ


def wrap(
    command: Command, network: bool = False, visible: Iterable[Path] = (), as_root: bool = False
) -> list[str]:
    """Return a command line that runs `command` in the build root, in the checkout.

    The root is read-only. The checkout, the cache, /tmp and the `visible` folders are
    writable under their usual names. Everything in there ends when the command does.
    """
    if inside():
        return list(map(str, command))
    root = roots.build_root()
    host.install_packages()
    line: list[str | Path] = ["bwrap", "--die-with-parent", "--unshare-pid"]
    if not network:
        line += ["--unshare-net"]
    writable = [Path("/tmp"), cache.directory(), CHECKOUT, *visible]
    for name in SYSTEM_FOLDERS:
        line += _show(root, Path("/", name), writable)
    line += ["--ro-bind", root / "etc", "/etc", "--dev", "/dev", "--proc", "/proc"]
    line += ["--perms", "1777", "--tmpfs", "/run"]
    for name in NETWORK_FILES if network else ():
        if (root / name[1:]).exists():
            line += ["--ro-bind-try", name, name]
    for folder in writable:
        line += ["--bind", folder, folder]
    line += ["--chdir", CHECKOUT, "--clearenv"]
    for name, value in _environment().items():
        line += ["--setenv", name, value]
    if as_root and os.geteuid():
        owner = f"{os.getuid()}:{os.getgid()}"
        line += ["--", "sh", "-c", GIVE_BACK, "sh", owner, *command]
        return list(map(str, host.as_root(line, "to install packages in a scratch root")))
    if _needs_sudo():
        drop = ["setpriv", f"--reuid={os.getuid()}", f"--regid={os.getgid()}", "--clear-groups"]
        purpose = "to enter the build root, as user namespaces are turned off"
        return list(map(str, host.as_root([*line, "--", *drop, *command], purpose)))
    return list(map(str, [*line, "--", *command]))


def _show(root: Path, path: Path, writable: list[Path]) -> list[str | Path]:
    """Return the options that show a path of the root, leaving room for the writable folders."""
    source = root / path.relative_to("/")
    if source.is_symlink():
        return ["--symlink", os.readlink(source), path]
    if not any(path in folder.parents for folder in writable):
        return ["--ro-bind", source, path]
    # A read-only folder cannot get a new mount point, so its entries are shown one by one.
    entries = (_show(root, path / entry.name, writable) for entry in source.iterdir())
    return ["--dir", path, *(word for words in entries for word in words)]


def _environment() -> dict[str, str]:
    passed = {k: v for k, v in os.environ.items() if k in PASSED or k.startswith(PASSED_PREFIXES)}
    return passed | {
        INSIDE: "1",
        # A fresh clone then compiles only what no other checkout has.
        "CCACHE_DIR": str(cache.directory() / "ccache"),
        "CCACHE_BASEDIR": str(CHECKOUT),
        "CCACHE_NOHASHDIR": "1",
        "CHAOS_CACHE": str(cache.directory()),
        "CHAOS_LINUX_SOURCE": str(next(roots.downloads().glob("linux-source-*.deb"))),
        "HOME": "/tmp",
        "LANG": "C.UTF-8",
        # make names its files by process id, and ids repeat from one sandbox to the next.
        "MAKE_TMPDIR": "/run",
        "PATH": f"{CHECKOUT}/build/bin:/usr/lib/ccache:/usr/sbin:/usr/bin",
        "PYTHONPYCACHEPREFIX": f"{CHECKOUT}/build/pycache",
    }


def _needs_sudo() -> bool:
    if os.geteuid() == 0:
        return False
    probe = ["bwrap", "--unshare-net", "--ro-bind", "/", "/", "true"]
    return subprocess.run(probe, capture_output=True, check=False).returncode != 0
