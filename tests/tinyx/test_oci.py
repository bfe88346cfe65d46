# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if a container's files came out changed, or an archive reached outside."""

import bz2
import gzip
import hashlib
import io
import json
import lzma
import random
import struct
import subprocess
import tarfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from support import attempt, refusal, settings, tar, tinyx, unpack

from tinyx import oci, tree
from tinyx.application import Account, account
from tinyx.common import TinyxError
from tinyx.recipe import Recipe

Entry = tuple[str, dict[str, Any]]
CHECKOUT = Path(__file__).parents[2]
NET_RAW = struct.pack("<5I", 0x2000001, 1 << 13, 0, 0, 0)


def file(name: str, content: bytes = b"", **more: int) -> Entry:
    return name, {"content": content, **more}


def capable(name: str, value: bytes) -> Entry:
    text = value.decode(errors="surrogateescape")
    return name, {"pax_headers": {"SCHILY.xattr.security.capability": text}}


def folder(name: str) -> Entry:
    return name, {"type": tarfile.DIRTYPE}


def symlink(name: str, target: object) -> Entry:
    return name, {"type": tarfile.SYMTYPE, "linkname": str(target)}


def hard_link(name: str, target: object) -> Entry:
    return name, {"type": tarfile.LNKTYPE, "linkname": str(target)}


def layer(*entries: Entry) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, fields in entries:
            member, content = tarfile.TarInfo(name), fields.get("content", b"")
            for key in fields.keys() - {"content"}:
                setattr(member, key, fields[key])
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def digest(data: bytes) -> str:
    return "sha256:" + hashlib.sha256(data).hexdigest()


ARM = {"digest": digest(b"absent"), "platform": {"os": "linux", "architecture": "arm64"}}


def zstd(data: bytes) -> bytes:
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def layout(layers: list[bytes], **fields: object) -> dict[str, bytes]:
    """Return an OCI archive's files. The layers take turns at each kind of compression."""
    files = {}

    def blob(data: bytes) -> dict[str, str]:
        files["blobs/" + digest(data).replace(":", "/")] = data
        return {"digest": digest(data)}

    config = {"config": {"Cmd": ["true"]}, "rootfs": {"diff_ids": list(map(digest, layers))}}
    manifest = {
        "config": blob(json.dumps(config | fields).encode()),
        "layers": [blob((bytes, gzip.compress, zstd)[n % 3](d)) for n, d in enumerate(layers)],
    }
    index = {"manifests": [ARM, blob(json.dumps(manifest).encode())]}
    return files | {"index.json": json.dumps(index).encode()}


def build(tmp_path: Path, no_kernel: str, files: dict[str, bytes]) -> Path:
    (tmp_path / "oci.tar").write_bytes(tar(files))
    tinyx("build", "--oci", tmp_path / "oci.tar", no_kernel, "-o", tmp_path / "image")
    return unpack(tmp_path / "image", tmp_path / "root")


def load(tmp_path: Path, archive: bytes) -> tree.Tree:
    (tmp_path / "oci.tar").write_bytes(archive)
    return oci.load(tmp_path / "oci.tar", Recipe())[0]


def test_layers_whiteouts_links_and_owners(tmp_path: Path, no_kernel: str) -> None:
    layers = [
        layer(file("a/old"), file("b/gone"), file("b/stays"), file("c/deep/x"), symlink("d", "b")),
        layer(file("a/new"), file("a/.wh..wh..opq"), file("b/.wh.gone"), file("c", b"now a file")),
        layer(
            file("d/.wh..wh..opq"),
            folder("d"),
            file("one", b"same", uid=12, gid=34, mode=0o4750),
            hard_link("two", "one"),
            file(".wh.one"),
            file("TRAILER!!!"),
        ),
    ]
    root = build(tmp_path, no_kernel, layout(layers))
    assert [sorted(p.name for p in (root / name).iterdir()) for name in "abd"] == [
        ["new"],
        ["stays"],
        [],
    ]
    assert (root / "c").read_bytes() == b"now a file"
    status = (root / "two").stat()
    assert (status.st_uid, status.st_gid, status.st_mode & 0o7777) == (12, 34, 0o4750)
    assert (root / "one").samefile(root / "two") and (root / "two").read_bytes() == b"same"
    assert (root / "TRAILER!!!").exists()


