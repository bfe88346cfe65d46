# SPDX-License-Identifier: BSD-2-Clause
"""Turning a container image into a tree and an application."""

import contextlib
import gzip
import io
import lzma
import os
import stat
import tarfile
import zlib
from pathlib import Path

from . import capabilities
from .application import MAX_ID, Application, command_words, signal_number
from .common import TinyxError
from .oci_archive import Archive, BoundedHeader, field, strings
from .recipe import Recipe
from .tree import MAX_FILES, Node, Tree, encode

WHITEOUT = ".wh."
OPAQUE = ".wh..wh..opq"
TYPES = {
    tarfile.DIRTYPE: stat.S_IFDIR,
    tarfile.SYMTYPE: stat.S_IFLNK,
    tarfile.CHRTYPE: stat.S_IFCHR,
    tarfile.BLKTYPE: stat.S_IFBLK,
    tarfile.FIFOTYPE: stat.S_IFIFO,
}
DAMAGE = (tarfile.TarError, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError)
# What tarfile raises for links that dangle or loop, and for some bad numbers.
BAD_HEADERS = (KeyError, RecursionError, ValueError, OverflowError)


def _path(name: str) -> str:
    path = os.path.normpath(name.lstrip("/") or ".")
    if path.split("/")[0] == "..":
        raise TinyxError(f'"{name}" points outside the image')
    return "/" if path == "." else f"/{path}"


def _node(tree: Tree, layer: tarfile.TarFile, member: tarfile.TarInfo, origin: str) -> Node:
    if member.islnk():
        node = tree.get(_path(member.linkname), follow=False)
        if not node or node.is_folder:
            raise TinyxError(f'"{member.name}" is a hard link to "{member.linkname}": no such file')
        return node
    if not all(
        0 <= n <= MAX_ID for n in (member.uid, member.gid, member.devmajor, member.devminor)
    ):
        raise TinyxError(f'"{member.name}" has an owner or a device number out of range')
    kind = stat.S_IFREG if member.isreg() else TYPES.get(member.type)
    if not kind:
        raise TinyxError(f'"{member.name}" is of an unknown type')
    node = Node(kind | member.mode & 0o7777, b"", member.uid, member.gid, int(member.mtime))
    node.origin = origin
    node.device = member.devmajor, member.devminor
    if member.issym():
        node.data = encode(member.linkname)
    elif member.isreg() and (content := layer.extractfile(member)):
        tree.reserve(member.size)
        node.data = content.read()
        if value := member.pax_headers.get(f"SCHILY.xattr.{capabilities.ATTRIBUTE}"):
            node.capabilities = capabilities.parse(encode(value), member.name)
    return node


def _hide(tree: Tree, path: str, member: tarfile.TarInfo) -> None:
    """Take out of the lower layers what this member hides."""
    above, name = os.path.split(path)
    if name == OPAQUE:
        if node := tree.get(above):
            node.children.clear()
    elif name.startswith(WHITEOUT):
        if name.removeprefix(WHITEOUT) in ("", ".", ".."):
            raise TinyxError(f'"{member.name}" is a whiteout of nothing')
        tree.remove(f"{above}/{name.removeprefix(WHITEOUT)}")
    elif member.isdir() and (node := tree.get(path, follow=False)) and not node.is_folder:
        tree.remove(path)


def _members(layer: tarfile.TarFile, data: bytes) -> list[tuple[str, tarfile.TarInfo]]:
    members = []
    for member in layer:
        members.append((_path(member.name), member))
        if len(members) > MAX_FILES:
            raise TinyxError(f"a layer has more than {MAX_FILES} files")
        if member.size < 0 or not member.sparse and member.offset_data + member.size > len(data):
            raise TinyxError(f'"{member.name}" is cut short')
    # tarfile takes a bad header for the end.
    if data[layer.offset : layer.offset + tarfile.BLOCKSIZE].strip(b"\0"):
        raise TinyxError("a layer has a damaged header")
    return members


def apply_layer(tree: Tree, data: bytes, origin: str) -> None:
    # Some tools leave out the padding at a layer's end.
    padded = io.BytesIO(data + bytes(3 * tarfile.BLOCKSIZE))
    with tarfile.open(fileobj=padded, mode="r:", encoding="utf-8", tarinfo=BoundedHeader) as layer:
        members = _members(layer, data)
        # A whiteout hides nothing of its own layer, wherever in the layer it comes.
        # From the top down, no path is resolved through a link that the layer removes.
        for path, member in sorted(members, key=lambda entry: entry[0].count("/")):
            _hide(tree, path, member)
        for path, member in members:
            if f"/{WHITEOUT}" not in path:
                tree.put(path, _node(tree, layer, member, origin))


def _application(config: object, recipe: Recipe) -> Application:
    argv = strings(config, "Entrypoint") + strings(config, "Cmd")
    if recipe.run is not None:
        argv = command_words(recipe.run)
    elif not argv:
        raise TinyxError("the image has no entrypoint or command: give --run COMMAND")
    variables = (word.partition("=") for word in strings(config, "Env"))
    application = Application(
        argv=argv,
        env={name: value for name, equals, value in variables if name and equals},
        user=field(config, "User", str),
        workdir="/" + field(config, "WorkingDir", str).lstrip("/"),
        stop_signal=signal_number(field(config, "StopSignal", str) or "TERM"),
    )
    ports = field(config, "ExposedPorts", dict)
    if ports and recipe.run is None:
        application.ready = "listen"
    application.override(recipe)
    return application


def _open(path: Path) -> tarfile.TarFile:
    if path.is_file():
        with contextlib.suppress(tarfile.ReadError):
            return tarfile.open(path, tarinfo=BoundedHeader)
    raise TinyxError("not a tar archive")


def load(path: Path, recipe: Recipe) -> tuple[Tree, Application]:
    tree = Tree()
    try:
        with _open(path) as tar:
            archive = Archive(tar)
            application = _application(field(archive.config, "config", dict), recipe)
            for number, layer in enumerate(archive.layers(), start=1):
                apply_layer(tree, layer, f"layer {number}")
    except TinyxError as error:
        raise TinyxError(f"{path}: {error}") from None
    except (*DAMAGE, *BAD_HEADERS) as error:
        raise TinyxError(f"{path}: the archive is damaged: {error}") from None
    return tree, application
