# SPDX-License-Identifier: BSD-2-Clause
"""Building Dom0's kernel from Debian's source, with KASAN, lockdep and kmemleak."""

from pathlib import Path

from . import cache, sources
from .common import CHECKOUT, LAB

CONFIGS = [CHECKOUT / "tinyx/kernel/common.config", LAB / "debug/dom0.config"]
# A PVH Dom0 makes hypercalls before KASAN has its shadow memory, so that code must go unchecked.
# It is told that it runs on Xen and on the lab's AMD CPU, as finding out takes checked code.
# The grep finds a check that Kconfig has dropped.
SCRIPT = """cd "$1"; export CCACHE_DISABLE=1
    sed -i 's/xen_get_vendor();/boot_cpu_data.x86_vendor = X86_VENDOR_AMD;/' \
arch/x86/xen/enlighten.c
    printf 'KASAN_SANITIZE_%s.o := n\\n' enlighten_pvh vga >>arch/x86/xen/Makefile
    sed -i 's/xen_cpuid_base()/1/' arch/x86/platform/pvh/enlighten.c
    make -s tinyconfig >/dev/null; cat "$2" "$3" >>.config; make -s olddefconfig 2>/dev/null
    if grep ^CONFIG "$3" | grep -vxFf .config >&2; then exit 1; fi
    make -s -j"$(nproc)" vmlinux modules; objcopy --strip-debug vmlinux"""


def tree() -> Path:
    """Return the built source tree, which has `vmlinux`, and which modules are built against."""

    def build(out: Path) -> None:
        sources.unpack_linux("linux-source", out)
        sources.shell(SCRIPT, out, *CONFIGS)

    source = sources.download("linux-source-*.deb").name
    return cache.entry("debug-kernel", [SCRIPT, source, *CONFIGS], build)


def release() -> str:
    return (tree() / "include/config/kernel.release").read_text().strip()
