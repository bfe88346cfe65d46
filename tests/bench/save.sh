#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# Runs in Dom0. Prints "CASE MICROSECONDS" for each save and restore of the daytime example.
set -euo pipefail

readonly ROUNDS=11 ADDRESS=198.18.0.2 MAC=00:16:3e:00:00:02
readonly CONFIG=/tmp/daytime.cfg FILE=/dev/shm/saved

sed "s/bridge=xenbr0/&,mac=$MAC/" /usr/share/chaos/examples/daytime.cfg >$CONFIG
ip neighbour replace $ADDRESS lladdr $MAC dev xenbr0 nud permanent

# measure CASE TOOLSTACK [KEY=VALUE...]
measure() {
	local start end restored

	first-answer xenbr0 $ADDRESS "$2" create -q $CONFIG "${@:3}" >/dev/null
	sleep 0.5 # for work left over from the last step
	start=${EPOCHREALTIME/./}
	"$2" save daytime $FILE >/dev/null 2>&1
	end=${EPOCHREALTIME/./}
	sleep 0.5
	restored=$(first-answer xenbr0 $ADDRESS "$2" restore $FILE 2>/dev/null | tail -n 1)
	if [[ $2 == chaos ]]; then
		[[ $(chaos list --json daytime | jq -r '.[0].shell') == "$shell" ]]
	fi
	"$2" destroy daytime
	rm $FILE
	# The first round fills the caches.
	((round == 0)) || printf '%s\n' "save-$1 $((end - start))" "restore-$1 ${restored%% *}"
}

for ((round = 0; round <= ROUNDS; round++)); do
	measure xl xl
	shell=null
	measure xenstore chaos store=xenstore
	measure cold chaos
	shell=image
	chaos pool add $CONFIG 2
	measure pooled chaos
	chaos pool remove $CONFIG
done
