# SPDX-License-Identifier: BSD-2-Clause
"""Turning a container image into a tree and an application. chaos-oci reads and checks it."""

import io
import stat
import tarfile
import tempfile
from collections import defaultdict
from pathlib import Path

from . import capabilities
from .application import Application, command_words, signal_number
from .common import HOME, MIB, CommandError, TinyxError, run
from .recipe import Recipe
from .tree import MAX_BYTES, Node, Tree, encode

TYPES = {
    tarfile.REGTYPE: stat.S_IFREG,
    tarfile.DIRTYPE: stat.S_IFDIR,
    tarfile.SYMTYPE: stat.S_IFLNK,
    tarfile.CHRTYPE: stat.S_IFCHR,
    tarfile.BLKTYPE: stat.S_IFBLK,
    tarfile.FIFOTYPE: stat.S_IFIFO,
}

Settings = dict[str, list[str]]


def _flatten(path: Path) -> tuple[bytes, Settings]:
    """Return all its files as one tar archive, and the values of each setting."""
    with tempfile.TemporaryDirectory(prefix="tinyx-") as scratch:
        command = [HOME / "chaos-oci", "flatten", path, scratch, str(MAX_BYTES // MIB)]
        try:
            files = run(list(map(str, command)), "read it")
        except CommandError as error:
            raise TinyxError(error.output.strip()[-1024:] or str(error)) from None
        records = Path(scratch, "settings").read_bytes().decode(errors="replace")
    settings = defaultdict(list)
    for record in records.split("\0"):
        key, _, value = record.partition("=")
        settings[key].append(value)
    return files, settings


def _node(tree: Tree, files: tarfile.TarFile, member: tarfile.TarInfo) -> Node:
    if member.islnk():
        other = tree.get(f"/{member.linkname}", follow=False)
        assert other
        return other
    seconds = int(member.pax_headers["mtime"].partition(".")[0])
    node = Node(TYPES[member.type] | member.mode, b"", member.uid, member.gid, seconds)
    node.origin = f"layer {member.pax_headers['comment']}"
    node.device = member.devmajor, member.devminor
    if member.issym():
        node.data = encode(member.linkname)
    elif content := files.extractfile(member):
        tree.reserve(member.size)
        node.data = content.read()
        if value := member.pax_headers.get(f"SCHILY.xattr.{capabilities.ATTRIBUTE}"):
            node.capabilities = capabilities.parse(encode(value), member.name)
    return node


def _application(settings: Settings, recipe: Recipe) -> Application:
    argv = settings["entrypoint"] + settings["cmd"]
    if recipe.run is not None:
        argv = command_words(recipe.run)
    elif not argv:
        raise TinyxError("the image has no entrypoint or command: give --run COMMAND")
    application = Application(
        argv=argv,
        env=dict(word.split("=", 1) for word in settings["env"]),
        user="".join(settings["user"]),
        workdir="".join(settings["workdir"]) or "/",
        stop_signal=signal_number("".join(settings["stop_signal"]) or "TERM"),
    )
    if settings["port"] and recipe.run is None:
        application.ready = "listen"
    application.override(recipe)
    return application


def load(path: Path, recipe: Recipe) -> tuple[Tree, Application]:
    tree = Tree()
    try:
        data, settings = _flatten(path)
        application = _application(settings, recipe)
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:", encoding="utf-8") as files:
            for member in files:
                tree.put(f"/{member.name}", _node(tree, files, member))
    except TinyxError as error:
        raise TinyxError(f"{path}: {error}") from None
    return tree, application
