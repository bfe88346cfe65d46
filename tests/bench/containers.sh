#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# Runs in Dom0. Prints "true/CASE MICROSECONDS" from each command's start to its end. Each runs
# Debian's /bin/true, from the same files.
set -euo pipefail

readonly ROUNDS=9

make_root() {
	mkdir -p bundle/rootfs/{bin,etc}
	cp /usr/bin/{true,sleep} bundle/rootfs/bin
	cp -L --parents /lib64/ld-linux-x86-64.so.2 /lib/x86_64-linux-gnu/libc.so.6 bundle/rootfs
	echo root:x:0:0:root:/root:/bin/sh >bundle/rootfs/etc/passwd
	tar -C bundle/rootfs -cf root.tar .
	umoci init --layout layout
	umoci new --image layout:image
	umoci raw add-layer --image layout:image root.tar
	chaos image import layout debian
}

# describe COMMAND-AS-JSON: as crun's own default, which has no network but loopback.
describe() {
	rm -f bundle/config.json
	(cd bundle && crun spec)
	jq ".process.terminal = false | .process.args = $1" bundle/config.json >config.json
	mv config.json bundle
}

# measure CASE COMMAND...: the first rounds fill the caches.
measure() {
	local round time

	for ((round = -3; round < ROUNDS; round++)); do
		sleep 2 # for the pool, and for work left over from the last round
		time=$(stopwatch 1 "${@:2}" </dev/null)
		((round < 0)) || echo "true/$1 $time"
	done
}

# measure_pooled CASE TENANT [OPTION...]
measure_pooled() {
	echo "image = 'debian'; tenant = '$2'" >pool.cfg
	chaos pool add pool.cfg 2
	measure "$1" chaos run --rm "${@:3}" debian /bin/true
	(($(chaos pool list --json | jq '.[0].hits') == ROUNDS + 3))
	chaos pool remove pool.cfg
}

cd "$(mktemp -d)"
mountpoint -q /sys/fs/cgroup || mount -t cgroup2 none /sys/fs/cgroup
make_root >&2
describe '["/bin/true"]'
measure crun crun run -b bundle job
measure runc runc run -b bundle job
describe '["/bin/sleep", "9999"]'
crun run -d -b bundle idle &>/dev/null </dev/null
measure crun-exec crun exec idle /bin/true
crun delete -f idle

echo "true/first $(stopwatch 1 chaos run --rm debian /bin/true)"
measure cold chaos run --rm debian /bin/true
measure cold-sharing chaos run --rm --tenant t debian /bin/true
measure_pooled pooled ""
chaos run -d --name idle debian sleep 9999 >/dev/null
measure exec chaos exec idle /bin/true
chaos destroy idle
