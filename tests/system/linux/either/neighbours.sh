# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Linux guests on a plain bridge. It would be wrong if one could send as another or as Dom0, or if
# it could no longer do what is harmless: have more addresses, or be its neighbours' router.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh
# shellcheck source=tests/system/bridged.sh
. /share/bridged.sh

# neighbour NAME N [OPTION]: it has 198.18.0.N, fd00:9::N and the MAC address 00:16:3e:00:00:0N.
neighbour() {
	linux_on "$1" "mac=00:16:3e:00:00:0$2,${3:-}" "extra+=ip=198.18.0.$2/16 ip6=fd00:9::$2/64"
}

# pings N ADDRESS...: that neighbour gets an answer from each.
pings() {
	inside "198.18.0.$1" "(for to in ${*:2}; do ping -c 1 -W $PATIENCE \$to || exit; done)" >/dev/null
}

# knows N ADDRESS MAC
knows() {
	contains "$(inside "198.18.0.$1" "ip neigh show $2")" "$3"
}

# away NAME N SCRIPT: run it in that neighbour, which may be out of reach meanwhile. In it, `mac ADDRESS`
# changes the MAC address, which drops the IPv6 addresses.
away() {
	inside "198.18.0.$2" "(mac() { ip link set eth0 down; ip link set eth0 address \$1; ip link set eth0 up; }
		$3
		echo back again) >/dev/console 2>&1 &"
	eventually logged "$1" "back again"
}

port_of() {
	bridge fdb show br xenbr0 | awk -v mac="$1" '$1 == mac { print $3 }'
}

both_listen() {
	same "$(grep -c listening log)" 2
}

# On stock Xen, only in test-all.
test_a_guest_cannot_send_as_its_neighbour_or_as_dom0() {
	local victim=00:16:3e:00:00:06 dom0 captures

	dom0=$(</sys/class/net/xenbr0/address)
	neighbour forger 5 vifname=forger
	neighbour victim 6
	neighbour witness 7
	eventually owns witness 198.18.0.7
	pings 5 198.18.0.7 fd00:9::7
	pings 7 198.18.0.6 fd00:9::6
	tcpdump -lnei "vif$(field witness id).0" -Q out >seen 2>>log &
	captures=$!
	tcpdump -lnei forger -Q in >sent 2>>log &
	# shellcheck disable=SC2064 # It is these two.
	trap "kill $captures $!" EXIT
	eventually both_listen
	away forger 5 "for as in 198.18.0.6 198.18.0.1; do ip address add \$as/32 dev eth0
			arping -c 1 -w 1 -U -s \$as -I eth0 \$as; ping -c 1 -W 1 -I \$as 198.18.0.7
			ip address del \$as/32 dev eth0; done
		echo 1 >/proc/sys/net/ipv6/conf/eth0/ndisc_notify
		ip address add fd00:9::6/128 dev eth0; ping -c 1 -W 1 -I fd00:9::6 fd00:9::7
		for as in $dom0 $victim; do mac \$as; arping -c 1 -w 1 -I eth0 198.18.0.7; done
		arp -s 198.18.0.98 01:80:c2:00:00:0e; ping -c 1 -W 1 198.18.0.98
		mac 00:16:3e:00:00:05; ping -c 1 -s 111 198.18.0.7"
	same "$(port_of $victim)" "vif$(field victim id).0"
	eventually grep -q '198.18.0.5 > 198.18.0.7: ICMP echo request.*length 119' seen
	eventually grep -q 'length 119' sent
	matches "$(<sent)" "tell 198.18.0.6.*: 198.18.0.6 > .*tell 198.18.0.1.*: fd00:9::6 > .*$dom0 > .*$victim > 01:80"
	fails 1 grep -E '^[^ ]+ 00:16:3e:00:00:[05]5 .*((tell|Reply|:) 198.18.0.[16]\b|(tgt is|:) fd00:9::6\b)' seen
	fails 1 grep -E "^[^ ]+ ($victim|$dom0) .*(tell|:) 198.18.0.5\b" seen
	knows 7 198.18.0.6 $victim
	knows 7 fd00:9::6 $victim
	same "$(inside 198.18.0.6 hostname)" victim
}

