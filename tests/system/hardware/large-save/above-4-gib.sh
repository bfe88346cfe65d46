# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a save lost a guest's memory above the hole at 4 GiB.

# Only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

# Linux takes a file's pages from its highest zone first.
test_memory_above_4_gib_survives_saving() {
	local sum

	start_live_guest pvh memory=4352
	sum=$(in_guest 'head -c 4000000 /dev/urandom >/tmp/random && md5sum /tmp/random')
	chaos save g saved
	chaos restore --wait saved
	guest_says 'md5sum /tmp/random' "$sum"
	guest_kernel_is_untroubled
}
