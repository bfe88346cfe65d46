# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a soft reset, as of kexec or kdump, counted as a crash.

# On stock Xen, only in test-all.

test_soft_reset_that_cannot_be_had_is_a_reboot() {
	pv_probe p "sleep=200 softreset"
	eventually booted_three_times p
}

test_soft_reset_keeps_the_domain_under_xenstore() {
	local id

	id=$(probe p "softreset sleep=100 softreset lines=300 ready" --json 'vif=[""]' | jq .id)
	if [[ $STORE == noxs ]]; then
		eventually booted_three_times p
		return
	fi
	# That is more than the console's ring holds.
	eventually logged p "line 300"
	same "$(chaos logs p | grep -c cmdline) $(chaos logs p | grep -c resumed)" "1 2"
	has p id "$id"
	has p phase running
	[[ -e /sys/class/net/vif$id.0 ]]
	chaos shutdown -w --timeout "$PATIENCE" p
}
