#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# Runs on the first of two hosts. Prints "CASE TIME DOWNTIME", in microseconds, for each
# migration of daytime to the second. The cases take turns, so a drift affects all alike.
set -euo pipefail

readonly ROUNDS=3 ADDRESS=198.18.0.2 CONFIG=/tmp/guest.cfg

# measure CASE TOOLSTACK [OPTION...]
measure() {
	local result

	"$2" create -q $CONFIG
	until ping -qc 1 -W 1 $ADDRESS >/dev/null; do :; done
	sleep 1 # for work left over from the create
	# From the peer, as this host's one CPU is busy for long after the guest has left.
	result=$(on peer longest-silence $ADDRESS on lab "$2" migrate "${@:3}" daytime peer 2>/tmp/log) ||
		{ cat /tmp/log >&2 && false; }
	on peer "$2" destroy daytime
	# The first round fills the caches.
	((round == 0)) || echo "$1 $result"
}

cp /usr/share/chaos/examples/daytime.cfg $CONFIG
for ((round = 0; round <= ROUNDS; round++)); do
	measure xl xl -s on
	measure plain-live chaos -s on --live
	measure tls-live chaos --live
	measure tls chaos
done

# The downtime must not grow with the guest's memory.
cp $CONFIG $CONFIG.base
for ((round = 1; round <= ROUNDS; round++)); do
	for mib in 32 2048; do
		sed "s/^memory *=.*/memory = $mib/" $CONFIG.base >$CONFIG
		measure "idle-$mib" chaos --live
	done
done
