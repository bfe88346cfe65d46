# SPDX-License-Identifier: BSD-2-Clause
"""A guest."""

import ctypes
import os
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import Literal, Self

from . import _calls, _ffi, _process, _values
from ._calls import Progress, awaitable, interruptible
from ._config import Config
from ._errors import Invalid, NotFound, Timeout
from ._handle import Handle
from ._native import ExitStruct, Text, members
from ._process import CompletedProcess, Process
from ._records import Exit
from ._streams import HasFileno, Stream, Streams, descriptor
from ._values import Options, Value, milliseconds

STATES = ("running", "blocked", "paused", "shutdown", "crashed")
DEVICE_TYPES = ("vif", "disk")
READY_SECONDS = 60

# One string is split into words as a shell would, but no shell runs it.
Command = str | Sequence[Text]
# A path, or an open file whose descriptor is used.
File = Text | HasFileno


def path_or_fd(file: File) -> tuple[Text | None, int]:
    return (file, -1) if isinstance(file, str | bytes | os.PathLike) else (None, descriptor(file))


def create_flags(paused: bool, log: bool) -> int:
    return (_ffi.CREATE_PAUSED if paused else 0) | (0 if log else _ffi.CREATE_NO_LOG)


def _device_type(word: str) -> int:
    if word not in DEVICE_TYPES:
        raise Invalid(f'a device is a "vif" or a "disk", not {word!r}')
    return DEVICE_TYPES.index(word)


