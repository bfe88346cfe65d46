# SPDX-License-Identifier: BSD-2-Clause
"""Calling a C function of libchaos: its arguments, its result and its error.

ctypes releases the GIL for each call. It would also cut a string at a NUL and wrap a number
around, so both are refused here.
"""

import ctypes
import functools
import operator
import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from . import _errors
from ._handle import Handle

SONAME = "libchaos.so.1"

T = TypeVar("T")
Text = str | bytes | os.PathLike[str] | os.PathLike[bytes]


class ErrorStruct(ctypes.Structure):
    _fields_ = [("code", ctypes.c_uint), ("message", ctypes.c_char * 1020)]


class ExitStruct(ctypes.Structure):
    _fields_ = [("cause", ctypes.c_uint), ("status", ctypes.c_int)]


ProgressFunction = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_uint64, ctypes.c_uint64)


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        return ctypes.CDLL(SONAME)
    except OSError as error:
        raise _errors.Unavailable(f"{error} (install the package libchaos1)") from None


def encode(text: Text) -> bytes:
    """Bytes that are not UTF-8 pass as they are, or as the surrogates that `os` makes of them."""
    plain = os.fspath(text)
    try:
        encoded = plain.encode("utf-8", "surrogateescape") if isinstance(plain, str) else plain
    except UnicodeEncodeError:
        raise _errors.Invalid("a string cannot hold a lone surrogate") from None
    if b"\0" in encoded:
        raise _errors.Invalid("a string cannot hold a NUL byte")
    return encoded


def decode(text: bytes) -> str:
    return text.decode("utf-8", "surrogateescape")


def _same(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Kind(Generic[T]):
    """A C type, with what turns a Python value into it, and what turns it into one."""

    ctype: Any
    to_c: Callable[[Any], Any] = _same
    from_c: Callable[[Any], T] = _same


def _integer(ctype: Any) -> Kind[int]:
    def check(value: int) -> int:
        if ctype(operator.index(value)).value != value:
            raise _errors.Invalid(f"the number {value} is out of range")
        return value

    return Kind(ctype, check)


def _pointer(value: object) -> object:
    return value.address if isinstance(value, Handle) else value


def _texts(items: Sequence[Text]) -> object:
    return (ctypes.c_char_p * (len(items) + 1))(*map(encode, items))


def _take_text(address: int) -> str:
    try:
        return decode(ctypes.string_at(address))
    finally:
        # The one that libchaos's malloc() goes with, even if another allocator is preloaded.
        ctypes.CDLL(None).free(ctypes.c_void_p(address))


VOID: Kind[None] = Kind(None)
INT = _integer(ctypes.c_int)
U16 = _integer(ctypes.c_uint16)
U32 = _integer(ctypes.c_uint32)
I64 = _integer(ctypes.c_int64)
U64 = _integer(ctypes.c_uint64)
POINTER: Kind[int] = Kind(ctypes.c_void_p, _pointer)
TEXT = Kind(ctypes.c_char_p, encode, decode)
TEXT_OR_NONE: Kind[str | None] = Kind(
    ctypes.c_char_p,
    lambda text: None if text is None else encode(text),
    lambda text: None if text is None else decode(text),
)
NEW_TEXT = Kind(ctypes.c_void_p, from_c=_take_text)
TEXTS: Kind[None] = Kind(ctypes.POINTER(ctypes.c_char_p), _texts)
EXIT: Kind[ExitStruct] = Kind(ExitStruct)
ERROR: Kind[None] = Kind(ctypes.POINTER(ErrorStruct))


class Function(Generic[T]):
    """One function of chaos.h. If it ends with an ERROR, the caller leaves that out."""

    def __init__(self, name: str, result: Kind[T], *parameters: Kind[Any]) -> None:
        self.name, self.result, self.parameters = f"chaos_{name}", result, parameters
        self._can_fail = bool(parameters) and parameters[-1] is ERROR
        self._bound: Any = None

    def _bind(self) -> Any:
        prototype = ctypes.CFUNCTYPE(self.result.ctype, *(kind.ctype for kind in self.parameters))
        try:
            self._bound = prototype((self.name, _library()))
        except AttributeError:
            raise _errors.Unavailable(f"{SONAME} has no {self.name}: upgrade it") from None
        return self._bound

    def __call__(self, *arguments: object) -> T:
        error = ErrorStruct() if self._can_fail else None
        given = (*arguments, error) if error else arguments
        values = [kind.to_c(value) for kind, value in zip(self.parameters, given, strict=True)]
        result = (self._bound or self._bind())(*values)
        if error and (result is None or result < 0):
            kind = _errors.BY_CODE.get(error_word(error.code), _errors.Error)
            raise kind(decode(error.message))
        return self.result.from_c(result)


error_word = Function("error_word", TEXT, U32)


def members(array: Handle) -> Iterator[Handle]:
    """Yield the handles of an array that ends with NULL. Each keeps the array alive."""
    addresses = ctypes.cast(array.address, ctypes.POINTER(ctypes.c_void_p))
    index = 0
    while address := addresses[index]:
        yield Handle(address, None, array)
        index += 1


def each(function: Function[str | None], handle: Handle) -> Iterator[str]:
    """Yield the strings that a function gives from index 0, until it gives NULL."""
    index = 0
    while (text := function(handle, index)) is not None:
        yield text
        index += 1
