# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if chaos and xl saw different weights, caps or limits, or undid each other's.

both_print() {
	xl "$@" >theirs
	chaos "$@" >ours
	[[ -s theirs ]] && diff theirs ours
}

test_cap_that_xl_has_set_outlasts_a_reboot() {
	probe p ready --wait
	xl sched-credit2 -d p -w 77 -c 25
	reboot_guest p
	has_share p 77 25
	both_print sched-credit2
}

# Only in test-all.

test_scheduler_is_tuned_as_by_xl() {
	trap 'xl sched-credit2 -s -r 1000' EXIT
	chaos sched-credit2 -s -p Pool-0 -r 2000
	same "$(xl sched-credit2 -s)" "Cpupool Pool-0: ratelimit=2000us"
	both_print sched-credit2 -s
	both_print sched-credit2 -d 0
	both_print sched-credit2 -p 0
}

# has_grant_limits GUEST FRAMES MAPTRACK-FRAMES
has_grant_limits() {
	xl dmesg -c >/dev/null
	xl debug-keys g
	matches "$(xl dmesg | grep -A 1 "remote d$(field "$1" id) ")" "\($2 max\), .* \($3 max\)"
}

test_limits_hold_for_a_shell_and_outlast_a_reboot() {
	local limits=(max_grant_frames=7 max_maptrack_frames=0)

	chaos pool add "$NOOP" 1 kernel= memory=2
	probe cold ready --wait "${limits[@]}"
	has cold shell null
	chaos pool add "$NOOP" 1 kernel= memory=2 "${limits[@]}"
	probe p ready --wait "${limits[@]}"
	has p shell flavour
	reboot_guest p
	has_grant_limits p 7 0
	chaos save cold saved
	refused "max_grant_frames cannot change" chaos restore saved max_grant_frames=8
	chaos restore saved
	has_grant_limits cold 7 0
	# The console takes the only one.
	refused "No space left" probe few ready max_event_channels=1
}
