# SPDX-License-Identifier: BSD-2-Clause
"""Long calls, which Ctrl-C or asyncio can cancel.

Python handles a signal only between C calls, and would then drop whatever the call had returned.
So the work goes on another thread. Whoever gives up on it waits until it has stopped, and until
what it had made is undone.
"""

import ctypes
import functools
import select
import threading
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Generic, ParamSpec, TypeVar

from . import _ffi
from ._errors import Cancelled
from ._handle import Handle
from ._native import ProgressFunction

# How often a wait looks whether it has been cancelled.
LOOK_SECONDS = 0.1

P = ParamSpec("P")
T = TypeVar("T")
# It gets the bytes done and their total, on another thread. An exception from it stops the call.
Progress = Callable[[int, int], object]

_thread = threading.local()


class _Call(Generic[T]):
    _result: T

    def __init__(self, work: Callable[[], T]) -> None:
        self.is_cancelled = False
        self.undo: list[Callable[[], object]] = []
        self.is_over = threading.Event()
        self.claim = threading.Lock()
        self._work = work
        self._error: BaseException | None = None

    def start(self, then: Callable[[], None]) -> None:
        threading.Thread(target=self._run, args=[then], name="chaos", daemon=True).start()

    def _run(self, then: Callable[[], None]) -> None:
        if not self.claim.acquire(blocking=False):
            return
        _thread.call = self
        try:
            self._result = self._work()
        except BaseException as error:
            self._error = error
        del _thread.call
        self.is_over.set()
        then()

    def result(self) -> T:
        error, self._error = self._error, None
        if error is None:
            return self._result
        try:
            raise error
        finally:
            # In a cycle with its traceback, it would keep handles open until the next collection.
            del error

    def abandon(self, then: Callable[[], None]) -> None:
        """Stop and undo it, on a thread that a second Ctrl-C does not stop."""

        def clear_up() -> None:
            try:
                self.is_over.wait()
                while self.undo:
                    self.undo.pop()()
            finally:
                then()

        self.is_cancelled = True
        threading.Thread(target=clear_up, name="chaos-undo", daemon=False).start()


def _current() -> _Call[Any] | None:
    return getattr(_thread, "call", None)


def is_cancelled() -> bool:
    call = _current()
    return call is not None and call.is_cancelled


def if_abandoned(undo: Callable[[], object]) -> None:
    """Have this called if the caller is cancelled before it gets the result."""
    if call := _current():
        call.undo.append(undo)


def interruptible(function: Callable[P, T]) -> Callable[P, T]:
    @functools.wraps(function)
    def blocking(*arguments: P.args, **keywords: P.kwargs) -> T:
        main = threading.main_thread()
        # Only the main thread gets signals. It counts as ended while `atexit` handlers run.
        if threading.current_thread() is not main or not main.is_alive():
            return function(*arguments, **keywords)
        call = _Call(functools.partial(function, *arguments, **keywords))
        # Unlike an Event, a bare lock has no moment at which an exception would break it.
        running = threading.Lock()
        running.acquire()
        try:
            call.start(running.release)
            # Python overlooks a signal that comes just before a wait, until that wait ends.
            while not running.acquire(timeout=LOOK_SECONDS):
                pass
        except BaseException:
            if not call.claim.acquire(blocking=False):
                is_undone = threading.Event()
                call.abandon(is_undone.set)
                is_undone.wait()
            raise
        return call.result()

    return blocking


def awaitable(function: Callable[P, T]) -> Callable[P, Coroutine[Any, Any, T]]:
    """Return a function's twin for asyncio. It has a thread to itself, so it delays no other."""

    @functools.wraps(function)
    async def waiting(*arguments: P.args, **keywords: P.kwargs) -> T:
        import asyncio

        loop = asyncio.get_running_loop()
        is_over, is_undone = asyncio.Event(), asyncio.Event()

        def tell(event: asyncio.Event) -> None:
            # The loop may have been closed.
            with suppress(RuntimeError):
                loop.call_soon_threadsafe(event.set)

        call = _Call(functools.partial(function, *arguments, **keywords))
        call.start(lambda: tell(is_over))
        try:
            await is_over.wait()
        except asyncio.CancelledError:
            call.abandon(lambda: tell(is_undone))
            while not is_undone.is_set():
                with suppress(asyncio.CancelledError):
                    await is_undone.wait()
            raise
        return call.result()

    waiting.__name__ += "_async"
    waiting.__qualname__ += "_async"
    return waiting


def slices(timeout: float | None) -> Iterator[float]:
    """Yield short times to wait, at least one, until the timeout has passed."""
    deadline = None if timeout is None else time.monotonic() + timeout
    while not is_cancelled():
        left = LOOK_SECONDS if deadline is None else max(deadline - time.monotonic(), 0)
        yield min(left, LOOK_SECONDS)
        if left < LOOK_SECONDS:
            return
    raise Cancelled("interrupted")


@contextmanager
def reporting(progress: Progress | None) -> Iterator[object]:
    """Give a `chaos_progress` that cancels when the caller does, or when `progress` raises."""
    raised: list[BaseException] = []

    def report(_: int, done: int, total: int) -> bool:
        try:
            if progress and not raised:
                progress(done, total)
        except BaseException as error:
            raised.append(error)
        return bool(raised) or is_cancelled()

    try:
        yield ProgressFunction(report)
    except Cancelled:
        if not raised:
            raise
    if raised:
        raise raised.pop()


def finish_job(address: int, host: Handle) -> int:
    """Wait for a job, and return the address of the guest that it has started, or 0."""
    job = Handle(address, _ffi.job_free, host)
    poll = select.poll()
    poll.register(_ffi.job_fd(job), select.POLLIN)
    while not is_cancelled() and not poll.poll(LOOK_SECONDS * 1000):
        pass
    if is_cancelled():
        _ffi.job_cancel(job)
    guest = ctypes.c_void_p()
    _ffi.job_finish(job, ctypes.byref(guest))
    return guest.value or 0
