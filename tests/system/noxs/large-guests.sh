# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a destroy that returns before a guest's pages are free kept anything from
# the next guest or lost any of them, or if a save took a page for zeros that is not.

LARGE=("$DAYTIME" name=large memory=96 vif=mac=00:16:3e:00:00:09 'disk=vdev=xvda,target=disk'
	uuid=5f0c1c52-7a3e-4d6b-9d55-0c6f1f6a2b11)

# is_dying DOMID: it is no guest any more, and yet has most of its pages.
is_dying() {
	local left=("/run/chaos/dying/$1"-*)

	same ${#left[@]} 1 && is_gone large && (($(pages held "$1") > 80 * 256))
}

# chaosd does not hear of it, and so leaves its pages to whoever needs them.
destroy_unheard() {
	strace -o /dev/null -e inject=sendmsg:retval=4096 chaos destroy large
}

test_large_guest_leaves_all_to_the_next_before_its_pages_are_free() {
	local id free

	truncate -s 1M disk
	id=$(chaos create --wait --json "${LARGE[@]}" | jq .id)
	# All but 32 MiB is set aside for a guest that never takes it.
	pv_probe ballast ready --wait maxmem=16384
	chaos mem-set ballast $(($(chaos info free_memory) + 4 - 32))

	destroy_unheard
	is_dying "$id"
	[[ ! -e /sys/class/net/vif$id.0 ]]
	disks_are_gone
	lacks "$(chaos list)" large
	id=$(chaos create --wait --json "${LARGE[@]}" | jq .id)
	tells_the_time 198.18.0.2

	destroy_unheard
	is_dying "$id"
	free=$(chaos info free_memory)
	((free >= 32 + 94))
	refused "not enough host memory" chaos create "${LARGE[@]}" memory=$((free + 8))
}

test_large_guests_pages_are_freed_whoever_is_killed() {
	local id free

	truncate -s 1M disk
	free=$(census free-pages)
	chaos create --wait "${LARGE[@]}"
	pv_probe pv ready --wait memory=64
	chaos destroy large pv
	eventually host_is_clean

	# Between Xen's first step and the word to chaosd.
	chaos create --wait "${LARGE[@]}"
	fails 137 strace -o /dev/null -e inject=connect:signal=KILL chaos destroy large
	chaos list
	eventually host_is_clean

	id=$(chaos create --wait --json "${LARGE[@]}" | jq .id)
	kill -STOP "$(</run/chaosd.pid)"
	chaos destroy large
	is_dying "$id"
	daemon kill chaosd
	chaos list
	eventually host_is_clean

	# Without chaosd the command does it all, in steps.
	id=$(chaos create --wait --json "${LARGE[@]}" | jq .id)
	fails 137 strace -o /dev/null -e inject=sched_yield:signal=KILL:when=24 chaos destroy large
	(($(pages held "$id") < 92 * 256))
	daemon start chaosd
	eventually host_is_clean
	eventually free_pages_are_at_least $((free - 32))
}

test_saved_pages_come_back_to_the_bit_over_a_shells_leftovers() {
	local id

	id=$(probe p ready --wait --json memory=32 | jq .id)
	marks write "$id"
	chaos save p saved
	chaos pool add "$NOOP" 1 kernel= memory=32
	marks soil $((id + 1))
	chaos restore --wait saved
	has p id $((id + 1))
	marks check $((id + 1))
}
