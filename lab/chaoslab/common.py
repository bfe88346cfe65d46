# SPDX-License-Identifier: BSD-2-Clause
"""Paths, messages and commands that the whole lab shares."""

import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

LAB = Path(__file__).resolve().parent.parent
CHECKOUT = LAB.parent
BROKEN = 125

Command = Sequence[str | Path]


class LabError(Exception):
    """The lab itself cannot go on. The message names the cause."""


def say(message: str) -> None:
    print(f"lab: {message}", file=sys.stderr, flush=True)


def run(command: Command, cwd: Path | None = None) -> str:
    """Return a command's output. If it fails, show the end of what it printed."""
    try:
        done = subprocess.run(
            command, cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
    except OSError as error:
        raise LabError(f"cannot run {command[0]}: {error.strerror}") from error
    output = done.stdout.decode(errors="replace")
    if done.returncode:
        for text in output, done.stderr.decode(errors="replace"):
            sys.stderr.writelines(text.splitlines(keepends=True)[-40:])
        words = shlex.join(map(str, command))
        raise LabError(f"status {done.returncode} from: {words[-200:]}")
    return output


def read_list(path: Path) -> list[str]:
    """Return the words of a file, without its comments."""
    return [word for line in path.read_text().splitlines() for word in line.split("#")[0].split()]


def main(body: Callable[[], int]) -> None:
    """Exit with a program's status, or with one message if the lab is broken."""
    try:
        sys.exit(body())
    except (LabError, OSError) as error:
        say(str(error))
        sys.exit(BROKEN)
    except KeyboardInterrupt:
        sys.exit(130)
