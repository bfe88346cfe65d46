#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# Runs in Dom0. Prints "IMAGE/CASE MICROSECONDS" from each command's start to the ARP
# announcement that a tinyx guest sends when it is ready.
set -euo pipefail

readonly ROUNDS=3 IMAGES=(tinyx-noop tinyx-nginx)

# measure CASE CONFIG TOOLSTACK [OPTION...]
measure() {
	local result

	sleep 0.5 # for work left over from the last case
	result=$(first-answer -a xenbr0 198.18.0.2 "$3" create "${@:4}" "$2")
	if [[ $3 == chaos ]]; then
		[[ $(chaos list --json "$image" | jq -r '.[0].shell') == "$shell" ]]
	fi
	"$3" destroy "$image"
	# The first round fills the caches.
	((round == 0)) || echo "$image/$1 ${result%% *}"
}

cp -R "${IMAGES[@]/#//share/}" /root
for image in "${IMAGES[@]}"; do
	config=/usr/share/chaos/examples/$image.cfg
	for ((round = 0; round <= ROUNDS; round++)); do
		# It takes long to emulate, and its files are in the cache already.
		((round != 1)) || measure debian "/root/$image/vm.cfg" xl -q
		measure xl "$config" xl -q

		shell=null
		measure cold "$config" chaos

		shell=image
		chaos pool add "$config" 1
		measure pooled "$config" chaos
		chaos pool remove "$config"
	done
done
