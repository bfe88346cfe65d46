# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if chaosd's unit kept it from confining a bootloader, or kept that from working.

# Only in test-all.

# shellcheck source=tests/system/booting.sh
. /share/booting.sh

test_confined_chaosd_runs_pygrub_at_each_boot() {
	make_boot_disk disk "$GUESTS/probe-pv" "first ready"
	boot_config disk
	chaos create --wait g.cfg
	eventually logged g "cmdline: first ready"
	update_kernel disk "$GUESTS/probe-pv" "updated ready"
	chaos reboot g
	slowly logged g "cmdline: updated ready"
}
