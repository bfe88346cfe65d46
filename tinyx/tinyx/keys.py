# SPDX-License-Identifier: BSD-2-Clause
"""Keys and ids that a package's script makes for one machine. Each guest makes its own."""

import fnmatch
from collections.abc import Callable

from .tree import Node, Tree

# For each kind, its files and the commands that make them. RSA would add seconds to a boot.
KINDS = {
    "/etc/ssh/ssh_host_*": """
for type in ecdsa ed25519; do
    rm -f /etc/ssh/ssh_host_${type}_key
    ssh-keygen -q -N '' -t $type -f /etc/ssh/ssh_host_${type}_key
done""",
    "/etc/dropbear/dropbear_*_host_key*": """
for type in ecdsa ed25519; do
    rm -f /etc/dropbear/dropbear_${type}_host_key*
    dropbearkey -t $type -f /etc/dropbear/dropbear_${type}_host_key >/dev/null 2>&1
done""",
    "/etc/ssl/*/ssl-cert-snakeoil.*": """
key=/etc/ssl/private/ssl-cert-snakeoil.key
openssl req -quiet -x509 -days 3650 -subj "/CN=$(hostname | tr '/+\\\\' -)" -noenc -keyout $key \\
    -newkey ec -pkeyopt ec_paramgen_curve:P-256 \\
    -out /etc/ssl/certs/ssl-cert-snakeoil.pem 2>/dev/null
chgrp ssl-cert $key
chmod 640 $key""",
    "/etc/machine-id": """
tr -d - </proc/sys/kernel/random/boot_id >/etc/machine-id""",
}


def take_out(tree: Tree, is_made: Callable[[str, Node], bool]) -> str:
    """Remove those that a script made. Return commands for each kind of which none is left."""
    nodes = dict(tree.walk())
    commands = []
    for pattern, command in KINDS.items():
        paths = fnmatch.filter(nodes, pattern)
        made = [path for path in paths if is_made(path, nodes[path])]
        for path in made:
            tree.remove(path)
        if made and made == paths:
            commands.append(command)
    return "".join(commands)
