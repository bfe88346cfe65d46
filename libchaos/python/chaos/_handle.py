# SPDX-License-Identifier: BSD-2-Clause
"""Who owns a pointer from libchaos."""

import os
import weakref
from collections.abc import Callable

from ._errors import Invalid


class Handle:
    """A pointer that is freed with its last reference. A call holds one while it runs.

    Closing an object only drops its reference, so it needs no lock and pulls nothing from under
    another thread. The parent is held by the finalizer, which the collector never takes for
    garbage, so it outlasts its children even if they are all in one cycle.
    """

    def __init__(
        self,
        address: int,
        free: Callable[[int], None] | None,
        parent: "Handle | None" = None,
        *,
        survives_fork: bool = False,
    ) -> None:
        self._address = address
        self._pid = None if survives_fork else os.getpid()
        self._finalizer = weakref.finalize(self, _release, address, free, parent, self._pid)
        # Threads may still be in libchaos when the interpreter exits.
        self._finalizer.atexit = False

    @property
    def address(self) -> int:
        if self._pid not in (None, os.getpid()):
            raise Invalid("this came from the parent process: open a new chaos.Host after a fork")
        if not self._finalizer.alive:
            raise Invalid("the collector has already freed this")
        return self._address

    def free_inherited(self) -> None:
        """Free a forked process's copy. It must hold nothing but memory and descriptors."""
        if found := self._finalizer.detach():
            address, free, parent, _ = found[2]
            _release(address, free, parent, None)


def _release(
    address: int, free: Callable[[int], None] | None, parent: Handle | None, pid: int | None
) -> None:
    # A forked process lacks the threads and the hypercall buffers that its copy refers to.
    if free and pid in (None, os.getpid()):
        free(address)
