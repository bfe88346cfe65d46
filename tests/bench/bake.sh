#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# Runs in Dom0. Prints "tinyx-nginx/CASE MICROSECONDS" from each command's start to the first byte of
# nginx's answer, and then leaves five guests in /share, as baked.tar and as saved.tar.
set -euo pipefail

readonly EXAMPLES=/usr/share/chaos/examples SHELF=/var/lib/chaos/baked
readonly NGINX=$EXAMPLES/tinyx-nginx.cfg

# measure CASE ROUNDS SHELL TOOLSTACK ARGUMENT...
measure() {
	local round time

	for ((round = 0; round <= $2; round++)); do
		sleep 1 # for the pool, and for work left over from the last round
		ip neighbour flush dev xenbr0
		time=$(one-request -n 198.18.0.2 80 "$4" create "${@:5}")
		[[ $4 == xl || $(chaos list --json tinyx-nginx | jq -r '.[0].shell') == "$3" ]]
		"$4" destroy tinyx-nginx
		# The first round fills the caches.
		((round == 0)) || echo "tinyx-nginx/$1 $time"
	done
}

measure_starts() {
	measure xl 3 - xl -q $NGINX
	measure boot 3 null chaos $NGINX
	chaos bake $NGINX nginx
	measure unpooled 3 null chaos $NGINX baked=nginx
	chaos pool add $NGINX 2 baked=nginx
	measure pooled 11 image chaos $NGINX baked=nginx
	chaos pool remove $NGINX baked=nginx

	chaos bake $NGINX small maxmem=256 maxvcpus=2
	chaos pool add $NGINX 1 baked=small
	measure grown 3 image chaos $NGINX baked=small memory=256 vcpus=2
	chaos pool remove $NGINX baked=small
	chaos baked remove nginx small
}

# bake_and_save NAME CONFIG
bake_and_save() {
	cd "${2%/*}"
	chaos bake "$2" "$1" type=pvh
	chaos create --wait "$2" name=g type=pvh
	chaos save g "/root/saves/$1"
	cd /
}

store_five() {
	local name

	mkdir /root/saves
	for name in tinyx-noop tinyx-nginx; do
		bake_and_save $name $EXAMPLES/$name.cfg
	done
	for name in dnsmasq oci redis; do
		bake_and_save $name /share/$name/vm.cfg
	done
	tar -cSf /share/baked.tar -C $SHELF .
	tar -cf /share/saved.tar -C /root/saves .
}

measure_starts
store_five
