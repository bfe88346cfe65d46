# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a server that has only the README's steps had no room for a real guest.

test_xen_has_two_cpus_and_the_packages_options() {
	local dom0_mib

	same "$(chaos info --json | jq .nr_cpus)" 2
	contains "$(chaos info --json | jq -r .xen_commandline)" "ucode=scan dom0_mem="
	dom0_mib=$(($(</sys/devices/system/xen_memory/xen_memory0/info/current_kb) / 1024))
	((dom0_mib > 1200 && dom0_mib < 1230)) || fail "Dom0 has $dom0_mib MiB of 4096"
}
