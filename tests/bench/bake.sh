#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# Runs in Dom0. Prints "tinyx-nginx/CASE MICROSECONDS" from each command's start to the first byte of
# nginx's answer, and then "KIND/STORAGE BYTES" for five guests that are baked and saved.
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

# on_zfs KIND FOLDER RECORD-SIZE: all that the pool allocates for it, its tables included.
on_zfs() {
	local blocks

	truncate -s 1G /root/vdev
	zpool create -O compression=gzip-1 -O dedup=on -O "recordsize=$3" bench /root/vdev
	cp -R "$2"/. /bench
	zpool export bench
	blocks=$(zdb -e -p /root -bL bench | awk '/bp allocated:/ { print $3 }')
	rm /root/vdev
	echo "$1/zfs-$3 $blocks"
}

measure_space() {
	local name kind

	mkdir /root/saves
	for name in tinyx-noop tinyx-nginx; do
		bake_and_save $name $EXAMPLES/$name.cfg
	done
	for name in dnsmasq oci redis; do
		bake_and_save $name /share/$name/vm.cfg
	done
	modprobe fuse
	mkdir -p /run/lock
	zfs-fuse --no-kstat-mount
	for kind in baked:$SHELF saved:/root/saves; do
		echo "${kind%:*}/plain $(du -sB1 "${kind#*:}" | cut -f 1)"
		on_zfs "${kind%:*}" "${kind#*:}" 4k
	done
}

measure_starts
measure_space
