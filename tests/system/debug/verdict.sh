# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# By its name, this suite runs last. KASAN and Xen's assertions have ended the run at once.

# It turns itself off after its first report.
test_lockdep_has_no_report() {
	dmesg | grep -A 30 'WARNING:\|BUG:' || true
	grep -q 'debug_locks: *1' /proc/lockdep_stats
}

# An object counts as lost once it is five seconds old, and unchanged between two scans.
test_kmemleak_has_no_report() {
	mount -t debugfs debugfs /sys/kernel/debug
	sleep 5
	echo scan >/sys/kernel/debug/kmemleak
	echo scan >/sys/kernel/debug/kmemleak
	same "$(head -n 36 /sys/kernel/debug/kmemleak)" ""
}
