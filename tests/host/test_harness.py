# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if the system tests' harness passed a test that proves nothing, or lost one."""

import re
import subprocess

import pytest
from chaoslab.common import CHECKOUT

SYSTEM = CHECKOUT / "tests/system"
SUITE = """# A suite.

test_one() {
}

# Only in test-all.
# Why it matters.
test_two() {
}

# On stock Xen, only in test-all.
test_three() {
}

before_reboot_four() {
}

# Only in test-all.

test_five() {
}

test_six() {
}
"""


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("true", "ok"),
        ("false; true", "FAILED"),
        ("false | true", "FAILED"),
        ("fails 3 sh -c 'exit 3'", "ok"),
        ("fails 1 sh -c 'exit 3'", "FAILED"),
        ("fails 1 true", "FAILED"),
        ("fails 1 sh -c 'kill -SEGV $$'", "FAILED"),
        ("fails false", "BROKEN"),
        ("fails 0 true", "BROKEN"),
        ("fails false || true", "BROKEN"),
        ("fails 127 absent", "BROKEN"),
        ('lacks "$(echo a)" b', "ok"),
        ('lacks "$(echo a)" a', "FAILED"),
        ('lacks "$(false)" a', "FAILED"),
        ('lacks "$(false | cat)" a', "FAILED"),
        ('lacks "$(false; echo b)" a', "FAILED"),
        ('same "$(false)" "$(true)"', "FAILED"),
        ('contains "$(echo a; false)" a', "FAILED"),
        ('matches "$(echo a; false)" ^a', "FAILED"),
        ('lacks "$(false)" a && true', "FAILED"),
        ('quiet() { same "$(false)" ""; }; eventually quiet', "FAILED"),
        ("local text=$(false)", "FAILED"),
        ("[[ ! $(false) ]]", "FAILED"),
        ("for word in $(false); do :; done", "FAILED"),
        ("text=$(false) || true", "ok"),
        ('same "$(fails 1 false)" ""', "ok"),
        ("if false; then :; else same a a; fi", "ok"),
        ("[[ a == b ]] || contains ab a", "ok"),
        ("((0)) || lacks a b", "ok"),
        ("(false; true) & wait $! || true", "ok"),
        ("(sleep 0.1; : >late) & eventually test -e late", "ok"),
        ("refused cause sh -c 'echo the cause >&2; exit 1'", "ok"),
        ("refused cause sh -c 'echo the cause'", "FAILED"),
        ("refused cause sh -c 'echo the cause; kill -SEGV $$'", "FAILED"),
        ("refused cause sh -c 'echo the cause; echo more; exit 1'", "FAILED"),
        ("refused cause sh -c 'echo another; exit 1'", "FAILED"),
        ("refused absent absent", "BROKEN"),
        ("absent", "BROKEN"),
        ("! absent", "BROKEN"),
        ("./absent", "BROKEN"),
        ("echo $unset", "BROKEN"),
        ("same a", "BROKEN"),
        ("lacks a b c", "BROKEN"),
        ("contains a ''", "BROKEN"),
    ],
)
def test_verdict(tmp_path, body, verdict):
    (tmp_path / "folder").mkdir()
    script = f'PATIENCE=2; . "$1"; it() {{ {body}; }}; judge_test "$2" it; echo "$verdict"'
    command = ["bash", "-c", script, "bash", SYSTEM / "verdicts.sh", tmp_path / "folder"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert done.stdout.split()[-1] == verdict, done.stderr


def pick(*arguments):
    command = [SYSTEM / "pick", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        (["all", "stock", "."], "one two three four five six other"),
        (["quick", "noxs", "."], "one three four other"),
        (["quick", "stock", "."], "one four other"),
        (["all", "noxs", r"b\.sh|t_t"], "two three other"),
    ],
)
def test_marks_and_patterns_pick_tests(tmp_path, arguments, names):
    (tmp_path / "a.sh").write_text(SUITE)
    (tmp_path / "b.sh").write_text("test_other() {\n}\n")
    done = pick(*arguments, tmp_path / "a.sh", tmp_path / "b.sh")
    assert re.findall(r"_([a-z]+)\n", done.stdout) == names.split()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("test_one() {", "already a test_one"),
        ("test_Upper() {", "must start with"),
        ("test_spaced () {", "must start with"),
        ("test_brief() { true; }", "must start with"),
        ("# only in test-all", "misspelt"),
    ],
)
def test_no_test_is_lost_to_a_slip(tmp_path, line, cause):
    (tmp_path / "a.sh").write_text(f"{SUITE}{line}\n")
    done = pick("all", "noxs", ".", tmp_path / "a.sh")
    assert done.returncode == 1
    assert cause in done.stderr


def test_every_use_of_fails_names_a_status():
    """So that a suite which seldom runs is not found broken only then."""
    use = re.compile(r'(\$\(|&& |\|\| |eventually |\t)fails [^1-9"]')
    assert [path.name for path in SYSTEM.rglob("*.sh") if use.search(path.read_text())] == []


def test_groups_report_as_they_end_and_a_total_comes_last(tmp_path):
    groups = {
        "slow": f"until [ -e {tmp_path}/logs/late.log ]; do sleep 0.1; done; echo 'ok      a: b'",
        "pytest": "echo '1 failed, 5 passed, 2 deselected in 0.1s'; exit 1",
        "cmocka": "echo '[       OK ] a'; echo '[       OK ] b'",
        "crash": "exit 123",
        "late": "echo 'BROKEN  a: c'; exit 1",
    }
    for name, text in groups.items():
        (tmp_path / name).write_text(text)
    command = [CHECKOUT / "tests/run-groups", "2", "logs", "sh", *groups]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    results = re.findall(r"^== (\w+) +(\w+) +(\d+) passed, (\d+) failed", done.stdout, re.MULTILINE)
    assert [" ".join(words) for words in results[:3]] == [
        "FAILED pytest 5 1",
        "ok cmocka 2 0",
        "FAILED crash 0 0",
    ]
    total = r"Total: 8 passed, 2 failed, in \S+ These groups failed: pytest crash late"
    assert re.fullmatch(total, done.stdout.splitlines()[-1]), done.stdout
    assert done.returncode == 1
