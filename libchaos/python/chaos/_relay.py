# SPDX-License-Identifier: BSD-2-Clause
"""The thread that starts a command, and moves its streams until it has ended."""

import ctypes
import os
import signal
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from io import FileIO

from . import _calls, _ffi, _streams, _values
from ._errors import Error, NotFound, Timeout
from ._handle import Handle
from ._native import ExitStruct
from ._records import Exit

KILLED = Exit(128 + signal.SIGKILL, "killed")

# A guest kills a command when the host hangs up, which a forked process's copy would put off.
_live: weakref.WeakSet[Handle] = weakref.WeakSet()


def _disown() -> None:
    for process in list(_live):
        process.free_inherited()


os.register_at_fork(after_in_child=_disown)


class Relay:
    """`launch` takes the three descriptors, and returns a `chaos_process`."""

    def __init__(
        self,
        launch: Callable[[object], int],
        host: Handle,
        streams: list[FileIO | None],
        owns_guest: bool,
    ) -> None:
        self.has_started, self.is_over = threading.Event(), threading.Event()
        self.is_stopped = False
        self.process: Handle | None = None  # while it runs
        self.guest: Handle | None = None  # if it is the command's own
        self.exit: Exit | None = None
        self.refusal: BaseException | None = None  # why it did not start
        self.failure: BaseException | None = None
        self.owns_guest = owns_guest
        self.pid = os.getpid()
        self._streams = streams
        threading.Thread(target=self._run, args=[launch, host], name="chaos", daemon=True).start()

    def _run(self, launch: Callable[[object], int], host: Handle) -> None:
        # Output that nobody reads is to end the command, whatever this program does on SIGPIPE.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGPIPE])
        try:
            self._follow(self._start(launch, host))
        except BaseException as error:
            if self.has_started.is_set():
                self.failure = error.with_traceback(None)
            else:
                self.refusal = error.with_traceback(None)
        self.process = None
        _streams.close(self._streams)
        self.is_over.set()
        self.has_started.set()

    def _start(self, launch: Callable[[object], int], host: Handle) -> Handle:
        fds = (ctypes.c_int * 3)(*(file.fileno() if file else -1 for file in self._streams))
        self.process = process = Handle(launch(fds), _ffi.process_free, host)
        _live.add(process)
        if self.owns_guest:
            self.guest = Handle(_ffi.process_guest(process), None, process)
        self.has_started.set()
        return process

    def _follow(self, process: Handle) -> None:
        ending, look = ExitStruct(), _values.milliseconds(_calls.LOOK_SECONDS)
        try:
            while not self.is_stopped and not self.exit:
                with suppress(Timeout):
                    _ffi.process_wait(process, look, ctypes.byref(ending))
                    self.exit = Exit._of(ending) or KILLED
        finally:
            if not self.exit:
                self._kill(process)
        self.exit = self.exit or KILLED

    def _kill(self, process: Handle) -> None:
        if self.guest:
            with suppress(NotFound):
                _ffi.guest_destroy(self.guest)
            return
        _ffi.process_signal(process, signal.SIGKILL)
        with suppress(Error):
            _ffi.process_wait(process, 0, ctypes.byref(ExitStruct()))

    def stop(self) -> None:
        """Return once the command is killed, and its own guest gone."""
        self.is_stopped = True
        # One more command may wait a minute for its turn, and is then killed as it starts.
        if self.pid == os.getpid() and (self.owns_guest or self.has_started.is_set()):
            self.is_over.wait()