class Guest:
    """A guest, whose attributes show it as it was when this object was made.

    The object never comes to mean another guest. The guest outlives it, and this program, unless
    it is used in a `with` block, whose end destroys it.
    """

    def __init__(self, handle: Handle, host: Handle) -> None:
        self._handle, self._host = handle, host

    @classmethod
    def _own(cls, address: int, host: Handle) -> "Guest":
        return cls(Handle(address, _ffi.guest_free, host), host)

    @classmethod
    def _own_all(cls, address: int, host: Handle) -> list["Guest"]:
        array = Handle(address, _ffi.guest_list_free, host)
        return [cls(handle, host) for handle in members(array)]

    @property
    def name(self) -> str:
        """It is empty if another toolstack gave the guest none."""
        return _ffi.guest_name(self._handle) or ""

    @property
    def uuid(self) -> str:
        return _ffi.guest_uuid(self._handle)

    @property
    def id(self) -> int:
        return _ffi.guest_id(self._handle)

    @property
    def state(self) -> str:
        """What Xen says: "running", "blocked", "paused", "shutdown" or "crashed"."""
        state = _ffi.guest_state(self._handle)
        return STATES[state] if state < len(STATES) else "unknown"

    @property
    def phase(self) -> str:
        """What chaos is doing with it, such as "running", "saving" or "ended"."""
        return _ffi.phase_word(_ffi.guest_phase(self._handle)) or "unknown"

    @property
    def memory_kib(self) -> int:
        return _ffi.guest_memory_kib(self._handle)

    @property
    def shared_kib(self) -> int:
        return _ffi.guest_shared_kib(self._handle)

    @property
    def vcpus(self) -> int:
        return _ffi.guest_vcpus(self._handle)

    @property
    def cpu_seconds(self) -> float:
        return _ffi.guest_cpu_ns(self._handle) / 1e9

    @property
    def exit(self) -> Exit | None:
        """How its command had ended."""
        return Exit._of(_ffi.guest_exit(self._handle))

    def refresh(self) -> "Guest":
        """Return the same guest as it is now, also after a rename or a restart."""
        return Guest._own(_ffi.guest_refresh(self._handle), self._host)

    def config(self) -> Config:
        return Config._own(_ffi.guest_config(self._handle))

    def addresses(self) -> list[str]:
        """Return its IP addresses, IPv4 first."""
        return _ffi.guest_addresses(self._handle).split()

    def pause(self) -> None:
        _ffi.guest_pause(self._handle)

    def unpause(self) -> None:
        _ffi.guest_unpause(self._handle)

    def shutdown(self) -> None:
        """Ask it to power off, and return at once."""
        _ffi.guest_shutdown(self._handle)

    def reboot(self) -> None:
        """Ask it to reboot, and return at once."""
        _ffi.guest_reboot(self._handle)

    def rename(self, name: str) -> None:
        _ffi.guest_rename(self._handle, name)

    def set_memory(self, mib: int) -> None:
        _ffi.guest_set_memory(self._handle, mib * 1024)

    def set_vcpus(self, count: int) -> None:
        _ffi.guest_set_vcpus(self._handle, count)

    def update_config(self, config: Config) -> None:
        """Have its next restart use this config."""
        _ffi.guest_update_config(self._handle, config._handle)

    def attach(self, type: Literal["vif", "disk"], options: Options) -> int:
        """Give it one more device, and return that device's id."""
        text = _values.specification(_values.devices(type, options)[0])
        return _ffi.device_attach(self._handle, _device_type(type), text)

    def detach(
        self, type: Literal["vif", "disk"], which: str | int, *, force: bool = False
    ) -> None:
        """Take away a vif, by its id or its MAC address, or a disk, by its vdev."""
        flags = _ffi.DETACH_FORCE if force else 0
        _ffi.device_detach(self._handle, _device_type(type), str(which), flags)

    def cancel(self) -> None:
        """Make its save or migration fail, whichever process does that."""
        _ffi.guest_cancel(self._handle)

    def destroy(self) -> None:
        """End it now. On return its name is free."""
        _ffi.guest_destroy(self._handle)

    def _discard(self) -> None:
        with suppress(NotFound):
            self.destroy()

    @interruptible
    def wait_ready(self, timeout: float | None = None) -> None:
        """Wait until it has reported ready. After `Timeout` it runs on."""
        _calls.finish_job(_ffi.job_wait_ready(self._handle, milliseconds(timeout)), self._host)

    def wait(self, timeout: float | None = None) -> Exit | None:
        """Wait until it has ended, and return how its command did, if it had one."""
        ending = ExitStruct()
        for seconds in _calls.slices(timeout):
            with suppress(Timeout):
                _ffi.guest_wait_exit(self._handle, milliseconds(seconds), ctypes.byref(ending))
                return Exit._of(ending)
        raise Timeout(f"{self.name}: the guest did not end within {timeout:g} s")

    def _await_container(self, timeout: float | None) -> None:
        """libchaos waits for a container to be ready before it copies it, but beyond recall."""
        try:
            _ffi.guest_wait_ready(self._handle, 0)
        except Timeout:
            if self.refresh().phase == "running" and self.config().string("image"):
                self.wait_ready(READY_SECONDS if timeout is None else timeout)

    @interruptible
    def fork(
        self, name: str, /, *, paused: bool = False, log: bool = True, **settings: Value
    ) -> "Guest":
        """Start a child with its memory and its disks. The settings change the child's config."""
        return self.fork_many([name], paused=paused, log=log, **settings)[0]

    @interruptible
    def fork_many(
        self, names: Sequence[str], /, *, paused: bool = False, log: bool = True, **settings: Value
    ) -> list["Guest"]:
        """Start a child for each name, from one moment. A failure leaves none."""
        names_given, overrides = _values.items("names", names), _values.overrides(settings)
        flags = create_flags(paused, log)
        self._await_container(None)
        address = _ffi.guest_fork(self._handle, names_given, overrides, flags, -1)
        children = Guest._own_all(address, self._host)
        for child in children:
            _calls.if_abandoned(child._discard)
        return children

    @interruptible
    def save(
        self,
        path: Text,
        *,
        then: Literal["destroy", "continue", "pause"] = "destroy",
        timeout: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Write it to a file. It has `timeout` to suspend. After a failure it runs on."""
        flags = {"destroy": 0, "continue": _ffi.SAVE_CONTINUE, "pause": _ffi.SAVE_PAUSED}.get(then)
        if flags is None:
            raise Invalid(f'then is "destroy", "continue" or "pause", not {then!r}')
        with _calls.reporting(progress) as report:
            _ffi.guest_save(self._handle, path, flags, milliseconds(timeout), report, None)

    @interruptible
    def bake(
        self, name: str, *, timeout: float | None = None, progress: Progress | None = None
    ) -> None:
        """Store it as a baked image. It runs on."""
        self._await_container(timeout)
        with _calls.reporting(progress) as report:
            _ffi.baked_create_from(self._handle, name, milliseconds(timeout), report, None)

    @interruptible
    def start(
        self,
        command: Command,
        *,
        stdin: Stream = DEVNULL,
        stdout: Stream = None,
        stderr: Stream = None,
        env: Mapping[str, Text] | None = None,
        user: str | None = None,
        workdir: Text | None = None,
        terminal: bool = False,
    ) -> Process:
        """Start one more command in a container or a tinyx guest."""
        words = shlex.split(command) if isinstance(command, str) else command
        arguments = _values.items("command", words)
        pairs = [("env", item) for item in _values.items("env", env or {})]
        given = [*pairs, ("user", user), ("workdir", workdir)]
        options = [word for pair in given if pair[1] is not None for word in pair]
        flags = _ffi.EXEC_BOUND | (_ffi.EXEC_TERMINAL if terminal else 0)

        def launch(streams: object) -> int:
            return _ffi.guest_exec(self._handle, arguments, options, flags, streams)

        streams = Streams(stdin, stdout, stderr)
        process = Process(command, launch, self._host, streams, owns_guest=False)
        process.guest = self
        return process

    @interruptible
    def exec(
        self,
        command: Command,
        *,
        input: bytes | str | None = None,
        stdout: Stream = PIPE,
        stderr: Stream = PIPE,
        timeout: float | None = None,
        text: bool = False,
        check: bool = False,
        output_limit: int | None = None,
        env: Mapping[str, Text] | None = None,
        user: str | None = None,
        workdir: Text | None = None,
        terminal: bool = False,
    ) -> CompletedProcess:
        """Run one more command to its end, as `Host.run()` runs a container's own."""
        data = _process.prepare(input, output_limit)
        process = self.start(
            command,
            stdin=DEVNULL if data is None else PIPE,
            stdout=stdout,
            stderr=stderr,
            env=env,
            user=user,
            workdir=workdir,
            terminal=terminal,
        )
        return process._complete(data, timeout, text, check, output_limit)

    @interruptible
    def copy_to(self, source: File, destination: Text) -> None:
        """Copy a path in, as `chaos cp` does. An open file is a tar archive to unpack there."""
        with _calls.reporting(None) as report:
            _ffi.guest_copy_to(self._handle, *path_or_fd(source), destination, report, None)

    @interruptible
    def copy_from(self, source: Text, destination: File) -> None:
        """Copy a path out. An open file gets a tar archive, which is the guest's own work."""
        with _calls.reporting(None) as report:
            _ffi.guest_copy_from(self._handle, source, *path_or_fd(destination), report, None)

    destroy_async = awaitable(destroy)
    _discard_async = awaitable(_discard)
    attach_async = awaitable(attach)
    detach_async = awaitable(detach)
    wait_ready_async = awaitable(wait_ready)
    wait_async = awaitable(wait)
    fork_async = awaitable(fork)
    fork_many_async = awaitable(fork_many)
    save_async = awaitable(save)
    bake_async = awaitable(bake)
    start_async = awaitable(start)
    exec_async = awaitable(exec)
    copy_to_async = awaitable(copy_to)
    copy_from_async = awaitable(copy_from)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._discard()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._discard_async()

    def __repr__(self) -> str:
        return f"<chaos.Guest name={self.name!r} id={self.id}>"
