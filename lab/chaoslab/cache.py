# SPDX-License-Identifier: BSD-2-Clause
"""Build results, kept outside the checkout under a hash of their inputs."""

import fcntl
import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .common import say


def directory() -> Path:
    base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    path = Path(os.environ.get("CHAOS_CACHE") or base / "chaos").resolve()
    path.mkdir(parents=True, exist_ok=True)
    return path


@contextmanager
def locked(path: Path) -> Iterator[None]:
    with path.open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def digest(inputs: Iterable[str | Path]) -> str:
    """A Path stands for its file's content."""
    total = hashlib.sha256()
    for item in inputs:
        content = item.read_bytes() if isinstance(item, Path) else item.encode()
        total.update(hashlib.sha256(content).digest())
    return total.hexdigest()[:16]


def entry(name: str, inputs: Iterable[str | Path], build: Callable[[Path], None]) -> Path:
    """Return the folder that `build` fills from these inputs, building it if it is new.

    The folder appears only when whole.
    """
    path = directory() / f"{name}-{digest(inputs)}"
    if path.exists():
        return path
    with locked(directory() / f".{path.name}.lock"):
        if not path.exists():
            partial = directory() / f".{path.name}.partial"
            if partial.exists():
                shutil.rmtree(partial)
            partial.mkdir()
            say(f"building {name}")
            start = time.monotonic()
            build(partial)
            partial.rename(path)
            say(f"built {name} in {time.monotonic() - start:.0f} s")
    return path