@pytest.mark.parametrize("form", ["oci-archive", "docker-archive"])
def test_archives_of_real_tools(form: str, tmp_path: Path, no_kernel: str) -> None:
    made, copy = tmp_path / "made.tar", tmp_path / "copy.tar"
    assert attempt(CHECKOUT / "tests/system/linux/images/make-oci", made).returncode == 0
    skopeo = ["skopeo", "--insecure-policy", f"--tmpdir={tmp_path}", "copy"]
    assert attempt(*skopeo, f"oci-archive:{made}", f"{form}:{copy}").returncode == 0
    tinyx("build", "--oci", copy, no_kernel, "-o", tmp_path / "image")
    root = unpack(tmp_path / "image", tmp_path / "root")
    assert [path.name for path in (root / "srv").iterdir()] == ["added"]
    wanted = {"uid=1234", "gid=4321", "workdir=/srv", "env=GREETING=x; y", "ready=listen"}
    assert wanted <= set(settings(root))
    assert settings(root)[-3:-1] == ["arg=/init", 'arg=a "b" $(id)']
    assert NET_RAW + b"/opt/ping\0" in (root / ".tinyx/capabilities").read_bytes()


@pytest.mark.parametrize(
    ("variants", "chosen"),
    [(["v3", ""], ""), (["v1", "v2"], "v1"), (["v4", "v2", "v3"], "v2"), (["v3"], "v3")],
)
def test_variant_for_the_most_cpus_is_chosen(
    variants: list[str], chosen: str, tmp_path: Path, no_kernel: str
) -> None:
    files: dict[str, bytes] = {}
    manifests = []
    for variant in variants:
        files |= layout([layer(file("variant", variant.encode()))])
        platform = {"os": "linux", "architecture": "amd64", "variant": variant}
        manifests.append(json.loads(files["index.json"])["manifests"][1] | {"platform": platform})
    files["index.json"] = json.dumps({"manifests": manifests}).encode()
    assert (build(tmp_path, no_kernel, files) / "variant").read_text() == chosen


def test_capabilities_are_those_of_the_last_layer(tmp_path: Path, no_kernel: str) -> None:
    # This one is not UTF-8, and is from a build in a user namespace.
    namespaced = struct.pack("<6I", 0x3000001, 0xFF, 0, 0, 0, 100_000)
    lower = layer(capable("a", NET_RAW), capable("b", namespaced), hard_link("c", "b"))
    root = build(tmp_path, no_kernel, layout([lower, layer(file("a"), file(".wh.b"))]))
    listed = (root / ".tinyx/capabilities").read_bytes()
    assert struct.pack("<5I", 0x2000001, 0xFF, 0, 0, 0) + b"/c\0" in listed
    assert b"/a\0" not in listed and b"/b\0" not in listed


@pytest.mark.parametrize(
    ("spec", "wanted"),
    [
        ("", Account(0, 0, [], "/")),
        ("web", Account(5, 6, [7], "/srv")),
        ("5", Account(5, 6, [7], "/srv")),
        ("web:staff", Account(5, 7, [], "/srv")),
        ("9:8", Account(9, 8, [], "/")),
    ],
)
def test_users_by_name_and_number(spec: str, wanted: Account) -> None:
    files = tree.Tree()
    files.put("/etc/passwd", tree.file(b"junk\nweb:x:5:6::/srv:/bin/sh\n", ""))
    files.put("/etc/group", tree.file(b"staff:x:7:other,web\n", ""))
    assert account(files, spec) == wanted


def test_links_lead_nowhere_outside(tmp_path: Path, no_kernel: str) -> None:
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "mine").write_text("mine")
    layers = [
        layer(symlink("abs", outside), symlink("up", f"{'../' * 20}{outside}")),
        layer(file("abs/a"), file("up/b"), file("abs/.wh.mine"), file(f"{outside}/c")),
        layer(symlink(".tinyx", outside), symlink("etc/passwd", outside / "mine")),
    ]
    root = build(tmp_path, no_kernel, layout(layers))
    assert {path.name: path.read_text() for path in outside.iterdir()} == {"mine": "mine"}
    assert {path.name for path in (root / outside.relative_to("/")).iterdir()} == {"a", "b", "c"}


