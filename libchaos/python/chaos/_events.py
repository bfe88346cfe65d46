# SPDX-License-Identifier: BSD-2-Clause
"""What happens to guests."""

import ctypes
import os
import select
import threading
import time
import weakref
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from . import _ffi
from ._errors import Invalid
from ._handle import Handle
from ._records import Exit, moment


@dataclass(frozen=True)
class Event:
    kind: str  # such as "created", "ready" or "destroyed". After "lost", list the guests again
    time: datetime
    name: str | None
    uuid: str | None
    id: int
    exit: Exit | None  # how the guest's command had ended by then
    cursor: str  # `Host.events()` goes on from here, also in another process


class _Source:
    """A reader holds one while it waits, so its descriptors outlast a close()."""

    def __init__(self, stream: Handle) -> None:
        self.stream = stream
        # It wakes the other readers, after a close() or when more events may be waiting.
        self.news = os.eventfd(0, os.EFD_CLOEXEC | os.EFD_NONBLOCK)
        weakref.finalize(self, os.close, self.news).atexit = False

    def watch(self) -> select.epoll:
        poll = select.epoll()
        poll.register(_ffi.events_fd(self.stream), select.EPOLLIN)
        poll.register(self.news, select.EPOLLIN)
        return poll

    def take(self) -> Event | None:
        os.eventfd_write(self.news, 1)
        event = ctypes.c_void_p()
        if not _ffi.events_next(self.stream, ctypes.byref(event)):
            os.eventfd_read(self.news)
            return None
        return Event(
            _ffi.event_word(event),
            moment(_ffi.event_time_ns(event)),
            _ffi.event_guest_name(event),
            _ffi.event_guest_uuid(event),
            _ffi.event_guest_id(event),
            Exit._of(_ffi.event_exit(event)),
            _ffi.events_cursor(self.stream),
        )


class Events:
    """A stream of events, for `for` and `async for`. A `close()` on any thread ends those loops."""

    def __init__(self, stream: Handle) -> None:
        self._source: _Source | None = _Source(stream)
        self._lock = threading.RLock()  # never held during a wait
        self._pid = os.getpid()

    def _take(self) -> tuple[_Source | None, Event | None]:
        if self._pid != os.getpid():
            raise Invalid("the parent process opened these events: open them again after a fork")
        with self._lock:
            source = self._source
            event = source.take() if source else None
            # A signal handler may have closed the stream meanwhile.
            return self._source, event

    def get(self, timeout: float | None = None) -> Event | None:
        """Return the next event, or None after the timeout or a `close()`."""
        deadline = None if timeout is None else time.monotonic() + timeout
        while True:
            source, event = self._take()
            left = None if deadline is None else deadline - time.monotonic()
            if event or not source or (left is not None and left <= 0):
                return event
            with source.watch() as poll:
                poll.poll(left)

    def close(self) -> None:
        if self._pid != os.getpid():
            return
        with self._lock:
            source, self._source = self._source, None
            if source:
                os.eventfd_write(source.news, 1)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Event:
        if event := self.get():
            return event
        raise StopIteration

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Event:
        import asyncio

        loop = asyncio.get_running_loop()
        while True:
            source, event = self._take()
            if event:
                return event
            if not source:
                raise StopAsyncIteration
            with source.watch() as poll:
                is_ready = asyncio.Event()
                loop.add_reader(poll, is_ready.set)
                try:
                    await is_ready.wait()
                finally:
                    loop.remove_reader(poll)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
