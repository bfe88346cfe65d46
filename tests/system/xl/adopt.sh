# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest lost anything on its way from xl, or had two owners or none.

# shellcheck source=tests/system/scripts.sh
. /share/scripts.sh

AS_PV=('type="pv"' "kernel='$GUESTS/probe-pv'" memory=4)

# xl_probe NAME WORDS [SETTING...]
xl_probe() {
	xl create -q "$NOOP" "name='$1'" "kernel='$GUESTS/probe'" memory=2 "extra='$2'" "${@:3}"
}

xl_keeper() {
	keeper_config >keeper.cfg
	xl create -q keeper.cfg "$@"
	eventually xenstore-exists "/local/domain/$(xl domid keeper)/data/ready"
	keeper_connect
}

monitors_are() {
	same "$(pgrep -cx xl -r R,S,D || true)" "$1"
}

xl_has_nothing() {
	local files=(/var/lib/xen/userdata-?.[1-9]*)

	eventually monitors_are 0
	same "${files[*]}" ""
	lacks "$(xenstore-ls -f /vm)" "/name ="
}

# config_is GUEST FILTER JSON
config_is() {
	same "$(chaos list --json --long "$1" | jq -c ".[0].config | $2")" "$3"
}

test_guest_goes_on_under_chaos() {
	local id

	truncate -s 1M disk
	xl_keeper "disk=['disk,raw,xvda,rw']" "vif=['mac=00:16:3e:00:00:07']"
	id=$(xl domid keeper)
	keeper_answers 1 0
	chaos adopt keeper
	keeper_answers 2 0
	has keeper id "$id"
	has keeper store xenstore
	xl_has_nothing
	refused 'by guest "keeper"' chaos create "$DAYTIME" vif=mac=00:16:3e:00:00:07
	refused "in use" chaos create "$NOOP" disk=disk,raw,xvda,rw

	chaos save keeper saved
	chaos restore saved
	keeper_answers 3 1
}

# On stock Xen, only in test-all.

test_pv_guest_has_its_console_and_restarts_once() {
	local id

	xl_probe p "echo ready" "${AS_PV[@]}"
	id=$(xl domid p)
	chaos adopt --all
	socat - EXEC:"chaos console p",pty,setsid,ctty < <(until [[ -e enough ]]; do
		echo typed
		sleep 0.5
	done) >/dev/null &
	eventually grep -q typed /var/log/chaos/p.log
	: >enough
	chaos reboot p
	eventually has_new_id p "$id"
	same "$(chaos list --json | jq -c 'map(.name)')" '["Domain-0","p"]'
	xl_has_nothing
}

# Only in test-all.

test_config_is_the_guests_as_it_is_now() {
	local device

	truncate -s 1M a b c
	device=$(losetup --find --show c)
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "losetup --detach $device" EXIT
	xl_probe old ready memory=8 maxvcpus=2 'on_reboot="destroy"' 'on_crash="rename-restart"' \
		"disk=['a,raw,xvda,rw']" "vif=['mac=00:16:3e:00:00:01,rate=10Mb/s,mtu=1400,ip=192.0.2.1']"
	xl rename old p
	xl mem-set p 6
	xl vcpu-set --ignore-host p 2
	xl block-attach p "$PWD/b,raw,xvdb,ro"
	xl block-attach p "$device,raw,xvdc,rw"
	xl block-detach --force p xvda
	chaos adopt p
	chaos adopt p
	xl_has_nothing
	config_is p '[.name, .memory_mib, .maxmem_mib, .vcpus, .on_reboot, .on_crash]' \
		'["p",6,8,2,"destroy","rename-restart"]'
	config_is p '.disks | map(.target + " " + .access)' "[\"$PWD/b ro\",\"$device rw\"]"
	config_is p '.vifs[0] | [.mac, .rate, .mtu, .ip]' \
		'["00:16:3e:00:00:01","1250000B/s@50000us",1400,"192.0.2.1"]'
	fails 32 mount "$device" /mnt 2>said
	contains "$(<said)" "Can't open blockdev"

	chaos block-detach --force p xvdb
	chaos block-attach p b,raw,xvdb,rw
	chaos network-detach p 0
	chaos network-attach p mac=00:16:3e:00:00:01
	chaos destroy p
}

# As after each boot of a host with xendomains. xl takes long to save a PVH guest.
test_share_and_addresses_of_a_restored_guest_stay_its_own() {
	xl_probe p "ip=198.18.0.9/16 ready" "${AS_PV[@]}" cpu_weight=300 max_grant_frames=40 "vif=['']"
	eventually xenstore-exists "/local/domain/$(xl domid p)/data/ready"
	xl save p saved
	xl restore saved
	xl sched-credit2 -d p -c 60
	chaos adopt p
	xl_has_nothing
	refused "ip 198.18.0.9 is in use" probe twin ip=198.18.0.9/16 vif=bridge=xenbr0
	chaos save p saved
	chaos restore saved
	reboot_guest p
	has_share p 300 60
	config_is p .max_grant_frames 40
}

