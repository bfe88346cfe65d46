# SPDX-License-Identifier: BSD-2-Clause
"""Print "KIND/STORAGE BYTES" for the archives that bake.sh left in a folder.

A size needs no Xen, and ZFS is slow to emulate, so this runs zfs-fuse here. That takes root.
"""

import subprocess
import sys
from pathlib import Path

from chaoslab import cache, common, host, roots

PACKAGES = ["zfs-fuse"]
# What the pool allocates includes its tables. The daemon goes with the sandbox.
SCRIPT = """set -eu -o pipefail
    mkdir -p /run/lock; zfs-fuse --no-kstat-mount
    for kind in baked saved; do
        mkdir /tmp/$kind; tar -xf /run/input/$kind.tar -C /tmp/$kind
        echo $kind/plain $(du -sB1 /tmp/$kind | cut -f 1)
        for size in 4k 64k; do
            truncate -s 1G /tmp/vdev
            zpool create -o ashift=9 -m /run/pool -O compression=gzip -O dedup=on \\
                -O recordsize=$size bench /tmp/vdev >&2
            cp -R /tmp/$kind /run/pool; zpool export bench
            echo $kind/zfs-$size $(zdb -e -p /tmp -bL bench | awk '/SPA allocated:/ { print $3 }')
            rm /tmp/vdev
        done
    done"""


def main() -> int:
    entry = cache.entry(
        "zfs-root", PACKAGES, lambda out: roots.bootstrap(out / "root", PACKAGES, [])
    )
    command: list[str | Path] = ["bwrap", "--die-with-parent", "--unshare-pid", "--cap-add", "ALL"]
    command += ["--ro-bind", entry / "root", "/", "--dev", "/dev", "--proc", "/proc"]
    command += ["--dev-bind", "/dev/fuse", "/dev/fuse", "--tmpfs", "/tmp", "--tmpfs", "/run"]
    command += ["--tmpfs", "/var/lib", "--ro-bind", Path(sys.argv[1]).resolve(), "/run/input"]
    command += ["env", "PATH=/usr/sbin:/usr/bin", "LC_ALL=C", "bash", "-c", SCRIPT]
    return subprocess.run(host.as_root(command, "to mount ZFS with FUSE")).returncode


if __name__ == "__main__":
    common.main(main)
