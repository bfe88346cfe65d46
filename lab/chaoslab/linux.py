# SPDX-License-Identifier: BSD-2-Clause
"""The Linux images and the container images, kept by the content of all that goes into them."""

import os
import subprocess
from pathlib import Path

from . import cache, host, roots, sandbox, sources
from .common import CHECKOUT, LabError

TINYX = [
    "tinyx/build.mk",
    "tinyx/data/*",
    "tinyx/init/*",
    "tinyx/kernel/*",
    "tinyx/recipes/*",
    "tinyx/tinyx/*.py",
    "linux-guest-patches/*.patch",
    "noxs-abi/noxs_agent.h",
    "noxs-abi/noxs_conduit.h",
    "noxs-abi/noxs_control.h",
    "noxs-abi/noxs_domain.h",
    "noxs-abi/noxs_identity.h",
]
# What `tinyx build --oci` also runs.
OCI_READER = "libchaos/oci/*"
TESTS = ["tests/system/linux/build.mk", "tests/system/linux/images/*", OCI_READER]
# Each set's make target, and its inputs beside tinyx.
TINYX_SETS = {
    "shipped": ("linux-images", []),
    "tests": ("linux-test-images", TESTS),
    "bench": ("linux-bench-images", ["tests/bench/linux.mk"]),
    "services": ("service-bench-images", ["tests/bench/services.mk", "tests/bench/services/*"]),
}
SETS = [*TINYX_SETS, "containers"]


def _make(target: str, out: Path, *settings: str) -> None:
    make = ["env", "CCACHE_DISABLE=1", *settings, "make", "-s", target, f"LINUX_IMAGE_FOLDER={out}"]
    command = sandbox.wrap(make, network=True, as_root=True)
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL).returncode:
        raise LabError(f"make {target} failed")


def _containers() -> Path:
    def build(out: Path) -> None:
        _make("container-test-images", out, "APT_SOURCES=" + "\n".join(host.apt_sources()))

    files = filter(Path.is_file, CHECKOUT.glob("tests/system/linux/containers/*"))
    return cache.entry("container-images", [*roots.last_update(), *sorted(files)], build)


def images(name: str) -> Path:
    """Return a folder of images. Making it needs the network, and the first time builds Linux."""
    if name == "containers":
        return _containers()
    target, patterns = TINYX_SETS[name]
    inputs: list[str | Path] = [sources.download("linux-source-*.deb").name, *roots.last_update()]
    for pattern in *TINYX, *patterns:
        inputs += sorted(CHECKOUT.glob(pattern))
    if kernel := os.environ.get("CHAOS_LINUX_KERNEL"):
        inputs.append(Path(kernel))
    return cache.entry(f"linux-images-{name}", inputs, lambda out: _make(target, out))
