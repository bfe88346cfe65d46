# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest lost its memory, its connections or its identity on the way.

# On stock Xen, only in test-all.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh

# there_and_back OPTION...
there_and_back() {
	local uuid

	uuid=$(field keeper uuid)
	keeper_answers 1 0
	chaos migrate "$@" keeper peer
	is keeper absent
	keeper_answers 2 1
	on peer chaos migrate "$@" keeper lab
	keeper_answers 3 2
	has keeper uuid "$uuid"
	on_peer eventually host_is_clean
}

test_unikernel_goes_there_and_back() {
	keeper
	there_and_back
}

test_busy_unikernel_goes_there_and_back_live() {
	keeper dirty
	there_and_back --live
}

# Only in test-all.
test_busy_guest_that_shares_memory_goes_there_and_back_live() {
	keeper dirty tenant=t
	chaos fork --wait keeper child extra=ip=198.18.0.8/16
	there_and_back --live
}

test_unikernel_goes_there_and_back_through_a_command() {
	keeper
	there_and_back -s on
}

# Only in test-all.
test_arrival_is_held_to_its_memory_and_shells_yield_to_it() {
	pv_probe p ready --wait memory=40 maxmem=64
	on_peer pv_probe ballast ready --wait maxmem=16384 kernel=/share/test-guests/probe-pv
	on peer chaos mem-set ballast $(($(on peer chaos info free_memory) + 4 - 96))
	on peer chaos pool add "$NOOP" 4 memory=16
	chaos migrate p peer
	on_peer is_held_to p 40
	on peer chaos pool remove "$NOOP" memory=16
}

# Only in test-all.
test_guest_takes_a_new_config_and_its_maxmem_along() {
	local uuid

	pv_probe p ready --wait memory=6 maxmem=12 vif=bridge=xenbr0
	uuid=$(field p uuid)
	chaos mem-max p 8
	# Its PV memory is also read while it runs, and it survives a cut then.
	refused "was cut" chaos migrate --live -s "relay 3 100000 cut on" p peer
	chaos migrate --live p peer
	refused "maxmem of 8 MiB" on peer chaos mem-set p 9
	on peer chaos migrate p lab

	printf '%s\n' 'kernel = "/share/test-guests/probe-pv"' 'extra = "second ready"' 'memory = 6' \
		'vif = [ "bridge=xenbr0" ]' >new.cfg
	refused "p: the new config changes its maxmem" chaos migrate -C new.cfg p peer
	echo 'maxmem = 12' >>new.cfg
	refused "cannot open absent.cfg" chaos migrate -C absent.cfg p peer
	chaos migrate -C new.cfg p peer
	on_peer has p uuid "$uuid"
	on peer chaos reboot p
	on_peer eventually logged p "cmdline: second ready"
}

# Only in test-all.
test_a_job_migrates_a_guest() {
	keeper
	keeper_answers 1 0
	orchestrate migrate keeper.cfg
	is keeper absent
	keeper_answers 2 1
}
