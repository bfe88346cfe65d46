# SPDX-License-Identifier: BSD-2-Clause
"""Booting an image with a trial kernel, and running the user's test against it."""

import contextlib
import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from .common import STOP_SECONDS, Command, TinyxError

READY = b"tinyx: ready"
POLL_SECONDS = 0.05
QEMU = "qemu-system-x86_64"


@contextlib.contextmanager
def _running(
    command: Command, log: Path, env: Mapping[str, str]
) -> Iterator[subprocess.Popen[bytes]]:
    """Start a command, and afterwards end it with all that it has started."""
    with log.open("ab") as out:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=out,
            env=env,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        for number in signal.SIGTERM, signal.SIGKILL:
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, number)
                process.wait(STOP_SECONDS)


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@dataclass(frozen=True)
class Trial:
    folder: Path
    platform: str
    memory: int
    vcpus: int
    test: str
    boot: str | None
    port: int
    address: str  # With its prefix.
    timeout: int

    def check_tools(self) -> None:
        tool = QEMU if self.platform == "kvm" else "chaos"
        if not self.boot and not shutil.which(tool):
            raise TinyxError(f"{tool} is not installed: install it, or give --boot COMMAND")

    def _succeeds(self, command: Command, log: Path, env: Mapping[str, str]) -> bool:
        with _running(command, log, env) as process, contextlib.suppress(subprocess.TimeoutExpired):
            return process.wait(self.timeout) == 0
        return False

    @contextlib.contextmanager
    def _in_foreground(self, command: Command, log: Path, env: Mapping[str, str]) -> Iterator[bool]:
        deadline = time.monotonic() + self.timeout
        with _running(command, log, env) as guest:
            while guest.poll() is None and time.monotonic() < deadline:
                if READY in log.read_bytes():
                    break
                time.sleep(POLL_SECONDS)
            yield READY in log.read_bytes()

    def _qemu(self, env: dict[str, str]) -> Command:
        env |= {"TINYX_ADDRESS": "127.0.0.1", "TINYX_PORT": str(_free_port())}
        forward = f"hostfwd=tcp:127.0.0.1:{env['TINYX_PORT']}-:{self.port}"
        line = [QEMU, "-accel", "tcg", "-machine", "q35", "-m", str(self.memory), "-no-reboot"]
        line += ["-nodefaults", "-display", "none", "-serial", "stdio", "-device", "virtio-rng-pci"]
        line += ["-nic", f"user,model=virtio-net-pci,restrict=on,{forward}"]
        line += ["-kernel", env["TINYX_KERNEL"], "-initrd", env["TINYX_INITRAMFS"]]
        # As in vm.cfg, or an option that only DHCP or a second CPU needs would be dropped.
        return [*line, "-smp", str(self.vcpus), "-append", "quiet ip=dhcp"]

    @contextlib.contextmanager
    def _under_chaos(self, log: Path, env: Mapping[str, str]) -> Iterator[bool]:
        name = f"tinyx-trial-{secrets.token_hex(4)}"
        create = ["chaos", "create", "--wait", str(self.folder / "vm.cfg"), f"name={name}"]
        create += [f"kernel={env['TINYX_KERNEL']}", f"ramdisk={env['TINYX_INITRAMFS']}"]
        create += [f"extra+=ip={self.address}", "on_reboot=destroy"]
        try:
            ready = self._succeeds(create, log, env)
            self._succeeds(["chaos", "logs", name], log, env)
            yield ready
        finally:
            self._succeeds(["chaos", "destroy", name], Path(os.devnull), env)

    def failure(self, kernel: Path) -> str | None:
        """Return None if the test passes. Otherwise, a line on what failed, and then the output."""
        with tempfile.TemporaryDirectory(prefix="tinyx.") as scratch:
            console, output = Path(scratch, "console"), Path(scratch, "test")
            env = os.environ | {
                "TINYX_KERNEL": str(kernel),
                "TINYX_INITRAMFS": str(self.folder / "initramfs"),
                "TINYX_CONFIG": str(self.folder / "vm.cfg"),
                "TINYX_CONSOLE": str(console),
                "TINYX_ADDRESS": self.address.partition("/")[0],
                "TINYX_PORT": str(self.port),
            }
            if self.boot:
                guest = self._in_foreground(["sh", "-c", self.boot], console, env)
            elif self.platform == "kvm":
                guest = self._in_foreground(self._qemu(env), console, env)
            else:
                guest = self._under_chaos(console, env)
            with guest as ready:
                if not ready:
                    return "the guest did not get ready\n" + console.read_text(errors="replace")
                if not self._succeeds(["sh", "-c", self.test], output, env):
                    return "the test failed\n" + output.read_text(errors="replace")
        return None
