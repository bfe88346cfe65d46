# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if an upgrade lost a running guest or a pool, or left one that today's
# toolstack cannot handle.
#
# The toolstack, the modules and daytime's image start as the first release's. Xen, Linux and the
# test guests are today's. chaos-dkms and chaos-hypervisor are not upgraded: they change nothing
# before a reboot, and DKMS would compile for many minutes under emulation.

TODAYS=/root/chaos/build/deb

# runs_from PACKAGE-FILE: chaosd and xendevd are that package's.
runs_from() {
	local name

	dpkg-deb --extract "$1" unpacked
	for name in chaosd xendevd; do
		cmp "unpacked/usr/sbin/$name" "/proc/$(systemctl show -P MainPID $name)/exe"
	done
}

inventory() {
	chaos list --json | jq -c '.[1:] | map([.name, .id, .uuid, .store, .memory_mib, .state == "paused"])'
	chaos network-list --json keeper stored pooled | jq -c 'map([.name, .devid, .mac])'
	chaos block-list --json keeper stored | jq -c 'map([.name, .vdev])'
	chaos pool list --json | jq -c 'map([.depth, .target, .memory_mib])'
}

start_guests() {
	truncate -s 1M direct.img stored.img
	keeper "" "disk=$PWD/direct.img,raw,xvda,rw"
	keeper_answers 1 0
	chaos create --wait "$DAYTIME" name=stored store=xenstore "disk=$PWD/stored.img,raw,xvda,rw"
	pv_probe pv ready --wait
	probe paused ready -p
	chaos pool add "$DAYTIME" 2
	chaos create --wait "$DAYTIME" name=pooled extra=ip=198.18.0.3/16
	has pooled shell image
	same "$(chaos list --json | jq -r '.[1:] | map(.store) | join(" ")')" "noxs xenstore noxs noxs noxs"
}

guests_run_on() {
	keeper_answers 2 0
	tells_the_time 198.18.0.2
	tells_the_time 198.18.0.3
	logged pv "cmdline: ready"
	refused "in use" chaos create "$NOOP" disk=direct.img,raw,xvda,rw
	refused "in use" chaos create "$NOOP" disk=stored.img,raw,xvda,rw
	refused "already exists" chaos create "$NOOP" name=keeper
	has paused cpu_ns 0
	chaos unpause paused
	eventually logged paused "cmdline: ready"
}

pool_still_serves() {
	eventually pool_is_full
	chaos create --wait "$DAYTIME" name=new extra=ip=198.18.0.4/16
	has new shell image
	tells_the_time 198.18.0.4
}

guests_are_saved_and_restored() {
	local name

	for name in keeper stored pv; do
		chaos save $name $name.save
		is_gone $name
		chaos restore --wait $name.save
	done
	keeper_answers 3 1
	tells_the_time 198.18.0.2
	has stored store xenstore
	eventually logged pv resumed
	same "$(losetup --noheadings --output BACK-FILE | sort)" "$PWD/direct.img"$'\n'"$PWD/stored.img"
}

test_guests_of_the_first_release_outlive_an_upgrade() {
	local before id

	runs_from /share/first-release/chaos_*.deb
	start_guests
	# Only the old toolstack ever sets this one up, and only today's takes it down.
	truncate -s 1M doomed.img
	probe doomed ready --wait store=xenstore 'vif=[""]' "disk=$PWD/doomed.img,raw,xvda,rw"
	before=$(inventory)

	dpkg --install $TODAYS/{chaos,chaos-images,libchaos1}_*.deb
	runs_from $TODAYS/chaos_*.deb
	same "$(inventory)" "$before"
	guests_run_on
	pool_still_serves
	chaos destroy doomed
	guests_are_saved_and_restored

	id=$(field pooled id)
	chaos reboot pooled
	eventually has_new_id pooled "$id"
	eventually tells_the_time 198.18.0.3

	chaos destroy keeper stored pv paused pooled new
	chaos pool remove "$DAYTIME"
	eventually host_is_clean
}
