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
        (["create"], "usage: chaos create FILE"),
        (["create", "-z", "x"], 'no option "-z"'),
        (["list", "--wait"], 'no option "--wait"'),
        (["create", "-p", "--wait", "x"], "not both"),
        (["create", "--wait", "x", "--timeout"], "needs a value"),
        (["create", "--wait", "--timeout", "nan", "x"], "takes seconds"),
        (["create", "--timeout", "1", "x"], "needs --wait"),
        (["create", "-f"], "needs a value"),
        (["create", "-c", "--json", "x"], "without --wait and --json"),
        (["create", "--raw", "x"], "needs -c"),
        (["create", "-V", "x"], "create -V is not supported: guests have only a text console"),
        (["list", "--numa"], "list --numa is not supported"),
        (["rename", "x"], "usage: chaos rename GUEST NAME"),
        (["top", "-d", "soon"], "takes seconds"),
        (["top", "-i", "0"], "above 0"),
        (["pool"], "add, list or remove"),
        (["pool", "add", "x", "3x"], "whole number"),
    ],
)
def test_misuse_gets_one_line_and_status_2(words, cause):
    done = chaos(*words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "no verb"),
        (["\x1b[2J\n"], r'unknown verb "\x1b[2J\x0a"'),
        (["lsit"], 'did you mean "list"?'),
        (["vcpu_lits"], 'did you mean "vcpu-list"?'),
        (["x" * 100], 'see "chaos help"'),
        (["re"], "unknown verb"),
        (["mem"], "unknown verb"),
        (["-N", "create", "x"], "--dryrun"),
        (["shutdown"], "either guests or --all"),
        (["reboot", "-a", "x"], "either guests or --all"),
    ],
)
def test_what_xl_fails_with_status_1_gets_one_line(words, cause):
    done = chaos(*words)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert cause in done.stderr


def test_dry_run_finds_the_file_among_the_settings(tmp_path):
    config = tmp_path / "a=b.cfg"
    config.write_text('name = "web"\nmemory = 8\n')
    for words in (
        ["create", "-n", "memory=16", config],
        ["-vv", "cr", "-qn", "-f", config, "memory=16"],
        ["create", "--dryrun", "name=web", "memory=16"],
    ):
        resolved = json.loads(chaos(*words).stdout)
        assert (resolved["name"], resolved["memory_mib"]) == ("web", 16)
        assert resolved["c_info"] == {"name": "web"}


def verbs():
    found = re.findall(r"^  ([-a-z0-9]+(?: [a-z]+)?) +[A-Z]", chaos("help").stdout, re.MULTILINE)
    assert {"create", "pool add", "vcpu-pin"} <= set(found)
    return found


def documented_verbs():
    """Return the status that docs/reference/xl.md gives each verb."""
    table = (CHECKOUT / "docs/reference/xl.md").read_text()
    rows = re.findall(r"^\| (`.*?`) \| (\w+)[^|]* \|", table, re.MULTILINE)
    return {verb: status for names, status in rows for verb in re.findall(r"`(.*?)`", names)}


def test_every_verb_has_help():
    for verb in verbs():
        assert chaos(*verb.split(), "--help").stdout.startswith(f"usage: chaos {verb}")
        assert chaos("help", *verb.split()).stdout.startswith(f"usage: chaos {verb}")


def test_an_abbreviation_of_the_first_release_keeps_its_meaning():
    assert chaos("help", "i").stdout.startswith("usage: chaos info")


def test_docs_list_the_verbs_that_there_are():
    lacking = "Refused", "Handed"
    offered = {verb for verb, status in documented_verbs().items() if status not in lacking}
    assert offered == {verb.split()[0] for verb in verbs()}


def test_xl_verbs_that_chaos_lacks_are_refused_by_name():
    refused = [verb for verb, status in documented_verbs().items() if status == "Refused"]
    assert "pci-attach" in refused
    for verb in refused:
        done = chaos(verb, "x")
        assert done.returncode == 1
        assert done.stderr.startswith(f"chaos: xl's {verb} is not supported: ")


def test_verbs_for_the_host_are_for_xens_own_xl():
    handed = [verb for verb, status in documented_verbs().items() if status == "Handed"]
    assert "dmesg" in handed
    for verb in *handed, "debug":
        done = chaos(verb)
        assert done.returncode == 1
        assert "this is for Xen's own xl" in done.stderr


def test_doctor_needs_no_xen():
    done = chaos("doctor", "--json")
    first = json.loads(done.stdout)[0]
    assert (done.returncode, first["subject"], first["verdict"]) == (1, "xen", "fault")
    assert first["remedy"] in chaos("doctor").stdout


def test_machine_without_xen_is_told_so():
    done = chaos("list")
    assert done.returncode == 1
    assert "not a Xen Dom0" in done.stderr


def test_output_that_cannot_be_written_is_a_failure():
    with open("/dev/full", "w") as full:
        done = chaos("config", "/dev/null", stdout=full)
    assert done.returncode == 1
    assert "No space left" in done.stderr


def test_failure_to_write_is_json_with_json():
    with open("/dev/full", "w") as full:
        done = chaos("config", "/dev/null", "--json", stdout=full)
    assert done.returncode == 1
    assert "No space left" in json.loads(done.stderr)["message"]


def symbols(*words):
    listing = subprocess.run(["nm", *words], capture_output=True, text=True, check=True).stdout
    return {line.split()[-1].split("@")[0] for line in listing.splitlines() if " " in line}


def test_library_exports_its_header_and_the_command_uses_no_more():
    header = re.sub(r"/\*.*?\*/", "", (CHECKOUT / "libchaos/chaos.h").read_text(), flags=re.DOTALL)
    declared = set(re.findall(r"\b(chaos_\w+)\(", re.sub(r"typedef .*", "", header)))
    library = CHECKOUT / "build/lib/libchaos.so.1"
    assert symbols("-D", "--defined-only", library) - {"CHAOS_1"} == declared

    private = symbols("-g", "--defined-only", CHECKOUT / "build/lib/libchaos.a") - declared
    assert not private & symbols("-u", *(CHECKOUT / "build/obj/chaos").glob("*.o"))
    assert not {"exit", "fork", "printf", "puts", "stderr", "signal", "sigaction"} & symbols(
        "-D", "-u", library
    )
