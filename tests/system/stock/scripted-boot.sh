# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a bootloader missed a disk that a script provides, or kept it from the teardown.

# Only in test-all.

# shellcheck source=tests/system/scripts.sh
. /share/scripts.sh
# shellcheck source=tests/system/booting.sh
. /share/booting.sh

test_pygrub_reads_the_device_that_a_block_script_names() {
	local old id

	make_site_scripts
	make_boot_disk disk "$GUESTS/probe-pv" "first ready"
	boot_config disk
	chaos create --wait g.cfg "disk=script=block-site,vdev=xvda,target=$PWD/disk"
	old=$(field g id)
	update_kernel disk "$GUESTS/probe-pv" "updated ready"
	chaos reboot g
	slowly logged g "cmdline: updated ready"
	id=$(field g id)
	chaos destroy g
	runs_were "block-site add $old" "block-site remove $old" "block-site add $id" "block-site remove $id"
}
