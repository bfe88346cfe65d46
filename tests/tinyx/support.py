# SPDX-License-Identifier: BSD-2-Clause
"""What the tests of tinyx share: running it, and reading an image with other tools."""

import io
import subprocess
import tarfile
from pathlib import Path

TIME_LIMIT = 3600  # Enough for a kernel.


def attempt(*words: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(words, capture_output=True, text=True, timeout=TIME_LIMIT, check=False)


def tinyx(*words: str | Path) -> str:
    done = attempt("tinyx", *words)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(*words: str | Path) -> str:
    """Return the one line with which tinyx fails, after any about its progress."""
    done = attempt("tinyx", *words)
    assert done.returncode == 1, done.stderr
    assert all(line.startswith("tinyx: ") for line in done.stderr.splitlines()), done.stderr
    return done.stderr.splitlines()[-1]


def unpack(image: Path, target: Path) -> Path:
    """Unpack the second archive of an initramfs that is packed with lz4."""
    data = (image / "initramfs").read_bytes()
    packed = data[data.index(b"\x02\x21\x4c\x18", data.index(b"TRAILER!!!")) :]
    target.mkdir()
    script = "lz4 -dc | cpio --quiet -idm"
    subprocess.run(["bash", "-o", "pipefail", "-c", script], input=packed, cwd=target, check=True)
    return target


def settings(root: Path) -> list[str]:
    return (root / ".tinyx/settings").read_text().split("\0")


def tar(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()
