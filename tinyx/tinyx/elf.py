# SPDX-License-Identifier: BSD-2-Clause
"""What a program needs to start: its interpreter and its shared libraries."""

import io
from dataclasses import dataclass, field

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

MAGIC = b"\x7fELF"


@dataclass
class Needs:
    interpreter: str | None = None
    libraries: list[str] = field(default_factory=list)
    search: list[str] = field(default_factory=list)


def needs(data: bytes, folder: str) -> Needs:
    """Read an x86-64 ELF file that is in `folder`. Any other file needs nothing."""
    found = Needs()
    if not data.startswith(MAGIC):
        return found
    try:
        elf = ELFFile(io.BytesIO(data))
        for segment in elf.iter_segments() if elf["e_machine"] == "EM_X86_64" else ():
            if segment["p_type"] == "PT_INTERP":
                found.interpreter = segment.get_interp_name()
            for tag in segment.iter_tags() if segment["p_type"] == "PT_DYNAMIC" else ():
                if tag["d_tag"] == "DT_NEEDED":
                    found.libraries.append(tag.needed)
                elif tag["d_tag"] in ("DT_RPATH", "DT_RUNPATH"):
                    paths = tag.rpath if tag["d_tag"] == "DT_RPATH" else tag.runpath
                    paths = paths.replace("${ORIGIN}", folder).replace("$ORIGIN", folder)
                    found.search += paths.split(":")
    except (ELFError, ValueError, OverflowError, AssertionError, TypeError, AttributeError):
        return Needs()
    return found


def script_interpreters(data: bytes) -> list[str]:
    """Return what a script's first line names: one program, or env and the program after it."""
    if not data.startswith(b"#!"):
        return []
    words = data[2:256].partition(b"\n")[0].decode(errors="surrogateescape").split()
    if words and words[0].endswith("/env"):
        return [words[0], *[word for word in words[1:] if word[0] != "-" and "=" not in word][:1]]
    return words[:1]
