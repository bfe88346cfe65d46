# SPDX-License-Identifier: BSD-2-Clause
"""Where Debian 13's packages come from: the mirror that this machine already uses."""

import os
import re

from .common import run

SUITE = "trixie"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
RELEASES = "bullseye|bookworm|trixie|forky|duke|sid|oldstable|stable|testing|unstable"


def pick(targets: str) -> dict[str, str]:
    """Return a URI for each suite, from lines of URI, release and component."""
    found = {}
    rows = re.findall(rf"^(\S+) (?:{RELEASES})(-security)? main$", targets, re.MULTILINE)
    # Other vendors use Debian's release names too, but seldom its folder's name.
    for uri, security in sorted(rows, key=lambda row: not re.search(r"/debian[\w-]*/?$", row[0])):
        if SUITE + security not in found and uri.startswith("http"):
            found[SUITE + security] = uri
    return found if SUITE in found else {}


def sources() -> list[str]:
    """Return apt's source lines. With none, mmdebstrap picks its own default."""
    if named := os.environ.get("CHAOS_MIRROR", "").rstrip("/"):
        uris = {SUITE: named, f"{SUITE}-security": f"{named}-security"}
    else:
        fields = "$(REPO_URI) $(RELEASE) $(COMPONENT)"
        query = ["apt-get", "indextargets", "--no-release-info", "--format", fields]
        uris = pick(run(query, "read this machine's apt sources").decode())
    return [f"deb [signed-by={KEYRING}] {uri} {suite} main" for suite, uri in sorted(uris.items())]


def proxy_settings() -> str:
    query = ["apt-config", "dump", "Acquire::http::Proxy", "Acquire::https::Proxy"]
    return run(query, "read this machine's apt settings").decode()
