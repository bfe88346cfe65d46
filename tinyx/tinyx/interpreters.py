# SPDX-License-Identifier: BSD-2-Clause
"""Which interpreters the command uses. A package often depends on one only for a helper script."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from . import elf
from .common import MIB
from .disk import Disk
from .packages import Package

MAX_TEXT_BYTES = MIB
COMMENT = re.compile(rb"^[ \t]*#(?!!).*", re.MULTILINE)
WORD = re.compile(rb"[\w.+-]{2,}")
PERL_BASE = "/usr/lib/x86_64-linux-gnu/perl-base"
PERL_IMPORT = re.compile(rb"\b(?:use|no|require)\s+(?!v?\d)([\w:]+|['\"$])")
# These load what their arguments name.
PERL_LOADERS = (b"base", b"parent", b"lib")


@dataclass(frozen=True)
class Interpreter:
    name: str
    package: str
    section: str  # Debian's, for the interpreter and its modules.
    program: str
    library: str  # The package that a program which embeds it depends on.

    def runs(self, data: bytes) -> bool:
        names = map(os.path.basename, elf.script_interpreters(data))
        return any(re.fullmatch(self.program, name) for name in names)

    def note(self, files: Sequence[str]) -> str:
        part = "most of " if files else ""
        cure = f"--whitelist {self.package} keeps it"
        return f"leaving out {part}{self.name}, which the command does not use ({cure})"

    def is_named_in(self, data: bytes) -> bool:
        return any(re.fullmatch(self.program, word) for word in _words(data))


PERL = Interpreter("Perl", "perl", "perl", r"perl[\d.]*", r"libperl\d.*")
ALL = (
    PERL,
    Interpreter("Python", "python3", "python", r"python[\d.]*", r"libpython\d.*"),
    Interpreter("Ruby", "ruby", "ruby", r"ruby[\d.]*", r"libruby\d.*"),
)


def _code(data: bytes) -> bytes:
    if data.startswith(elf.MAGIC):
        return data
    return COMMENT.sub(b"", data) if len(data) <= MAX_TEXT_BYTES else data[:256]


def _words(data: bytes) -> set[str]:
    return set(map(bytes.decode, set(WORD.findall(_code(data)))))


def reached(root: Disk, paths: Iterable[str], start: Iterable[bytes]) -> list[bytes]:
    """Return `start`, and the content of each program among `paths` that it names, and so on."""
    programs = defaultdict(list)
    for path in paths:
        found = root.locate(path)
        if found.is_file() and found.stat().st_mode & 0o111:
            programs[os.path.basename(path)].append(found)
    contents = list(start)
    for data in contents:
        for name in _words(data) & programs.keys():
            contents += [found.read_bytes() for found in programs.pop(name)]
    return contents


def is_built_in(
    interpreter: Interpreter, whole: Sequence[Package], kept: Sequence[Package]
) -> bool:
    """Say whether the user asked for it, or a package embeds it."""
    return any(package.section == interpreter.section for package in whole) or any(
        re.fullmatch(interpreter.library, package.name) for package in kept
    )


def _perl_modules(root: Disk, names: Iterable[bytes], seen: set[bytes]) -> Iterator[str]:
    """Yield the files of perl-base that hold these modules, and those that they can load."""
    for name in set(names) - seen:
        seen.add(name)
        stem = name.decode().replace("::", "/")
        text = root.data(f"{PERL_BASE}/{stem}.pm")
        if text:
            yield f"{PERL_BASE}/{stem}.pm"
            yield f"{PERL_BASE}/auto/{stem}/{os.path.basename(stem)}.so"
            yield from (f"{PERL_BASE}/{n.decode()}" for n in re.findall(rb"\w+\.pl\b", text))
            yield from _perl_modules(root, PERL_IMPORT.findall(_code(text)), seen)


def files_used(root: Disk, interpreter: Interpreter, contents: Sequence[bytes]) -> list[str] | None:
    """Return the interpreter's files that `contents` can use, or None if that may be any."""
    users = list(filter(interpreter.is_named_in, contents))
    if not users:
        return []
    if interpreter != PERL or not all(map(PERL.runs, users)):
        return None
    names = {name for data in users for name in PERL_IMPORT.findall(_code(data))}
    modules = (f"{PERL_BASE}/{name.decode().replace('::', '/')}.pm" for name in names)
    if names.intersection(PERL_LOADERS) or not all(map(root.exists, modules)):
        return None
    # Perl loads these by itself, for %! and for a glob.
    return ["/usr/bin/perl", *_perl_modules(root, [*names, b"Errno", b"File::Glob"], set())]
