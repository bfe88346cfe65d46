# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest could take more than its memory, or idle shells kept that from it.

# On stock Xen, only in test-all.

test_xen_holds_a_guest_to_its_memory() {
	local id

	id=$(pv_probe p ready --wait --json maxmem=64 | jq .id)
	is_held_to p 4
	chaos mem-set p 8
	is_held_to p 8
	chaos reboot p
	eventually has_new_id p "$id"
	is_held_to p 8
	eventually chaos save p saved
	chaos restore saved
	is_held_to p 8

	chaos pool add "$NOOP" 1 kernel= memory=2 maxmem=64
	probe pooled ready --wait maxmem=64
	has pooled shell flavour
	is_held_to pooled 2
}

test_guest_that_has_yet_to_shrink_is_restored_whole() {
	probe p ready --wait memory=8
	chaos mem-set p 2
	chaos save p saved
	chaos restore --wait saved
	is_held_to p 2
	(($(pages held "$(field p id)") >= 8 * 256))
}

test_mem_set_backs_all_that_it_gives() {
	probe grown ready --wait maxmem=8
	probe born ready --wait memory=5 maxmem=8
	chaos mem-set grown 5
	same "$(pages held "$(field grown id)")" "$(pages held "$(field born id)")"
	# A guest with a page that is promised and not backed cannot be saved.
	chaos mem-set grown 8
	chaos save grown saved
}

# leave_free MIB: the rest is set aside for a guest that never takes it, which costs no time.
leave_free() {
	pv_probe ballast ready --wait maxmem=16384
	chaos mem-set ballast $(($(chaos info free_memory) + 4 - $1))
}

shells_are() {
	same "$(chaos pool list --json | jq '.[0].ready')" "$1"
}

# Of 160 MiB, this leaves less than 32 free.
fill_with_shells() {
	chaos pool add "$NOOP" 8 memory=16
	(($(chaos info free_memory) < 32))
}

test_shells_yield_to_creates_and_no_more_than_they_must() {
	local name creates=()

	leave_free 160
	fill_with_shells
	refused "not enough host memory" probe huge ready memory=170
	shells_are 8
	probe large ready --wait memory=64
	shells_are 4
	chaos destroy large
	eventually shells_are 8

	for name in a b c d; do
		probe $name ready --wait memory=36 &
		creates+=($!)
	done
	for name in "${creates[@]}"; do
		wait "$name"
	done
}

# Only in test-all.
test_shells_yield_to_a_guest_that_comes_back() {
	leave_free 160
	probe pvh ready --wait memory=40
	pv_probe pv ready --wait memory=40
	chaos save pvh pvh
	chaos save pv pv
	fill_with_shells
	chaos restore --wait pv
	chaos restore --wait pvh

	# This time it is the refill that has taken the memory.
	chaos save pvh pvh
	eventually shells_are 6
	chaos restore --wait pvh
}

# Only in test-all.
test_shells_yield_to_mem_set_and_leave_it_what_it_got() {
	leave_free 160
	pv_probe p ready --wait maxmem=256
	fill_with_shells
	refused "not enough host memory" chaos mem-set p 200
	is_held_to p 4
	shells_are 8
	chaos mem-set p 96
	is_held_to p 96
	eventually refill_lacks_memory
	shells_are 3
	chaos mem-set p 4
	eventually shells_are 8
}

refill_lacks_memory() {
	contains "$(chaos pool list)" "not refilled: not enough host memory"
}

# Under XenStore the vif is hidden from the guest until the offer has been lowered.
test_unikernel_with_a_limit_on_its_queues_finds_a_new_vif() {
	chaos create "$DAYTIME" vcpus=2 'vif=[]'
	eventually logged daytime "waiting until a vif is attached"
	chaos network-attach daytime bridge=xenbr0
	eventually tells_the_time 198.18.0.2
}
