# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if the kvm image did not boot, or minimize judged an option wrongly."""

import signal
import subprocess
from pathlib import Path

import pytest
from support import attempt, refusal, tinyx

from tinyx import linux_source

FETCH = 'curl -sf -m 20 --noproxy "*" "http://$TINYX_ADDRESS:$TINYX_PORT/cgi-bin/a" | grep hi'


@pytest.fixture
def web(tmp_path: Path) -> Path:
    """A server that needs the kernel to run scripts. Few files depend on the options used here."""
    script = tmp_path / "script"
    script.write_text("#!/bin/sh\nprintf 'Content-Type: text/plain\\r\\n\\r\\nhi'\n")
    script.chmod(0o755)
    words = ["--platform=kvm", "--run=httpd -f", f"--file=/cgi-bin/a={script}", "--ready=80"]
    tinyx("build", *words, "-o", tmp_path / "web")
    return tmp_path / "web"


def test_kvm_image_boots_in_plain_qemu(tmp_path: Path) -> None:
    tinyx("build", "--platform=kvm", "--run=ip address; exit 3", "-o", tmp_path)
    qemu = ["timeout", "300", "qemu-system-x86_64", "-nodefaults", "-display", "none"]
    qemu += ["-serial", f"file:{tmp_path}/console", "-nic", "user,model=virtio-net-pci,restrict=on"]
    assert attempt(*qemu, "-readconfig", tmp_path / "vm.cfg").returncode == 0
    console = (tmp_path / "console").read_text()
    assert "inet 10.0.2.15/24" in console
    assert "the application exited with status 3" in console


@pytest.mark.only_in_test_all
def test_minimize_keeps_only_the_needed_option_and_resumes(web: Path) -> None:
    before = (web / "kernel").read_bytes()
    words: list[str | Path] = ["minimize", web, "RD_GZIP", "CONFIG_BINFMT_SCRIPT", "--test", FETCH]
    with subprocess.Popen(["tinyx", *words], stdout=subprocess.PIPE, text=True) as first:
        assert first.stdout
        line = first.stdout.readline()
        first.send_signal(signal.SIGTERM)
    assert line == "[1/2] RD_GZIP: removed\n"
    assert (web / "kernel").read_bytes() == before

    report = tinyx(*words)
    assert "[1/2] RD_GZIP: removed (from an earlier run)\n" in report
    assert "[2/2] BINFMT_SCRIPT: kept: the test failed\n" in report
    assert 'kernel_without = ["RD_GZIP"]' in report
    assert (web / "kernel").read_bytes() != before


def test_minimize_refuses_what_it_cannot_judge(web: Path) -> None:
    assert "not an on/off option" in refusal("minimize", web, "VIRTIO_TYPO", "--test=true")
    boot = "--boot=echo tinyx: ready; exec sleep 1000"
    message = refusal("minimize", web, "RD_GZIP", boot, "--test=false")
    assert "the test failed, before any option was turned off" in message


@pytest.mark.only_in_test_all
def test_option_that_does_not_stick_is_named(tmp_path: Path) -> None:
    words = ["build", "--platform=kvm", "--run=true", "--kernel-option=NO_SUCH_OPTION"]
    assert "did not stick: NO_SUCH_OPTION=y" in refusal(*words, "-o", tmp_path / "image")


def test_new_series_replaces_the_old(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    source, home = tmp_path / "source", tmp_path / "home"
    for folder in source / "include/xen", home / "patches", home / "abi":
        folder.mkdir(parents=True)
    for name in "noxs_domain.h", "noxs_control.h", "noxs_identity.h", "noxs_conduit.h":
        (home / "abi" / name).touch()
    (source / "old").write_text("upstream\n")
    monkeypatch.setattr(linux_source, "HOME", home)

    adds = "--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+added\n"
    for word, more in ("first", adds), ("second", adds), ("third", ""):
        change = f"--- a/old\n+++ b/old\n@@ -1 +1 @@\n-upstream\n+{word}\n"
        (home / "patches/1.patch").write_text(change + more)
        linux_source.patch(source)
        assert (source / "old").read_text() == f"{word}\n"
        assert (source / "new").exists() == bool(more)
