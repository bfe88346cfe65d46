# SPDX-License-Identifier: BSD-2-Clause
"""Building the hypervisor: Debian's source and config, with our series."""

import shutil
from pathlib import Path

from . import cache, series, sources
from .common import LAB

DEBUG_OPTIONS = "DEBUG", "DEBUG_LOCKS", "FRAME_POINTER", "XMEM_POOL_POISON"
DEBUG_PATCH = LAB / "debug/exit-after-injection.patch"


def patched(debug: bool = False) -> Path:
    """With `debug` it has Xen's assertions, and its checks of locks and of its heap."""
    config = sources.stock_xen() / "config"

    def build(out: Path) -> None:
        tree = out / "source"
        series.HYPERVISOR.apply(tree)
        shutil.copy(config, tree / "xen/.config")
        if debug:
            series.apply_patch(tree, DEBUG_PATCH)
            with (tree / "xen/.config").open("a") as file:
                file.writelines(f"CONFIG_{name}=y\n" for name in DEBUG_OPTIONS)
                # One of them fails under QEMU, and the wait after its warning takes minutes.
                file.write("# CONFIG_SELF_TESTS is not set\n")
        # QEMU boots the plain image, so the EFI one and its debug data are not made.
        script = """cd "$1"; sed -i /CONFIG_DEBUG_INFO/d .config
            echo '# CONFIG_DEBUG_INFO is not set' >>.config
            make olddefconfig; CCACHE_DISABLE=1 make -j"$(nproc)" XEN_VENDORVERSION=+noxs xen"""
        sources.shell(script, tree / "xen")
        for name in "xen", "xen-syms":
            shutil.move(tree / "xen" / name, out)
        shutil.rmtree(tree)

    inputs = [Path(__file__), config, *series.HYPERVISOR.inputs()]
    if debug:
        inputs.append(DEBUG_PATCH)
    return cache.entry("xen-debug" if debug else "xen", inputs, build) / "xen"
