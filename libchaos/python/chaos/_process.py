# SPDX-License-Identifier: BSD-2-Clause
"""A command in a guest, in the shapes of `subprocess`."""

import os
import select
import signal
import subprocess
from collections.abc import Callable
from contextlib import suppress
from io import BufferedReader, FileIO
from typing import TYPE_CHECKING, Any, Self

from . import _calls, _ffi, _streams
from ._errors import Invalid
from ._handle import Handle
from ._relay import Relay

if TYPE_CHECKING:
    from ._guest import Guest

CHUNK = 65536


class CompletedProcess(subprocess.CompletedProcess[Any]):
    """`returncode` is as a shell has it, so a signal gives 128 and its number."""

    cause: str  # "exited", "out-of-memory", "timed-out" or "killed"
    truncated: bool  # whether it wrote more than `output_limit`


class Process:
    """A command that has started, from `Host.start()` or `Guest.start()`.

    `stdin`, `stdout` and `stderr` are binary files for the streams that were given as PIPE, and
    `stdin` is not buffered. The command is killed when its `with` block or this program ends.
    """

    guest: "Guest"

    def __init__(
        self,
        args: object,
        launch: Callable[[object], int],
        host: Handle,
        streams: _streams.Streams,
        owns_guest: bool,
    ) -> None:
        self.args = args
        self._pipes = streams.outer
        self.stdin = streams.outer[0]
        self.stdout, self.stderr = (pipe and BufferedReader(pipe) for pipe in streams.outer[1:])
        self._input = memoryview(b"")
        self._output = {pipe: bytearray() for pipe in (self.stdout, self.stderr) if pipe}
        self._is_truncated = False
        self._relay = relay = Relay(launch, host, streams.inner, owns_guest)
        _calls.if_abandoned(self.close)
        for seconds in _calls.slices(None):
            if relay.has_started.wait(seconds):
                break
        if relay.refusal:
            self.close()
            raise relay.refusal

    @property
    def returncode(self) -> int | None:
        """Its status as a shell has it, or None while it runs."""
        ending = self._relay.exit if self._relay.is_over.is_set() else None
        return ending.status if ending else None

    @property
    def cause(self) -> str | None:
        """Why it ended, as in `Exit`."""
        ending = self._relay.exit if self._relay.is_over.is_set() else None
        return ending.cause if ending else None

    def poll(self) -> int | None:
        if self._relay.failure:
            raise self._relay.failure
        return self.returncode

    def _check_owner(self) -> None:
        if self._relay.pid != os.getpid():
            raise Invalid("the parent process started this command, and only it can wait for it")

    def wait(self, timeout: float | None = None) -> int:
        """Return its status. After `subprocess.TimeoutExpired` it runs on."""
        self._check_owner()
        for seconds in _calls.slices(timeout):
            if self._relay.is_over.wait(seconds) and (status := self.poll()) is not None:
                return status
        raise self._expired(timeout)

    def communicate(
        self, input: bytes | None = None, timeout: float | None = None
    ) -> tuple[bytes | None, bytes | None]:
        """Send the input, and return the output and the errors once the command has ended.

        After `subprocess.TimeoutExpired` it runs on, and another call loses nothing.
        """
        return self._communicate(input, timeout, None)

    def _communicate(
        self, input: bytes | None, timeout: float | None, limit: int | None
    ) -> tuple[bytes | None, bytes | None]:
        self._check_owner()
        if input:
            if not self.stdin or self.stdin.closed or self._input:
                raise Invalid("input needs stdin=PIPE, and can be given only once")
            self._input = memoryview(input).cast("B")
        for seconds in _calls.slices(timeout):
            if not self._move(seconds, limit) and self._relay.is_over.wait(seconds):
                self.poll()
                return self._collected()
        raise self._expired(timeout)

    def _move(self, seconds: float, limit: int | None) -> bool:
        """Serve the pipes that are ready. Returns whether any was open."""
        if self.stdin and not self._input:
            self.stdin.close()
        writers = [self.stdin] if self.stdin and not self.stdin.closed else []
        readers = [pipe for pipe in self._output if not pipe.closed]
        if not writers and not readers:
            return False
        poll = select.poll()
        for writer in writers:
            poll.register(writer, select.POLLOUT)
        for reader in readers:
            poll.register(reader, select.POLLIN)
        ready = dict(poll.poll(seconds * 1000))
        for writer in writers:
            if writer.fileno() in ready:
                self._write(writer)
        for reader in readers:
            if reader.fileno() in ready:
                self._read(reader, limit)
        return True

    def _write(self, pipe: FileIO) -> None:
        os.set_blocking(pipe.fileno(), False)
        try:
            self._input = self._input[pipe.write(self._input[:CHUNK]) or 0 :]
        except BrokenPipeError:
            self._input = memoryview(b"")

    def _read(self, pipe: BufferedReader, limit: int | None) -> None:
        output, chunk = self._output[pipe], pipe.read1(CHUNK)
        output += chunk
        if limit is not None and len(output) > limit:
            del output[limit:]
            self._is_truncated, chunk = True, b""
        if not chunk:
            pipe.close()

    def _collected(self) -> tuple[bytes | None, bytes | None]:
        stdout, stderr = (
            bytes(self._output[pipe]) if pipe else None for pipe in (self.stdout, self.stderr)
        )
        return stdout, stderr

    def _expired(self, timeout: float | None) -> subprocess.TimeoutExpired:
        command: Any = self.args
        return subprocess.TimeoutExpired(command, timeout or 0, *self._collected())

    def _complete(
        self, input: bytes | None, timeout: float | None, text: bool, check: bool, limit: int | None
    ) -> CompletedProcess:
        with self:
            outputs: Any = self._communicate(input, timeout, limit)
        if text:
            outputs = [None if data is None else data.decode(errors="replace") for data in outputs]
        command: Any = self.args
        result = CompletedProcess(command, self.wait(), *outputs)
        result.cause, result.truncated = self.cause or "unknown", self._is_truncated
        if check:
            result.check_returncode()
        return result

    def send_signal(self, number: int) -> None:
        """Ask the guest to send the signal. Only `close()` ends a hostile container for sure."""
        if not 0 < number < signal.NSIG:
            raise Invalid(f"there is no signal {number}")
        if process := self._relay.process:
            _ffi.process_signal(process, number)

    def terminate(self) -> None:
        self.send_signal(signal.SIGTERM)

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)

    def resize(self, rows: int, columns: int) -> None:
        """Set the size of its terminal."""
        if process := self._relay.process:
            _ffi.process_resize(process, rows, columns)

    def close(self) -> None:
        """Kill the command if it still runs, with its guest if that is its own. Close the pipes."""
        self._relay.stop()
        with suppress(OSError):
            _streams.close(self._pipes)

    wait_async = _calls.awaitable(wait)
    communicate_async = _calls.awaitable(communicate)
    close_async = _calls.awaitable(close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close_async()

    def __repr__(self) -> str:
        return f"<chaos.Process args={self.args!r} returncode={self.returncode}>"


def prepare(input: bytes | str | None, output_limit: int | None) -> bytes | None:
    """Check what a run takes before it starts anything, and return the input as bytes."""
    if output_limit is not None and output_limit < 0:
        raise Invalid("output_limit cannot be negative")
    if isinstance(input, str):
        return input.encode(errors="surrogateescape")
    return None if input is None else memoryview(input).tobytes()
