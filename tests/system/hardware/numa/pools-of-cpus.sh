# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest left its CPU pool or its CPUs by rebooting, or by taking a shell.

# affinities_are GUEST "HARD/SOFT"...: one for each vCPU.
affinities_are() {
	same "$(chaos vcpu-list --json "$1" | jq -r 'map("\(.hard_affinity)/\(.soft_affinity)") | join(" ")')" "${*:2}"
}

# make_cpupool NAME SCHEDULER: of CPU 1, until the test ends.
make_cpupool() {
	xl cpupool-cpu-remove Pool-0 1
	xl cpupool-create "name='$1'" "sched='$2'" "cpus=['1']"
}

after_test() {
	local name

	name=$(xl cpupool-list | awk 'NR > 1 && $1 != "Pool-0" { print $1 }')
	[[ ! $name ]] || xl cpupool-destroy "$name" || return
	[[ $(xl cpupool-list -c Pool-0) == *0,1* ]] || xl cpupool-cpu-add Pool-0 1
}

# is_scheduled GUEST POOL WEIGHT CAP: by Credit.
is_scheduled() {
	same "$(chaos sched-credit --json -d "$1" | jq -r '.[0] | "\(.cpupool) \(.weight) \(.cap)"')" "${*:2}"
}

test_guest_stays_in_its_cpu_pool() {
	make_cpupool old credit
	chaos pool add "$NOOP" 1 kernel= memory=2 pool=old
	probe p ready --wait pool=old cap=60
	has p shell flavour
	is_scheduled p old 256 60
	xl cpupool-rename old older
	chaos sched-credit -d p -w 300
	reboot_guest p
	is_scheduled p older 300 60
}

# Only in test-all.

test_shell_and_guest_change_their_cpu_pool() {
	chaos pool add "$NOOP" 1 kernel= memory=2 cpus=node:1
	make_cpupool old credit
	probe p ready --wait pool=old cap=60
	has p shell flavour
	is_scheduled p old 256 60
	affinities_are p all/1
	refused "in the guest's CPU pool" probe q ready pool=old cpus=0
	probe q ready --wait store=xenstore
	xl cpupool-migrate q old
	chaos save q saved
	chaos restore saved
	is_scheduled q old 256 0
	chaos sched-credit -s -p old -t 10
	same "$(chaos sched-credit -s -p old)" "$(xl sched-credit -s -p old)"
	contains "$(chaos sched-credit)" "Cpupool old: tslice=10ms"
}

test_cpu_pool_without_cpus_is_refused() {
	make_cpupool fixed credit2
	xl cpupool-cpu-remove fixed 1
	refused "CPU pool fixed has no CPUs" probe p ready pool=fixed
}

test_affinities_outlast_a_reboot() {
	probe p ready --wait maxvcpus=2 cpus_soft=node:1
	affinities_are p all/1 all/1
	chaos vcpu-pin p 0 - 0
	xl vcpu-pin "$(field p id)" 1 1
	reboot_guest p
	affinities_are p all/0 1/1
	# The node that it happened to be placed on is not a setting.
	probe placed ready --wait
	reboot_guest placed
	same "$(chaos list -l placed | jq -c '.[0].config.cpus_soft')" null
}

# Only in test-all.
test_each_node_has_its_own_template() {
	local node

	chaos bake "$NOOP" n "kernel=$GUESTS/probe" memory=32 extra=ready
	for node in 0 1; do
		takes_from $node 32 chaos create --wait name=a$node baked=n tenant=t cpus=node:$node
		takes_from $node 0 chaos create --wait name=b$node baked=n tenant=t cpus=node:$node
	done
	same "$(sharing templates | wc -l)" 2
}
