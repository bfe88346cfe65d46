# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if Tab offered what chaos does not take, or turned a guest's name into code."""

import json
import os
import pty
import re
import select
import subprocess

import pytest
from chaoslab.common import CHECKOUT
from test_manual import chaos_flags, chaos_verbs

CHAOS = CHECKOUT / "build/bin/chaos"
SCRIPT = CHECKOUT / "chaos/completion.bash"
HOSTILE = [
    "a$(touch owned)",
    "b`touch owned`",
    "c; touch owned #",
    "d'; touch owned; '",
    'e"; touch owned; "',
    "f\\",
    'g\\\\"\\x',
    "h *?[a]{1,2}~ !! &|<>",
    "i:j=k@l",
    "jü  wide ",
    "k!",
]


@pytest.fixture
def folder(tmp_path):
    """Has a `chaos` that lists the guests of guests.json, and prints the words of a destroy."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/chaos").write_text(
        f"""#!/bin/bash
        case $1 in
        list) cat {tmp_path}/guests.json ;;
        destroy | create) printf '<%s>' "${{@:2}}"; echo '<end>' ;;
        *) exec {CHAOS} "$@" ;;
        esac"""
    )
    (tmp_path / "bin/chaos").chmod(0o755)
    have_guests(tmp_path, ["Domain-0", "web", "web2", "-a", None, "bell\a"])
    return tmp_path


def have_guests(folder, names):
    guests = [{"name": name, "id": id} for id, name in enumerate(names)]
    (folder / "guests.json").write_text(json.dumps(guests, indent=2, ensure_ascii=False))


def environment(folder):
    return {"PATH": f"{folder}/bin:{os.defpath}", "LC_ALL": "C.UTF-8", "TERM": "dumb"}


def offered(folder, line):
    script = f"""set -u; . {SCRIPT}; compopt() {{ echo FILES; }}
        COMP_LINE=$1 COMP_POINT=${{#1}}; _chaos chaos "${{1##*[ =]}}"
        printf '%s\\n' "${{COMPREPLY[@]}}" """
    command = ["bash", "-c", script, "bash", f"chaos {line}"]
    done = subprocess.run(command, env=environment(folder), capture_output=True, text=True)
    assert done.stderr == ""
    return set(done.stdout.split())


def typed(folder, lines):
    """The words that chaos gets when each line is typed into an interactive bash."""
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        ["bash", "--rcfile", SCRIPT, "-i"],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        cwd=folder,
        env=environment(folder) | {"INPUTRC": os.devnull, "HISTFILE": os.devnull},
        start_new_session=True,
    ) as shell:
        try:
            return [answer(ours, line) for line in lines]
        finally:
            shell.kill()
            os.close(ours)
            os.close(theirs)


def answer(terminal, line):
    os.write(terminal, f"chaos {line}\n".encode())
    shown = b""
    while b"<end>" not in shown:
        assert select.select([terminal], [], [], 30)[0], shown
        shown += os.read(terminal, 4096)
    return re.findall(r"\n\r?(<.*)<end>", shown.decode())[-1]


def test_every_verb_is_offered(folder):
    verbs = chaos_verbs()
    assert offered(folder, "") == {verb.split()[0] for verb in verbs} | {"help"}
    assert offered(folder, "pool ") == {verb[5:] for verb in verbs if verb.startswith("pool ")}


def test_every_flag_of_every_verb_is_offered(folder):
    for verb in chaos_verbs():
        assert offered(folder, f"{verb} -") == chaos_flags(verb) | {"--help"}, verb


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("--v", "--version"),
        ("-v vcpu-p", "vcpu-pin"),
        ("help pool r", "remove"),
        ("help destroy ", ""),
        ("bogus ", ""),
        ("destroy ", "Domain-0 web web2"),
        ("des web w", "web web2"),
        ("destroy -- -", "-a"),
        ("shutdown -w --timeout ", ""),
        ("shutdown -w --timeout 5 w", "web web2"),
        ("console web ", ""),
        ("rename web ", ""),
        ("domid w", "web web2"),
        ("domname ", "0 1 2 3 4 5"),
        ("top ", ""),
        ("create ", "FILES"),
        ("create -f ", "FILES"),
        ("create --defconfig=", "FILES"),
        ("create web.cfg ", ""),
        ("create web.cfg name=a kernel=", "FILES"),
        ("save -c w", "web web2"),
        ("save web ", "FILES"),
        ("pool add ", "FILES"),
        ("pool add web.cfg ", ""),
    ],
)
def test_each_place_gets_its_own_kind_of_word(folder, line, wanted):
    assert offered(folder, line) == set(wanted.split())


def test_a_host_without_xen_has_no_guests_and_no_noise(folder):
    (folder / "guests.json").unlink()
    assert offered(folder, "destroy ") == set()


@pytest.mark.parametrize("quote", ["", "'", '"'])
def test_hostile_names_stay_text(folder, quote):
    have_guests(folder, HOSTILE)
    got = typed(folder, [f"destroy {quote}{name[0]}\t" for name in HOSTILE])
    assert got == [f"<{name}>" for name in HOSTILE]
    assert not (folder / "owned").exists()


@pytest.mark.parametrize("name", ["!;touch owned", "';touch owned", '";touch owned', "~", "#x"])
def test_a_name_that_starts_like_syntax_stays_text(folder, name):
    have_guests(folder, [name])
    assert typed(folder, ["destroy \t", "destroy '\t", 'destroy "\t']) == [f"<{name}>"] * 3


def test_a_word_goes_on_from_its_quotes_and_breaks(folder):
    have_guests(folder, ["a b1", "a b2x", "i:j=k@l"])
    (folder / "my web.cfg").touch()
    lines = ["destroy a\t2\t", "destroy 'a b'2\t", "destroy i:j=\t", "destroy i:j=k@\t"]
    assert typed(folder, [*lines, "create my\t kernel=my\t"]) == [
        *["<a b2x>"] * 2,
        *["<i:j=k@l>"] * 2,
        "<my web.cfg><kernel=my web.cfg>",
    ]
