# SPDX-License-Identifier: BSD-2-Clause
"""Building a kernel: tinyconfig, then the platform's options, then the user's."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import cache, kconfig, linux_source
from .common import HOME, CommandError, TinyxError, run, say

# Raise this when a change to the steps below changes the kernel.
RECIPE_VERSION = "1"
# With these fixed, an unchanged config relinks nothing.
STAMPS = {
    "KBUILD_BUILD_USER": "tinyx",
    "KBUILD_BUILD_HOST": "tinyx",
    "KBUILD_BUILD_VERSION": "1",
    "KBUILD_BUILD_TIMESTAMP": "1970-01-01",
}


class ForcedOnError(TinyxError):
    """An option cannot be turned off, since the kernel's config rules turn it on again."""


class CompileError(TinyxError):
    """The source does not compile or link with this config."""


class _Objects:
    """A platform's build folder. It stays, so that the next config rebuilds only what changed."""

    def __init__(self, platform: str) -> None:
        self.source = linux_source.tree(noxs=platform == "xen")
        self.folder = cache.directory() / f"objects-{platform}-{self.source.name}"
        self.folder.mkdir(exist_ok=True)
        self.config = self.folder / ".config"

    def make(self, target: str) -> None:
        jobs = f"-j{len(os.sched_getaffinity(0))}"
        environment = {"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C", **STAMPS}
        command: list[str | Path] = ["make", "-s", jobs, "-C", self.source, f"O={self.folder}"]
        purpose = f"build the kernel in {self.folder}"
        run([*command, "ARCH=x86_64", target], purpose, environment=environment)

    def compile(self) -> None:
        try:
            self.make("bzImage")
        except CommandError as error:
            if re.search(r":\d+: error: |undefined reference", error.output):
                raise CompileError(str(error)) from None
            raise

    def configure(self, changes: Mapping[str, str]) -> dict[str, str]:
        merged = kconfig.parse(self.config.read_text()) | dict(changes)
        self.config.write_text(kconfig.render(merged))
        self.make("olddefconfig")
        return kconfig.parse(self.config.read_text())


def _wanted(platform: str, options: Mapping[str, str]) -> dict[str, str]:
    texts = [(HOME / f"kernel/{name}.config").read_text() for name in ("common", platform)]
    return kconfig.parse("".join(texts)) | dict(options)


def build(platform: str, options: Mapping[str, str], without: Sequence[str] = ()) -> Path:
    """Return a folder with `kernel` and its `config`.

    Every one of `options` must hold. Then those in `without` go, with all that depends on them.
    """
    wanted = _wanted(platform, options)
    off = dict.fromkeys(sorted(without), "n")

    def compile_into(out: Path) -> None:
        objects = _Objects(platform)
        with cache.locked(objects.folder.name):
            if platform == "xen":
                linux_source.patch(objects.source)
            first = not (objects.folder / "vmlinux").exists()
            objects.make("tinyconfig")
            if unmet := kconfig.unmet(wanted, objects.configure(wanted)):
                listed = ", ".join(f"{name}={wanted[name]}" for name in unmet)
                raise TinyxError(
                    f"kernel options did not stick: {listed} "
                    "(each is unknown, lacks an option that it needs, or is forced by another)"
                )
            if off and (unmet := kconfig.unmet(off, objects.configure(off))):
                raise ForcedOnError(f"other kernel options force on {', '.join(unmet)}")
            say(f"building the {platform} kernel" + (", once: it takes minutes" if first else ""))
            objects.compile()
            shutil.copyfile(objects.folder / "arch/x86/boot/bzImage", out / "kernel")
            shutil.copyfile(objects.config, out / "config")

    source = linux_source.identity(noxs=platform == "xen")
    inputs = [RECIPE_VERSION, source, kconfig.render(dict(sorted(wanted.items()))), *off]
    return cache.entry(f"kernel-{platform}", inputs, compile_into)
