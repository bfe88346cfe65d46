# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest were on another network than its config names, if a port,
# route or proxy outlived it, or if any of that took a new process.

# On stock Xen, only in test-all.

# on NAME ADDRESS VIF [ARGUMENT...]: a daytime guest with that vif.
on() {
	chaos create --wait "$DAYTIME" "name=$1" "extra=ip=$2" "vif=[\"$3\"]" "${@:4}"
}

# routed NAME IP [OPTIONS]: a guest that never brings its routed vif up.
routed() {
	chaos create "$NOOP" "name=$1" "vif=[\"script=vif-route,ip=$2,${3:-}\"]"
}

# switched NAME BRIDGE [OPTIONS]: the same on Open vSwitch.
switched() {
	chaos create "$NOOP" "name=$1" "vif=[\"script=vif-openvswitch,bridge=$2,${3:-}\"]"
}

mtu_is() {
	same "$(<"/sys/class/net/$1/mtu")" "$2"
}

ovs_start() {
	case $1 in
	ovsdb-server) set -- "$1" /run/openvswitch/conf.db --remote=punix:/run/openvswitch/db.sock ;;
	esac
	"$@" --pidfile --detach --no-chdir -vconsole:off
}

ovs_signal() {
	kill "-$1" "$(<"/run/openvswitch/$2.pid")"
}

ovs_stop() {
	ovs_signal TERM "$1"
	eventually test ! -e "/run/openvswitch/$1.pid"
}

# The first test that needs Open vSwitch starts it, and the last stops it.
need_ovs() {
	if [[ ! -e /run/openvswitch/conf.db ]]; then
		modprobe openvswitch
		mkdir -p /run/openvswitch
		ovsdb-tool create /run/openvswitch/conf.db
	fi
	[[ -e /run/openvswitch/ovsdb-server.pid ]] || ovs_start ovsdb-server
	[[ -e /run/openvswitch/ovs-vswitchd.pid ]] || ovs_start ovs-vswitchd
	[[ ! -e /sys/class/net/ovs0 ]] || return 0
	ovs-vsctl init -- add-br ovs0 -- set interface ovs0 mtu_request=1400 \
		-- add-port ovs0 vlan7 tag=7 -- set interface vlan7 type=internal
	ip -batch - <<-END
		address add 198.19.0.1/24 dev ovs0
		address add 198.19.7.1/24 dev vlan7
		link set ovs0 up
		link set vlan7 up
	END
}

ports_are() {
	same "$(ovs-vsctl list-ports ovs0)" "$(printf '%s\n' "$@" vlan7)"
}

proxies_are() {
	same "$(ip -6 neighbour show proxy | cut -d ' ' -f 1,3 | sort)" "$(printf '%s\n' "$@")"
}

test_dom0_has_no_ipv6_of_its_own_on_a_port() {
	same "$(</proc/sys/net/ipv6/conf/default/disable_ipv6)" 0
	on a 198.18.0.2/16 vifname=guest-a
	tells_the_time 198.18.0.2
	same "$(ip -6 address show dev guest-a && ip -6 route show table all dev guest-a)" ""
	contains "$(ip -6 address show dev xenbr0)" fe80::
}

test_bridge_with_vifname_and_mtu() {
	ip link add other mtu 1400 up type bridge
	ip address add 198.19.1.1/24 dev other
	on a 198.19.1.2/24 bridge=other,vifname=guest-a
	on b 198.19.1.3/24 bridge=other,vifname=guest-b,mtu=1300
	tells_the_time 198.19.1.2
	tells_the_time 198.19.1.3
	same "$(echo /sys/class/net/other/brif/*)" "$(echo /sys/class/net/other/brif/guest-{a,b})"
	mtu_is guest-b 1300
	mtu_is other 1400
	if [[ $STORE == xenstore ]]; then
		same "$(xenstore-read "/local/domain/$(field a id)/device/vif/0/mtu")" 1400
	fi
	chaos destroy a b
	[[ ! -e /sys/class/net/guest-a ]]
}

frames_to() {
	cat "/sys/class/net/$1/statistics/tx_packets"
}

has_had_more_frames() {
	(($(frames_to "$1") > $2))
}

