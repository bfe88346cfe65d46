# SPDX-License-Identifier: BSD-2-Clause
"""Installing packages, with their scripts, on an overlay above the minimal Debian.

All of this runs through namespace.call().
"""

import os
import re
import shutil
from pathlib import Path

from . import cache, mirror
from .application import PATH, Application
from .base import Base, scratch
from .common import HOME, CommandError, TinyxError, run, say
from .disk import Disk
from .recipe import Recipe
from .selection import Selection
from .tree import Tree
from .user_files import Files

DEVICES = ("full", "null", "random", "urandom", "zero")
NETWORK_FILES = ("/etc/hosts", "/etc/resolv.conf")
CERTIFICATES = Path("/etc/ssl/certs/ca-certificates.crt")
PROXIES = ("http_proxy", "https_proxy", "no_proxy")
# Scripts that would bring in an interpreter only to start a server. The data folder has a shell
# script of each name.
LAUNCHERS = ("/usr/share/memcached/scripts/systemd-memcached-wrapper",)
APT_SETTINGS = """
APT::Cmd::Pattern-Only "true";
APT::Install-Recommends "false";
Acquire::Languages "none";
Dir::State::Lists "/var/cache/apt/lists";
Dpkg::Use-Pty "false";
"""
UNKNOWN = re.compile(
    r"Unable to locate package (\S+)|Package '(\S+)' has no installation candidate"
)


class Overlay:
    def __init__(self, base: Base) -> None:
        top = scratch()
        lower, self.upper, self.root = top / "lower", top / "upper", top / "root"
        for folder in lower, self.upper, self.root, top / "work":
            folder.mkdir()
        run(["tar", "-xp", "--numeric-owner", "-f", base.archive, "-C", lower], "unpack Debian")
        _prepare(lower)
        # Relative names keep the cache's path, with any commas in it, out of the options.
        layers = "lowerdir=lower,upperdir=upper,workdir=work"
        if Path("/proc/self/uid_map").read_text().split()[2] != "4294967295":
            layers += ",userxattr"
        mount = ["env", "-C", os.fspath(top), "mount", "-t", "overlay", "-o", layers]
        run([*mount, "tinyx", "root"], "mount an overlay")
        self.downloads = cache.directory() / f"apt-{base.folder.name}"
        (self.downloads / "lists/partial").mkdir(parents=True, exist_ok=True)
        self._bind(self.downloads, "var/cache/apt")
        self._bind(Path("/proc"), "proc")
        for name in DEVICES:
            self._bind(Path("/dev", name), f"dev/{name}")

    def _bind(self, source: Path, target: str) -> None:
        run(["mount", "--rbind", source, self.root / target], f"mount {source}")

    def apt(self, purpose: str, *words: str) -> None:
        environment = {name: os.environ[name] for name in PROXIES if name in os.environ}
        environment |= {"PATH": PATH, "LC_ALL": "C.UTF-8", "DEBIAN_FRONTEND": "noninteractive"}
        try:
            run(["chroot", self.root, "apt-get", "-qy", *words], purpose, environment=environment)
        except CommandError as error:
            if unknown := UNKNOWN.search(error.output):
                why = "is not in Debian 13" if unknown[1] else "is only a name that others provide"
                raise TinyxError(f'unknown package: "{unknown[1] or unknown[2]}" {why}') from None
            if "enough free space" in error.output:
                raise TinyxError(f"cannot {purpose}: no space left in {self.downloads}") from None
            raise

    def update(self) -> None:
        try:
            self.apt("fetch Debian's package lists", "update", "--error-on=any")
        except CommandError:
            if not any(self.downloads.glob("lists/*_Packages*")):
                raise
            say("warning: cannot fetch Debian's package lists, so using the last ones")


def _prepare(root: Path) -> None:
    """Set up apt and the network in the lower layer, where none of it counts as a change."""
    settings = APT_SETTINGS + mirror.proxy_settings()
    if CERTIFICATES.exists():
        shutil.copyfile(CERTIFICATES, root / "etc/apt/certificates")
        settings += 'Acquire::https::CaInfo "/etc/apt/certificates";\n'
    (root / "etc/apt/apt.conf.d/99tinyx").write_text(settings)
    for name in filter(os.path.exists, NETWORK_FILES):
        (root / name[1:]).unlink(missing_ok=True)
        shutil.copyfile(name, root / name[1:])
    (root / "etc/hostname").write_text("localhost\n")
    # This tells the packages' scripts to start no service.
    (root / "usr/sbin/policy-rc.d").write_text("#!/bin/sh\nexit 101\n")
    (root / "usr/sbin/policy-rc.d").chmod(0o755)
    for name in DEVICES:
        (root / "dev" / name).touch()
    (root / "dev/fd").symlink_to("/proc/self/fd")
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        (root / "dev" / name).symlink_to(f"fd/{number}")


def install(base: Base, recipe: Recipe, own: Files) -> tuple[Tree, Application]:
    overlay = Overlay(base)
    if names := recipe.packages + recipe.whitelist:
        say(f"installing {' '.join(names)}")
        with cache.locked("apt"):
            overlay.update()
            # The base may be old, and its libraries go into the image.
            overlay.apt(f"install {' '.join(names)}", "dist-upgrade", *names)
    root = Disk(overlay.root)
    for launcher in filter(Path.is_file, map(root.locate, LAUNCHERS)):
        shutil.copyfile(HOME / "data" / launcher.name, launcher)
    selection = Selection(root, recipe, base.applets)
    application = selection.choose(Disk(overlay.upper).paths(), own)
    return selection.tree, application


def download(base: Base, package: str, target: Path) -> None:
    overlay = Overlay(base)
    with cache.locked("apt"):
        overlay.update()
        overlay.apt(f"fetch {package}", "download", package)
    for archive in overlay.root.glob("*.deb"):
        shutil.copyfile(archive, target / archive.name)
