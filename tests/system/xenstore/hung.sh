# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a noxs guest waited for a xenstored that does not answer.

# Only in test-all.

hang_xenstored() {
	trap 'kill -CONT "$(</run/xenstore.pid)"' EXIT
	kill -STOP "$(</run/xenstore.pid)"
}

in_time() {
	timeout "$PATIENCE" chaos "$@"
}

test_noxs_guests_come_and_go_while_xenstored_hangs() {
	# This is what ballooning Dom0 leaves behind.
	xenstore-write /vm/00000000-0000-0000-0000-000000000000/memory 1024
	xl create -q "$NOOP" 'name="theirs"'
	probe unready ready -p store=xenstore
	hang_xenstored

	in_time create --wait "$DAYTIME"
	tells_the_time 198.18.0.2
	refused "under another toolstack" in_time create "$NOOP" name=theirs

	# The next chaosd wants to watch the keys of the guest that is not ready.
	daemon kill chaosd
	timeout "$PATIENCE" daemon start chaosd
	in_time create "$NOOP" name=brief kernel="$GUESTS/probe" memory=2 extra=poweroff
	eventually is_gone brief
	contains "$(in_time list)" daytime
	in_time destroy daytime
}

test_noxs_guest_starts_without_chaosd_while_xenstored_hangs() {
	daemon stop chaosd
	hang_xenstored
	in_time create --wait "$NOOP"
	in_time destroy noop
}

test_doctor_finds_that_xenstored_hangs() {
	hang_xenstored
	fails 1 in_time doctor >report
	contains "$(grep ^fault report)" "xenstored     it does not answer"
}