isolation_is() {
	same "$(<"/sys/class/net/vif$(field "$1" id).0/brport/isolated")" "$2"
}

# listener NAME on|off: a silent port of the bridge "other", which is isolated or not.
listener() {
	ip link add "$1" master other type dummy
	echo 1 >"/proc/sys/net/ipv6/conf/$1/disable_ipv6"
	ip link set "$1" up
	bridge link set dev "$1" isolated "$2"
}

# Each guest broadcasts its address as it starts. No guest listens, as the rules spare them that.
test_isolated_guests_reach_only_the_other_ports() {
	local before

	# Dom0 must be silent. On xenbr0 it still asks after earlier guests, and for IPv6 routers.
	ip link add other type bridge mcast_snooping 0
	echo 1 >/proc/sys/net/ipv6/conf/other/disable_ipv6
	ip link set other up
	ip address add 198.19.1.1/24 dev other
	trap 'ip link delete open; ip link delete alone' EXIT
	listener open off
	listener alone on
	on cold 198.19.1.3/24 bridge=other,isolated=1
	chaos pool add "$DAYTIME" 1 vif=bridge=other,isolated=1
	eventually has_had_more_frames open 0
	before=$(frames_to open)
	on pooled 198.19.1.4/24 bridge=other,isolated=1
	has pooled shell image
	eventually has_had_more_frames open "$before"
	same "$(frames_to alone)" 0
	tells_the_time 198.19.1.4

	# A shell's port is made to fit, either way.
	chaos pool add "$DAYTIME" 1 vif=bridge=other,isolated=1
	on opened 198.19.1.5/24 bridge=other
	has opened shell image
	isolation_is opened 0
	chaos pool remove "$DAYTIME" vif=bridge=other,isolated=1
	chaos pool add "$DAYTIME" 1 vif=bridge=other
	on closed 198.19.1.6/24 bridge=other,isolated=1
	has closed shell image
	isolation_is closed 1
}

is_monitoring() {
	ip link set lo alias "$RANDOM" && [[ -s changes ]]
}

test_isolated_vif_is_never_up_and_open() {
	local monitor

	chaos create --wait "$NOOP"
	ip -details -oneline monitor link >changes &
	monitor=$!
	eventually is_monitoring
	chaos network-attach noop isolated=1 vifname=late
	ip link set late alias attached
	eventually grep -q '[<,]UP[,>].*isolated on' changes
	kill $monitor
	fails 1 grep '[<,]UP[,>].*isolated off' changes
}

# flood ADDRESS INTERFACE SECONDS: ask for 280 kB of echoes, and print what the guest sent.
flood() {
	ping -q -c 200 -i 0.005 -s 1400 -w "$3" "$1" >&2 || true
	cat "/sys/class/net/$2/statistics/rx_bytes"
}

test_rate_limits_what_a_guest_sends() {
	local started=$SECONDS slow fast allowed

	on slow 198.18.0.2/16 vifname=slow,rate=3KB/s@500ms
	slow=$(flood 198.18.0.2 slow 2)
	allowed=$((3000 * (SECONDS - started + 3)))
	on fast 198.18.0.3/16 vifname=fast
	fast=$(flood 198.18.0.3 fast "$PATIENCE")
	((1400 < slow && slow < allowed && allowed < fast)) ||
		fail "sent $slow bytes where $allowed were allowed, and $fast without a limit"
}

