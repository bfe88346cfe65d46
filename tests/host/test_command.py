# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if the command needed Xen to read a config, or to say that it was misused."""

import json
import re
import subprocess

import pytest
from chaoslab.common import CHECKOUT


def chaos(*words, stdout=subprocess.PIPE):
    command = [CHECKOUT / "build/bin/chaos", *words]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, check=False)


def test_config_opens_nothing_that_it_names(tmp_path):
    config = tmp_path / "web.cfg"
    config.write_text('name = "web"\nkernel = "/absent"\nvif = [ "ip=192.0.2.1" ]\n')
    resolved = json.loads(chaos("config", config, "memory=2G", 'extra=a "b" ü').stdout)
    assert resolved["kernel"] == "/absent"
    assert resolved["memory_mib"] == 2048
    assert resolved["cmdline"] == 'a "b" ü'
    assert resolved["vifs"][0]["bridge"] == "xenbr0"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "no verb"),
        (["\x1b[2J\n"], r'unknown verb "\x1b[2J\x0a"'),
        (["create"], "usage: chaos create FILE"),
        (["create", "-z", "x"], 'no option "-z"'),
        (["list", "--wait"], 'no option "--wait"'),
        (["create", "-p", "--wait", "x"], "not both"),
        (["create", "--wait", "x", "--timeout"], "needs a value"),
        (["create", "--wait", "--timeout", "nan", "x"], "takes seconds"),
        (["create", "--timeout", "1", "x"], "needs --wait"),
        (["shutdown"], "either guests or --all"),
        (["pool"], "add, list or remove"),
        (["pool", "add", "x", "3x"], "whole number"),
    ],
)
def test_misuse_gets_one_line_and_status_2(words, cause):
    done = chaos(*words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


def test_every_verb_has_help():
    verbs = re.findall(r"^  ([a-z]+(?: [a-z]+)?) +[A-Z]", chaos("help").stdout, re.MULTILINE)
    assert {"create", "pool add", "pool remove"} <= set(verbs)
    for verb in verbs:
        assert chaos(*verb.split(), "--help").stdout.startswith(f"usage: chaos {verb}")


def test_machine_without_xen_is_told_so():
    done = chaos("list")
    assert done.returncode == 1
    assert "not a Xen Dom0" in done.stderr


def test_output_that_cannot_be_written_is_a_failure():
    with open("/dev/full", "w") as full:
        done = chaos("config", "/dev/null", stdout=full)
    assert done.returncode == 1
    assert "No space left" in done.stderr


def symbols(*words):
    listing = subprocess.run(["nm", *words], capture_output=True, text=True, check=True).stdout
    return {line.split()[-1].split("@")[0] for line in listing.splitlines() if " " in line}


def test_library_exports_its_header_and_the_command_uses_no_more():
    header = re.sub(r"/\*.*?\*/", "", (CHECKOUT / "libchaos/chaos.h").read_text(), flags=re.DOTALL)
    declared = set(re.findall(r"\b(chaos_\w+)\(", header))
    library = CHECKOUT / "build/lib/libchaos.so.1"
    assert symbols("-D", "--defined-only", library) - {"CHAOS_1"} == declared

    private = symbols("-g", "--defined-only", CHECKOUT / "build/lib/libchaos.a") - declared
    assert not private & symbols("-u", *(CHECKOUT / "build/obj/chaos").glob("*.o"))
    assert not {"exit", "fork", "printf", "puts", "stderr", "signal", "sigaction"} & symbols(
        "-D", "-u", library
    )
