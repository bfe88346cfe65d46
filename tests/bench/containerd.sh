#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# Runs in Dom0. Prints "true/CASE MICROSECONDS" from the start of each `ctr run --rm` to its end. Each
# runs Debian's /bin/true from the same image, with no network but loopback.
set -euo pipefail

readonly ROUNDS=7 WARM_UPS=2 CHAOS=io.containerd.chaos.v2

import_image() {
	mkdir -p root/bin
	cp /usr/bin/true root/bin
	cp -L --parents /lib64/ld-linux-x86-64.so.2 /lib/x86_64-linux-gnu/libc.so.6 root
	tar -C root -cf root.tar .
	umoci init --layout layout
	umoci new --image layout:image
	umoci raw add-layer --image layout:image root.tar
	tar -C layout -c . | ctr image import --base-name debian -
}

# time_run RUNTIME
time_run() {
	sleep 2 # for the pool, and for work left over from the last round
	stopwatch 1 ctr run --rm --runtime "$1" debian:image job /bin/true </dev/null
}

# measure CASE RUNTIME
measure() {
	local round time

	for ((round = -WARM_UPS; round < ROUNDS; round++)); do
		time=$(time_run "$2")
		((round < 0)) || echo "true/$1 $time"
	done
}

cd "$(mktemp -d)"
daemon start containerd
import_image >&2
measure runc io.containerd.runc.v2
first=$(time_run $CHAOS)
echo "true/first $first"
measure cold $CHAOS
echo 'image = "chaos-pod"; vif = []' >pool.cfg
chaos pool add pool.cfg 2
measure pooled $CHAOS
(($(chaos pool list --json | jq '.[0].hits') == ROUNDS + WARM_UPS))
