# SPDX-License-Identifier: BSD-2-Clause
"""The host, with its guests, images, networks and pools."""

import ctypes
import select
from collections.abc import Callable, Iterator
from subprocess import DEVNULL, PIPE
from typing import Any, Self, TypeVar

from . import _calls, _ffi, _process, _values
from ._calls import Progress, awaitable, interruptible
from ._config import Config
from ._errors import Invalid, Timeout
from ._events import Events
from ._guest import Command, File, Guest, create_flags, path_or_fd
from ._handle import Handle
from ._native import Function, Text, each, members
from ._process import CompletedProcess, Process
from ._records import BakedImage, Image, Network, Pool, Volume
from ._streams import Stream, Streams
from ._values import Value, milliseconds

LOG_CHUNK = 65536

T = TypeVar("T")


def _started(job: int, host: Handle) -> Guest:
    guest = Guest._own(_calls.finish_job(job, host), host)
    _calls.if_abandoned(guest._discard)
    return guest


def _read_log(log: Handle) -> Iterator[bytes]:
    buffer = ctypes.create_string_buffer(LOG_CHUNK)
    while True:
        try:
            size = _ffi.log_read(log, buffer, len(buffer))
        except Timeout:
            poll = select.poll()
            poll.register(_ffi.log_fd(log), select.POLLIN)
            poll.poll()
            continue
        if not size:
            return
        yield ctypes.string_at(buffer, size)


