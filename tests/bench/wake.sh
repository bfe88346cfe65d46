#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# Runs in Dom0. Prints "IMAGE/CASE MICROSECONDS" for each HTTP request.
set -euo pipefail

readonly ADDRESS=198.18.0.2 CONFIG=/tmp/services/web.cfg

# request CASE [COMMAND...]. The first round fills the caches.
request() {
	local time

	ip neighbour flush dev xenbr0
	time=$(one-request $ADDRESS 80 "${@:2}")
	((round == 0)) || echo "$image/$1 $time"
}

# sleeping CASE ACTION
sleeping() {
	local line

	read -r line < <(exec chaos-wake --zone lab.test --listen 127.0.0.1 --idle 1 --sleep "$2" \
		--saves /run/saves /tmp/services 2>&1)
	[[ $line == *serving* ]]
	for ((round = 0; round <= rounds; round++)); do
		request "$1"
		sleep 0.3
		[[ $1 != cold ]] || request warm
		until sleep 2 && [[ ! -e /run/chaos/names/web || $(chaos list --json web) == *paused* ]]; do
			continue
		done
	done
	kill $!
	wait $!
	[[ ! -e /run/chaos/names/web ]] || chaos destroy web
	rm -rf /run/saves
}

mkdir /tmp/services
for image in httpd:11 tinyx-nginx:3; do
	rounds=${image#*:} image=${image%:*}
	printf '%s\n' "$(<"/usr/share/chaos/examples/$image.cfg")" 'name = "web"' \
		"extra += \" ip=$ADDRESS/16\"" "vif = [ \"ip=$ADDRESS\" ]" >$CONFIG
	for ((round = 0; round <= 3; round++)); do
		request xl xl create -q $CONFIG
		xl destroy web
	done
	sleeping cold destroy
	sleeping paused pause
	chaos pool add $CONFIG 2
	sleeping pooled destroy
	sleeping saved save
	chaos pool remove $CONFIG
done
