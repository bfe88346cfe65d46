# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if the lab passed a script that failed, hung or crashed its host."""

import shutil
import subprocess

import pytest
from chaoslab import series
from chaoslab.common import CHECKOUT


def lab(tmp_path, script, *options):
    (tmp_path / "script").write_text(script)
    command = [CHECKOUT / "lab/run", "--no-linux", *options, tmp_path / "script"]
    return subprocess.run(command, capture_output=True, timeout=1500, check=False)


def test_status_output_and_share_come_through(tmp_path):
    share = tmp_path / "a, b"
    share.mkdir()
    (share / "in").write_bytes(b"\x00\x1e\xff\r\nno newline")
    script = """cat /share/in; echo complaint >/dev/stderr; sleep 1000 &
        ip -4 -brief address show xenbr0 >/share/out; ip route show default >>/share/out
        for tool in xl ping losetup pgrep curl dig; do command -v $tool >/dev/null || exit 1; done
        exit 42"""
    done = lab(tmp_path, script, "--share", share, "--memory", "1024", "--clock", "counted")
    assert done.returncode == 42, done.stderr
    assert done.stdout == (share / "in").read_bytes()
    assert done.stderr.endswith(b"complaint\n")
    assert (share / "out").read_text().split()[2:] == ["198.18.0.1/16"]


@pytest.mark.only_in_test_all
def test_host_is_like_a_server(tmp_path):
    script = """nproc; grep -cw avx2 /proc/cpuinfo; cat /proc/sys/net/ipv6/conf/default/disable_ipv6
        cut -d : -f 1 /sys/devices/system/cpu/vulnerabilities/spectre_v2
        xl dmesg | grep -o 'BTI-Thunk: RETPOLINE'"""
    done = lab(tmp_path, script, "--cpus", "3", "--clock", "counted")
    assert done.stdout == b"3\n3\n0\nMitigation\nBTI-Thunk: RETPOLINE\n", done.stderr


@pytest.mark.only_in_test_all
def test_panic_has_its_own_status(tmp_path):
    done = lab(tmp_path, "echo c >/proc/sysrq-trigger")
    assert done.returncode == 123
    assert b"Kernel panic" in done.stderr


@pytest.mark.only_in_test_all
def test_two_hosts_share_a_segment_and_a_crash_of_the_peer_ends_the_run(tmp_path):
    script = """printf 'in\\0put' | on peer sh -c 'cat; uname -n; echo "$0" >&2; exit 7' 'a  b'
        echo "status $?"
        on peer ping -qc 1 -W 60 198.18.0.1 >/dev/null && echo joined
        ip link set eth2 down
        on peer on lab ping -qc 1 -W 1 peer >/dev/null || echo "cut $?"
        on peer sh -c 'echo c >/proc/sysrq-trigger'"""
    done = lab(tmp_path, script, "--hosts", "2", "--memory", "1024")
    assert done.stdout == b"in\0putpeer\nstatus 7\njoined\ncut 2\n", done.stderr
    assert b"a  b\n" in done.stderr
    assert b"crashed on peer" in done.stderr
    assert done.returncode == 123


def test_time_out_has_its_own_status(tmp_path):
    done = lab(tmp_path, "sleep 1000", "--timeout", "2")
    assert done.returncode == 124
    assert b"timed out after 2 s" in done.stderr
    assert done.stderr.count(b" CPL=") == 5


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--xen", "stock", "--xenstore", "off"], b"needs --xenstore on"),
        (["--memory", "99999999"], b"more than this machine"),
        (["--hosts", "2", "--clock", "counted"], b"needs --clock real"),
        (["--hosts", "2", "--init", "systemd"], b"needs --init minimal"),
        (["--setup", "/dev/null"], b"needs --init systemd"),
        (["--uefi"], b"needs --init systemd"),
        (["--cpus", "0"], b"from 1 to 16"),
        (["--numa", "2", "--cpus", "3"], b"multiples of --numa"),
        (["--dom0-memory", "4096"], b"less than --memory"),
        (["--dom0-memory", "all", "--init", "systemd"], b"needs --init minimal"),
        (["--share", "/absent"], b"not a folder"),
        (["--clock", "fast"], b"invalid choice"),
    ],
)
def test_bad_option_is_a_lab_that_did_not_start(tmp_path, options, cause):
    done = lab(tmp_path, "true", *options)
    assert done.returncode == 125
    assert cause in done.stderr
    assert done.stderr.count(b"\n") == 1


@pytest.mark.only_in_test_all
def test_series_survives_opening_and_saving(tmp_path, monkeypatch):
    originals = {patch.name: patch.read_text() for patch in series.HYPERVISOR.patches()}
    for folder in "hypervisor-patches", "noxs-abi":
        shutil.copytree(CHECKOUT / folder, tmp_path / folder)
    monkeypatch.setattr(series, "CHECKOUT", tmp_path)
    series.HYPERVISOR.open()

    (series.HYPERVISOR.tree / "xen/new.c").write_text("int added;\n")
    with pytest.raises(series.LabError, match="not committed"):
        series.HYPERVISOR.save()
    for words in ["add", "xen/new.c"], ["commit", "-qm", "Add one"]:
        subprocess.run([*series.GIT, "-C", series.HYPERVISOR.tree, *words], check=True)
    series.HYPERVISOR.save()

    *kept, added = series.HYPERVISOR.patches()
    assert {patch.name: changes(patch.read_text()) for patch in kept} == {
        name: changes(text) for name, text in originals.items()
    }
    assert "+int added;" in added.read_text()
    shutil.rmtree(series.HYPERVISOR.tree)


def changes(patch):
    """Leave out the hashes and line numbers, which move with Debian's uploads."""
    return [line for line in patch.splitlines() if not line.startswith(("index ", "@@", " "))]