GOOD = layer(file("a", b"content" * 1000))
BAD = {
    "not a tar archive": b"junk",
    "damaged": tar(layout([GOOD]))[:4000],
    "no index.json": GOOD,
    "not valid JSON": tar({"index.json": b"[" * 100_000}),
    "is missing": tar({"index.json": layout([GOOD])["index.json"]}),
    "is not a SHA-256": tar({"index.json": b'{"manifests": [{"digest": "sha256:../../x"}]}'}),
    "does not match its digest": tar(layout([GOOD])).replace(b"content", b"changed"),
    "match its digest": tar(layout([GOOD], rootfs={"diff_ids": [digest(b"")]})),
    "number of layers": tar(layout([GOOD], rootfs={})),
    "exactly one image": tar({"manifest.json": b"[{}, {}]"}),
    "not linux/amd64": tar(layout([GOOD], os="linux", architecture="arm64")),
    "wrong type": tar(layout([GOOD], config={"Cmd": "true"})),
    "give --run": tar(layout([GOOD], config=None)),
    "holds a NUL": tar(layout([GOOD], config={"Cmd": ["true", "\0uid=0"]})),
    'no user "\\x1b[2J"': tar(layout([GOOD], config={"Cmd": ["true"], "User": "\x1b[2J"})),
    "cut short": tar(layout([GOOD[:2000]])),
    "points outside": tar(layout([layer(file("a/../../x"))])),
    "no such file": tar(layout([layer(hard_link("a", "/etc/passwd"))])),
    "whiteout of nothing": tar(layout([layer(file("a/.wh..."))])),
    "too many levels": tar(layout([layer(symlink("a", "a"), file("a/b"))])),
    "not a folder": tar(layout([layer(file("a"), file("a/b"))])),
    "too long": tar(layout([layer(file("a" * 256))])),
    "folders deep": tar(layout([layer(file("a/" * 200 + "b"))])),
    "the archive is damaged": layer(file("a"), file("a" * (2 << 20))),
    "layer 1 is damaged": tar(layout([layer(file("a"), file("b"))[:512] + b"junk" * 128])),
    "it is not a tar archive": tar(layout([b"junk" * 1000])),
    "layer 2 does not match": tar(layout([GOOD, GOOD])).replace(
        b"\x1f\x8b\x08\0", b"\x1f\x8b\x08\1"
    ),
    "no image for linux/amd64": tar({"index.json": json.dumps({"manifests": [ARM]}).encode()}),
    "not a container image": tar(layout([], rootfs=None)),
    "more than 256 layers": tar({"manifest.json": json.dumps([{"Layers": ["a"] * 257}]).encode()}),
    "outside the image": tar({"manifest.json": b'[{"Config": "../config"}]'}),
    "more than 128 KiB": tar(layout([GOOD], config={"Cmd": ["a" * 1024] * 128})),
    "unknown stop signal": tar(layout([GOOD], config={"StopSignal": "SIGSOON"})),
    "attributes of": tar(layout([layer(capable("a", bytes(8 << 10)))])),
    "damaged capabilities": tar(layout([layer(capable("a", b"junk"))])),
    "out of range": tar(layout([layer(file("a", uid=1 << 32))])),
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_archive_is_refused(cause: str, tmp_path: Path, no_kernel: str) -> None:
    (tmp_path / "bad.tar").write_bytes(BAD[cause])
    message = refusal("build", "--oci", tmp_path / "bad.tar", no_kernel, "-o", tmp_path / "image")
    assert cause in message.replace(str(tmp_path), "")
    assert [path.name for path in tmp_path.iterdir()] == ["bad.tar"]


@pytest.mark.parametrize("before", [1, 2], ids=["gzip", "zstd"])
def test_bomb_stops_at_the_limit(
    before: int, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(oci, "MAX_BYTES", 1 << 20)
    layers = [GOOD] * before + [layer(file("zeros", bytes(8 << 20)))]
    (tmp_path / "bomb.tar").write_bytes(tar(layout(layers)))
    with pytest.raises(TinyxError, match="unpack to more than 1 MiB"):
        oci.load(tmp_path / "bomb.tar", Recipe())


@pytest.mark.parametrize(
    "upper", [[file(".wh.a"), folder("a/c")], [folder("a/c"), folder("a")]], ids=["gone", "folder"]
)
def test_layer_does_not_reach_through_a_link_that_it_removes(
    upper: list[Entry], tmp_path: Path
) -> None:
    lower = layer(file("b/c", b"kept"), symlink("a", "b"))
    assert load(tmp_path, tar(layout([lower, layer(*upper)]))).text("/b/c") == "kept"


def older_docker_save(layers: list[bytes]) -> bytes:
    """A layer that comes again is a link to the first."""
    config = {"config": {"Cmd": ["true"]}, "rootfs": {"diff_ids": list(map(digest, layers))}}
    text = json.dumps(config).encode()
    name = digest(text).removeprefix("sha256:") + ".json"
    names = [f"{number}/layer.tar" for number in range(len(layers))]
    entries = [
        file(path, data)
        if names[layers.index(data)] == path
        else symlink(path, "../" + names[layers.index(data)])
        for path, data in zip(names, layers, strict=True)
    ]
    listing = json.dumps([{"Config": name, "Layers": names}]).encode()
    return layer(*entries, file(name, text), file("manifest.json", listing))


def newer_docker_save(layers: list[bytes]) -> bytes:
    files = layout(layers)
    config, *blobs, _, _ = files
    listing = json.dumps([{"Config": config, "Layers": blobs}]).encode()
    return tar(files | {"index.json": b"{}", "manifest.json": listing})


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zstd, lzma.compress, bz2.compress])
@pytest.mark.parametrize("save", [older_docker_save, newer_docker_save])
def test_docker_save_in_each_layout(
    save: Callable[[list[bytes]], bytes], pack: Callable[[bytes], bytes], tmp_path: Path
) -> None:
    first = layer(file("a", b"first"))
    files = load(tmp_path, pack(save([first, layer(file("a"), file("b", b"second")), first])))
    assert (files.text("/a"), files.text("/b")) == ("first", "second")


