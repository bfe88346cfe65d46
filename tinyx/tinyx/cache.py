# SPDX-License-Identifier: BSD-2-Clause
"""Results that are worth keeping, under a hash of their inputs."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .common import say


def directory() -> Path:
    base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    path = Path(os.environ.get("CHAOS_CACHE") or base / "chaos").resolve() / "tinyx"
    path.mkdir(parents=True, exist_ok=True)
    return path


def digest(inputs: Iterable[str | Path]) -> str:
    """Hash some inputs. A Path stands for its file's content."""
    total = hashlib.sha256()
    for item in inputs:
        content = item.read_bytes() if isinstance(item, Path) else os.fsencode(item)
        total.update(hashlib.sha256(content).digest())
    return total.hexdigest()[:16]


@contextmanager
def locked(name: str) -> Iterator[None]:
    with (directory() / f".{name}.lock").open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"waiting for another tinyx, which is using {name}")
            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def entry(name: str, inputs: Iterable[str | Path], build: Callable[[Path], None]) -> Path:
    """Return the folder that `build` fills from these inputs. It appears only when whole."""
    path = directory() / f"{name}-{digest(inputs)}"
    if path.exists():
        return path
    with locked(path.name):
        if not path.exists():
            partial = directory() / f".{path.name}.partial"
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            try:
                build(partial)
                partial.rename(path)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return path
