# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if an image lacked what its application needs, or carried what it does not."""

import os
import struct
from pathlib import Path

import pytest
from support import attempt, refusal, settings, tinyx, unpack

from tinyx import mirror
from tinyx.packages import Package, closure

LIBRARIES = "usr/lib/x86_64-linux-gnu"


@pytest.fixture(scope="module")
def redis(tmp_path_factory: pytest.TempPathFactory, no_kernel: str) -> Path:
    folder = tmp_path_factory.mktemp("redis")
    lists = ["--whitelist=netbase", "--blacklist=openssl-provider-legacy"]
    patterns = ["--exclude=/usr/bin/redis-bench*", "--keep=/usr/share/doc/redis-server/copyright"]
    tinyx("build", "redis-server", *lists, *patterns, no_kernel, "-o", folder / "image")
    return unpack(folder / "image", folder / "root")


def test_application_finds_its_libraries(redis: Path) -> None:
    assert "Redis server" in attempt("chroot", redis, "redis-server", "--version").stdout
    assert not (redis / LIBRARIES / "libthread_db.so.1").exists()


def test_package_scripts_have_run_and_the_unit_gives_the_command(redis: Path) -> None:
    owner = (redis / "var/lib/redis").stat().st_uid
    assert f"\nredis:x:{owner}:" in (redis / "etc/passwd").read_text()
    assert (redis / "run/redis").stat().st_uid == owner
    assert {"arg=/usr/bin/redis-server", f"uid={owner}"} <= set(settings(redis))


def test_lists_and_patterns_apply(redis: Path) -> None:
    assert (redis / "etc/services").exists()
    assert not (redis / LIBRARIES / "ossl-modules/legacy.so").exists()
    assert not (redis / "usr/bin/redis-benchmark").exists()
    assert [p.name for p in (redis / "usr/share/doc").glob("*/*")] == ["copyright"]


def test_installation_is_cleaned_away(redis: Path) -> None:
    for path in "var/lib/dpkg", "var/cache/apt", "etc/apt", "usr/bin/perl", "usr/share/man":
        assert not (redis / path).exists(), path
    assert os.readlink(redis / "usr/bin/ls") == "/.tinyx/busybox"
    assert (redis / "etc/resolv.conf").read_text() == ""


def test_size_names_the_packages_and_files(redis: Path) -> None:
    report = tinyx("size", redis.parent / "image")
    size = (redis / LIBRARIES / "libc.so.6").stat().st_size
    assert "MB  redis-tools\n" in report
    assert f"{size / 1e6:.2f} MB  /{LIBRARIES}/libc.so.6\n" in report
    assert "not a tinyx image" in refusal("size", redis)


@pytest.mark.only_in_test_all
def test_own_program_brings_its_libraries(tmp_path: Path, no_kernel: str) -> None:
    tinyx("build", "--file=/own=/usr/bin/tar", "--run=/own", no_kernel, "-o", tmp_path / "a")
    root = unpack(tmp_path / "a", tmp_path / "root")
    assert "GNU tar" in attempt("chroot", root, "/own", "--version").stdout
    message = refusal("build", "--file=/own=/usr/bin/jq", "--run=/own", "-o", tmp_path / "b")
    assert "/own needs libjq" in message


@pytest.mark.only_in_test_all
@pytest.mark.parametrize(
    ("code", "output", "is_whole"),
    [
        ("use strict; use POSIX 'floor'; print floor(2.5);", "2", False),
        ("use Digest::MD5 'md5_hex'; print substr(md5_hex(''), 0, 8);", "d41d8cd9", True),
    ],
)
def test_perl_comes_as_far_as_the_command_uses_it(
    code: str, output: str, is_whole: bool, tmp_path: Path, no_kernel: str
) -> None:
    (tmp_path / "script").write_text(f"#!/usr/bin/perl\n{code}\n")
    (tmp_path / "script").chmod(0o755)
    words = [f"--file=/script={tmp_path}/script", "--run=cd /tmp; /script", no_kernel]
    tinyx("build", "memcached", *words, "-o", tmp_path / "image")
    root = unpack(tmp_path / "image", tmp_path / "root")
    assert attempt("chroot", root, "/script").stdout == output
    assert (root / "usr/share/perl").exists() == is_whole


@pytest.mark.only_in_test_all
def test_packages_capabilities_are_kept(tmp_path: Path, no_kernel: str) -> None:
    tinyx("build", "fping", "--run=fping", no_kernel, "-o", tmp_path / "image")
    listed = (unpack(tmp_path / "image", tmp_path / "root") / ".tinyx/capabilities").read_bytes()
    assert struct.pack("<5I", 0x2000001, 1 << 13, 0, 0, 0) + b"/usr/bin/fping\0" in listed


@pytest.mark.parametrize(
    ("package", "cause"),
    [
        ("ngin.", "packages must be"),
        ("ngi.x", '"ngi.x" is not in Debian'),
        ("netbase", "give --run"),
    ],
)
def test_bad_package_leaves_nothing(package: str, cause: str, tmp_path: Path) -> None:
    mounts = Path("/proc/self/mounts").read_text()
    assert cause in refusal("build", package, "-o", tmp_path / "new/image")
    assert not any(tmp_path.iterdir())
    assert Path("/proc/self/mounts").read_text() == mounts


def test_blacklist_cuts_only_what_nothing_else_needs() -> None:
    packages = [
        Package("app", depends=[["cut"], ["absent", "virtual"]]),
        Package("cut", depends=[["behind"], ["shared"]]),
        Package("real", provides=["virtual"], depends=[["shared"], ["app"]]),
        Package("behind"),
        Package("shared"),
    ]
    kept = closure({package.name: package for package in packages}, packages[:1], ["cut"])
    assert {package.name for package in kept} == {"app", "real", "shared"}


def test_mirror_is_debians_and_not_a_vendors() -> None:
    targets = "http://vendor.test/apt/ trixie main\nhttp://mirror.test/debian/ bookworm main\n"
    assert mirror.pick(targets) == {"trixie": "http://mirror.test/debian/"}
    assert mirror.pick("http://mirror.test/ubuntu/ noble main\n") == {}


@pytest.mark.only_in_test_all
def test_image_holds_only_the_keys_that_were_asked_for(tmp_path: Path, no_kernel: str) -> None:
    words = ["openssh-server", "--whitelist=ssl-cert", "--keep=/etc/ssh/ssh_host_rsa_key"]
    tinyx("build", *words, no_kernel, "-o", tmp_path / "image")
    root = unpack(tmp_path / "image", tmp_path / "root")
    assert [path.name for path in root.glob("etc/ssh/ssh_host_*")] == ["ssh_host_rsa_key"]
    assert not any(root.glob("etc/ssl/private/*"))
    script = (root / ".tinyx/make-keys").read_text()
    assert "openssl req" in script and "ssh-keygen" not in script
