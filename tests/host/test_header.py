# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if chaos.h, the library's reference, left out a function or who frees what."""

import re
import subprocess

from chaoslab.common import CHECKOUT

HEADER = (CHECKOUT / "libchaos/chaos.h").read_text()
DECLARATION = re.compile(
    r"(?P<comment>^/\*(?:(?!\*/).)*\*/\n)?^(?!typedef)(?P<type>[a-z][^\n(]*)\b(?P<name>chaos_\w+)\(",
    re.MULTILINE | re.DOTALL,
)


def test_each_exported_function_has_its_own_comment():
    listing = ["nm", "-Dj", "--defined-only", CHECKOUT / "build/lib/libchaos.so.1"]
    exported = re.findall(r"^chaos_\w+", subprocess.check_output(listing, text=True), re.MULTILINE)
    documented = [found["name"] for found in DECLARATION.finditer(HEADER) if found["comment"]]
    assert set(exported) == set(documented)
    assert "chaos_host_open" in exported


def test_each_new_handle_says_what_frees_it():
    makers = [
        found for found in DECLARATION.finditer(HEADER) if re.match(r"struct.*\*", found["type"])
    ]
    assert makers
    for maker in makers:
        assert re.search(r"chaos_\w+_(free|close)\(\)", maker["comment"] or ""), maker["name"]
