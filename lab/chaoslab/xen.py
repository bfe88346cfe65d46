# SPDX-License-Identifier: BSD-2-Clause
"""Building the hypervisor: Debian's source and config, with our series."""

import shutil
from pathlib import Path

from . import cache, series, sources


def patched() -> Path:
    config = sources.stock_xen() / "config"

    def build(out: Path) -> None:
        tree = out / "source"
        series.HYPERVISOR.apply(tree)
        shutil.copy(config, tree / "xen/.config")
        # QEMU boots the plain image, so the EFI one and its debug data are not made.
        script = """cd "$1"; sed -i /CONFIG_DEBUG_INFO/d .config
            echo '# CONFIG_DEBUG_INFO is not set' >>.config
            make olddefconfig; CCACHE_DISABLE=1 make -j"$(nproc)" XEN_VENDORVERSION=+noxs xen"""
        sources.shell(script, tree / "xen")
        for name in "xen", "xen-syms":
            shutil.move(tree / "xen" / name, out)
        shutil.rmtree(tree)

    inputs = [Path(__file__), config, *series.HYPERVISOR.inputs()]
    return cache.entry("xen", inputs, build) / "xen"
