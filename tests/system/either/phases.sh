# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if stalled work kept a guest from being destroyed or its name from being
# refused, if that work touched the name's next guest, or if a guest's phase were not the truth.

# On stock Xen, only in test-all.

destroy_now() {
	timeout "$PATIENCE" chaos destroy "$1"
}

name_is_refused() {
	refused "already exists" timeout "$PATIENCE" chaos create "$NOOP" "name=$1"
}

test_phases_of_a_guests_life() {
	probe p ready -p on_poweroff=preserve
	has p phase paused
	chaos unpause p
	has p phase running
	contains "$(chaos list --phase p)" "  running"
	daemon stop chaosd
	chaos reboot -w p
	has p phase restarting
	daemon start chaosd
	eventually has p phase running
	chaos shutdown -w p
	has p phase ended
	has Domain-0 phase running
}

test_destroy_cancels_a_stalled_save() {
	local make call

	for make in "probe writev:when=3" "probe fsync" "pv_probe writev:when=4"; do
		read -r make call <<<"$make"
		$make p ready --wait
		stall "$call" chaos save p file
		name_is_refused p
		has p phase saving
		has p state paused
		destroy_now p
		probe p ready -p
		fails 1 unstall
		same "$(<stalled)" "chaos: p: the guest was destroyed meanwhile"
		[[ ! -e file ]]
		has p state paused
		chaos destroy p
	done
}

test_destroy_cancels_a_stalled_migration() {
	local migration

	probe p ready --wait
	chaos migrate -s "sh -c 'cat >offer; :' sh" p nowhere 2>said &
	migration=$!
	eventually test -s offer
	name_is_refused p
	has p phase migrating
	destroy_now p
	fails 1 wait $migration
	same "$(<said)" "chaos: p: the guest was destroyed meanwhile"
}

# Only in test-all.
test_destroy_cancels_a_stalled_restore() {
	probe p ready --wait
	chaos save p file
	daemon stop chaosd
	stall read:when=9 -P "$PWD/file" chaos restore file
	name_is_refused p
	has p phase starting
	destroy_now p
	fails 1 unstall
	contains "$(<stalled)" "p: the guest was destroyed meanwhile"
	is_gone p
}

# Only in test-all.
test_destroy_cancels_a_stalled_core_dump_or_bake() {
	daemon stop chaosd
	probe p "ready crash" --wait on_crash=coredump-destroy
	eventually has p state crashed
	stall write:when=6 chaos shutdown p
	destroy_now p
	unstall
	[[ ! -e /var/lib/chaos/dump/p.core ]]

	stall writev:when=2 chaos bake "$NOOP" image
	destroy_now baking-image
	fails 1 unstall
	contains "$(<stalled)" "the guest was destroyed meanwhile"
}

test_change_waits_for_a_save() {
	local pause

	probe p ready --wait
	stall writev:when=3 chaos save -c p file
	chaos pause p &
	pause=$!
	has p phase saving
	unstall
	wait $pause
	has p phase paused
}

# Only in test-all.
test_killed_restore_never_destroys_a_guest_that_has_run() {
	local count=1

	rm -f /var/log/chaos/p.*
	probe p ready --wait
	chaos save p file
	daemon stop chaosd
	until strace -o /dev/null -e "inject=unlinkat:signal=KILL:when=$count" chaos restore file; do
		((count++ < 10))
		if chaos list p; then
			eventually logged p resumed
			chaos destroy p
			rm -f /var/log/chaos/p.*
		else
			lacks "$(cat /var/log/chaos/p.* /dev/null)" resumed
		fi
	done
	((count > 1))
}

# Only in test-all.
test_guest_that_goes_during_a_listing_is_left_out() {
	local uuid

	probe first ready --wait
	probe second ready --wait
	uuid=$(field first uuid)
	stall openat:when=1 -P "uuids/$uuid" chaos list --json
	chaos destroy second
	unstall
	same "$(sed -n '/^\[/,$p' stalled | jq -c 'map(.name)')" '["Domain-0","first"]'
}
