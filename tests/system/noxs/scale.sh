# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if 100 guests could not serve at once, or if anything of theirs outlived them.

# round BEFORE: 100 guests answer, and then they go.
round() {
	local before=$1

	same "$(crowd "$DAYTIME" 100 | grep -cE ' [0-9]{4}-[0-9]{2}-[0-9]{2} ')" 100
	same "$(chaos list --json | jq 'map(select(.name | startswith("crowd-"))) | length')" 100
	# The counts do move, so their coming back means something.
	(($(grants_in_use) >= ${before##* } + 200))
	(($(census channels) > 300))

	chaos destroy crowd-{1..50}
	chaos shutdown -a -w
	eventually host_is_clean
	eventually resources_are "$before"
}

# Its interface is freed only later, and that must hold up neither its name nor the module.
test_destroy_returns_with_the_vif_gone() {
	local round

	for round in 1 2 3; do
		chaos create --wait "$DAYTIME" vif=vifname=again
		chaos destroy daytime
		same "$round $(echo /sys/class/net/agai[n] /sys/bus/noxs/devices/*)" "$round "
	done
	eventually rmmod noxs-netback
	modprobe noxs-netback
}

# Only in test-all.
test_100_guests_answer_and_leave_nothing() {
	local before free

	before=$(resources)
	free=$(census free-pages)

	# Xen grows Dom0's own grant, mapping and event tables on first use, and keeps them.
	# A leak of a page a guest would still show here, and any leak shows in the second round.
	round "$before"
	eventually free_pages_are_at_least $((free - 64))
	free=$(census free-pages)
	round "$before"
	eventually free_pages_are_at_least "$free"
}

# Only in test-all.
test_doctor_names_a_limit_and_warns_when_it_is_near() {
	local most=/proc/sys/kernel/threads-max n

	chaos create "$DAYTIME"
	chaos doctor >report
	contains "$(<report)" "gnttab_max_frames leaves room for about 16384 guests, and the host has 1"
	contains "$(<report)" "bridge xenbr0 has room for 1023 ports, and has 1"
	lacks "$(<report)" "threads-max="
	for n in {1..5}; do
		chaos create "$NOOP" "name=wide$n" "vif=[$(printf '"",%.0s' {1..16})]"
	done
	# xendevd sees to these itself.
	for n in 4 6; do
		(($(</proc/sys/net/ipv$n/neigh/default/gc_thresh3) >= 1024 + 2 * 81))
	done
	# shellcheck disable=SC2064 # It is the value of now.
	trap "echo $(<$most) >$most" EXIT
	echo 324 >$most
	chaos doctor >report
	contains "$(<report)" "pid_max leaves room for about 162 vifs, and the host has 81"
	contains "$(<report)" "threads-max="
}
