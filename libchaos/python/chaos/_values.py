# SPDX-License-Identifier: BSD-2-Clause
"""Python's values as the values of a config's keys."""

import math
import os
import re
from collections.abc import Mapping, Sequence

from ._errors import Invalid
from ._native import Text, encode

DEVICE_KEYS = ("vif", "disk", "p9")
INT_MAX = 2**31 - 1

Scalar = Text | int
Options = Mapping[str, Scalar]
# A mapping is a device's options, or the items of "env" or "labels". None unsets a key.
Value = Scalar | Options | Sequence[Scalar] | Sequence[Options] | None


def is_scalar(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike | int)


def scalar(key: str, value: object) -> bytes:
    if isinstance(value, int):
        return b"%d" % value
    if isinstance(value, str | bytes | os.PathLike):
        return encode(value)
    raise TypeError(f"{key} takes strings, paths and whole numbers, not {type(value).__name__}")


def items(key: str, value: object) -> list[bytes]:
    """Return the items of a list of strings."""
    if isinstance(value, Mapping):
        if any(b"=" in encode(name) for name in value):
            raise Invalid(f'a name in {key} cannot hold "="')
        return [encode(name) + b"=" + scalar(key, item) for name, item in value.items()]
    if isinstance(value, Sequence) and not is_scalar(value):
        return [scalar(key, item) for item in value]
    raise TypeError(f"{key} cannot be a {type(value).__name__}")


def devices(key: str, value: object) -> list[dict[str, bytes]]:
    listed = value if isinstance(value, Sequence) and not is_scalar(value) else [value]
    if not all(isinstance(device, Mapping) for device in listed):
        raise TypeError(f"{key} takes a dict of options for each device")
    return [{name: scalar(name, option) for name, option in device.items()} for device in listed]


def _word(name: str) -> bytes:
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        raise Invalid(f"there is no key or option {name!r}")
    return name.encode()


def specification(options: Mapping[str, bytes]) -> bytes:
    """Return a device for the calls that take one as text. No value can end its option there."""
    for name, value in options.items():
        if value.endswith(b",") or (b"," in value and name != "target"):
            raise Invalid(f"the option {name} cannot hold a comma here")
    # A disk's target takes the rest of the text.
    names = sorted(options, key=lambda name: name == "target")
    return b",".join(_word(name) + b"=" + options[name] for name in names)


def _quoted(value: bytes) -> bytes:
    return b'"%s"' % re.sub(rb"[^\w ./:=,-]", lambda found: b"\\x%02x" % found[0][0], value)


def _override(key: str, value: Value) -> bytes:
    if value is None:
        return b""
    if key in DEVICE_KEYS:
        listed = list(map(specification, devices(key, value)))
    elif is_scalar(value):
        return _quoted(scalar(key, value))
    else:
        listed = items(key, value)
    return b"[%s]" % b",".join(map(_quoted, listed))


def overrides(settings: Mapping[str, Value]) -> list[bytes]:
    """Return what a fork and a restore take: each value escaped, so that it arrives as it is."""
    return [_word(key) + b"=" + _override(key, value) for key, value in settings.items()]


def milliseconds(seconds: float | None) -> int:
    """None becomes what libchaos takes for no limit, or for a call's default."""
    return -1 if seconds is None else math.ceil(min(max(seconds * 1000, 0), INT_MAX))