# A neighbour is outside, behind the interface "other".
test_routed_guest_is_reached_from_outside() {
	local outside=(ip netns exec outside)

	ip netns add outside
	trap 'ip netns delete outside; echo 0 >/proc/sys/net/ipv4/ip_forward' EXIT
	ip link add other address 02:00:00:00:00:07 type veth peer name eth netns outside
	sysctl -q net.ipv6.conf.other.{disable_ipv6=0,accept_dad=0,proxy_ndp=1,forwarding=1} \
		net.ipv4.conf.other.proxy_arp=1
	ip -batch - <<-END
		address add 198.19.2.1/24 dev other
		address add 2001:db8::1/64 dev other
		link set other up
	END
	ip -netns outside -batch - <<-END
		address add 198.19.2.9/24 dev eth
		address add 2001:db8::9/64 dev eth nodad
		link set eth up
	END

	on a 198.19.2.2/24 "script=vif-route,gatewaydev=other,vifname=a,ip=198.19.2.2/24 2001:db8::2"
	tells_the_time 198.19.2.2
	same "$(ip route show dev a)" "198.19.2.2 scope link src 198.19.2.1 metric 2 "
	contains "$(ip -6 route get 2001:db8::2)" "dev a src 2001:db8::1"
	same "$(sysctl -n net.ipv4.ip_forward net.ipv6.conf.a.accept_ra)" $'0\n0'

	echo 1 >/proc/sys/net/ipv4/ip_forward
	"${outside[@]}" ping -q -c 1 -w "$PATIENCE" 198.19.2.2
	# The unikernel has no IPv6, but Dom0 answers for it.
	eventually outside_finds 2001:db8::2

	ip -6 neighbour add proxy 2001:db8::77 dev other
	chaos destroy a
	eventually proxies_are "2001:db8::77 other"
}

outside_finds() {
	ip netns exec outside ping -q -c 1 -W 0.1 "$1" || true
	contains "$(ip -netns outside neighbour show "$1")" "lladdr 02:00:00:00:00:07"
}

# Only in test-all.
test_routed_address_belongs_to_one_guest() {
	routed a "198.19.3.2 198.19.4.0/24 2001:db8::2" vifname=a
	refused "ip 198.19.3.2 is already routed to another guest, on a" routed b "198.19.3.9 198.19.3.2"
	refused "ip 198.19.4.5 is already routed to another guest" routed b 198.19.4.5
	refused "ip 2001:db8::/64 is already routed to another guest" routed b 2001:db8::/64
	refused "ip 198.18.0.1 is Domain-0's own" routed b 198.18.0.1
	refused "ip 198.18.0.0/16 is" routed b 198.18.0.0/16
	refused "ip 0.0.0.0/0 cannot be a guest's" routed b 0.0.0.0/0
	refused 'gatewaydev "absent" does not exist' routed b 198.19.3.9 gatewaydev=absent
	refused 'gatewaydev "lo" has no IPv4 address' routed b 198.19.3.9 gatewaydev=lo
	same "$(ip route show root 198.19.3.0/24 | cut -d ' ' -f 1-3)" "198.19.3.2 dev a"
	chaos destroy a
	routed b 198.19.3.2
}

test_open_vswitch_ports_come_and_go() {
	local name="a \"b\" 'c'" mac=02:00:00:00:00:08

	refused "Open vSwitch is not running" switched a ovs0
	need_ovs
	on "$name" 198.19.0.2/24 script=vif-openvswitch,bridge=ovs0:0:8,vifname=a,mac=$mac
	on b 198.19.7.2/24 script=vif-openvswitch,bridge=ovs0.7,vifname=b
	tells_the_time 198.19.0.2
	tells_the_time 198.19.7.2
	mtu_is a 1400
	same "$(ovs-vsctl get port b tag -- get port a trunks)" $'7\n[0, 8]'
	same "$(ovs-vsctl -f json --columns external_ids list interface a | jq -r '.data[0][0][1][][]')" \
		"$(printf '%s\n' attached-mac $mac xen-vm-name "$name" xen-vm-uuid "$(field "$name" uuid)")"

	refused 'no bridge "absent" (bridges there: ovs0)' switched c absent
	refused "need script=vif-openvswitch" chaos config "$NOOP" vif=bridge=xenbr0:7
	refused "with VLANs up to 4095" switched c ovs0.4096
	ovs-vsctl add-port ovs0 c -- set interface c type=patch options:peer=none 2>/dev/null
	refused '"c" is taken in Open vSwitch' switched c ovs0 vifname=c
	chaos shutdown -w -a
	eventually ports_are c
	ovs-vsctl del-port c
}

# Only in test-all.
test_vif_returns_to_a_switch_that_is_made_again() {
	need_ovs
	ovs-vsctl add-br ovs1
	trap 'ovs-vsctl --if-exists del-br ovs1' EXIT
	switched a ovs1.7 vifname=a
	ovs-vsctl del-br ovs1
	ovs-vsctl add-br ovs1
	eventually test -e /sys/class/net/a/master
	same "$(ovs-vsctl port-to-br a -- get port a tag)" $'ovs1\n7'
}

