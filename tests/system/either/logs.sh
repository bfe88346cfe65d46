# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if console output were lost, grew without bound, or reached a terminal raw.

# On stock Xen, only in test-all.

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

# Only in test-all.
test_log_keeps_only_the_latest_output() {
	probe p "lines=150000 poweroff"
	chaos logs -f p >/dev/null
	numbered_lines p | tail -n +2 >lines
	(($(cat /var/log/chaos/p.{log,old} | wc -c) <= 1024 * 1024))
	(($(wc -l <lines) > 30000 && $(tail -n 1 lines) >= 149999))
	counts_up lines "$(tail -n 1 lines)"
}

test_follow_goes_on_until_the_guest_ends() {
	probe p "ready sleep=2000 lines=5 poweroff" --wait
	same "$(timeout "$PATIENCE" chaos logs -f p | grep -c '^line ')" 5
}

test_new_guest_starts_a_new_log_and_keeps_the_last() {
	probe run "first ready" --wait
	chaos destroy run
	same "$(chaos logs run)" "cmdline: first ready"
	refused 'no earlier guest named "run" has left a log' chaos logs --previous run
	probe run "second ready" --wait
	same "$(chaos logs run)" "cmdline: second ready"
	same "$(chaos logs --previous run)" "cmdline: first ready"
	chaos destroy run

	# A rename takes the name over too.
	probe other "third ready" --wait
	chaos rename other run
	same "$(chaos logs run)" "cmdline: third ready"
	same "$(chaos logs -p "$(field run id)")" "cmdline: second ready"
	complains 2 "not both" chaos logs -p -f run
	chaos destroy run

	# So does a guest that prints nothing, also for one who reads the files.
	probe run ready -p
	eventually grep -q third /var/log/chaos/run.log.1
	same "$(chaos logs run)" ""
}

test_output_that_a_full_disk_loses_is_counted() {
	local note="chaos: 23 bytes of output were lost here: No space left on device"

	daemon stop chaosd
	mount -t tmpfs -o size=64k full /var/log/chaos
	trap 'daemon stop chaosd; umount -l /var/log/chaos; daemon start chaosd' EXIT
	daemon start chaosd
	fails 1 cp /dev/zero /var/log/chaos/filler
	probe p "echo ready xx" --wait
	eventually grep -q "p: losing console output: .*No space left" /var/log/chaosd.log
	same "$(chaos logs p)" $'\n'"$note"

	rm /var/log/chaos/filler
	chaos console p <<<later >/dev/null &
	eventually logged p later
	chaos destroy p
	wait $!
	same "$(chaos logs p)" $'\n'"$note"$'\nlater'
}

is_stuck_on_a_fifo() {
	grep -qsx 'wait_for_partner\|fifo_open' "/proc/$(</run/chaosd.pid)/task/"*/wchan
}

# Opening a FIFO stands for a disk that does not answer.
test_log_that_stalls_holds_up_no_other_guest() {
	probe stalled ready -p
	# Until it has marked the record so, chaosd would set the FIFO aside as an earlier log.
	eventually test -k /run/chaos/names/stalled
	mkfifo /var/log/chaos/stalled.log
	trap 'exec 7<>/var/log/chaos/stalled.log; rm /var/log/chaos/stalled.log' EXIT
	chaos unpause stalled
	eventually is_stuck_on_a_fifo
	timeout "$PATIENCE" chaos create "$NOOP" name=brief kernel="$GUESTS/probe" memory=2 extra=poweroff
	eventually is_gone brief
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
	daemon stop chaos-consoled
	probe chatty "lines=2000 ready" --wait
}

test_no_output_is_lost_while_chaosd_is_away() {
	local how

	for how in stop kill suspend; do
		probe $how "lines=3000 ready" -p
		if [[ $how == suspend ]]; then
			trap 'kill -CONT "$(</run/chaosd.pid)"' EXIT
			kill -STOP "$(</run/chaosd.pid)"
		else
			daemon $how chaosd
		fi
		chaos unpause $how
		# The file itself, as "chaos logs" would drain the ring.
		eventually grep -qx 'line 3000' /var/log/chaos/$how.log
		numbered_lines $how | cmp - <(seq 3000)
		[[ $how == suspend ]] || daemon start chaosd
	done
}

# On stock Xen, only in test-all.
test_an_earlier_log_does_not_pass_for_that_of_a_refused_guest() {
	local note="chaos: a later guest of this name did not start"

	probe again "first ready" --wait
	refused "already exists" probe again second
	chaos destroy again
	lacks "$(chaos logs again)" "$note"
	refused "does not exist" probe again second vif=bridge=missing
	matches "$(chaos logs again)" "^cmdline: first ready.*$note: bridge \"missing\" does not exist"
	refused "does not exist" probe never second vif=bridge=missing
	fails 1 chaos logs never
}
