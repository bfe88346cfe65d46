# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a verb that scripts use meant something else than it does for xl.

# config_of GUEST FILTER
config_of() {
	chaos list -l "$1" | jq -cr ".[0].config | $2"
}

restart() {
	local id

	id=$(field "$1" id)
	chaos reboot "$1"
	eventually has_new_id "$1" "$id"
}

test_config_update_counts_from_the_next_restart() {
	local identity='[.uuid, .vifs[0].mac]' before

	probe p "first ready" --wait vif=bridge=xenbr0
	before=$(config_of p "$identity")
	cp "$GUESTS/probe" kernel
	printf '%s\n' 'type = "pvh"' 'kernel = "kernel"' 'memory = 3' 'vif = [ "bridge=xenbr0" ]' >new.cfg
	chaos config-update p new.cfg "extra=second ready"
	refused 'names it "q"' chaos config-update p new.cfg name=q
	refused "$PWD/absent" chaos config-update p new.cfg kernel=absent
	refused "no file was given" chaos config-update p memory=4
	same "$(config_of p .memory_mib)" 2

	chaos rename p q
	restart q
	eventually logged q "cmdline: second ready"
	same "$(config_of q "$identity")" "$before"
	is_held_to q 3
}

# On stock Xen, only in test-all.
test_mem_max_limits_mem_set_and_outlasts_a_save_and_a_restart() {
	pv_probe pv ready --wait
	refused "less than its memory of 4 MiB" chaos mem-max pv 3
	refused "at most" chaos mem-max pv 100t
	chaos mem-max pv 8
	chaos mem-set pv 8
	is_held_to pv 8

	probe p ready --wait maxmem=4 memory=4
	chaos mem-set p 2
	chaos mem-max p 3
	refused "maxmem of 3 MiB" chaos mem-set p 4
	chaos mem-set p 3
	chaos mem-max p 6
	chaos mem-set p 4
	refused "maxmem of 4 MiB until it restarts" chaos mem-set p 6
	chaos save p file
	chaos restore --wait file
	restart p
	chaos mem-set p 6
	is_held_to p 6
}

is_not_paused() {
	[[ $(field "$1" state) != paused ]]
}

# On stock Xen, only in test-all.
test_dump_core_leaves_the_guest_as_it_was() {
	probe p "needle-in-memory ready" --wait
	pv_probe pv "needle-in-memory ready" --wait
	chaos pause pv
	chaos dump-core p p.core
	chaos dump-core pv pv.core
	same "$(grep -la needle-in-memory p.core pv.core | xargs)" "p.core pv.core"
	has pv state paused
	refused "absent" chaos dump-core p absent/core
	is_not_paused p

	stall fsync chaos dump-core p killed.core
	has p state paused
	# shellcheck disable=SC2154 # `stall` sets them.
	kill -KILL "$stalled_pid" && fails 137 wait "$stalled_tracer"
	eventually is_not_paused p
	[[ ! -e killed.core ]]
	timeout "$PATIENCE" chaos shutdown -w p
}

# Only in test-all.
test_debians_kernel_obeys_sysrq() {
	chaos create name=debian "kernel=$DEBIAN_KERNEL" memory=192 \
		"extra=root=/dev/xvda rootwait mitigations=off cryptomgr.notests"
	# It takes one wait to start, and another to boot.
	eventually logged debian "Linux version"
	eventually logged debian "Waiting for root device"
	has debian store "$STORE"
	refused "one character" chaos sysrq debian sync
	refused "a SysRq key is" chaos sysrq debian " "
	chaos sysrq debian s
	eventually logged debian "sysrq: Emergency Sync"
}

test_verbs_for_the_host_reach_xl() {
	chaos debug-k m
	contains "$(chaos dmesg)" "Physical memory information"
	# Without xenstored it cannot do this, and must not wait for one.
	if [[ -e /run/xenstore.pid ]]; then
		contains "$(chaos cpupool-list)" Pool-0
	else
		timeout -s KILL "$PATIENCE" chaos cpupool-list || (($? < 124))
	fi
}
