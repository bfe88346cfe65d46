# SPDX-License-Identifier: BSD-2-Clause
"""Create and manage Xen guests through libchaos.

    with chaos.Host() as host:
        print(host.run("python:3.13-slim", ["python", "-c", "print(6 * 7)"]).stdout)

Threads may share every object. Ctrl-C stops a long call and undoes it, and so does cancelling its
twin for asyncio, whose name ends with `_async`. Times are in seconds. chaos.h has the details of
each call.
"""

from subprocess import DEVNULL, PIPE, STDOUT

from . import _ffi
from ._calls import Progress
from ._config import Config
from ._errors import (
    Cancelled,
    CannotRun,
    Ended,
    Error,
    Exists,
    InDoubt,
    Invalid,
    NoCommand,
    NoMemory,
    NotFound,
    SystemFailure,
    Timeout,
    Unavailable,
    Unsupported,
)
from ._events import Event, Events
from ._guest import Guest
from ._host import Host
from ._process import CompletedProcess, Process
from ._records import BakedImage, Exit, Image, Network, Pool, Volume
from ._values import Value

__all__ = [
    "DEVNULL",
    "PIPE",
    "STDOUT",
    "BakedImage",
    "Cancelled",
    "CannotRun",
    "CompletedProcess",
    "Config",
    "Ended",
    "Error",
    "Event",
    "Events",
    "Exists",
    "Exit",
    "Guest",
    "Host",
    "Image",
    "InDoubt",
    "Invalid",
    "Network",
    "NoCommand",
    "NoMemory",
    "NotFound",
    "Pool",
    "Process",
    "Progress",
    "SystemFailure",
    "Timeout",
    "Unavailable",
    "Unsupported",
    "Value",
    "Volume",
    "version",
]


def version() -> str:
    """Return the release of the libchaos that is loaded."""
    return _ffi.version()
