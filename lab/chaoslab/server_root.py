# SPDX-License-Identifier: BSD-2-Clause
"""Debian's part of the server that `--init systemd` boots. Nothing of ours is in it."""

import re
import shlex
from pathlib import Path

from . import cache, roots, sources
from .common import CHECKOUT, LAB, read_list

HOOK = LAB / "server/small-initramfs"
# DKMS runs depmod, which takes many seconds over drivers that the emulated machine cannot use.
KEPT_MODULES = (
    "arch/* crypto/* lib/* drivers/block/* drivers/char/* drivers/virtio/* drivers/xen/* "
    "drivers/net/xen-* drivers/net/dummy.* drivers/net/tun.* drivers/net/veth.* "
    "drivers/md/dm-mod.* drivers/md/dm-bufio.* drivers/md/dm-snapshot.* "
    "drivers/md/dm-thin-pool.* drivers/md/dm-bio-prison.* drivers/md/persistent-data/* "
    "fs/9p/* fs/autofs/* fs/ext4/* fs/jbd2/* fs/mbcache.* fs/netfs/* fs/overlayfs/* "
    "net/sched/act_mirred.* net/sched/cls_matchall.* net/sched/sch_ingress.* "
    "net/802/* net/9p/* net/bridge/* net/llc/* net/netfilter/nf* net/ipv?/netfilter/nf* "
    "net/netfilter/x_tables.*"
)
MODULES = "/usr/lib/modules/*/kernel"
OPTIONS = [
    f"--dpkgopt=path-exclude={MODULES}/*.ko.xz",
    *(f"--dpkgopt=path-include={MODULES}/{pattern}" for pattern in KEPT_MODULES.split()),
    # From here on, packages are unpacked whole.
    '--customize-hook=sed -i /^path-/d "$1/etc/dpkg/dpkg.cfg.d/99mmdebstrap"',
]


def _dependencies() -> set[str]:
    """Return what our packages ask for by name, so that one they forget is missing."""
    control = (CHECKOUT / "debian/control").read_text()
    fields = re.findall(r"^Depends:(.*(?:\n .*)*)", control, re.MULTILINE)
    names = re.findall(r"(?:^|,)\s*([a-z0-9][a-z0-9.+-]+)", ",".join(fields))
    return set(names) - set(re.findall(r"^Package: (.*)", control, re.MULTILINE))


def archive() -> Path:
    """Return the server's files as a tar archive, which keeps their owners."""
    packages = sorted({*read_list(LAB / "server.packages"), *_dependencies()})
    # Debian may have a later Xen by now than the one that our hypervisor is built from.
    xen = sources.download("xen-hypervisor-*.deb")
    same_xen = [
        f"--customize-hook=upload {shlex.quote(str(xen))} /xen.deb",
        '--customize-hook=chroot "$1" sh -c "dpkg --install /xen.deb && rm /xen.deb"',
    ]

    def build(out: Path) -> None:
        hook = f'--essential-hook={shlex.quote(str(HOOK))} "$1"'
        roots.bootstrap(out / "root.tar", packages, [*OPTIONS, hook, *same_xen])

    return cache.entry("server-root", [*packages, *OPTIONS, HOOK, xen.name], build) / "root.tar"
