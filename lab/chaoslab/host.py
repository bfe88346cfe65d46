# SPDX-License-Identifier: BSD-2-Clause
"""The real machine: the few packages that the lab needs on it, and its Debian mirror."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from .common import Command, LabError, run, say

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
SUITE = "trixie"


def as_root(command: Command, purpose: str) -> Command:
    """Put sudo before a command if it needs that, and tell the user."""
    if os.geteuid() == 0:
        return command
    if not shutil.which("sudo"):
        raise LabError(f"root is needed {purpose}, and sudo is not installed")
    say(f"using sudo {purpose}")
    if subprocess.run(["sudo", "true"], check=False).returncode:
        raise LabError(f"sudo refused, and root is needed {purpose}")
    return ["sudo", "--preserve-env=http_proxy,https_proxy,no_proxy", *command]


def install_packages() -> None:
    present = {
        "bubblewrap": shutil.which("bwrap"),
        "mmdebstrap": shutil.which("mmdebstrap"),
        "debian-archive-keyring": KEYRING.exists(),
    }
    missing = shlex.join(name for name, found in present.items() if not found)
    if missing:
        say(f"installing {missing}")
        # An unrelated repository that fails to update is no reason to stop.
        script = f"apt-get update; apt-get install -y --no-install-recommends {missing}"
        run(as_root(["env", "DEBIAN_FRONTEND=noninteractive", "sh", "-c", script], "to run apt"))


def apt_sources() -> list[str]:
    """Return source lines for Debian 13 on the mirrors that this machine uses.

    The list is empty on a machine with no Debian mirror: mmdebstrap then picks its default.
    """
    mirror = os.environ.get("CHAOS_MIRROR", "").rstrip("/")
    if mirror:
        mirrors = {"Debian": mirror, "Debian-Security": f"{mirror}-security"}
    else:
        mirrors = _known_mirrors()
        if not mirrors:
            run(as_root(["sh", "-c", "apt-get update || true"], "to run apt"))
            mirrors = _known_mirrors()
    if "Debian" not in mirrors:
        return []
    suites = {"Debian": SUITE, "Debian-Security": f"{SUITE}-security"}
    return [
        f"deb [signed-by={KEYRING}] {mirrors[label]} {suite} main"
        for label, suite in suites.items()
        if label in mirrors
    ]


def _known_mirrors() -> dict[str, str]:
    lines = run(["apt-get", "indextargets", "--format", "$(REPO_URI) $(LABEL)"]).splitlines()
    return {label: uri for uri, _, label in (line.partition(" ") for line in reversed(lines))}
