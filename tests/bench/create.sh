#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# Runs in Dom0. Prints "CASE MICROSECONDS" for each create of the daytime example.
# The cases take turns, so that whatever drifts during the run affects them all alike.
set -euo pipefail

readonly ROUNDS=21 ADDRESS=198.18.0.2 MAC=00:16:3e:00:00:02
readonly CONFIG=/tmp/daytime.cfg

# One config serves both toolstacks. A fixed neighbour entry keeps ARP's retries out of the times.
sed "s/bridge=xenbr0/&,mac=$MAC/" /usr/share/chaos/examples/daytime.cfg >$CONFIG
ip neighbour replace $ADDRESS lladdr $MAC dev xenbr0 nud permanent

# measure CASE TOOLSTACK [KEY=VALUE...]
measure() {
	local result

	sleep 0.5 # for work left over from the last case
	result=$(first-answer xenbr0 $ADDRESS "$2" create -q $CONFIG "${@:3}")
	if [[ $2 == chaos ]]; then
		[[ $(chaos list --json daytime | jq -r '.[0].shell') == "$shell" ]]
	fi
	"$2" destroy daytime
	# The first round fills the caches.
	((round == 0)) || echo "$1 ${result%% *}"
}

for ((round = 0; round <= ROUNDS; round++)); do
	measure xl xl

	shell=null
	daemon stop chaosd
	measure cold-no-daemon chaos
	daemon start chaosd
	# A chaosd that has just started has yet to touch most of its own code.
	chaos create --wait $CONFIG
	chaos destroy daytime
	measure cold chaos

	shell=flavour
	chaos pool add $CONFIG 2 kernel=
	measure flavour-shell chaos
	chaos pool remove $CONFIG kernel=

	shell=image
	chaos pool add $CONFIG 2
	measure pooled chaos
	chaos pool remove $CONFIG

	shell=null
	measure xenstore-cold chaos store=xenstore
	shell=image
	chaos pool add $CONFIG 2 store=xenstore
	measure xenstore-pooled chaos store=xenstore
	chaos pool remove $CONFIG store=xenstore
done
