# SPDX-License-Identifier: BSD-2-Clause
"""One run of the lab: passing the script's output on, and judging how it ended."""

import os
import re
import select
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from .common import BROKEN, CHECKOUT, say
from .machine import HOSTS

CRASHED = 123
TIMED_OUT = 124
STATUS_DIGITS = 3
REGISTER_SAMPLES = 5
CRASH = re.compile(
    # lockdep does not panic, and the deadlock that it foretells would only run out the time.
    rb"Kernel panic - not syncing|due to panic= boot|\*\*\* DEADLOCK \*\*\*|"
    rb"\(XEN\) (Panic on CPU|Xen WARN at)|Hardware Dom0 crashed"
)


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


class Host:
    """A running QEMU, whose files are in `scratch`."""

    def __init__(self, command: list[str], scratch: Path, interactive: bool) -> None:
        self.scratch = scratch
        for name in "monitor.in", "monitor.out":
            os.mkfifo(scratch / name)
        self.qemu = subprocess.Popen(command, stdin=None if interactive else subprocess.DEVNULL)

    def console(self) -> bytes:
        path = self.scratch / "console"
        return path.read_bytes() if path.exists() else b""

    def is_down(self) -> bool:
        return self.qemu.poll() is not None or bool(CRASH.search(self.console()))

    def registers(self) -> list[str]:
        """Return where each CPU is, a few times over. A host that hangs may print nothing."""
        text = b""
        with (
            (self.scratch / "monitor.in").open("r+b", buffering=0) as requests,
            (self.scratch / "monitor.out").open("r+b", buffering=0) as replies,
        ):
            for _ in range(REGISTER_SAMPLES):
                requests.write(b"info registers -a\n")
                while select.select([replies], [], [], 0.2)[0]:
                    text += replies.read(65536)
        return [line.decode() for line in re.findall(rb"[ER]IP=.*HLT=\d", text)]

    def stop(self) -> None:
        """Ask through the monitor: a signal makes QEMU complain, and cannot pass through sudo."""
        with (self.scratch / "monitor.in").open("r+b", buffering=0) as monitor:
            monitor.write(b"quit\n")
            try:
                self.qemu.wait(10)
            except subprocess.TimeoutExpired:
                self.qemu.kill()
                self.qemu.wait()


def run(commands: dict[Path, list[str]], mark: str, timeout: int | None, shell: bool) -> int:
    """Run a host in each folder. Return the status of the first one's script, or the lab's own."""
    first = next(iter(commands))
    stdout = Stream(first / "stdout", sys.stdout.buffer, mark.encode(), STATUS_DIGITS)
    stderr = Stream(first / "stderr", sys.stderr.buffer, mark.encode(), 0)
    deadline = time.monotonic() + (timeout or float("inf"))
    with ExitStack() as stack:
        hosts = []
        for scratch, command in commands.items():
            hosts.append(Host(command, scratch, shell and scratch == first))
            stack.callback(hosts[-1].stop)
        while streams := [stream for stream in (stdout, stderr) if stream.trailer is None]:
            ready = select.select(streams, [], [], 0.25)[0]
            for stream in ready:
                stream.pump()
            if time.monotonic() > deadline:
                for host in hosts:
                    for line in host.registers():
                        say(f"{host.scratch.name}: {line}")
                return _fail(hosts[0], TIMED_OUT, f"timed out after {timeout} s")
            # The first host's output may still be on its way after it has gone.
            if status := _judge(hosts[1:] if ready else hosts):
                return status
        return _judge(hosts[1:]) or int(stdout.trailer or b"")


def _judge(hosts: list[Host]) -> int:
    """Return the lab's status if one of these has gone down, or else 0."""
    for host in filter(Host.is_down, hosts):
        where = "" if host.scratch.name == HOSTS[0] else f" on {host.scratch.name}"
        if b"lab: up" in host.console():
            return _fail(host, CRASHED, f"Dom0 or Xen crashed{where}")
        return _fail(host, BROKEN, f"Dom0 did not start{where}")
    return 0


def _fail(host: Host, status: int, cause: str) -> int:
    console = host.console()
    kept = CHECKOUT / "build/lab-console.log"
    kept.write_bytes(console)
    lines = console.splitlines()
    # An oops comes before its panic, and a long trace after it.
    end = next((n + 10 for n, line in enumerate(lines) if CRASH.search(line)), len(lines))
    for line in lines[:end][-60:]:
        print("".join(c for c in line.decode(errors="replace") if c.isprintable()), file=sys.stderr)
    say(f"{cause} (the whole console is in {kept})")
    return status
