# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if an image or its config worked only under chaos, or if Linux lost
# anything on its way from xl to chaos.

# Only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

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

test_adopted_linux_is_ballooned_saved_and_restarted() {
	local type

	for type in pv pvh; do
		echo "$type" >disk
		truncate -s 1M disk
		xl create -q /usr/share/chaos/examples/tinyx-noop.cfg 'name="g"' "type=\"$type\"" memory=56 \
			"disk=['$PWD/disk,raw,xvda,rw']" \
			"extra='ip=$GUEST_ADDRESS/16 tinyx.run=\"nc -ll -p 23 -e /bin/sh\" tinyx.ready=23'"
		eventually xenstore-exists "/local/domain/$(xl domid g)/data/ready"
		connect_to_guest
		guest_has_lost_nothing
		chaos adopt g
		in_guest 'echo on the console >/dev/console'
		eventually logged g "on the console"
		chaos mem-set g 48
		eventually holds_at_most g 49
		chaos save g saved
		chaos restore saved
		guest_has_lost_nothing
		guest_says 'dd if=/dev/xvda count=1 iflag=direct status=none | head -n 1' "$type"
		guest_kernel_is_untroubled
		reboot_guest g
		chaos destroy g
	done
}

# holds_at_most GUEST MIB
holds_at_most() {
	(($(pages held "$(field "$1" id)") <= $2 * 256))
}
