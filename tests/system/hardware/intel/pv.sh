# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if PV guests needed an AMD CPU, or a Xen without its guard against Meltdown.

# Only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

test_pv_linux_runs_and_survives_saving() {
	contains "$(xl dmesg)" "XPTI (64-bit PV only): Dom0 enabled, DomU enabled"
	start_live_guest pv
	guest_says 'grep -c GenuineIntel /proc/cpuinfo' 1
	guest_has_lost_nothing
	chaos save g saved
	chaos restore --wait saved
	guest_has_lost_nothing
	guest_kernel_is_untroubled
}

test_pvh_is_refused_on_a_cpu_that_cannot_run_it() {
	refused "cannot run PVH guests" chaos create "$DAYTIME"
}
