# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if console output were lost, grew without bound, or reached a terminal raw.

numbered_lines() {
	chaos logs "$1" | sed -n 's/^line //p'
}

# counts_up FILE LAST: its lines are consecutive numbers, up to LAST.
counts_up() {
	seq "$(head -n 1 "$1")" "$2" | cmp - "$1"
}

test_output_of_an_ended_guest_is_whole() {
	probe p "lines=3000 poweroff"
	eventually is_gone p
	numbered_lines p >lines
	same "$(wc -l <lines)" 3000
	counts_up lines "$(tail -n 1 lines)"
}

test_log_keeps_only_the_latest_output() {
	probe p "lines=150000 poweroff"
	chaos logs -f p >/dev/null
	numbered_lines p | tail -n +2 >lines
	(($(cat /var/log/chaos/p.* | wc -c) <= 1024 * 1024))
	(($(wc -l <lines) > 30000 && $(tail -n 1 lines) >= 149999))
	counts_up lines "$(tail -n 1 lines)"
}

test_follow_goes_on_until_the_guest_ends() {
	probe p "ready sleep=2000 lines=5 poweroff" --wait
	same "$(timeout "$PATIENCE" chaos logs -f p | grep -c '^line ')" 5
}

test_new_guest_starts_a_new_log() {
	probe p "first ready" --wait
	chaos destroy p
	logged p first
	probe p "second ready" --wait
	lacks "$(chaos logs p)" first
}

test_silent_guest_leaves_an_empty_log() {
	chaos create -p "$NOOP"
	chaos destroy noop
	chaos logs noop >shown
	[[ ! -s shown ]]
}

test_control_characters_are_escaped() {
	probe p "escape ready" --wait
	chaos logs --raw p | grep -qa $'\e'
	chaos logs p >shown
	grep -qF '\x1b' shown
	same "$(LC_ALL=C tr -d '\t\n -~' <shown)" ""
}

test_logs_work_without_chaosd() {
	daemon stop chaosd
	probe p "lines=5 ready" --wait
	same "$(numbered_lines p | wc -l)" 5
	probe q "lines=7 ready" --wait
	chaos destroy q
	same "$(numbered_lines q | wc -l)" 7
	# Nothing drains this one's ring, and it must get on all the same.
	probe chatty "lines=2000 ready" --wait
}
