# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest could reach what is another's, make Dom0 grow, or outlive a destroy.

# shellcheck source=tests/system/hostile.sh
. /share/hostile.sh
# shellcheck source=tests/system/talker.sh
. /share/talker.sh

# The module lets 60 through that bring a change.
EVENTS_PER_SECOND=75

test_scribbling_over_the_control_pages() {
	guard
	survives scribble 2 60
	unharmed
}

# Only in test-all.
test_states_in_any_order() {
	guard
	survives states 8 40 'disk=["vdev=xvda,target=rw"]'
	unharmed
}

is_past_total() {
	is_past_round 1 && ((total >= $1))
}

# Only in test-all.
test_front_ends_that_vanish_from_each_state() {
	local disks=() letter

	for letter in {a..i}; do
		disks+=("'vdev=xvd$letter,access=ro,target=ro',")
	done
	guard
	hostile vanish 'vif=["","","","","","","","",""]' "disk=[${disks[*]}]"
	# A back end goes a moment after it is told to.
	eventually is_past_total 18
	endure "$(scale 0 2)"
	same "$total" 18
	unharmed
}

# Only in test-all.
test_conduits_in_any_order() {
	guard
	talker server echo=open 'conduit_listen=["open", "secret"]'
	survives conduits 2 60 'vif=[]' 'disk=[]' conduit_listen=own 'conduit_connect=["own", "open"]'
	echoes open
	chaos destroy server
	unharmed
}

# Only in test-all.
test_bad_ring_references() {
	guard
	survives rings 1 40
	unharmed
}

# Only in test-all.
test_a_vif_with_a_rate_gets_one_queue_whatever_it_asks_for() {
	guard
	hostile queues vif=rate=1Mb/s
	# netback says that it is connected either way, but binds a queue's interrupt only if it is.
	eventually grep -F " vif$(field hostile id).0-q0" /proc/interrupts
	chaos destroy hostile
	unharmed
}

# A limit's device goes at its last close. Linux's front end cannot be made to connect a second time.
# Only in test-all.
test_a_disks_limit_outlasts_reconnects_without_xendevd() {
	local connections disk

	guard
	hostile states 'vif=[]' disk=vdev=xvda,iops=5,target=rw
	daemon kill xendevd
	is_past_round 1
	connections=$total
	eventually is_past_round $((round + 3))
	((total > connections + 1))
	disk=$(</sys/bus/noxs/devices/"vbd-$(field hostile id)-51712"/physical_device)
	contains "$(</sys/dev/block/$((0x${disk%:*})):$((0x${disk#*:}))/dm/name)" chaos-limit-
	daemon start xendevd
	chaos destroy hostile
	unharmed
}

# Only in test-all.
test_bad_requests_reach_no_other_disk() {
	yes secret | head -c 64K >victim || true
	cp victim untouched
	guard disk=vdev=xvda,target=victim
	survives disks 2 60
	grep -q hostile rw
	cmp -n 65536 ro /dev/zero
	cmp victim untouched
	unharmed
}

# Only in test-all.
test_bad_frames() {
	guard
	survives vifs 2 100
	unharmed
}

# Of the hostile guest's vif's control page.
events_taken() {
	awk '$NF ~ /^vif-/ && $NF != "vif-'"$bystander"'-0" { print $2 }' /proc/interrupts
}

# Only in test-all.
test_event_storms() {
	local started events

	guard
	hostile storm
	started=$SECONDS events=$(events_taken)
	eventually is_past_round $((round + 16))
	events=$(($(events_taken) - events))
	echo "storm: $events events in $((SECONDS - started)) s" | tee -a notes
	# A slower lab only takes fewer.
	((0 < events && events < EVENTS_PER_SECOND * (SECONDS - started + 1)))
	endure "$(scale 0 200)"
	unharmed
}

# Only in test-all.
test_grants_that_are_never_released() {
	local n count

	count=$(scale 2 20)
	guard
	hostile cling 'vif=[]' 'disk=[]'
	for ((n = 1; n <= count; n++)); do
		chaos block-attach hostile vdev=xvda,target=rw
		eventually logged hostile "connected $n"
		chaos block-detach --force hostile xvda
	done
	eventually is_past_total 1
	# Dom0 would hand these guests the pages, if it had taken them back.
	churn 1 "$(scale 4 50)" "$NOOP" 'vif=[""]' >/dev/null
	endure 2
	unharmed
}

# Only in test-all.
test_bad_hypercalls_and_others_grants() {
	guard
	survives hypercall 2 200 'vif=[]' 'disk=[]'
	survives snoop 0 5
	unharmed
}

is_busy() {
	contains "$(fails 1 call "$1" "${PATIENCE}000" 100 2>&1)" "no room for another"
}

# Each holds the grants of 16 streams, so 32 reach the host's limit.
hoard_conduits() {
	local n

	talker server echo=open conduit_listen=open
	# Each keeps 144 grants, and conduits may have 16,384.
	for n in {1..115}; do
		talker "ended$n" "hoard=own$n" "conduit_listen=own$n" "conduit_connect=own$n" on_poweroff=preserve
		((n != 80)) || echoes open
	done
	eventually is_busy open
	chaos destroy ended{1..115}
	eventually echoes open
	chaos destroy server
}

grants_are() {
	same "$(grants_in_use)" "$1"
}

# Only in test-all.
# It comes last, as later guests get grants past those that `snoop` tries.
test_guests_that_end_with_their_conduits_mapped() {
	local before

	# This makes Dom0's grant table grow, and Xen never takes that back.
	before=$(grants_in_use)
	hoard_conduits
	eventually grants_are "$before"
	guard
	hoard_conduits
	unharmed
}
