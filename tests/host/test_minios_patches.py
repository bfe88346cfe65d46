# SPDX-License-Identifier: BSD-2-Clause
"""It would be wrong if a patch for Mini-OS quoted a line of it, as context or to remove it."""

import re

from chaoslab.common import CHECKOUT

HEADER = r"diff --git \S+ \S+|new file mode \d+|index \S+( \d+)?|--- (a/\S+|/dev/null)"
HUNK = r"@@ -\d+,0 \+\d+(,\d+)? @@"


def test_the_patches_only_add_lines():
    patches = sorted((CHECKOUT / "minios-patches").glob("*.patch"))
    assert patches
    for patch in patches:
        text = patch.read_text()
        for line in text[text.index("diff --git") :].splitlines():
            assert re.fullmatch(rf"{HEADER}|{HUNK}|\+.*", line), patch.name
