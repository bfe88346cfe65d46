#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# shellcheck disable=SC2016 # The guest expands these.
# Runs in Dom0. Prints a table of the same work in a shared directory and on a disk, on each store.
# Both lie in Dom0's memory, so that the lab's own disk plays no part.
set -euo pipefail

readonly MIB=32 CONFIG=/usr/share/chaos/examples/tinyx-noop.cfg NOOP=/usr/share/chaos/examples/noop.cfg
readonly OPTIONS=${OPTIONS:-trans=xen,version=9p2000.L,cache=mmap,directio,msize=131096}

# Run a command in the guest's shell, and set `took` to its microseconds.
run() {
	local began=${EPOCHREALTIME/./} status

	printf '{ %s\n} >/dev/null 2>&1; echo $?\n' "$1" >&"$guest"
	read -r -u "$guest" status
	took=$((${EPOCHREALTIME/./} - began))
	((status == 0)) || { echo "failed: $1" >&2 && exit 1; }
}

# The same, with nothing in the guest's cache before it and nothing unwritten after it.
cold() {
	run 'sync; echo 3 >/proc/sys/vm/drop_caches'
	run "$1 && sync"
}

# measure LABEL DIRECTORY
measure() {
	local row=()

	run "cd $2 && mkdir small"
	cold "dd if=/dev/zero of=big bs=1M count=$MIB"
	row+=($((MIB * 1000000 / took)))
	cold 'dd if=big of=/dev/null bs=1M'
	row+=($((MIB * 1000000 / took)))
	cold 'i=0; while [ $i -lt 1000 ]; do echo "file $i" >small/$i; i=$((i + 1)); done'
	row+=($((took / 1000)))
	cold 'cat small/*'
	row+=($((took / 1000)))
	cold 'rm -r small'
	row+=($((took / 1000)))
	run 'rm big'
	printf '%-26s %11s %11s %10s %10s %10s\n' "$1" "${row[@]}"
}

# median_create ARGUMENT...: in microseconds
median_create() {
	for _ in {1..7}; do
		stopwatch 1 chaos create $NOOP name=n "$@"
		chaos destroy n
		sleep 0.1
	done | sort -n | sed -n 4p
}

mkdir /root/bench
mount -t tmpfs tmpfs /root/bench
cd /root/bench
mkdir data
printf '%-26s %11s %11s %10s %10s %10s\n' "" "write MiB/s" "read MiB/s" "create ms" "read ms" "remove ms"
for store in noxs xenstore; do
	truncate -s 128M disk
	busybox mke2fs -F disk >/dev/null
	chaos create --wait $CONFIG name=g type=pvh memory=128 store=$store disk=disk,raw,xvda,rw \
		p9=tag=data,path=data 'extra+=tinyx.run="nc -ll -p 23 -e /bin/sh" tinyx.ready=23'
	exec {guest}<>/dev/tcp/198.18.0.2/23
	run "mkdir /disk /data && mount -t ext4 /dev/xvda /disk && mount -t 9p -o $OPTIONS data /data"
	measure "$store, disk" /disk
	measure "$store, shared directory" /data
	exec {guest}>&-
	chaos destroy g
	ip neighbour flush dev xenbr0
	rm disk
done
echo "The last three columns are for 1,000 small files."

plain=$(median_create)
echo "A share adds $(($(median_create p9=tag=a,path=data) - plain)) us to a create, if chaos-9pd has to be started."
chaos-9pd </dev/null &
echo "It adds $(($(median_create p9=tag=a,path=data) - plain)) us while chaos-9pd listens, as under systemd."
kill $!
