# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if xendevd touched xl's devices, brought back a folder, or let go of a
# loop device before the stock blkback had it.

# Only in test-all.

readonly STOCK_BUS=/sys/bus/xen-backend

test_devices_of_xl_are_left_alone_and_its_disks_respected() {
	local device id before

	truncate -s 1M file
	device=$(losetup --find --show --read-only file)
	xl create -q -p "$DAYTIME" "disk=['$device,raw,xvda,ro']"
	losetup --detach "$device"
	id=$(xl domid daytime)
	before=$(xenstore-ls /local/domain/0/backend)
	daemon stop xendevd
	daemon start xendevd
	refused "in use by domain $id" chaos create "$NOOP" "disk=$device,raw,xvda,rw"
	refused "in use by domain $id" chaos create "$NOOP" disk=file,raw,xvda,rw
	same "$(xenstore-ls /local/domain/0/backend)" "$before"
	chaos create "$NOOP" disk=file,raw,xvda,ro
}

test_removed_folder_stays_removed() {
	local tracer create folder

	trace_xendevd -e trace=ioctl -e inject=ioctl:signal=STOP:when=1
	fails 1 chaos create "$DAYTIME" &
	create=$!
	eventually grep -q "stopped by SIGSTOP" calls
	folder=/local/domain/0/$(dirname "$(cat $STOCK_BUS/devices/vif-*/nodename)")
	xenstore-rm "$folder"
	wait "$create"
	kill -CONT "$(</run/xendevd.pid)"
	daemon stop xendevd
	wait "$tracer" || true
	contains "$(</var/log/xendevd.log)" "No such device"
	fails 1 xenstore-exists "$folder"
}

has_loop() {
	local files=(/sys/block/loop*/loop/backing_fil[e])

	((${#files[@]} == 1))
}

# libchaos would wait for the driver before it sends this uevent.
takes_loop() {
	local device

	for device in "$STOCK_BUS"/devices/vbd-*; do
		echo change >"$device/uevent"
	done
	has_loop
}

# create_without_blkback COMMAND...: sets `create`, and returns once it has a loop device.
create_without_blkback() {
	truncate -s 1M disk
	trap 'echo 1 >$STOCK_BUS/drivers_autoprobe' EXIT
	echo 0 >$STOCK_BUS/drivers_autoprobe
	"$@" chaos create "$NOOP" disk=disk,raw,xvda,rw &
	create=$!
	eventually takes_loop
	echo 1 >$STOCK_BUS/drivers_autoprobe
}

let_blkback_in() {
	local device=("$STOCK_BUS"/devices/vbd-*)

	echo "${device[0]##*/}" >$STOCK_BUS/drivers_probe
}

test_loop_device_waits_for_a_late_blkback() {
	local create

	create_without_blkback command
	sleep 0.5
	has_loop
	let_blkback_in
	wait "$create"
	has_loop
}

test_loop_device_lost_with_xendevd_fails_the_create() {
	local create

	create_without_blkback refused "xendevd was killed while it set the disk up"
	daemon kill xendevd
	let_blkback_in
	daemon start xendevd
	wait "$create"
}
