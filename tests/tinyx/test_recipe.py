# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if a mistake in a recipe passed, or if the user's text became syntax."""

import json
from pathlib import Path

import pytest
from support import attempt, refusal, settings, tinyx, unpack

from tinyx.application import command_words


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('pakages = ["nginx"]', 'unknown key "pakages" (did you mean "packages"?)'),
        ('packages = "nginx"', "packages must be names"),
        ('packages = ["-oDebug::x=1"]', "packages must be names"),
        ('packages = ["nginx-"]', "packages must be names"),
        ("packages = [", "r.toml: "),
        ("memory = true", "memory must be a number"),
        ("ready = 70000", "ready must be"),
        ('ready = "70000"', "ready must be"),
        ('name = "a\\"\\nkernel=\\"x"', "name must be"),
        ('run = ["a\\u0000b"]', "run must be"),
        ('run = "echo \'a"', "cannot read the command"),
        ('run = "absent"', 'no program "absent"'),
        ('run = "true"\nuser = "absent"', 'no user "absent"'),
        ('run = "true"\n[files]\n"/a" = "absent"', "absent: No such file"),
        ('run = "true"\n[files]\n"a" = "r.toml"', "files must be"),
        ('run = "/a"\n[files]\n"/a" = "r.toml"', "is not executable"),
        ('packages = ["sed"]\nblacklist = ["sed"]', "both asked for and on the blacklist"),
        ('packages = ["sed"]\noci = "r.toml"', "not from both"),
        ("", "name a package"),
    ],
)
def test_bad_recipe_is_refused(text: str, cause: str, tmp_path: Path, no_kernel: str) -> None:
    (tmp_path / "r.toml").write_text(text)
    assert cause in refusal("build", tmp_path / "r.toml", no_kernel, "-o", tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["r.toml"]


def test_only_shell_syntax_goes_to_a_shell() -> None:
    assert command_words("nginx -g 'daemon off;'") == ["nginx", "-g", "daemon off;"]
    for command in "a && b", 'echo "$HOME"', "A=1 b", "exec a":
        assert command_words(command) == ["/bin/sh", "-c", command]


def test_options_add_to_a_recipe_and_text_stays_text(tmp_path: Path, no_kernel: str) -> None:
    odd = "a\n'b' \"c\" $(id) \\"
    (tmp_path / "site").mkdir()
    (tmp_path / "site/page").write_text("hello")
    (tmp_path / "r.toml").write_text(
        f'run = ["echo", {json.dumps(odd)}]\nenv = {{ A = "1" }}\nfiles = {{ "/srv" = "site" }}'
    )
    image = tmp_path / 'an "image" \\ here'
    tinyx("build", tmp_path / "r.toml", no_kernel, "--env", f"B={odd}", "--ready=8", "-o", image)

    root = unpack(image, tmp_path / "root")
    assert {f"arg={odd}", "env=A=1", f"env=B={odd}", "ready=8"} <= set(settings(root))
    assert (root / "srv/page").read_text() == "hello"
    config = json.loads(attempt("chaos", "config", image / "vm.cfg").stdout)
    assert config["ramdisk"] == str(image / "initramfs")


def test_port_may_be_a_string(tmp_path: Path, no_kernel: str) -> None:
    (tmp_path / "r.toml").write_text('run = "true"\nready = "80"')
    tinyx("build", tmp_path / "r.toml", no_kernel, "-o", tmp_path / "image")
    assert "ready=80" in settings(unpack(tmp_path / "image", tmp_path / "root"))
