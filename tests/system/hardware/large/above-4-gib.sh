# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest lacked its memory above the hole at 4 GiB.

# Only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

# Linux takes a file's pages from its highest zone first.
test_guest_uses_memory_above_4_gib() {
	local kib high

	start_live_guest pvh memory=4352
	read -r _ kib _ < <(in_guest 'grep MemTotal /proc/meminfo')
	echo "Linux has $kib KiB" | tee notes
	((kib > 4 << 20))
	high=$(in_guest 'grep -E "^1[0-9a-f]{8}-.* System RAM" /proc/iomem')
	contains "$high" 100000000-
	guest_says 'seq 100000 >/tmp/numbers && md5sum </tmp/numbers' "$(seq 100000 | md5sum)"
	guest_kernel_is_untroubled
}
