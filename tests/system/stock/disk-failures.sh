# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a failure passed for a guest's letting go of its disk.

test_a_detach_that_cannot_read_the_state_keeps_the_disk() {
	local state

	truncate -s 1M disk
	probe p ready --wait disk=disk,raw,xvda,rw
	state=/local/domain/0/backend/vbd/$(field p id)/51712/state
	xenstore-write "$state" $'4\t'
	refused "cannot tell whether it still uses disk xvda" chaos block-detach p xvda
	same "$(losetup --noheadings --output BACK-FILE)" "$PWD/disk"
	chaos block-detach -f p xvda
}

# Only in test-all.
# To the command, the back end is there for good.
test_a_destroy_fails_while_a_back_end_stays() {
	local folder

	truncate -s 1M disk
	daemon stop chaosd
	probe p ready --wait disk=disk,raw,xvda,rw
	folder=/sys/devices/vbd-$(field p id)-51712/
	refused "cannot remove its back ends" \
		strace --quiet=all -o /dev/null -P "$folder" -e inject=access:retval=0 \
		chaos destroy p
	# The next command tries again, and fails in the same way.
	strace --quiet=all -o /dev/null -P "$folder" -e inject=access:retval=0 chaos list
	fails 1 is_gone p
	chaos list
	is_gone p
}