# Only in test-all.
test_a_guest_does_not_lower_the_mtu_of_a_switch() {
	need_ovs
	ovs-vsctl add-br ovs1
	trap 'ovs-vsctl del-br ovs1' EXIT
	switched a ovs1 vifname=a,mtu=1300
	switched b ovs1 vifname=b
	mtu_is a 1300
	mtu_is b 1500
	mtu_is ovs1 1500
}

# Unlike a strace that attaches, this stops xendevd only at these calls. Sets `tracer`.
restart_xendevd_under_strace() {
	local pid

	daemon stop xendevd
	# LeakSanitizer cannot run under strace.
	ASAN_OPTIONS=detect_leaks=0 strace -f --seccomp-bpf -qq -o calls -e trace=%process,flock \
		xendevd --ready-fd 3 3>ready &
	tracer=$!
	eventually test -s ready
	read -r pid _ <calls
	echo "$pid" >/run/xendevd.pid
	trap 'daemon stop xendevd' EXIT
}

# Only in test-all.
test_shells_move_to_any_network_without_a_fork() {
	local tracer name

	need_ovs
	ip link add other mtu 1300 up type bridge
	truncate -s 1M disk
	chaos pool add "$DAYTIME" 3 vif=bridge=other
	restart_xendevd_under_strace
	on a 198.19.0.2/24 script=vif-openvswitch,bridge=ovs0,vifname=a disk=disk,raw,xvda,rw
	on b 198.18.0.3/16 script=vif-route,ip=198.18.0.3,gatewaydev=xenbr0,vifname=b
	on c 198.18.0.4/16 vifname=c
	for name in a b c; do
		has $name shell image
	done
	tells_the_time 198.19.0.2
	tells_the_time 198.18.0.3
	tells_the_time 198.18.0.4
	same "$(cat /sys/class/net/[abc]/mtu)" $'1400\n1500\n1500'
	chaos destroy a b c
	eventually ports_are
	daemon stop xendevd
	wait "$tracer"
	# Threads may come and go.
	same "$(grep -v 'CLONE_THREAD\| exit(' calls | grep -oP '^\d+ +\K\w+(?=\()' | uniq)" \
		$'execve\nflock\nexit_group'
}

# Only in test-all.
test_killed_xendevd_finishes_a_routed_vif() {
	local tracer create

	# Between its two routes.
	trace_xendevd -P /proc/sys/net/ipv4/conf/a/proxy_arp -e inject=openat:signal=KILL:when=2
	on a 198.18.0.2/16 "script=vif-route,ip=198.18.0.9 198.18.0.2,gatewaydev=xenbr0,vifname=a" &
	create=$!
	wait "$tracer" || true
	same "$(ip route show dev a | cut -d ' ' -f 1)" 198.18.0.9
	daemon start xendevd
	wait $create
	tells_the_time 198.18.0.2
}

database_has() {
	[[ $(</run/openvswitch/conf.db) == *"$1"* ]]
}

# Only in test-all.
test_killed_xendevd_finishes_and_sweeps_ports() {
	local create

	need_ovs
	switched b ovs0 vifname=b
	ovs_signal STOP ovs-vswitchd
	trap 'ovs_signal CONT ovs-vswitchd' EXIT
	on a 198.19.0.2/24 script=vif-openvswitch,bridge=ovs0,vifname=a,mac=02:00:00:00:00:09 &
	create=$!
	eventually database_has 02:00:00:00:00:09
	daemon kill xendevd
	ovs_signal CONT ovs-vswitchd
	daemon start xendevd
	wait $create

	# A new interface with the old name is not the guest's.
	daemon kill xendevd
	chaos destroy b
	ip link add name b type veth peer name other
	ovs_stop ovsdb-server
	daemon start xendevd
	ovs_start ovsdb-server
	eventually ports_are a
	tells_the_time 198.19.0.2
	chaos destroy a
	eventually ports_are
}

test_stopped_switch_is_named() {
	need_ovs
	ovs_stop ovs-vswitchd
	refused "ovs-vswitchd did not take the port" switched a ovs0
	eventually ports_are
	ovs_stop ovsdb-server
	ip address flush to 198.19.0.0/16
}
