# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# DHCP, router advertisements and names, as Linux sees them. It would be wrong if a vif that chaos
# does not set up stayed without its addresses, or if a guest could speak as the gateway.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

# lease ADDRESS CLIENT INTERFACE VARIABLE...: BusyBox's client runs, and this prints what it is told.
lease() {
	inside "$1" "printf '%s\n' '#!/bin/sh' '[ \$1 != bound ] || echo $(printf '$%s ' "${@:4}")' >/tmp/told
		chmod +x /tmp/told; ip link set $3 up; $2 -i $3 -f -n -q -t 12 -T 2 -s /tmp/told 2>/dev/null"
}

has_router() {
	contains "$(inside "$1" 'ip -6 route')" "default via fe80::1 dev $2"
}

finds_itself_by_ipv6() {
	contains "$(inside 10.7.0.5 'nslookup -type=aaaa a.two.internal fd00:8::1')" "Address: fd00:8::5"
}

# On stock Xen, only in test-all.

test_a_second_vif_gets_its_addresses_by_dhcp() {
	chaos net add one 10.7.0.0/24
	chaos net add two 10.8.0.0/22 fd00:8::/64
	linux_on a "['network=one,ip=10.7.0.5', 'network=two,ip=10.8.0.5,mtu=1400']"
	same "$(lease 10.7.0.5 udhcpc eth1 ip mask router dns domain hostname)" \
		"10.8.0.5 22 10.8.0.1 10.8.0.1 two.internal a"
	same "$(lease 10.7.0.5 'udhcpc -O mtu' eth1 mtu)" 1400
	eventually has_router 10.7.0.5 eth1
	same "$(lease 10.7.0.5 udhcpc6 eth1 ipv6 dns)" \
		"fd00:0008:0000:0000:0000:0000:0000:0005 fd00:0008:0000:0000:0000:0000:0000:0001"
	inside 10.7.0.5 'ip address add fd00:8::5/128 dev eth1'
	eventually finds_itself_by_ipv6
}

# Only in test-all.

test_a_dhcp_server_has_no_privileges_and_goes_with_chaos_netd() {
	local server

	# An earlier test's server may be about to end.
	daemon restart chaos-netd
	chaos net add one 10.7.0.0/24
	linux_on a network=one,ip=10.7.0.5
	inside 10.7.0.5 'udhcpc -f -n -q -t 12 -T 2 -s /bin/true >/dev/null 2>&1 &'
	eventually pgrep -P "$(</run/chaos-netd.pid)" dnsmasq >server
	server=/proc/$(<server)
	kill -STOP "$(</run/chaos-netd.pid)"
	trap 'kill -CONT "$(</run/chaos-netd.pid)"' EXIT
	matches "$(<"$server/status")" $'Uid:\t65534\t65534\t65534\t65534.*Seccomp:\t2'
	lacks "$(<"$server/net/dev")" vif
	daemon kill chaos-netd
	eventually test ! -e "$server/exe"
	daemon start chaos-netd
	same "$(lease 10.7.0.5 udhcpc eth0 ip)" 10.7.0.5
}

test_linux_starts_without_waking_chaos_netd() {
	local status before

	chaos net add one 10.7.0.0/24 fd00:7::/64
	daemon restart chaos-netd
	status=/proc/$(</run/chaos-netd.pid)/status
	daytime_on first network=one
	before=$(grep ctxt_switches "$status")
	linux_on a network=one,ip=10.7.0.5
	inside fd00:7::5 'sleep 3'
	same "$(grep ctxt_switches "$status")" "$before"
}

test_a_guest_cannot_speak_as_the_resolver_or_the_dhcp_server() {
	local router=fe:ff:ff:ff:ff:ff name

	chaos net add one 10.7.0.0/24
	linux_on forger network=one,ip=10.7.0.5
	linux_on victim network=one,ip=10.7.0.6
	for name in forger victim; do
		tcpdump -lni "vif$(field $name id).0" udp >$name.seen 2>$name.log &
		helpers+=" $!"
		trap 'kill $helpers' EXIT
		eventually grep -q listening $name.log
	done
	# As the gateway to the victim, and then as the victim to the gateway.
	inside 10.7.0.5 "printf '%s\n' 'start 10.7.0.99' 'end 10.7.0.99' 'lease_file /tmp/leases' >/tmp/conf
		udhcpd -f /tmp/conf >/dev/null 2>&1 &
		(sleep 1; arp -s 10.7.0.1 $router; arp -s 10.7.0.6 $router
		ip address add 10.7.0.1/32 dev eth0; ip route add 10.7.0.6 dev eth0 src 10.7.0.1
		nslookup -type=a -timeout=1 -retry=1 -port=68 victim 10.7.0.6
		nslookup -type=a -timeout=1 -retry=1 victim 10.7.0.6
		ip address del 10.7.0.1/32 dev eth0; arp -s 10.7.0.1 $router
		ip address add 10.7.0.6/32 dev eth0; ip route replace 10.7.0.1 dev eth0 src 10.7.0.6
		nslookup -type=a -timeout=1 -retry=1 victim 10.7.0.1
		echo all forged) >/dev/console 2>&1 &"
	eventually logged forger "all forged"
	matches "$(<forger.seen)" "10.7.0.1.[0-9]+ > 10.7.0.6.68.* > 10.7.0.6.53.*10.7.0.6.[0-9]+ > 10.7.0.1.53"
	same "$(<victim.seen)" ""
	same "$(lease 10.7.0.6 udhcpc eth0 ip serverid)" "10.7.0.6 10.7.0.1"
	contains "$(inside 10.7.0.6 'nslookup -type=a victim')" "Address: 10.7.0.6"
	eventually grep -q Reply victim.seen
	lacks "$(<forger.seen)" Request
}
