# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if Dom0 kept memory from guests, or gave so much that it could not work.
# Dom0 never grows again, so the tests run in this order, on a host of 2 GiB.

dom0_mib() {
	echo $(($(pages held 0) / 256))
}

has_settled() {
	local balloon=/sys/devices/system/xen_memory/xen_memory0

	same "$(<$balloon/info/current_kb)" "$(<$balloon/target_kb)"
}

# create_beyond NAME MIB: a guest that is that much larger than what Xen has free.
create_beyond() {
	chaos create -p "$NOOP" "name=$1" "memory=$(($(chaos info free_memory) + $2))"
}

test_dom0_gives_what_guests_need_and_xl_goes_on_from_there() {
	local before

	before=$(dom0_mib)
	create_beyond first 64
	eventually has_settled
	(($(dom0_mib) <= before - 64 && $(dom0_mib) > before - 128))
	same "$(xenstore-read /local/domain/0/memory/target)" \
		"$(</sys/devices/system/xen_memory/xen_memory0/target_kb)"
	xl create -q -p "$NOOP" 'name="theirs"' "memory=$(($(chaos info free_memory) + 16))"
}

# Only in test-all.
test_dom0_gives_before_shells_do_and_to_mem_set() {
	chaos pool add "$NOOP" 2 "memory=$(($(chaos info free_memory) / 2 + 8))"
	pv_probe p ready --wait maxmem=1024
	chaos mem-set p $(($(chaos info free_memory) + 32))
	pool_is_full
}

# Only in test-all.
test_dom0_that_the_operator_sized_is_left_alone() {
	local before

	eventually has_settled
	before=$(dom0_mib)
	xl mem-max 0 $((before + 1))m
	refused "not enough host memory" create_beyond refused 32
	same "$(dom0_mib)" "$before"
	xl mem-max 0 1t
}

# Only in test-all.
test_dom0_gives_while_xenstored_hangs() {
	local xenstored

	xenstored=$(</run/xenstore.pid)
	# chaosd asks for the names of xl's guests once, and then knows that there are none.
	xenstore-rm /vm
	chaos create -p "$NOOP"
	kill -STOP "$xenstored"
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill -CONT $xenstored" EXIT
	create_beyond first 16
}

# Only in test-all.
test_dom0_gives_without_xenstored_or_chaosd_down_to_its_floor() {
	local before spare

	kill "$(</run/xenstore.pid)"
	rm -f /run/xenstore.pid
	daemon stop chaosd
	eventually has_settled
	before=$(dom0_mib)
	spare=$((before - 1024))
	refused "Dom0 can spare" create_beyond huge $((spare + 16))
	same "$(dom0_mib)" "$before"
	create_beyond large $((spare - 16))
	eventually has_settled
	(($(dom0_mib) >= 1020 && $(dom0_mib) < 1040))
	refused "not enough host memory" create_beyond more 16
}