# Only in test-all.

test_a_guest_can_have_more_addresses_and_route_for_its_neighbours() {
	neighbour a 5
	neighbour b 6
	neighbour router 7 ip=198.18.0.7
	eventually owns router 198.18.0.7
	# shellcheck disable=SC2016 # It is the guest's.
	away b 6 'mac 00:16:3e:00:00:66; arping -c 1 -w 1 -U -I eth0 198.18.0.6
		for as in 198.18.0.66/16 fd00:9::6/64 fd00:9::66/64; do ip address add $as dev eth0; done'
	pings 5 198.18.0.66 fd00:9::66 198.18.0.6 fd00:9::6
	knows 5 198.18.0.66 00:16:3e:00:00:66

	inside 198.18.0.7 'cd /proc/sys/net; echo 1 | tee ipv4/ip_forward ipv6/conf/all/forwarding
		echo 0 | tee ipv4/conf/*/send_redirects' >/dev/null
	inside 198.18.0.5 'ip route add 198.18.0.6 via 198.18.0.7; ip route add fd00:9::6 via fd00:9::7'
	pings 5 198.18.0.6 fd00:9::6
	contains "$(rule_sets routed)" "198.18.0.5 . 198.18.0.6"
}

test_a_guest_that_states_all_its_addresses_keeps_its_others_too() {
	neighbour a 5
	neighbour b 6 ip=198.18.0.6
	eventually owns b 198.18.0.6
	pings 5 fe80::216:3eff:fe00:6%eth0
	lacks "$(nft list set bridge chaos opened)" "vif$(field b id).0"
	inside 198.18.0.6 'ip address add 198.18.0.66/16 dev eth0; ip address add 198.18.0.67/16 dev eth0
		arping -c 1 -w 1 -U -s 198.18.0.66 -I eth0 198.18.0.66; true' >/dev/null
	daemon restart xendevd
	eventually owns b 198.18.0.6
	pings 5 198.18.0.67
}

# Its answers from the second address leave by the first vif.
test_a_guest_can_use_either_of_two_vifs_on_a_bridge() {
	linux_on two "['', 'ip=198.18.0.66']"
	eventually owns two 198.18.0.66
	inside 198.18.0.2 'ip link set eth1 up; ip address add 198.18.0.66/16 dev eth1'
	same "$(inside 198.18.0.66 hostname)" two
}

test_a_neighbour_learns_the_new_owner_of_an_address() {
	neighbour witness 7
	chaos create --wait "$DAYTIME" vif=mac=00:16:3e:00:00:01
	pings 7 198.18.0.2
	chaos destroy daytime
	chaos create --wait "$DAYTIME" vif=mac=00:16:3e:00:00:02
	eventually knows 7 198.18.0.2 00:16:3e:00:00:02
}

is_undone() {
	lacks "$(ip neighbour show 198.18.0.2)" 00:16:3e:00:00:05 && same "$(port_of 00:16:3e:00:00:02)" "" &&
		knows 7 198.18.0.2 00:16:3e:00:00:02
}

# The owner stays paused, so nothing that it sends can put things right.
test_what_a_forger_gained_before_the_owner_came_is_undone() {
	neighbour forger 5 vifname=forger
	neighbour witness 7
	inside 198.18.0.5 'ip address add 198.18.0.2/16 dev eth0'
	pings 7 198.18.0.2
	ping -c 1 -W "$PATIENCE" 198.18.0.2 >/dev/null
	away forger 5 'mac 00:16:3e:00:00:02; arping -c 1 -w 1 -s 198.18.0.2 -I eth0 198.18.0.99
		mac 00:16:3e:00:00:05; arping -c 1 -w 1 -U -s 198.18.0.2 -I eth0 198.18.0.2'
	same "$(port_of 00:16:3e:00:00:02)" forger
	knows 7 198.18.0.2 00:16:3e:00:00:05
	chaos create -p "$DAYTIME" vif=mac=00:16:3e:00:00:02
	eventually is_undone
}
