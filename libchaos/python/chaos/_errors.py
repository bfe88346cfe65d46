# SPDX-License-Identifier: BSD-2-Clause
"""An exception for each of libchaos's error codes."""


class Error(Exception):
    """A call failed. `code` is the word that the command's JSON has, such as "not-found"."""

    code = "unknown"


class SystemFailure(Error):
    """Xen or Linux refused a step."""

    code = "system"


class Invalid(Error, ValueError):
    """A config, a kernel or an argument is bad."""

    code = "invalid"


class Unsupported(Error):
    """chaos cannot do this, or cannot do it for this guest."""

    code = "unsupported"


class NotFound(Error, LookupError):
    """There is no such guest, pool, image, file or network."""

    code = "not-found"


class Exists(Error):
    """The name, or something else that was asked for, is in use."""

    code = "exists"


class NoMemory(Error):
    """Xen or this process has too little memory."""

    code = "no-memory"


class Unavailable(Error):
    """The host lacks Xen, noxs, a daemon or libchaos, or this process lacks permission."""

    code = "unavailable"


class Timeout(Error, TimeoutError):
    """The time ran out."""

    code = "timeout"


class Ended(Error):
    """The guest ended first."""

    code = "ended"


class Cancelled(Error):
    """Another thread or process cancelled the work."""

    code = "cancelled"


class InDoubt(Error):
    """A migration's hand-over broke off. The message says what to do."""

    code = "in-doubt"


class NoCommand(Error):
    """The guest has no such program."""

    code = "no-command"


class CannotRun(Error):
    """The guest has the program, but cannot run it."""

    code = "cannot-run"


BY_CODE = {kind.code: kind for kind in Error.__subclasses__()}
