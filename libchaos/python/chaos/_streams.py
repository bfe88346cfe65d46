# SPDX-License-Identifier: BSD-2-Clause
"""The descriptors of a command's three streams."""

import os
import threading
import weakref
from io import FileIO
from subprocess import DEVNULL, PIPE, STDOUT
from typing import Protocol


class HasFileno(Protocol):
    def fileno(self) -> int: ...


# A descriptor, a file, PIPE, DEVNULL or STDOUT. None is this process's own stream.
Stream = int | HasFileno | None

# A forked process would hold these open, and so keep the other end from ever seeing their end.
_private: weakref.WeakSet[FileIO] = weakref.WeakSet()
_no_fork = threading.RLock()


def _disown() -> None:
    for file in list(_private):
        file.close()
    _no_fork.release()


os.register_at_fork(
    before=_no_fork.acquire, after_in_parent=_no_fork.release, after_in_child=_disown
)


class Streams:
    """`inner` has what libchaos reads and writes, and `outer` the caller's ends of the pipes."""

    def __init__(self, stdin: Stream, stdout: Stream, stderr: Stream) -> None:
        self.inner: list[FileIO | None] = [None] * 3
        self.outer: list[FileIO | None] = [None] * 3
        try:
            with _no_fork:
                for index, stream in enumerate((stdin, stdout, stderr)):
                    self._open(index, stream)
                _private.update(filter(None, [*self.inner, self.outer[0]]))
        except BaseException:
            close(self.inner + self.outer)
            raise

    def _open(self, index: int, stream: Stream) -> None:
        if stream == PIPE:
            ends = os.pipe()
            reader, writer = FileIO(ends[0]), FileIO(ends[1], "w")
            self.inner[index], self.outer[index] = (writer, reader) if index else (reader, writer)
        elif stream == STDOUT and index == 2:
            self.inner[2] = self.inner[1]
        elif stream != DEVNULL:
            fd = index if stream is None else descriptor(stream)
            self.inner[index] = FileIO(os.dup(fd), "w" if index else "r")


def descriptor(file: int | HasFileno) -> int:
    return file if isinstance(file, int) else file.fileno()


def close(files: list[FileIO | None]) -> None:
    with _no_fork:
        for file in filter(None, files):
            file.close()
