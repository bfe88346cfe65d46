# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if plain make needed the lab, ignored its settings, or hid what it lacks."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from chaoslab.common import CHECKOUT

ENVIRONMENT = {"PATH": "/usr/bin"}
CLANG = max(Path("/usr/bin").glob("clang-[0-9]*")).name
PREFIX = "/opt/chaos"


def run(*command, **options):
    options = {"env": ENVIRONMENT, "capture_output": True, "text": True} | options
    return subprocess.run(command, check=False, **options)


def output(*command, **options):
    done = run(*command, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def files(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if not path.is_dir()}


@pytest.fixture
def source(tmp_path):
    """A copy of the checkout, in which any use of the lab fails and leaves a trace."""
    copy = tmp_path / "source"
    shutil.copytree(CHECKOUT, copy, ignore=shutil.ignore_patterns(".git", "build"))
    for name in "enter", "run", "tool":
        (copy / "lab" / name).write_text(f"#!/bin/sh\ntouch {copy}/used-the-lab; exit 1\n")
    yield copy
    assert not (copy / "used-the-lab").exists()


@pytest.mark.only_in_test_all
def test_clang_builds_installs_and_uninstalls_with_debians_flags(source, tmp_path):
    root = tmp_path / "root"
    flags = dict(line.split("=", 1) for line in output("dpkg-buildflags").splitlines())
    # -Og compiles in half the time.
    flags["CFLAGS"] += " -Og -frecord-command-line"
    settings = [f"{name}={flags[name]}" for name in ("CFLAGS", "CPPFLAGS", "LDFLAGS")]
    make = ["make", "-C", source, f"CC={CLANG}", f"PREFIX={PREFIX}", f"DESTDIR={root}", *settings]
    output(*make, f"-j{os.cpu_count()}")
    output(*make, "install")

    tree = root / PREFIX[1:]
    programs = {"bin/chaos", "sbin/chaosd", "sbin/chaos-netd", "sbin/xendevd", "lib/libchaos.so.1"}
    assert programs | {"bin/tinyx", "include/chaos.h", "lib/pkgconfig/chaos.pc"} <= files(tree)
    assert "rx_stall_timeout_msecs=0" in (tree / "lib/modprobe.d/chaos.conf").read_text()
    assert {path.name for path in root.iterdir()} == {"etc", "opt"}
    for program in programs:
        recorded = output("readelf", "--string-dump=.GCC.command.line", tree / program)
        assert "clang" in recorded and "-Og" in recorded
    unit = (tree / "lib/systemd/system/chaosd.service").read_text()
    assert f"ExecStart={PREFIX}/sbin/chaosd" in unit
    assert run("grep", "-rlI", root, root).stdout == ""
    (tmp_path / "a.cfg").write_text('name = "a"\nkernel = "/k"\n')
    assert '"/k"' in output(tree / "bin/chaos", "config", tmp_path / "a.cfg")
    assert "usage" in output(tree / "bin/tinyx", "--help")

    settings = root / "etc/chaos/chaosd.conf"
    settings.write_text("# The operator's own\n")
    (tree / "bin/other").touch()
    output(*make, "install")
    output(*make, "uninstall")
    assert files(tree) == {"bin/other"}
    assert settings.read_text() == "# The operator's own\n"


def test_a_warning_stops_only_the_projects_own_builds(source):
    make = ["make", "-C", source, "CFLAGS=-Wpadded", "build/obj/libchaos/api/host.o"]
    assert run(*make, env=ENVIRONMENT | {"CHAOS_IN_BUILD_ROOT": "1"}).returncode != 0
    done = run(*make)
    assert done.returncode == 0 and "warning" in done.stderr


def test_each_missing_header_is_named_with_its_package(source, tmp_path):
    include = tmp_path / "include"
    include.mkdir()
    for path in Path("/usr/include").iterdir():
        if path.name not in ("xenctrl.h", "json-c"):
            (include / path.name).symlink_to(path)
    done = run("make", "-C", source, "-j4", f"CPPFLAGS=-nostdinc -isystem {include}")
    assert done.returncode != 0
    assert done.stderr.splitlines()[:-1] == [
        "xenctrl.h is missing: it is in libxen-dev.",
        "json-c/json.h is missing: it is in libjson-c-dev.",
        "On Debian 13, run: apt install libxen-dev libjson-c-dev",
    ]


def test_a_missing_compiler_is_named(source):
    assert "compiler no-cc is missing" in run("make", "-C", source, "CC=no-cc").stderr


def test_the_lists_of_dependencies_are_right_and_agree():
    needed = re.findall(r"^(\S+\.h) (\S+)$", (CHECKOUT / "mk/dependencies").read_text(), re.M)
    for header, package in needed:
        assert f"/{header}\n" in output("dpkg-query", "--listfiles", package)
    packages = {package for _, package in needed} - {"libc6-dev"}
    for name in "debian/control", "docs/getting-started/install.md":
        assert packages <= set(re.findall(r"[\w-]+-dev", (CHECKOUT / name).read_text())), name
