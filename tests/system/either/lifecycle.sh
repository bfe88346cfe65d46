# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest did not stop, go on or end as asked, or lingered afterwards.

# On stock Xen, only in test-all.

test_pause_and_unpause() {
	chaos create --wait "$DAYTIME"
	chaos pause daytime daytime
	has daytime state paused
	fails 1 ping -q -c 1 -w 1 198.18.0.2
	chaos unpause daytime
	eventually tells_the_time 198.18.0.2
	chaos unpause daytime
}

test_destroy_returns_when_all_is_gone() {
	local id left

	# With this many, removal takes longer than the command takes to exit.
	id=$(chaos create --wait --json "$DAYTIME" "vif=[$(printf '"",%.0s' {1..16})]" | jq .id)
	chaos destroy "$id"
	left=(/sys/class/net/vif* /sys/devices/vif-* /sys/bus/noxs/devices/*)
	same "${left[*]}" ""
	is_gone daytime
	chaos create --wait "$DAYTIME"
}

test_shutdown_is_reaped_by_chaosd() {
	chaos create --wait "$DAYTIME"
	chaos shutdown daytime
	eventually host_is_clean
}

test_shutdown_reaches_a_guest_that_has_not_booted() {
	chaos create -p "$NOOP"
	chaos shutdown noop
	chaos unpause noop
	eventually is_gone noop
}

test_shutdown_all() {
	chaos create "$DAYTIME"
	chaos create "$NOOP"
	pv_probe pv ready
	chaos shutdown -a -w
	same "$(chaos list --json | jq length)" 1
}

test_shutdown_that_is_ignored() {
	probe deaf "deaf ready" --wait
	refused "did not end within" chaos shutdown -w --timeout 0.5 deaf
	has deaf state blocked
	[[ $STORE == noxs ]] || return 0
	probe plain "" kernel="$GUESTS/plain"
	eventually logged plain cmdline
	refused "cannot be asked to shut down" chaos shutdown plain
}

test_guests_that_end_are_reaped() {
	probe off poweroff 'vif=[""]'
	probe crash crash
	pv_probe pv crash
	eventually host_is_clean
}

test_guest_that_is_ready_and_ends_at_once_counts_as_ready() {
	for _ in {1..5}; do
		probe p "ready poweroff" --wait
		eventually is_gone p
	done
}

test_preserve() {
	probe off poweroff on_poweroff=preserve
	probe crash crash on_crash=preserve
	eventually has off state shutdown
	eventually has crash state crashed
	refused "already exists" probe off ready
}

test_reboot_restarts_with_the_same_uuid() {
	local uuid

	uuid=$(probe p "sleep=500 reboot" --json | jq -r .uuid)
	eventually booted_three_times p
	eventually has p uuid "$uuid"
}

# Only in test-all.
test_crash_loop_backs_off() {
	probe p crash on_crash=restart
	eventually booted_three_times p
	# Twelve starts would take three minutes of waiting. Without any, they take a moment.
	sleep 5
	(($(chaos logs p | grep -c cmdline) < 12))
	eventually has p state crashed
}

# Its domain is gone, and the next cannot be built without xendevd.
stall_a_restart() {
	chaos create --wait "$DAYTIME" on_poweroff=restart
	daemon stop xendevd
	chaos shutdown daytime
	eventually compgen -G '/run/chaos/restarting/*'
	eventually has daytime state shutdown
}

# Only in test-all.
test_restart_that_fails_is_tried_again_even_by_the_next_chaosd() {
	stall_a_restart
	contains "$(chaos list)" daytime
	refused "already exists" chaos create "$NOOP" name=daytime
	daemon kill chaosd
	daemon start chaosd xendevd
	eventually has daytime state blocked
	eventually tells_the_time 198.18.0.2
}

# Only in test-all.
test_guest_can_be_destroyed_between_two_domains() {
	stall_a_restart
	chaos destroy "$(field daytime id)"
	daemon start xendevd
	sleep 3
	host_is_clean
}

is_stopped() {
	grep -q 'State:.[Tt]' "/proc/$1/status"
}

test_handle_never_comes_to_mean_another_guest() {
	local uuid destroyer

	uuid=$(chaos create --json "$NOOP" | jq -r .uuid)
	# It has found "noop" by the time it complains of the other name, and is stopped there.
	strace -D -o /dev/null -e trace=write -e inject=write:signal=STOP:when=1 \
		chaos destroy noop absent 2>errors &
	destroyer=$!
	eventually test -s errors
	eventually is_stopped $destroyer
	chaos destroy noop
	chaos create --wait "$NOOP" "uuid=$uuid"
	kill -CONT $destroyer
	fails 1 wait $destroyer
	grep -q "no longer exists" errors
	has noop uuid "$uuid"
}
