# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if a build left half an image, or cost the user a file."""

from pathlib import Path

from support import attempt, refusal, tinyx


def test_other_files_in_the_folder_stay(tmp_path: Path, no_kernel: str) -> None:
    (tmp_path / "notes").write_text("mine")
    for name in "first", "second":
        tinyx("build", "--run=true", f"--name={name}", no_kernel, "-o", tmp_path)
        assert f'name = "{name}"' in (tmp_path / "vm.cfg").read_text()
    names = {path.name for path in tmp_path.iterdir()}
    assert names == {"notes", "kernel", "initramfs", "vm.cfg", "tinyx.json"}


def test_users_own_config_is_not_overwritten(tmp_path: Path, no_kernel: str) -> None:
    (tmp_path / "vm.cfg").write_text("mine")
    assert "would be lost" in refusal("build", "--run=true", no_kernel, "-o", tmp_path)
    assert "is not a folder" in refusal("build", "--run=true", "-o", tmp_path / "vm.cfg/below")
    assert (tmp_path / "vm.cfg").read_text() == "mine"


def test_full_disk_keeps_the_older_image(tmp_path: Path, no_kernel: str) -> None:
    script = """mount -t tmpfs -o size=3m small "$1" && cd "$1" || exit
        tinyx build --run=true "$2" -o old >/dev/null || exit
        before=$(find . | sort; cat old/* | sha256sum)
        tinyx build --run=false "$2" -o old && exit 1
        tinyx build --run=false "$2" -o new/image && exit 1
        test "$before" = "$(find . | sort; cat old/* | sha256sum)" """
    done = attempt("unshare", "--mount", "sh", "-c", script, "sh", tmp_path, no_kernel)
    assert done.returncode == 0, done.stderr
    assert done.stderr.splitlines() == [
        f"tinyx: cannot write {tmp_path / name}: No space left on device"
        for name in ("old", "new/image")
    ]


def test_lack_of_privilege_is_explained(tmp_path: Path) -> None:
    drop = ["setpriv", "--bounding-set=-sys_admin", "--inh-caps=-sys_admin"]
    done = attempt(*drop, "tinyx", "build", "nginx", "-o", tmp_path / "image")
    assert done.returncode == 1
    assert "needs root" in done.stderr and "user namespace" in done.stderr


def test_installed_program_stands_alone(tmp_path: Path, no_kernel: str) -> None:
    assert attempt("make", "install-tinyx", f"DESTDIR={tmp_path}", "PREFIX=/usr").returncode == 0
    done = attempt(
        tmp_path / "usr/bin/tinyx", "build", "--run=true", no_kernel, "-o", tmp_path / "a"
    )
    assert done.returncode == 0, done.stderr
    assert any((tmp_path / "usr/lib/tinyx/patches").glob("*.patch"))
