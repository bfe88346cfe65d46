#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# usage: copies.sh starts|stock|crowd COUNT
#
# Runs in Dom0. Prints "tinyx-nginx/CASE MICROSECONDS" from each command's start to the first byte of
# nginx's answer, and "memory/CASE BYTES" for each copy.
set -euo pipefail

readonly NGINX=/usr/share/chaos/examples/tinyx-nginx.cfg ADDRESS=198.18.0.2 OTHER=198.18.0.3

settle() {
	sleep 1 # for the pool, and for work left over from the last round
	ip neighbour flush dev xenbr0
}

# measure CASE ROUNDS SHELL TOOLSTACK ARGUMENT...: the first rounds fill the caches, the template's
# working set, and then the pool's shells with that.
measure() {
	local round time first=-5

	[[ $* == *tenant=* ]] || first=0
	for ((round = first; round <= $2; round++)); do
		settle
		time=$(one-request -n $ADDRESS 80 "$4" create "${@:5}")
		[[ $4 == xl || $(chaos list --json tinyx-nginx | jq -r '.[0].shell') == "$3" ]]
		"$4" destroy tinyx-nginx
		((round <= 0)) || echo "tinyx-nginx/$1 $time"
	done
}

# measure_pooled CASE ROUNDS IMAGE SETTING [ARGUMENT...]
measure_pooled() {
	chaos pool add $NGINX 2 "baked=$3" "$4"
	measure "$1" "$2" image chaos $NGINX "baked=$3" "${@:4}"
	chaos pool remove $NGINX "baked=$3" "$4"
}

start_parent() {
	chaos create --wait $NGINX "$@"
	one-request $ADDRESS 80 >/dev/null
	settle
}

# measure_fork CASE ARGUMENT...: a guest's first, which is its slowest.
measure_fork() {
	local round time silence fork=(chaos fork tinyx-nginx child "extra=ip=$OTHER/16")

	for ((round = 0; round <= 3; round++)); do
		start_parent "${@:2}"
		time=$(one-request -n $OTHER 80 "${fork[@]}")
		chaos destroy child tinyx-nginx
		start_parent "${@:2}"
		silence=$(longest-silence -f $ADDRESS "${fork[@]}")
		chaos destroy child tinyx-nginx
		((round == 0)) || printf 'tinyx-nginx/%s %s\n' "$1" "$time" "$1-pause" "${silence#* }"
	done
}

# What Xen has given out, leaving aside what it has only promised.
used_bytes() {
	chaos info --json | jq '(.total_memory - .free_memory - .outstanding_claims) * 1048576'
}

dom0_bytes() {
	awk '/^MemTotal/ { total = $2 } /^MemAvailable/ { print (total - $2) * 1024 }' /proc/meminfo
}

request() {
	local line

	exec 3<>"/dev/tcp/$1/80"
	printf 'GET / HTTP/1.0\r\n\r\n' >&3
	read -r -t 60 -u 3 line
	exec 3>&-
	[[ $line == *" 200 "* ]]
}

# start_copy NAME: on the default network. Sets `address`.
start_copy() {
	local json

	json=$(exec chaos create --wait --json "name=$1" baked=nginx tenant=t private_memory=6 vif=network=default)
	[[ $json =~ \"addresses\":[^\"]*\"([0-9.]+) ]]
	address=${BASH_REMATCH[1]}
}

# crowd COUNT REQUESTS: start that many sharing copies beside a few, and ask each so often.
crowd() {
	local n round xen dom0 address addresses=()

	for n in 1 2 3 4; do
		start_copy first$n
		request "$address"
	done
	xen=$(used_bytes) dom0=$(dom0_bytes)
	for ((n = 0; n < $1; n++)); do
		start_copy "c$n"
		addresses+=("$address")
	done
	for address in "${addresses[@]}"; do
		for ((round = 0; round < $2; round++)); do
			request "$address"
		done
	done
	echo "memory/xen-$1x$2 $((($(used_bytes) - xen) / $1))"
	echo "memory/dom0-$1x$2 $((($(dom0_bytes) - dom0) / $1))"
}

# burst COUNT: sharing copies with no pause, until the pool is full again. Each must then answer.
burst() {
	local total address

	printf '%s\n' 'baked = "nginx"' 'tenant = "t"' 'private_memory = 6' \
		'vif = [ "network=default" ]' >burst.cfg
	chaos pool add burst.cfg 16
	total=$(creates -p 0 -k 0 burst "$1" burst.cfg | tail -n 1)
	echo "tinyx-nginx/burst $((${total##* } / $1))"
	for address in $(chaos list --json | jq -r '.[] | select(.name | startswith("bench-")) | .addresses[0]'); do
		request "$address"
	done
}

chaos bake $NGINX nginx
case $1 in
starts)
	measure xl 3 - xl -q $NGINX
	measure boot 3 null chaos $NGINX
	measure private 3 null chaos $NGINX baked=nginx
	measure_pooled private-pooled 5 nginx tenant=
	measure sharing 5 null chaos $NGINX baked=nginx tenant=t
	measure_pooled sharing-pooled 11 nginx tenant=t
	chaos bake $NGINX small maxmem=256 maxvcpus=2
	measure_pooled grown 3 small tenant= memory=256 vcpus=2
	measure_fork fork tenant=t
	measure_fork private-fork
	crowd 16 100
	burst 100
	;;
stock)
	measure stock-xl 3 - xl -q $NGINX
	measure stock-private 3 null chaos $NGINX baked=nginx
	;;
crowd)
	crowd "$2" 1
	;;
esac
