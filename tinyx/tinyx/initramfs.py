# SPDX-License-Identifier: BSD-2-Clause
"""Finishing a tree with BusyBox and init, and packing it."""

import contextlib
import lzma
import stat
from collections.abc import Sequence
from pathlib import Path

from . import application as applications
from . import capabilities, cpio, elf
from .application import PATH, Application
from .base import Base
from .common import HOME, MIB, TinyxError, run
from .tree import Node, Tree, file, folder, link

# init knows these paths too.
OWN = "/.tinyx"
BUSYBOX = f"{OWN}/busybox"
INIT = f"{OWN}/init"
THROUGH_INIT = ("ping", "ping6")  # It gives them the capability that they need.
WHOLE = b"whole"
MOUNT_POINTS = ("/dev", "/proc", "/sys")
MAX_PACKED_BYTES = 1024 * MIB
COMPRESSORS = {"lz4": ["lz4", "-l", "-9", "-c"], "zstd": ["zstd", "-12", "--zstd=wlog=21", "-c"]}
ORIGIN = "(tinyx)"


def _lay_busybox_under(tree: Tree, base: Base) -> None:
    tree.put(BUSYBOX, file(base.busybox, "busybox", 0o755))
    for name in base.applets:
        taken = any(tree.get(f"{place}/{name}") for place in PATH.split(":"))
        if not taken or name == "sh" and not tree.get("/bin/sh"):
            tree.put(f"/bin/{name}", link(INIT if name in THROUGH_INIT else BUSYBOX, "busybox"))
    # The kernel runs these at Xen's request. BusyBox's signal init.
    for path in "/sbin/poweroff", "/sbin/reboot":
        tree.put(path, link(BUSYBOX, "busybox"))


def _add_basics(tree: Tree) -> None:
    for path in *MOUNT_POINTS, OWN:
        tree.remove(path)
        tree.put(path, folder())
    for path, permissions in ("/tmp", 0o1777), ("/run", 0o755), ("/mnt", 0o755):
        if not tree.get(path, follow=False):
            tree.put(path, folder(permissions))
    for path, text in {
        "/etc/passwd": "root:x:0:0:root:/:/bin/sh\nnobody:x:65534:65534:nobody:/:/bin/false\n",
        "/etc/group": "root:x:0:\nnogroup:x:65534:\n",
        "/etc/hosts": "127.0.0.1 localhost\n::1 localhost\n",
        "/etc/hostname": "",
        "/etc/resolv.conf": "",
    }.items():
        if not tree.text(path):
            tree.put(path, file(text.encode(), ORIGIN))


def _check_program(tree: Tree, application: Application) -> None:
    found = [node for node in map(tree.get, application.candidates()) if node and node.is_file]
    if not found:
        raise TinyxError(f'the image has no program "{application.argv[0]}"')
    program = next((node for node in found if node.mode & 0o111), None)
    if not program:
        raise TinyxError(f'"{application.argv[0]}" is not executable')
    loader = elf.needs(program.data, "/").interpreter
    for path in [loader] if loader else elf.script_interpreters(program.data)[:1]:
        if not tree.get(path):
            raise TinyxError(f'"{application.argv[0]}" needs {path}, which the image lacks')


def finish(tree: Tree, application: Application, base: Base, name: str) -> None:
    _add_basics(tree)
    init = file((HOME / "init").read_bytes(), ORIGIN, 0o755)
    init.capabilities = capabilities.MAY_USE_RAW_SOCKETS
    tree.put(INIT, init)
    _lay_busybox_under(tree, base)
    owner = applications.account(tree, application.user)
    for path, permissions in application.folders.items():
        node = tree.make_folder(path)
        node.mode, node.uid, node.gid = stat.S_IFDIR | permissions, owner.uid, owner.gid
    tree.make_folder(application.workdir)
    if application.argv:
        _check_program(tree, application)
    settings = applications.settings(application, owner, name)
    tree.put(f"{OWN}/settings", file(settings, ORIGIN, 0o600))
    if application.key_commands:
        script = f"export PATH={PATH}{application.key_commands}\n"
        tree.put(f"{OWN}/make-keys", file(script.encode(), ORIGIN, 0o600))
    tree.put(f"{OWN}/capabilities", file(capabilities.listing(tree), ORIGIN, 0o600))
    # The kernel starts /init. Once it has, init gives an image's own /init its name back.
    if displaced := tree.root.children.pop("init", None):
        tree.put(f"{OWN}/displaced", displaced)
    tree.put("/init", link(INIT, ORIGIN))


def add_modules(tree: Tree, modules: Sequence[Path]) -> None:
    """init loads them by number."""
    for number, path in enumerate(modules):
        data = path.read_bytes()
        with contextlib.suppress(lzma.LZMAError):
            data = lzma.decompress(data)
        if not data.startswith(elf.MAGIC):
            raise TinyxError(f"{path} is not a kernel module, plain or packed with xz")
        tree.put(f"{OWN}/modules/{number}", file(data, "(kernel modules)"))


def pack(tree: Tree, compression: str) -> bytes:
    """Return two archives in a row.

    The first is plain and holds init, which so runs even if memory ends in the second. The
    second ends with a file by which init knows that it did not.
    """
    console = ("/dev/console", Node(stat.S_IFCHR | 0o600, device=(5, 1)))
    first = (OWN, INIT, "/dev", "/init")
    entries = list(tree.walk())
    head = cpio.archive([*(entry for entry in entries if entry[0] in first), console])
    rest = [entry for entry in entries if entry[0] not in first]
    body = cpio.archive([*rest, (f"{OWN}/whole", file(WHOLE, ORIGIN))])
    if compression != "none":
        body = run(COMPRESSORS[compression], "compress the initramfs", feed=body)
    if len(head) + len(body) > MAX_PACKED_BYTES:
        raise TinyxError(f"the initramfs takes more than {MAX_PACKED_BYTES // MIB} MiB")
    return head + body
