# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guest's shell expands these.
# It would be wrong if a save lost anything, or if two restores of it shared their secrets.

# On stock Xen, only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

readonly NUMBERS='seq 1 100000000'

# The writes are direct and never pause, so a suspend finds one under way.
start_writing() {
	in_guest "$NUMBERS | dd of=/dev/xvda bs=512 iflag=fullblock oflag=direct & writer=\$!"
}

bytes_written() {
	in_guest 'read -r _ position </proc/$writer/fdinfo/1 && echo $position'
}

has_written_more_than() {
	(($(bytes_written) > $1))
}

guest_goes_on() {
	local written

	guest_has_lost_nothing
	written=$(bytes_written)
	eventually has_written_more_than "$written"
}

disk_has_every_write() {
	local size

	size=$(bytes_written)
	in_guest 'kill $writer; wait' >/dev/null
	cmp -n "$size" disk <($NUMBERS || true)
}

failed_save_does_no_harm() {
	local status=0

	mkdir full
	mount -t tmpfs -o size=1m none full
	refused "No space left" chaos save g full/saved || status=$?
	umount full
	return $status
}

knows_the_guests_mac() {
	contains "$(ip neighbour show $GUEST_ADDRESS)" lladdr
}

# Nothing here talks to the guest, so only its announcement can tell us.
restore_is_announced() {
	local learn=/proc/sys/net/ipv4/conf/xenbr0/arp_accept

	ip neighbour flush dev xenbr0
	echo 1 >$learn
	chaos restore --wait saved
	eventually knows_the_guests_mac
	echo 0 >$learn
}

# Each read takes the generator's next key, so copies that are only out of step still share lines.
draw_from_a_restored_copy() {
	chaos restore --wait "$@" saved >&2
	connect_to_guest
	in_guest 'taskset 1 dd if=/dev/urandom bs=16 count=200 status=none | xxd -p -c 16'
	in_guest 'echo $$ $RANDOM | dd of=/dev/xvda bs=1M seek=900 conv=fsync status=none'
	chaos destroy g
}

restored_copies_draw_different_bytes() {
	draw_from_a_restored_copy >drawn
	# The first has written to the disk.
	refused "has changed since the save" chaos restore saved
	draw_from_a_restored_copy --force >>drawn
	same "$(sort -u drawn | wc -l)" 400
}

survives_saving() {
	truncate -s 1G disk
	start_live_guest "$1" vcpus=2 disk=disk,raw,xvda,rw extra+=random.trust_cpu=off
	# Only the toolstack's seed can have done this before init.
	guest_says 'dmesg | grep -oE "crng init done|Run /init"' $'crng init done\nRun /init'
	guest_has_lost_nothing
	start_writing

	failed_save_does_no_harm
	guest_goes_on
	chaos save -c g saved
	guest_goes_on

	chaos save g saved
	is_gone g
	trap 'date -s "1 hour ago" >/dev/null' EXIT
	date -s "1 hour" >/dev/null
	restore_is_announced
	guest_has_the_time
	guest_goes_on
	disk_has_every_write
	guest_says 'cat /sys/devices/system/cpu/online' 0-1
	guest_kernel_is_untroubled

	chaos save g saved
	restored_copies_draw_different_bytes
}

# Only in test-all.
test_pv_guest_survives_saving() {
	survives_saving pv
}

# Only in test-all.
test_pvh_guest_survives_saving() {
	survives_saving pvh
}

# Only in test-all.
test_paused_guest_is_saved_with_the_host_and_answers_again() {
	start_live_guest pvh vcpus=2 memory=48
	guest_has_lost_nothing
	chaos pause g
	chaos-guests save
	is_gone g
	chaos-guests start
	guest_has_lost_nothing

	# It then has yet to finish resuming when it is asked again.
	chaos save -p g saved
	chaos-guests save
	chaos-guests start
	guest_has_lost_nothing
	guest_kernel_is_untroubled
}

# A new guest has a new MAC address, and the saved one does not hear it say so.
test_restored_guest_reaches_a_peer_that_was_replaced() {
	local ping="ping -q -c 1 -W $((PATIENCE / 2)) 198.18.0.7" boot old

	chaos create --wait "$DAYTIME" extra=ip=198.18.0.7/16
	start_live_guest pvh
	in_guest "$ping && arp -s 198.18.0.8 02:00:00:00:00:08"
	boot=$(in_guest 'cat /proc/sys/kernel/random/boot_id')
	old=$(chaos network-list --json daytime | jq -r '.[0].mac')
	contains "$(in_guest 'cat /proc/net/arp')" "$old"
	chaos save g saved
	chaos destroy daytime
	chaos create --wait "$DAYTIME" extra=ip=198.18.0.7/16
	chaos restore --wait saved
	# daytime would answer a frame to the old address too, as the bridge floods it.
	lacks "$(in_guest 'cat /proc/net/arp')" "$old"
	in_guest "$ping"
	guest_says 'grep -c 02:00:00:00:00:08 /proc/net/arp' 1
	guest_says 'cat /proc/sys/kernel/random/boot_id' "$boot"
	guest_kernel_is_untroubled
}
