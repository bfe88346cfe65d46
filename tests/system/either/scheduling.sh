# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest could shed its weight or its cap, or if one were dropped in silence.

test_cap_outlasts_a_reboot_and_a_restore() {
	chaos pool add "$NOOP" 1 kernel= memory=2
	probe p ready --wait cpu_weight=512 cap=40
	has p shell flavour
	has_share p 512 40
	chaos sched-credit2 -d p -c 30
	reboot_guest p
	has_share p 512 30
	eventually chaos save p saved
	chaos restore saved cpu_weight=100
	has_share p 100 30
}

# Only in test-all.

# Xen takes back any overrun, so this comes to hold whatever the load. Without a cap it never does.
has_used_a_fifth_at_most() {
	local used up

	used=$(field "$1" cpu_ns)
	up=$(chaos uptime --json "$1" | jq '.[0].uptime_ms')
	((used > 100000000 && used * 5 < up * 1000000)) || fail "$used ns in $up ms"
}

test_cap_holds_a_busy_guest_back() {
	probe p "ready spin" --wait cap=10
	eventually has_used_a_fifth_at_most p
}

test_copy_has_its_images_cap_and_limits() {
	keeper_bake cap=50 max_grant_frames=8
	chaos pool add copy.cfg 1
	chaos create --wait copy.cfg name=a cpu_weight=64
	has a shell image
	has_share a 64 50
	same "$(chaos list -l a | jq '.[0].config.max_grant_frames')" 8
	chaos sched-credit2 -d a -c 0
	reboot_guest a
	has_share a 64 0
	refused "a copy keeps the max_grant_frames" chaos create copy.cfg max_grant_frames=9
}

test_what_cannot_be_scheduled_is_refused() {
	refused 'no CPU pool "absent"' probe p ready pool=absent
	refused 'no CPU pool "7"' chaos pool add "$NOOP" 1 kernel= pool=7
	refused '"cpus_soft" gives vCPU 0 no CPU' probe p ready cpus_soft=9
	refused "cap (101) is more than" probe p ready cap=101
	[[ $STORE != noxs ]] || refused "at least 1" probe p ready max_maptrack_frames=0
	probe p ready --wait pool=Pool-0 cpus_soft=0
	refused "p: with its vCPUs, a cap is at most 100" chaos sched-credit2 -d p -w 5 -c 101
	refused "a weight is from 1 to 65535" chaos sched-credit2 -d p -w 0
	refused "-c takes a whole number" chaos sched-credit2 -d p -c 5%
	refused "has the credit2 scheduler, not credit" chaos sched-credit -d p -c 5
	refused "need a guest" chaos sched-credit2 -c 5
	refused "from 100 to 500000 us" chaos sched-credit2 -s -r 5
	same "$(chaos sched-credit2 --json | jq -c 'map([.name, .cpupool, .weight, .cap])')" \
		'[["Domain-0","Pool-0",256,0],["p","Pool-0",256,0]]'
}

test_update_of_a_copy_keeps_what_its_image_gave_it() {
	local mac

	keeper_bake cap=50
	chaos create --wait copy.cfg
	mac=$(chaos network-list --json keeper | jq -r '.[0].mac')
	chaos config-update keeper copy.cfg cpu_weight=64
	reboot_guest keeper
	has_share keeper 64 50
	contains "$(chaos network-list keeper)" "$mac"
}
