#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# Runs in Dom0. Prints "pod/CASE MICROSECONDS" for `crictl run`, which makes a pod with CNI and starts
# its one container, and "memory/CASE KIB" for what each of several such pods takes beside its limit.
set -euo pipefail

readonly ROUNDS=5 WARM_UPS=2 PODS=10 LIMIT_KIB=65536
# shellcheck source=tests/system/kubernetes/node.sh
. /share/node.sh

# time_pod HANDLER NAME
time_pod() {
	local limit="\"resources\": { \"memory_limit_in_bytes\": $((LIMIT_KIB << 10)) }"
	local options='"security_context": { "namespace_options": { "pid": 1 } }'

	echo "{ \"metadata\": { \"name\": \"$2\", \"uid\": \"$2\", \"namespace\": \"default\" },
		\"linux\": { $limit, $options } }" >pod.json
	echo "{ \"metadata\": { \"name\": \"idle\" }, \"image\": { \"image\": \"box:image\" },
		\"command\": [ \"sleep\", \"9999\" ], \"linux\": { $limit, $options } }" >container.json
	sleep 2 # for the pool, and for work left over from the last round
	stopwatch 1 ./crictl --timeout 100s run --no-pull --runtime "$1" container.json pod.json 2>>log | tail -n 1
}

# measure CASE HANDLER
measure() {
	local round time

	for ((round = -WARM_UPS; round < ROUNDS; round++)); do
		time=$(time_pod "$2" one)
		((round < 0)) || echo "pod/$1 $time"
		./crictl --timeout 100s rmp --all --force >/dev/null
	done
}

xen_free_kib() {
	echo $(($(chaos info --json | jq .free_memory) << 10))
}

dom0_free_kib() {
	sleep 5
	sync
	echo 3 >/proc/sys/vm/drop_caches
	# A write to this empties each CPU's own list of free pages.
	echo 1 >/proc/sys/vm/compact_memory
	awk '/^MemFree/ { print $2 }' /proc/meminfo
}

# measure_memory HANDLER: the first pod pays for what all share.
measure_memory() {
	local xen dom0 pod

	time_pod "$1" first >/dev/null
	dom0=$(dom0_free_kib) xen=$(xen_free_kib)
	for ((pod = 0; pod < PODS; pod++)); do
		time_pod "$1" "pod$pod" >/dev/null
	done
	echo "memory/$1-dom0 $(((dom0 - $(dom0_free_kib)) / PODS))"
	[[ $1 != chaos ]] || echo "memory/$1-xen $(((xen - $(xen_free_kib)) / PODS - LIMIT_KIB))"
	./crictl --timeout 100s rmp --all --force >/dev/null
}

cd "$(mktemp -d)"
trap 'grep -v cgroup_parent log >&2 || :' EXIT
cp /share/crictl .
: >/etc/crictl.yaml
start_runtime 1 >&2
measure crun crun
measure cold chaos
measure_memory crun
measure_memory chaos
time_pod chaos model >/dev/null
echo "image = 'chaos-pod'; vif = [ 'script=vif-none' ]
	memory = $(chaos list --long | jq '.[-1].config.memory_mib')" >pool.cfg
./crictl --timeout 100s rmp --all --force >/dev/null
chaos pool add pool.cfg 2
measure pooled chaos
(($(chaos pool list --json | jq '.[0].hits') == ROUNDS + WARM_UPS))
