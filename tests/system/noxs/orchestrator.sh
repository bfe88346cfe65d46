# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# What a program needs that keeps many guests. Wrong would be: a job that blocks its caller or
# leaves a part behind when it is cancelled, or an event or output that a reader misses.

test_jobs_take_a_guest_through_its_life() {
	orchestrate life "$DAYTIME"
}

test_jobs_bake_export_and_import() {
	orchestrate images "$NOOP"
	same "$(chaos baked list --json | jq -c 'map(.name)')" '["first","second"]'
	chaos baked remove first
	chaos baked remove second
}

test_cancelled_jobs_leave_nothing() {
	orchestrate cancel-transfers "$DAYTIME"
	same "$(chaos pool list --json | jq length)" 0
	host_is_clean
}

test_create_that_is_cancelled_while_chaosd_is_stopped_never_runs() {
	local chaosd
	chaosd=$(</run/chaosd.pid)

	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill -CONT $chaosd" EXIT
	kill -STOP "$chaosd"
	orchestrate cancel-create "$NOOP"
	kill -CONT "$chaosd"
	# A stop waits for the requests that have been made.
	daemon stop chaosd
	trap - EXIT
	daemon start chaosd
	host_is_clean
}

# Only in test-all.
test_create_gives_up_on_a_stopped_chaosd() {
	local chaosd
	chaosd=$(</run/chaosd.pid)

	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill -CONT $chaosd" EXIT
	kill -STOP "$chaosd"
	refused "chaosd has been held by a signal" chaos create "$NOOP"
	kill -CONT "$chaosd"
	daemon stop chaosd
	trap - EXIT
	daemon start chaosd
	host_is_clean
}

test_log_has_a_descriptor() {
	local follower

	probe talker ready -p
	orchestrate follow talker >output 2>waits &
	follower=$!
	eventually grep -q idle waits
	chaos unpause talker
	eventually grep -q cmdline output
	chaos destroy talker
	wait $follower
	same "$(<output)" "$(chaos logs talker)"
}

# events_after CURSOR COUNT: the words of the next events. Sets `cursor`.
events_after() {
	local line words=()

	exec 5< <(chaos events --json --after "$1")
	while ((${#words[@]} < $2)); do
		read -r -t "$PATIENCE" -u 5 line
		[[ $line =~ \"event\":\"([a-z-]*)\".*\"cursor\":\"(.*)\" ]]
		words+=("${BASH_REMATCH[1]}")
		cursor=${BASH_REMATCH[2]}
	done
	exec 5<&-
	echo "${words[*]}" >words
}

test_events_resume_from_a_cursor() {
	local cursor

	rm -f /run/chaos/events
	chaos create -p "$NOOP" name=one
	chaos rename one two
	chaos destroy two
	# A cursor from another boot.
	events_after 1-1 2
	same "$(<words)" "lost created"
	events_after "$cursor" 2
	same "$(<words)" "renamed destroyed"
	refused "not a cursor" chaos events --after nonsense
}

test_list_filters_by_labels() {
	chaos create -p "$NOOP" name=a 'labels=["tier=web", "zone=x=1"]'
	chaos create -p "$NOOP" name=b 'labels=["tier=db", "zone=x=1"]'
	chaos create -p "$NOOP" name=c
	same "$(chaos list --json --label tier | jq -c 'map(.name)')" '["a","b"]'
	same "$(chaos list --json --label tier=db --label zone=x=1 | jq -c 'map(.name)')" '["b"]'
	same "$(chaos list --json --label tier= | jq length)" 0
}

test_errors_are_json_with_json() {
	fails 1 chaos list --json $'no"body\e' >out 2>errors
	same "$(<out)" ""
	same "$(jq -r '.error + ": " + .message' errors)" 'not-found: no guest is named "no"body\x1b"'
	same "$(fails 2 chaos list --bad --json 2>&1 | jq -r .error)" usage
	same "$(fails 1 probe early poweroff --wait --json 2>&1 | jq -r .error)" ended
}
