# SPDX-License-Identifier: BSD-2-Clause
"""Reading an OCI or `docker save` archive: its config and its layers, checked by their digests."""

import gzip
import hashlib
import io
import itertools
import json
import re
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from typing import Any

from .common import MIB, TinyxError
from .tree import MAX_BYTES, MAX_FILES

MAX_HEADER_BYTES = MIB
MAX_GLOBAL_HEADERS = 64
MAX_JSON_BYTES = 4 * MIB
MAX_LAYERS = 256
MAX_INDEXES = 64
PLATFORM = ("linux", "amd64")
DIGEST = re.compile(r"sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}")
GZIP = b"\x1f\x8b"
# A frame, or one of the frames that a reader skips.
ZSTD = re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18")


class BoundedHeader(tarfile.TarInfo):
    """tarfile reads a long name or a pax header whole, and copies global ones into each member."""

    def _proc_member(self, tar: tarfile.TarFile) -> Any:
        if self.type in b"LKxXg" and not 0 <= self.size <= MAX_HEADER_BYTES:
            raise TinyxError(f"a tar header takes more than {MAX_HEADER_BYTES // MIB} MiB")
        if len(tar.pax_headers or ()) > MAX_GLOBAL_HEADERS:
            raise TinyxError(f"a tar file has more than {MAX_GLOBAL_HEADERS} global headers")
        return super()._proc_member(tar)  # type: ignore[misc]


def field[T](parent: object, key: str, kind: type[T]) -> T:
    """Return a field of a JSON object. One that is absent or null is empty."""
    if not isinstance(parent, dict):
        raise TinyxError(f'expected a JSON object with "{key}"')
    value = parent.get(key)
    if value is None:
        return kind()
    if not isinstance(value, kind):
        raise TinyxError(f'"{key}" has the wrong type')
    return value


def strings(parent: object, key: str) -> list[str]:
    values = field(parent, key, list)
    if not all(isinstance(value, str) for value in values):
        raise TinyxError(f'"{key}" is not a list of strings')
    return values


def _verify(data: bytes, digest: str, what: str) -> bytes:
    algorithm, _, expected = _checked(digest).partition(":")
    if hashlib.new(algorithm, data).hexdigest() != expected:
        raise TinyxError(f"{what} does not match its digest")
    return data


def _checked(digest: str) -> str:
    if not DIGEST.fullmatch(digest):
        raise TinyxError(f'"{digest[:80]}" is not a SHA-256 or SHA-512 digest')
    return digest


def _blob_name(descriptor: object) -> str:
    return "blobs/" + _checked(field(descriptor, "digest", str)).replace(":", "/")


def _for_most_cpus(descriptors: list[object]) -> list[object]:
    """Return those for linux/amd64 with the lowest variant, as the guest's host may be any."""
    variants: dict[str, list[object]] = {}
    for descriptor in descriptors:
        platform = field(descriptor, "platform", dict)
        if (platform.get("os", "linux"), platform.get("architecture", "amd64")) == PLATFORM:
            variants.setdefault(field(platform, "variant", str) or "v1", []).append(descriptor)
    return variants[min(variants)] if variants else []


def _unzstd(data: bytes, limit: int) -> bytes:
    with tempfile.TemporaryFile() as packed:
        packed.write(data)
        packed.seek(0)
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(["zstd", "-dc"], stdin=packed, stdout=pipe, stderr=quiet) as zstd:
            assert zstd.stdout
            plain = zstd.stdout.read(limit)
    if zstd.returncode and len(plain) < limit:
        raise TinyxError("a layer's zstd data is damaged")
    return plain


def _decompress(data: bytes, limit: int) -> bytes:
    if data.startswith(GZIP):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limit + 1)
    elif ZSTD.match(data):
        data = _unzstd(data, limit + 1)
    if len(data) > limit:
        raise TinyxError(f"the layers unpack to more than {MAX_BYTES // MIB} MiB")
    return data


class Archive:
    def __init__(self, tar: tarfile.TarFile) -> None:
        self._tar = tar
        members = list(itertools.islice(tar, MAX_FILES + 1))
        if len(members) > MAX_FILES:
            raise TinyxError(f"it has more than {MAX_FILES} files")
        self._members = {member.name.removeprefix("./"): member for member in members}
        # Newer `docker save` archives have both. Its own list has only what the archive holds.
        if "manifest.json" in self._members:
            config, self._layers = self._docker_image()
        elif "index.json" in self._members:
            config, self._layers = self._oci_image()
        else:
            raise TinyxError(
                "it has no index.json or manifest.json (use `docker save`, not `docker export`)"
            )
        self.config = self._json(config)
        platform = [field(self.config, key, str) for key in ("os", "architecture")]
        if platform[0] not in ("", "linux") or platform[1] not in ("", "amd64"):
            raise TinyxError(f"the image is for {'/'.join(platform)}, not linux/amd64")

    def _read(self, name: str, limit: int) -> bytes:
        """Read a member. If its name holds a digest, its content must match."""
        member = self._members.get(name.removeprefix("./"))
        file = self._tar.extractfile(member) if member else None
        if not file:
            raise TinyxError(f"{name} is missing")
        if file.seek(0, io.SEEK_END) > limit:
            raise TinyxError(f"{name} takes more than {limit // MIB} MiB")
        file.seek(0)
        data = file.read()
        if blob := re.fullmatch(r"blobs/(\w+)/(\w+)", name):
            return _verify(data, f"{blob[1]}:{blob[2]}", name)
        if config := re.fullmatch(r"([0-9a-f]{64})\.json", name):
            return _verify(data, f"sha256:{config[1]}", name)
        return data

    def _json(self, name: str) -> Any:
        try:
            value = json.loads(self._read(name, MAX_JSON_BYTES))
            json.dumps(value, ensure_ascii=False).encode()  # This refuses lone surrogates.
        except (ValueError, RecursionError):
            raise TinyxError(f"{name} is not valid JSON") from None
        return value

    def _docker_image(self) -> tuple[str, list[str]]:
        images = self._json("manifest.json")
        if not isinstance(images, list) or len(images) != 1:
            raise TinyxError("manifest.json must list exactly one image")
        return field(images[0], "Config", str), strings(images[0], "Layers")

    def _oci_image(self) -> tuple[str, list[str]]:
        images = {}
        pending = ["index.json"]
        for _ in range(MAX_INDEXES):
            name = pending.pop()
            document = self._json(name)
            if field(document, "config", dict):
                images[name] = document
            pending += map(_blob_name, _for_most_cpus(field(document, "manifests", list)))
            if not pending:
                break
        if pending or len(images) != 1:
            raise TinyxError("it must hold exactly one image for linux/amd64")
        image = images.popitem()[1]
        return _blob_name(image["config"]), list(map(_blob_name, field(image, "layers", list)))

    def layers(self) -> Iterator[bytes]:
        """Yield each layer as a plain tar archive, from the lowest."""
        digests = strings(field(self.config, "rootfs", dict), "diff_ids")
        if len(digests) != len(self._layers):
            raise TinyxError("the config and the manifest differ in their number of layers")
        if len(digests) > MAX_LAYERS:
            raise TinyxError(f"it has more than {MAX_LAYERS} layers")
        left = MAX_BYTES
        for name, digest in zip(self._layers, digests, strict=True):
            layer = _decompress(self._read(name, MAX_BYTES), left)
            left -= len(layer)
            yield _verify(layer, digest, name)
