# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if our hypervisor, modules or guests got in the way of xl's, or the reverse.

test_same_images_boot_under_xl_beside_noxs_guests() {
	local id

	chaos create --wait "$DAYTIME" name=ours extra=ip=198.18.0.3/16
	xl create -q "$DAYTIME"
	xl create -q "$NOOP"
	eventually ping -q -c 1 -w "$PATIENCE" 198.18.0.2
	tells_the_time 198.18.0.2
	tells_the_time 198.18.0.3

	id=$(xl domid daytime)
	has "$id" name null
	refused "was not created by chaos" chaos destroy "$id"
	chaos shutdown -a -w
	tells_the_time 198.18.0.2
	timeout "$PATIENCE" xl shutdown -w -a
}

test_guest_that_xl_destroys_is_cleared_up() {
	xl destroy "$(chaos create --wait --json "$DAYTIME" | jq .id)" || true
	eventually host_is_clean

	daemon stop chaosd
	xl destroy "$(chaos create --wait --json "$DAYTIME" | jq .id)" || true
	chaos create --wait "$DAYTIME"
}

shell_is_replaced() {
	local shells=(/run/chaos/shells/*)

	((${#shells[@]} == 1)) && [[ ${shells[0]} != "$1" ]]
}

test_shell_that_xl_destroys_is_replaced() {
	local shells

	chaos pool add "$NOOP" 1
	shells=(/run/chaos/shells/*)
	xl destroy "$(xl list | awk 'END { print $2 }')" || true
	eventually shell_is_replaced "${shells[0]}"
	chaos create --wait "$NOOP"
	has noop shell image
}
