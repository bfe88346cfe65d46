# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a server that has only the README's steps had no room for a real guest or
# no way to a real disk, or if a reboot lost a guest. This runs after units.sh has chosen saves.

# Only in test-all.

REAL_DISK=/dev/vdb

# Sets `run`, `cpus` and `count` from the line that the Linux guest keeps writing.
read_real_disk() {
	read -r run cpus count < <(dd if=$REAL_DISK iflag=direct count=1 status=none | tr -d '\0')
}

has_written_past() {
	read_real_disk && ((count > $1))
}

serves_its_page() {
	contains "$(curl --silent --max-time "$PATIENCE" http://198.18.0.11/)" "Welcome to nginx"
}

test_xen_has_two_cpus_and_the_packages_options() {
	local dom0_mib

	same "$(chaos info --json | jq .nr_cpus)" 2
	contains "$(chaos info --json | jq -r .xen_commandline)" "ucode=scan dom0_mem="
	dom0_mib=$(($(</sys/devices/system/xen_memory/xen_memory0/info/current_kb) / 1024))
	((dom0_mib > 1200 && dom0_mib < 1230)) || fail "Dom0 has $dom0_mib MiB of 4096"
}

before_reboot_a_pooled_guest_and_a_large_one_with_a_real_disk_answer() {
	# shellcheck disable=SC2016 # For the guest's shell.
	local writer='read run </proc/sys/kernel/random/uuid; while sleep 1; do count=$((count + 1));
		echo $run $(nproc) $count | dd of=/dev/xvda conv=sync,fsync 2>&-; done'
	local run cpus count

	chaos pool add "$DAYTIME" 1
	chaos create --wait "$DAYTIME" name=pooled extra=ip=198.18.0.10/16
	has pooled shell image
	tells_the_time 198.18.0.10

	chaos create --wait --timeout 300 /usr/share/chaos/examples/tinyx-nginx.cfg name=large memory=1024 vcpus=2 \
		"disk=$REAL_DISK,raw,xvda,rw" \
		"extra+=ip=198.18.0.11/16 tinyx.run=\"(${writer//$'\n'/}) & exec nginx -c /etc/nginx/tinyx.conf\""
	has large store noxs
	eventually serves_its_page
	eventually has_written_past 0
	same "$cpus" 2
	same "$(losetup --all)" ""

	chaos pause large
	read_real_disk
	echo "$run $count" >/root/written
}

after_reboot_both_are_back_and_the_large_one_writes_on() {
	local run cpus count first_run last_count

	read -r first_run last_count </root/written
	tells_the_time 198.18.0.10
	eventually serves_its_page
	eventually has_written_past $((last_count + 1))
	same "$run $cpus" "$first_run 2" || { xl dmesg | grep -A 6 'Triple fault' && false; }
}

after_reboot_doctor_blames_only_the_bad_config() {
	fails 1 chaos doctor >report
	same "$(grep -v '^ok\|^ ' report | cut -d : -f 1-2)" "fault  boot-guests   /etc/chaos/auto/bad.cfg:1"
}
