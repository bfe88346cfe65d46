# SPDX-License-Identifier: BSD-2-Clause
"""usage: check.py HEADER

Fail unless each of the header's functions is used by each binding or listed in left-out.
A compiler checks Go's types and constants against the header, and this checks Python's.
"""

import ctypes
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from chaos import _ffi, _native

HERE = Path(__file__).parent
DECLARATION = re.compile(r"^(?!typedef)([a-z][^\n(]*)\b(chaos_\w+)\(([^)]*)\);", re.MULTILINE)
# The first that matches the start of a parameter or a result.
TYPES: dict[str, object] = {
    r"struct chaos_error \*": _native.ERROR.ctype,
    r"const char \*const \*": _native.TEXTS.ctype,
    r"const char \*": ctypes.c_char_p,
    r".*[*[]": ctypes.c_void_p,
    r"struct chaos_exit\b": _native.ExitStruct,
    r"(enum|unsigned int|uint32_t)\b": ctypes.c_uint32,
    r"uint16_t\b": ctypes.c_uint16,
    r"(uint64_t|size_t)\b": ctypes.c_uint64,
    r"(int64_t|ssize_t)\b": ctypes.c_int64,
    r"int\b": ctypes.c_int,
    r"void\b": None,
}


def ctype(text: str) -> object:
    return next((kind for start, kind in TYPES.items() if re.match(start, text.strip())), text)


def code(pattern: str) -> str:
    return "".join(path.read_text() for path in HERE.parent.glob(pattern))


def python_functions() -> dict[str, _native.Function[object]]:
    """Return those that the package declares and also uses."""
    used = set(re.findall(r"\b_ffi\.(\w+)", code("python/chaos/*.py")))
    found = [_native.error_word, *(getattr(_ffi, name) for name in used)]
    return {item.name: item for item in found if isinstance(item, _native.Function)}


def left_out(language: str) -> set[str]:
    words = re.sub(r"#.*", "", (HERE / "left-out").read_text()).split()
    names = (word.removeprefix(f"{language}:") for word in words)
    return {name for name in names if ":" not in name}


def faults(header: str) -> Iterator[str]:
    declared = {name: (result, rest) for result, name, rest in DECLARATION.findall(header)}
    python = python_functions()
    go = set(re.findall(r"\bC\.(chaos_\w+)\(", code("go/*.go")))
    for language, wrapped in ("Python", set(python)), ("Go", go):
        listed = left_out(language)
        for name in sorted(declared.keys() - wrapped - listed):
            yield f"{language} lacks {name}: wrap it, or list it in libchaos/bindings/left-out"
        for name in sorted(listed & wrapped):
            yield f"{language} has {name}, so take it out of libchaos/bindings/left-out"
        for name in sorted((listed | wrapped) - declared.keys()):
            yield f"chaos.h has no {name}, which {language} uses or leaves out"
    for name in sorted(python.keys() & declared.keys()):
        result, parameters = declared[name]
        wanted = [result, *(text for text in parameters.split(",") if text != "void")]
        kinds = python[name].result, *python[name].parameters
        if list(map(ctype, wanted)) != [kind.ctype for kind in kinds]:
            yield f"Python's {name} differs from chaos.h's"
    flags = dict(re.findall(r"^#define CHAOS_(\w+) \(1U << (\d+)\)", header, re.MULTILINE))
    for name, value in vars(_ffi).items():
        if isinstance(value, int) and (name not in flags or value != 1 << int(flags[name])):
            yield f"Python's {name} differs from chaos.h's"


if __name__ == "__main__":
    sys.exit("\n".join(faults(Path(sys.argv[1]).read_text())) or None)
