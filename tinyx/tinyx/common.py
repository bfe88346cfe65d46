# SPDX-License-Identifier: BSD-2-Clause
"""Paths, messages and commands that all of tinyx shares."""

import contextlib
import errno
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

# The folder with this package, init, the kernel's fragments and patches, and the default lists.
HOME = Path(os.path.abspath(__file__)).parent.parent
MIB = 1 << 20
SHOWN_LINES = 15
STOP_SECONDS = 10

Command = Sequence[str | Path]


class TinyxError(Exception):
    """tinyx cannot go on. The message names the cause."""


class CommandError(TinyxError):
    """A command failed. `output` is all that it printed."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


def printable(text: str) -> str:
    """Escape what a terminal would act on, since names come from archives."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def say(message: str) -> None:
    print(f"tinyx: {printable(message)}", file=sys.stderr, flush=True)


def describe(error: OSError) -> str:
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause


def run(
    command: Command,
    purpose: str,
    feed: bytes = b"",
    environment: Mapping[str, str] | None = None,
) -> bytes:
    """Return a command's output. `purpose` completes "cannot ..." if it fails."""
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, process_group=0
        )
    except FileNotFoundError:
        raise TinyxError(f"cannot {purpose}: {command[0]} is not installed") from None
    try:
        stdout, stderr = process.communicate(feed)
    except BaseException:
        # Its children must end before a lock on their folder does. They hold the pipes open.
        with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.communicate(timeout=STOP_SECONDS)
        raise
    if process.returncode == 0:
        return stdout
    output = (stdout + stderr).decode(errors="replace")
    if (full := os.strerror(errno.ENOSPC)) in output:
        raise CommandError(f"cannot {purpose}: {full}", output)
    tail = "".join(f"\n  {line}" for line in output.splitlines()[-SHOWN_LINES:])
    raise CommandError(f"cannot {purpose}: status {process.returncode}{tail}", output)


def default_list(name: str) -> list[str]:
    """Return the words of a file in the data folder, without its comments."""
    lines = (HOME / "data" / name).read_text().splitlines()
    return [word for line in lines for word in line.split("#")[0].split()]
