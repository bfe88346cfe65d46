# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if our hypervisor, modules or guests got in the way of xl's, or the reverse.

test_same_images_boot_under_xl_beside_noxs_guests() {
	local id mac=00:16:3e:00:00:42

	chaos create --wait "$DAYTIME" name=ours extra=ip=198.18.0.3/16
	chaos create --wait "$DAYTIME" name=forced store=xenstore extra=ip=198.18.0.4/16
	probe unmodified ready --wait kernel="$GUESTS/plain"
	same "$(chaos list --json | jq -c 'map(.store)[1:]')" '["noxs","xenstore","xenstore"]'
	xl create -q "$DAYTIME" "vif=['mac=$mac']"
	xl create -q "$NOOP"
	refused "under another toolstack" chaos create "$NOOP"
	refused "$mac is in use on xenbr0 by domain" chaos create "$DAYTIME" name=twin vif=mac=$mac
	tells_the_time 198.18.0.4
	eventually ping -q -c 1 -w "$PATIENCE" 198.18.0.2
	tells_the_time 198.18.0.2
	tells_the_time 198.18.0.3

	id=$(xl domid daytime)
	has "$id" name daytime
	refused "was not created by chaos" chaos destroy "$id"
	chaos shutdown -a -w
	tells_the_time 198.18.0.2
	timeout "$PATIENCE" xl shutdown -w -a
}

# Only in test-all.
test_guest_that_xl_destroys_is_cleared_up() {
	xl destroy "$(chaos create --wait --json "$DAYTIME" | jq .id)" || true
	eventually host_is_clean

	daemon stop chaosd
	xl destroy "$(chaos create --wait --json "$DAYTIME" | jq .id)" || true
	chaos create --wait "$DAYTIME"
}

test_each_store_has_its_own_shells() {
	chaos pool add "$NOOP" 1
	chaos create --wait "$NOOP" name=cold store=xenstore
	has cold shell null
	chaos pool add "$NOOP" 1 store=xenstore
	chaos create --wait "$NOOP" name=stored store=xenstore
	chaos create --wait "$NOOP"
	same "$(chaos list --json stored noop | jq -c 'map(.store + " " + .shell)')" \
		'["xenstore image","noxs image"]'
	xl shutdown stored
	eventually is_gone stored
}

shell_is_replaced() {
	local shells=(/run/chaos/shells/*)

	((${#shells[@]} == 1)) && [[ ${shells[0]} != "$1" ]]
}

# Only in test-all.
test_shell_that_xl_destroys_is_replaced() {
	local shells

	chaos pool add "$NOOP" 1
	shells=(/run/chaos/shells/*)
	xl destroy "$(xl list | awk 'END { print $2 }')" || true
	eventually shell_is_replaced "${shells[0]}"
	chaos create --wait "$NOOP"
	has noop shell image
}