def test_layers_without_padding_or_content(tmp_path: Path) -> None:
    layers = [layer(file("a", b"short"))[:517], b"", bytes(1024), b""]
    assert load(tmp_path, tar(layout(layers))).text("/a") == "short"


def test_names_keep_their_bytes(tmp_path: Path) -> None:
    names = ["e\u0301", "\u00e9", "\udcff", " a\nb=c ", "n" * 255]
    entries = [file(name, tree.encode(name)) for name in names] + [symlink("link", names[0])]
    files = load(tmp_path, tar(layout([layer(*entries)])))
    assert [files.text(f"/{name}") for name in [*names, "link"]] == [*names, names[0]]


def test_sparse_file_gets_its_holes_back(tmp_path: Path) -> None:
    with (tmp_path / "holes").open("wb") as holes:
        holes.seek(1 << 20)
        holes.write(b"middle")
        holes.truncate(3 << 20)
    command = ["tar", "--sparse", "--format=pax", "-C", str(tmp_path), "-c", "holes"]
    packed = subprocess.run(command, capture_output=True, check=True).stdout
    assert len(packed) < 1 << 20
    node = load(tmp_path, tar(layout([packed]))).get("/holes")
    assert node and node.data == (tmp_path / "holes").read_bytes()


def random_layer(choices: random.Random) -> bytes:
    def path() -> str:
        return "/".join(choices.choices(["a", "b", "c"], k=choices.randint(1, 3)))

    makers: list[Callable[[], Entry]] = [
        lambda: file(path(), choices.randbytes(choices.randrange(600))),
        lambda: folder(path()),
        lambda: symlink(path(), choices.choice(["", "/", "../"]) + path()),
        lambda: hard_link(path(), path()),
        lambda: file(f"{path()}/.wh.{choices.choice(['a', 'b', '.wh..opq'])}"),
    ]
    data = bytearray(layer(*(choices.choice(makers)() for _ in range(choices.randrange(5)))))
    if choices.random() < 0.2:
        data[choices.randrange(2048)] = choices.randrange(256)
    return bytes(data)


def test_random_layers_give_a_tree_or_one_message(tmp_path: Path) -> None:
    choices, trees = random.Random(1), 0
    for _ in range(100):
        try:
            load(tmp_path, tar(layout([random_layer(choices), random_layer(choices)])))
            trees += 1
        except TinyxError as error:
            assert "\n" not in str(error) and "status" not in str(error)
    assert 10 < trees < 90