class Host:
    """This machine's hypervisor. It needs root in Dom0. A forked process must open its own."""

    def __init__(self) -> None:
        self._open: Handle | None = Handle(_ffi.host_open(), _ffi.host_close)

    @property
    def _handle(self) -> Handle:
        if handle := self._open:
            return handle
        raise Invalid("the host is closed")

    def close(self) -> None:
        """Refuse further calls. Calls under way, and objects that came from the host, go on."""
        self._open = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _list(
        self, read: Function[int], free: Function[None], of: Callable[[Handle], T]
    ) -> list[T]:
        host = self._handle
        return [of(member) for member in members(Handle(read(host), free, host))]

    def info(self) -> dict[str, int | str]:
        """Return what `chaos info` prints."""
        host = self._handle
        info = Handle(_ffi.info_read(host), _ffi.info_free, host)
        numbers = {name: _ffi.info_number(info, name) for name in each(_ffi.info_name, info)}
        return {name: n if n >= 0 else _ffi.info_text(info, name) for name, n in numbers.items()}

    def has_daemon(self) -> bool:
        """Return whether chaosd is running."""
        return bool(_ffi.host_has_daemon(self._handle))

    # Guests

    @interruptible
    def create(self, config: Config, *, paused: bool = False, log: bool = True) -> Guest:
        """Start a guest, and return before it has booted."""
        host = self._handle
        return _started(_ffi.job_create(host, config._handle, create_flags(paused, log)), host)

    @interruptible
    def restore(
        self, path: Text, /, *, paused: bool = False, force: bool = False, **settings: Value
    ) -> Guest:
        """Start a saved guest. The settings change its config. `force` accepts changed disks."""
        host = self._handle
        flags = create_flags(paused, log=True) | (_ffi.RESTORE_FORCE if force else 0)
        return _started(_ffi.job_restore(host, path, _values.overrides(settings), flags), host)

    def guest(self, name_or_id: str | int) -> Guest:
        host = self._handle
        key = str(name_or_id) if isinstance(name_or_id, int) else name_or_id
        return Guest._own(_ffi.guest_find(host, key), host)

    def guest_by_uuid(self, uuid: str) -> Guest:
        host = self._handle
        return Guest._own(_ffi.guest_find_uuid(host, uuid), host)

    def guests(self) -> list[Guest]:
        """Return every domain, with Domain-0 first."""
        host = self._handle
        return Guest._own_all(_ffi.guest_list(host), host)

    def events(self, cursor: str | None = None) -> Events:
        """Follow what happens to guests, from now on or from an earlier event's cursor."""
        host = self._handle
        address = _ffi.events_open(host) if cursor is None else _ffi.events_resume(host, cursor)
        return Events(Handle(address, _ffi.events_close, host))

    def _log(self, name: str, flags: int) -> Iterator[bytes]:
        host = self._handle
        return _read_log(Handle(_ffi.log_open(host, name, flags), _ffi.log_close, host))

    def log(self, name: str, *, previous: bool = False) -> bytes:
        """Return a guest's console output, or that of the guest that had the name before."""
        return b"".join(self._log(name, _ffi.LOG_PREVIOUS if previous else 0))

    def follow_log(self, name: str) -> Iterator[bytes]:
        """Yield a guest's console output as it comes, until the guest ends."""
        return self._log(name, _ffi.LOG_POLL)

    # Containers

    @interruptible
    def start(
        self,
        image: str,
        command: Command | None = None,
        *,
        stdin: Stream = DEVNULL,
        stdout: Stream = None,
        stderr: Stream = None,
        **settings: Value,
    ) -> Process:
        """Start a container from a stored image, and return once its command runs.

        The settings are a config's keys. The guest goes when its command ends, unless they say
        otherwise.
        """
        host = self._handle
        own: dict[str, Any] = {
            "on_poweroff": "destroy",
            "on_reboot": "destroy",
            "interactive": stdin != DEVNULL,
        }
        config = Config(image=image, command=command, **own | settings)

        def launch(streams: object) -> int:
            return _ffi.run(host, config._handle, streams)

        process = Process(command, launch, host, Streams(stdin, stdout, stderr), owns_guest=True)
        assert process._relay.guest
        process.guest = Guest(process._relay.guest, host)
        return process

    @interruptible
    def run(
        self,
        image: str,
        command: Command | None = None,
        *,
        input: bytes | str | None = None,
        stdout: Stream = PIPE,
        stderr: Stream = PIPE,
        timeout: float | None = None,
        text: bool = False,
        check: bool = False,
        output_limit: int | None = None,
        **settings: Value,
    ) -> CompletedProcess:
        """Run a container to its end, like `subprocess.run()` with its output captured.

        `text` decodes the output as UTF-8, and replaces what is not. A stream is closed after
        `output_limit` bytes, which gives the command SIGPIPE. The settings are a config's keys.
        """
        data = _process.prepare(input, output_limit)
        stdin = DEVNULL if data is None else PIPE
        process = self.start(image, command, stdin=stdin, stdout=stdout, stderr=stderr, **settings)
        return process._complete(data, timeout, text, check, output_limit)

    @interruptible
    def pull_image(
        self, reference: str, name: str | None = None, *, progress: Progress | None = None
    ) -> Image:
        with _calls.reporting(progress) as report:
            _ffi.image_pull(self._handle, reference, name, report, None)
        return self.image(name or reference)

    @interruptible
    def import_image(self, source: File, name: str, *, progress: Progress | None = None) -> Image:
        """Store an OCI archive or directory, or what `docker save` wrote."""
        with _calls.reporting(progress) as report:
            _ffi.image_import(self._handle, name, *path_or_fd(source), report, None)
        return self.image(name)

    def image(self, name: str) -> Image:
        host = self._handle
        return Image._of(Handle(_ffi.image_find(host, name), _ffi.image_free, host))

    def images(self) -> list[Image]:
        return self._list(_ffi.image_list, _ffi.image_list_free, Image._of)

    def remove_image(self, name: str) -> None:
        _ffi.image_remove(self._handle, name)

    def volumes(self) -> list[Volume]:
        return self._list(_ffi.volume_list, _ffi.volume_list_free, Volume._of)

    def remove_volume(self, name: str) -> None:
        _ffi.volume_remove(self._handle, name)

    # Baked images

    @interruptible
    def bake(
        self,
        config: Config,
        name: str,
        *,
        timeout: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        """Boot a guest, and store it as an image once it is ready."""
        limit = milliseconds(timeout)
        with _calls.reporting(progress) as report:
            _ffi.baked_create(self._handle, config._handle, name, limit, report, None)

    @interruptible
    def export_baked(
        self, name: str, destination: File, *, progress: Progress | None = None
    ) -> None:
        with _calls.reporting(progress) as report:
            _ffi.baked_export(self._handle, name, *path_or_fd(destination), report, None)

    @interruptible
    def import_baked(self, source: File, name: str, *, progress: Progress | None = None) -> None:
        with _calls.reporting(progress) as report:
            _ffi.baked_import(self._handle, name, *path_or_fd(source), report, None)

    def baked_images(self) -> list[BakedImage]:
        return self._list(_ffi.baked_list, _ffi.baked_list_free, BakedImage._of)

    def remove_baked(self, name: str) -> None:
        _ffi.baked_remove(self._handle, name)

    # Networks and pools

    def add_network(self, name: str, *subnets: str, internal: bool = False) -> None:
        """Make a managed network, with an IPv4 subnet and perhaps one of IPv6."""
        _ffi.network_add(self._handle, name, subnets, _ffi.NETWORK_INTERNAL if internal else 0)

    def networks(self) -> list[Network]:
        return self._list(_ffi.network_list, _ffi.network_list_free, Network._of)

    def remove_network(self, name: str) -> None:
        _ffi.network_remove(self._handle, name)

    @interruptible
    def add_pool(self, config: Config, count: int) -> None:
        """Keep `count` shells ready for configs like this one, and return when they are."""
        host = self._handle
        _calls.finish_job(_ffi.job_pool_add(host, config._handle, count), host)

    def pools(self) -> list[Pool]:
        return self._list(_ffi.pool_list, _ffi.pool_list_free, Pool._of)

    def remove_pool(self, config: Config) -> None:
        _ffi.pool_remove(self._handle, config._handle)

    create_async = awaitable(create)
    restore_async = awaitable(restore)
    start_async = awaitable(start)
    run_async = awaitable(run)
    pull_image_async = awaitable(pull_image)
    import_image_async = awaitable(import_image)
    bake_async = awaitable(bake)
    export_baked_async = awaitable(export_baked)
    import_baked_async = awaitable(import_baked)
    add_pool_async = awaitable(add_pool)
    remove_pool_async = awaitable(remove_pool)
