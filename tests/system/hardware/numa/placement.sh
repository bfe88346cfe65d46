# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest's memory lay on another NUMA node than its vCPUs prefer.
# The host has two nodes, with one CPU each.

# takes_from NODE MIB COMMAND...: it takes that much from the node, and hardly any from the other.
takes_from() {
	local own other

	own=$(pages free "$1") other=$(pages free $((1 - $1)))
	"${@:3}"
	own=$(((own - $(pages free "$1")) / 256)) other=$(((other - $(pages free $((1 - $1)))) / 256))
	((own >= $2 - 1 && other <= 1)) || fail "node $1 gave $own MiB, and the other $other"
}

# Xen keeps the lowest 512 MiB of node 0 for DMA, and so takes from node 1 first.
emptier_node() {
	echo $(($(pages free 1) > $(pages high 0)))
}

# affinity_is GUEST HARD SOFT
affinity_is() {
	same "$(chaos vcpu-list --json "$1" | jq -r '.[0] | .hard_affinity + " " + .soft_affinity')" \
		"$2 $3"
}

test_guest_goes_to_the_emptier_node() {
	local node

	node=$(emptier_node)
	takes_from "$node" 32 probe pvh ready --wait memory=32
	affinity_is pvh all "$node"
	node=$(emptier_node)
	takes_from "$node" 16 pv_probe pv ready --wait memory=16
	chaos save pv saved
	takes_from "$(emptier_node)" 16 chaos restore saved
	# No node has two CPUs.
	probe wide ready -p vcpus=2
	affinity_is wide all all
}

# Only in test-all.
test_memory_follows_cpus() {
	local node

	for node in 0 1; do
		takes_from $node 32 probe "cpu$node" ready -p memory=32 cpus=$node
		takes_from $node 32 probe "node$node" ready -p memory=32 cpus=node:$node
		affinity_is "node$node" $node $node
	done
	takes_from 0 32 probe without ready -p memory=32 'cpus=all,^nodes:1'
	chaos vcpu-pin without all node:1 node:1
	affinity_is without 1 1
	refused "no CPU that this host has" probe absent ready cpus=node:2
}

# Only in test-all.
test_pinned_guest_takes_only_a_shell_on_its_node() {
	takes_from 1 64 chaos pool add "$NOOP" 2 kernel= memory=32 cpus=node:1
	takes_from 0 32 probe far ready -p memory=32 cpus=node:0
	has far shell null
	probe near ready -p memory=32 cpus=1
	has near shell flavour
	probe free ready -p memory=32
	has free shell flavour
	affinity_is free all 1
}

test_shells_leave_a_node_to_a_guest_that_is_pinned_there() {
	local other

	chaos pool add "$NOOP" 4 "memory=$(($(pages high 0) / 256 / 4 - 8))" cpus=node:0
	other=$(pages free 1)
	probe p ready -p memory=64 cpus=node:0
	((other - $(pages free 1) < 2 * 256))
}