test_what_xls_scripts_set_up_they_tear_down() {
	local id

	truncate -s 1M disk
	make_site_scripts block-site
	# shellcheck disable=SC2016
	make_script vif-site 'xenstore-write "$XENBUS_PATH/hotplug-status" connected'
	trap 'rm -r /etc/xen/scripts/vif-post.d' EXIT
	mkdir -p /etc/xen/scripts/vif-post.d
	# shellcheck disable=SC2016
	echo 'echo "hook $command $dev" >>/tmp/runs' >/etc/xen/scripts/vif-post.d/note.hook
	chmod +x /etc/xen/scripts/vif-post.d/note.hook
	xl_probe p ready "disk=['script=block-site,vdev=xvda,target=$PWD/disk']" "vif=['script=vif-site','']"
	id=$(xl domid p)
	chaos adopt p
	: >/tmp/runs
	chaos network-detach p 1
	runs_were "hook offline vif$id.1"
	reboot_guest p
	runs_were "block-site remove $id" "vif-site offline $id" \
		"block-site add $(field p id)" "vif-site online $(field p id)"
}

test_guest_that_chaos_cannot_run_stays_with_xl() {
	local before

	cp "$GUESTS/probe" kernel
	xl_probe a ready 'tsc_mode="always_emulate"'
	xl_probe b ready "kernel='$PWD/kernel'"
	xl_probe c ready 'vif=["untrusted"]'
	xl_probe d ready
	rm kernel
	refused "a: tsc_mode is not supported" chaos adopt a
	refused "b: its next start will need the kernel" chaos adopt b
	refused "c: a vif has trusted" chaos adopt c
	refused "is the host" chaos adopt 0
	refused "either guests or --all" chaos adopt
	before=$(xenstore-ls -f "/local/domain/$(xl domid a)")
	fails 1 chaos adopt --all
	same "$(chaos list --json a b c d | jq -c 'map(.store)')" '[null,null,null,"xenstore"]'
	same "$(xenstore-ls -f "/local/domain/$(xl domid a)")" "$before"
	eventually monitors_are 3
}

test_guests_that_write_to_one_disk_stay_with_xl() {
	truncate -s 1M disk
	xl_probe a ready "disk=['$PWD/disk,raw,xvda,rw']"
	xl_probe b ready "disk=['$PWD/disk,raw,xvda,ro']"
	refused "shares disk \"$PWD/disk\" with domain $(xl domid b)" chaos adopt a
	refused "with domain $(xl domid a)" chaos adopt b
	xl destroy a
	chaos adopt b
}

test_xl_in_the_foreground_is_not_guessed_at() {
	local monitor

	xl create -F "$NOOP" 2> >(cat >said) &
	monitor=$!
	eventually grep -q Waiting said
	refused "process $monitor of xl runs in the foreground" chaos adopt noop
	kill -KILL $monitor
	chaos adopt noop
	has noop store xenstore
}

# killed_adoption CALL[:when=N]
killed_adoption() {
	fails 137 strace -o /dev/null -e "inject=$1:signal=KILL" chaos adopt p
}

test_kill_leaves_one_owner() {
	local call id

	truncate -s 1M disk
	xl_probe p ready "disk=['$PWD/disk,raw,xvda,rw']" "vif=['']"
	id=$(xl domid p)
	for call in linkat:when=3 symlinkat pwritev:when=4; do
		killed_adoption $call
		has p store null
		monitors_are 1
		same "$(find /run/chaos/{domains,names,macs} -mindepth 1 ! -lname Domain-0)" ""
	done
	# No command follows this one, so chaosd must finish it.
	killed_adoption kill
	eventually monitors_are 0
	xl reboot p
	eventually test ! -e "/sys/class/net/vif$id.0"
	eventually has_new_id p "$id"
	chaos destroy p

	daemon stop chaosd
	for call in kill unlink unlinkat pwritev:when=5; do
		xl_probe p ready "disk=['$PWD/disk,raw,xvda,rw']"
		killed_adoption $call
		has p store xenstore
		xl_has_nothing
		chaos destroy p
		eventually host_is_clean
	done

	# Its record is no longer pending, and chaosd must still come to watch it.
	xl_probe p ready
	killed_adoption pwritev:when=5
	daemon start chaosd
	reboot_guest p
}

test_port_of_open_vswitch_goes_with_the_guest() {
	local name

	modprobe openvswitch
	mkdir -p /run/openvswitch
	[[ -e /run/openvswitch/conf.db ]] || ovsdb-tool create /run/openvswitch/conf.db
	ovsdb-server /run/openvswitch/conf.db --remote=punix:/run/openvswitch/db.sock --pidfile --detach
	ovs-vswitchd --pidfile --detach -vconsole:off
	ovs-vsctl init -- add-br adopted
	ip address add 198.19.9.1/24 dev adopted
	ip link set adopted up
	xl create -q "$DAYTIME" 'extra="ip=198.19.9.2/24"' "vif=['script=vif-openvswitch,bridge=adopted']"
	chaos adopt daytime
	eventually tells_the_time 198.19.9.2
	chaos destroy daytime
	eventually has_no_ports
	ovs-vsctl del-br adopted
	for name in ovs-vswitchd ovsdb-server; do
		kill "$(<"/run/openvswitch/$name.pid")"
		eventually test ! -e "/run/openvswitch/$name.pid"
	done
	rm /run/openvswitch/conf.db
}

has_no_ports() {
	same "$(ovs-vsctl list-ports adopted)" ""
}
