# SPDX-License-Identifier: BSD-2-Clause
"""What Dom0 boots from: a cached disk of Debian, and an initrd that carries the product."""

import lzma
import shlex
import shutil
from pathlib import Path

from . import cache, debug_kernel, roots, sources
from .common import CHECKOUT, LAB, read_list

FILES = LAB / "dom0"
# ext4 asks for its checksum by an alias, which modules.dep does not show.
BOOT_MODULES = ["crc32c_generic", "virtio_blk", "ext4"]
DISK_SIZE = "16G"


def _module_files(names: list[str]) -> list[Path]:
    """Return the named modules and all that they need, in the order to load them."""
    base = sources.stock_kernel() / "usr"
    query = ["modprobe", "-d", str(base), "-S", sources.kernel_release(), "-a", "--show-depends"]
    lines = [line.split() for line in sources.tool([*query, *names]).splitlines()]
    return list(dict.fromkeys(Path(words[1]) for words in lines if words[0] == "insmod"))


def _decompress(module: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(lzma.decompress(module.read_bytes()))


def _modules_folder(root: Path) -> Path:
    return root / "usr/lib/modules" / sources.kernel_release()


def base() -> Path:
    """Return a folder with `disk.img`, `initrd`, and the disk's modules under `extra`."""
    archive = roots.dom0_archive()
    stock = _modules_folder(sources.stock_kernel())
    busybox = roots.build_root() / "usr/bin/busybox"

    def build(out: Path) -> None:
        modules = _modules_folder(out / "extra")
        for module in _module_files(read_list(FILES / "modules")):
            _decompress(module, modules / module.resolve().relative_to(stock).with_suffix(""))
        for name in "modules.order", "modules.builtin", "modules.builtin.modinfo":
            shutil.copy(stock / name, modules)
        (out / "extra/usr/bin").mkdir()
        shutil.copy(busybox, out / "extra/usr/bin")

        early = out / "early"
        for index, module in enumerate(_module_files(BOOT_MODULES)):
            _decompress(module, early / f"modules/{index:02}-{module.stem}")
        for folder in "bin", "dev", "root":
            (early / folder).mkdir()
        shutil.copy(busybox, early / "bin")
        for applet in "cp", "insmod", "mount", "sh", "switch_root":
            (early / "bin" / applet).symlink_to("busybox")
        shutil.copy(FILES / "early-init", early / "init")
        _append_cpio(early, out / "initrd")
        shutil.rmtree(early)

        script = """cd "$1"; cp "$2" root.tar; tar -rf root.tar --owner=0 --group=0 -C extra ./usr
            mke2fs -q -t ext4 -O ^has_journal -E lazy_itable_init=0 -d root.tar disk.img "$3"
            rm root.tar"""
        sources.shell(script, out, archive, DISK_SIZE)

    recipe = [Path(__file__), FILES / "modules", FILES / "early-init"]
    return cache.entry("dom0", [*recipe, str(archive), str(stock)], build)


def _append_cpio(tree: Path, archive: Path) -> None:
    sources.shell('cd "$1"; find . | cpio --quiet -o -H newc -R 0:0 >>"$2"', tree, archive)


def _install_product(overlay: Path, linux_images: Path | None) -> None:
    """Build what is stale, and install it with an index of all of Dom0's modules."""
    script = """make -j"$(nproc)" install-lab DESTDIR="$1" PREFIX=/usr "${@:4}"
        cp -a "$2/." "$1.modules"; cp -a "$1/usr/lib/modules" "$1.modules/usr/lib"
        depmod -b "$1.modules/usr" "$3"
        cp "$1.modules/usr/lib/modules/$3"/modules.* "$1/usr/lib/modules/$3"
        rm -r "$1.modules" """
    more = ["install-linux-images", f"LINUX_IMAGE_FOLDER={linux_images}"] if linux_images else []
    _modules_folder(overlay).mkdir(parents=True)
    (CHECKOUT / "build").mkdir(exist_ok=True)
    with cache.locked(CHECKOUT / "build/lab.lock"):
        sources.shell(script, overlay, base() / "extra", sources.kernel_release(), *more)


def _install_debug_modules(overlay: Path) -> None:
    script = """make -j"$(nproc)" install-modules DESTDIR="$1" KERNEL_BUILD="$2" \\
            KERNEL_RELEASE="$3" KMOD=build/kmod-debug
        cp "$2"/modules.builtin* "$1/usr/lib/modules/$3"; : >"$1/usr/lib/modules/$3/modules.order"
        depmod -b "$1/usr" "$3" """
    with cache.locked(CHECKOUT / "build/lab.lock"):
        sources.shell(script, overlay, debug_kernel.tree(), debug_kernel.release())


def write_lab_folder(folder: Path, settings: dict[str, str], script: bytes | None) -> None:
    folder.mkdir(exist_ok=True)
    shutil.copy(FILES / "session.sh", folder)
    lines = [f"{name}={shlex.quote(value)}\n" for name, value in settings.items()]
    (folder / "settings").write_text("".join(lines))
    if script is not None:
        (folder / "script").write_bytes(script)


def initrd(
    scratch: Path,
    settings: dict[str, str],
    script: bytes | None,
    linux_images: Path | None,
    debug: bool,
) -> Path:
    """Write this run's initrd into `scratch`."""
    overlay = scratch / "tree/overlay"
    _install_product(overlay, linux_images)
    if debug:
        _install_debug_modules(overlay)
    write_lab_folder(overlay / "lab", settings, script)
    for name in "init", "fstab":
        shutil.copy(FILES / name, overlay / "lab")
    (overlay / "usr/sbin").mkdir(exist_ok=True)
    shutil.copy(FILES / "daemon", overlay / "usr/sbin")
    shutil.copy(base() / "initrd", scratch)
    _append_cpio(scratch / "tree", scratch / "initrd")
    return scratch / "initrd"
