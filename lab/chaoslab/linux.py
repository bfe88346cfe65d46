# SPDX-License-Identifier: BSD-2-Clause
"""The Linux images that tinyx builds, kept by the content of all that goes into them."""

import os
import subprocess
from pathlib import Path

from . import cache, roots, sandbox, sources
from .common import CHECKOUT, LabError

TINYX = [
    "tinyx/build.mk",
    "tinyx/data/*",
    "tinyx/init/*",
    "tinyx/kernel/*",
    "tinyx/recipes/*",
    "tinyx/tinyx/*.py",
    "linux-guest-patches/*.patch",
    "noxs-abi/noxs_control.h",
    "noxs-abi/noxs_domain.h",
    "noxs-abi/noxs_identity.h",
]
# Each set's make target, and its inputs beside tinyx.
SETS = {
    "shipped": ("linux-images", []),
    "tests": ("linux-test-images", ["tests/system/linux/build.mk", "tests/system/linux/images/*"]),
    "bench": ("linux-bench-images", ["tests/bench/linux.mk"]),
    "services": ("service-bench-images", ["tests/bench/services.mk", "tests/bench/services/*"]),
}


def images(name: str) -> Path:
    """Return a folder of images. Making it needs the network, and the first time builds Linux."""
    target, patterns = SETS[name]

    def build(out: Path) -> None:
        make = ["env", "CCACHE_DISABLE=1", "make", "-s", target, f"LINUX_IMAGE_FOLDER={out}"]
        command = sandbox.wrap(make, network=True, as_root=True)
        if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL).returncode:
            raise LabError(f"make {target} failed")

    inputs: list[str | Path] = [sources.download("linux-source-*.deb").name, *roots.last_update()]
    for pattern in *TINYX, *patterns:
        inputs += sorted(CHECKOUT.glob(pattern))
    if kernel := os.environ.get("CHAOS_LINUX_KERNEL"):
        inputs.append(Path(kernel))
    return cache.entry(f"linux-images-{name}", inputs, build)
