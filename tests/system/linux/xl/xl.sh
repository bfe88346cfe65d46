# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if an image or its config worked only under chaos.

# Only in test-all.

serves() {
	contains "$(curl -sSf -m 2 http://198.18.0.2/)" "Welcome to nginx"
}

has_shut_down() {
	contains "$(xl list "$1")" "---sr-"
}

test_nginx_serves_under_xl_as_pv_and_pvh() {
	local type

	for type in pv pvh; do
		xl create -q /usr/share/chaos/examples/tinyx-nginx.cfg "type=\"$type\""
		eventually serves
		timeout "$PATIENCE" xl shutdown -w tinyx-nginx
		eventually host_is_clean
	done
}

test_guest_obeys_xl_reboot() {
	local id

	xl create -q /usr/share/chaos/examples/tinyx-noop.cfg 'on_reboot="preserve"'
	id=$(xl domid tinyx-noop)
	eventually grep -q "tinyx: ready" /var/log/xen/console/guest-tinyx-noop.log
	xl reboot "$id"
	eventually grep -q "tinyx: rebooting" /var/log/xen/console/guest-tinyx-noop.log
	eventually has_shut_down "$id"
	xl destroy "$id"
}
