# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if Debian's scripts, or the guests of Xen's own xl, suffered from chaos
# having xl's name.

XENS_XL=/usr/lib/xen-4.20/bin/xl

take_xls_name() {
	trap 'give_xl_its_name_back; rm -rf /etc/xen/auto /var/lib/xen/save' EXIT
	stand_in_for_xl
}

names() {
	xl list | awk 'NR > 2 { print $1 }' | sort | xargs
}

# On stock Xen, only in test-all.
test_xendomains_starts_saves_and_restores_guests() {
	take_xls_name
	mkdir -p /etc/xen/auto
	keeper_config >/etc/xen/auto/keeper.cfg
	/etc/init.d/xendomains start
	has keeper store "$STORE"
	eventually keeper_connect
	keeper_answers 1 0
	probe stored ready --wait store=xenstore
	probe unwilling "nosuspend ready" --wait
	# xl takes long to save a PVH guest.
	$XENS_XL create -q "$NOOP" 'name="theirs"' 'type="pv"' memory=4 "kernel='$GUESTS/probe-pv'"
	eventually xenstore-exists "/local/domain/$(xl domid theirs)/control/feature-suspend"

	/etc/init.d/xendomains stop
	same "$(names)" ""
	same "$(ls -m /var/lib/xen/save)" "keeper, stored, theirs"
	/etc/init.d/xendomains start
	same "$(names)" "keeper stored theirs"
	same "$(ls /var/lib/xen/save)" ""
	keeper_answers 2 1
	has theirs store null
	xl destroy theirs
}

# Only in test-all.
test_what_is_not_chaoss_goes_to_xl() {
	take_xls_name
	probe ours ready --wait
	contains "$(xl create "$NOOP" 'name="theirs"' 'ioports=["2f8"]' 'type="pv"' memory=8 \
		"kernel='$GUESTS/probe-pv'" 2>&1)" "xl takes this guest"
	has theirs store null
	xl pause theirs
	has theirs state paused
	xl unpause theirs
	refused "was not created by chaos" chaos pause theirs
	contains "$(xl info -n)" numa_info
	xl pci-list theirs
	refused "xl's pci-list is not supported" xl pci-list ours
	timeout "$PATIENCE" xl shutdown -a -w
	is_gone ours
	eventually fails 1 xl domid theirs
}

# Only in test-all.
test_a_script_that_xl_runs_can_call_xl_again() {
	contains "$(CHAOS_HANDED_TO_XL=$$ chaos dmesg)" Xen
}

# Only in test-all.
test_chaos_in_the_place_of_xens_own_xl_does_not_loop() {
	trap 'umount $XENS_XL' EXIT
	mount --bind /usr/bin/chaos $XENS_XL
	refused "leads back to chaos" timeout "$PATIENCE" xl dmesg
}
