# SPDX-License-Identifier: BSD-2-Clause
"""One run of the machine: passing the script's output on, and judging how it ended."""

import os
import re
import select
import subprocess
import sys
import time
from pathlib import Path
from typing import BinaryIO

from .common import BROKEN, CHECKOUT, say

CRASHED = 123
TIMED_OUT = 124
STATUS_DIGITS = 3
CRASH = re.compile(rb"Kernel panic - not syncing|\(XEN\) Panic on CPU|Hardware Dom0 crashed")


class Stream:
    """One of the script's outputs. Dom0 ends it with a mark that the script cannot guess."""

    def __init__(self, fifo: Path, out: BinaryIO, mark: bytes, trailer_size: int) -> None:
        os.mkfifo(fifo)
        self.descriptor = os.open(fifo, os.O_RDWR)
        self.out = out
        self.mark = mark
        self.trailer_size = trailer_size
        self.held = b""
        self.trailer: bytes | None = None

    def fileno(self) -> int:
        return self.descriptor

    def pump(self) -> None:
        data = self.held + os.read(self.descriptor, 65536)
        cut = data.find(self.mark)
        if cut < 0:
            # Hold back whatever may be the mark's beginning.
            sizes = range(len(self.mark), -1, -1)
            cut = len(data) - next(size for size in sizes if data.endswith(self.mark[:size]))
        self.out.write(data[:cut])
        self.out.flush()
        self.held = data[cut:]
        if len(self.held) >= len(self.mark) + self.trailer_size:
            self.trailer = self.held[len(self.mark) :][: self.trailer_size]


def run(command: list[str], scratch: Path, mark: str, timeout: int | None, shell: bool) -> int:
    """Return the script's status, or the lab's own."""
    stdout = Stream(scratch / "stdout", sys.stdout.buffer, mark.encode(), STATUS_DIGITS)
    stderr = Stream(scratch / "stderr", sys.stderr.buffer, mark.encode(), 0)
    for name in "monitor.in", "monitor.out":
        os.mkfifo(scratch / name)
    deadline = time.monotonic() + (timeout or float("inf"))
    with subprocess.Popen(command, stdin=None if shell else subprocess.DEVNULL) as qemu:
        try:
            while streams := [stream for stream in (stdout, stderr) if stream.trailer is None]:
                ready = select.select(streams, [], [], 0.25)[0]
                for stream in ready:
                    stream.pump()
                if time.monotonic() > deadline:
                    return _fail(scratch, TIMED_OUT, f"timed out after {timeout} s")
                if not ready and (qemu.poll() is not None or CRASH.search(_console(scratch))):
                    if b"lab: up" in _console(scratch):
                        return _fail(scratch, CRASHED, "Dom0 or Xen crashed")
                    return _fail(scratch, BROKEN, "Dom0 did not start")
        finally:
            _stop(qemu, scratch)
    return int(stdout.trailer or b"")


def _stop(qemu: "subprocess.Popen[bytes]", scratch: Path) -> None:
    """Ask through the monitor: a signal makes QEMU complain, and cannot pass through sudo."""
    with (scratch / "monitor.in").open("r+b", buffering=0) as monitor:
        monitor.write(b"quit\n")
        try:
            qemu.wait(10)
        except subprocess.TimeoutExpired:
            qemu.kill()


def _console(scratch: Path) -> bytes:
    path = scratch / "console"
    return path.read_bytes() if path.exists() else b""


def _fail(scratch: Path, status: int, cause: str) -> int:
    console = _console(scratch)
    kept = CHECKOUT / "build/lab-console.log"
    kept.write_bytes(console)
    lines = console.splitlines()
    # An oops comes before its panic, and a long trace after it.
    end = next((n + 10 for n, line in enumerate(lines) if CRASH.search(line)), len(lines))
    for line in lines[:end][-60:]:
        print("".join(c for c in line.decode(errors="replace") if c.isprintable()), file=sys.stderr)
    say(f"{cause} (the whole console is in {kept})")
    return status
