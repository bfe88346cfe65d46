# SPDX-License-Identifier: BSD-2-Clause
"""Building Dom0's kernel from Debian's source, with KASAN, lockdep and kmemleak."""

from pathlib import Path

from . import cache, sources
from .common import CHECKOUT, LAB

CONFIGS = [CHECKOUT / "tinyx/kernel/common.config", LAB / "debug/dom0.config"]
# A check that Kconfig has dropped would otherwise go unnoticed.
SCRIPT = """cd "$1"; export CCACHE_DISABLE=1
    make -s tinyconfig >/dev/null; cat "$2" "$3" >>.config; make -s olddefconfig 2>/dev/null
    if grep ^CONFIG "$3" | grep -vxFf .config >&2; then exit 1; fi
    make -s -j"$(nproc)" vmlinux modules
    find . -name '*.o' -delete"""


def tree() -> Path:
    """Return the built source tree, which has `vmlinux`, and which modules are built against."""

    def build(out: Path) -> None:
        sources.unpack_linux("linux-source", out)
        sources.shell(SCRIPT, out, *CONFIGS)

    source = sources.download("linux-source-*.deb").name
    return cache.entry("debug-kernel", [SCRIPT, source, *CONFIGS], build)


def release() -> str:
    return (tree() / "include/config/kernel.release").read_text().strip()
