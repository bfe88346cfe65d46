# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# What a Linux guest on a managed network can reach. It would be wrong if it reached another
# network or Dom0, or sent as another, also while the rules are gone.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

# reaches FROM TO
reaches() {
	inside "$1" "ping -c 1 -W $PATIENCE $2" >/dev/null
}

# is_turned_away FROM TO PORT: Dom0 says so, or the guest's kernel knows by itself.
is_turned_away() {
	matches "$(inside "$1" "nc -w $PATIENCE $2 $3 || true")" 'No route|unreachable|denied'
}

# listen_in_dom0: what arrives on UDP port 9000 is added to ./heard.
listen_in_dom0() {
	socat -u UDP6-RECV:9000,ipv6only=0 OPEN:heard,creat,append &
	# shellcheck disable=SC2064 # It is this one.
	trap "kill $!" EXIT
	eventually grep -q :2328 /proc/net/udp6
}

has_rules() {
	contains "$(nft list set inet chaos senders)" elements
}

# On stock Xen, only in test-all.

test_a_guest_reaches_its_own_network_and_no_other() {
	chaos net add one 10.7.0.0/24 fd00:7::/64
	linux_on a network=one,ip=10.7.0.5
	linux_on b 'network=one,ip=10.7.0.6,allow=10.7.0.7:13 [fd00:7::5]:23'
	daytime_on c network=one,ip=10.7.0.7
	daytime_on stranger network=default
	chaos create --wait "$DAYTIME" name=bridged
	reaches 10.7.0.5 10.7.0.7
	reaches fd00:7::5 fd00:7::6
	contains "$(inside 10.7.0.5 'cat /etc/resolv.conf')" "nameserver 10.7.0.1"
	is_turned_away 10.7.0.5 "$(address_of stranger)" 13
	is_turned_away 10.7.0.5 198.18.0.2 13
	is_turned_away 10.7.0.5 10.7.0.1 22
	is_turned_away 10.7.0.5 198.18.0.1 22
	is_turned_away 10.7.0.5 fd00:7::1 22
	contains "$(inside 10.7.0.6 'nc 10.7.0.7 13')" -
	same "$(inside 10.7.0.6 'echo "echo hello; exit" | nc fd00:7::5 23')" hello
	is_turned_away 10.7.0.6 10.7.0.5 23
	is_turned_away 10.7.0.6 10.7.0.7 14
}

# Only in test-all.

# capture GUEST in|out: the echo requests that it sends or gets, in ./GUEST.
capture() {
	local vif

	vif=vif$(field "$1" id).0
	tcpdump -elni "$vif" -Q "$2" 'icmp[0] == 8 or (icmp6 and ip6[40] == 128)' \
		>"$1" 2>"$1.log" &
	captures+=" $!"
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill $captures" EXIT
	eventually grep -q listening "$1.log"
}

test_a_guest_that_forges_packets_changes_nothing_for_its_neighbour() {
	local captures='' mac=06:00:0a:07:00:06 router=fe:ff:ff:ff:ff:ff

	chaos net add one 10.7.0.0/24 fd00:7::/64
	linux_on forger network=one,ip=10.7.0.5
	linux_on victim network=one,ip=10.7.0.6
	linux_on witness network=one,ip=10.7.0.7
	reaches fd00:7::5 fd00:7::7
	capture forger in
	capture witness out
	inside 10.7.0.5 "(arp -s 10.7.0.7 $router
		ip address add 10.7.0.6/24 dev eth0; ip address add fd00:7::6/128 dev eth0
		arping -c 1 -w 1 -U -s 10.7.0.6 -I eth0 10.7.0.6; arping -c 1 -w 1 -s 10.7.0.6 -I eth0 10.7.0.1
		ping -c 1 -W 1 -I 10.7.0.6 10.7.0.7; ping -c 1 -W 1 -I fd00:7::6 fd00:7::7
		ip link set eth0 down; ip link set eth0 address $mac; ip link set eth0 up
		arp -s 10.7.0.7 $router
		ping -c 1 -W 1 -I 10.7.0.5 10.7.0.7; ping -c 1 -W 1 -I 10.7.0.6 10.7.0.7
		udhcpc -n -q -t 1 -T 1 -r 10.7.0.6 -s /bin/true
		echo all forged) >/dev/console 2>&1 &"
	eventually logged forger "all forged"
	lacks "$(chaos logs forger)" "lease of 10.7.0.6"
	eventually grep -q "$mac > .* 10.7.0.6 > 10.7.0.7" forger
	matches "$(<forger)" "05 > .* 10.7.0.6 > .* fd00:7::6 > .*$mac > .* 10.7.0.5 > "
	reaches 10.7.0.6 10.7.0.7
	eventually grep -q "10.7.0.6 > 10.7.0.7" witness
	same "$(grep -c . witness)" 1
	same "$(inside 10.7.0.6 hostname) $(inside fd00:7::6 hostname)" "victim victim"
	contains "$(ip neighbour show dev "vif$(field victim id).0")" "10.7.0.6 lladdr $mac PERMANENT"
	lacks "$(ip neighbour show dev "vif$(field forger id).0")" 10.7.0.6
}

test_a_flush_of_the_rules_opens_nothing() {
	local rounds

	chaos net add one 10.7.0.0/24 fd00:7::/64
	linux_on a network=one,ip=10.7.0.5
	linux_on b network=default
	listen_in_dom0
	nft flush ruleset
	eventually has_rules
	is_turned_away 10.7.0.5 10.7.0.1 22
	inside 10.7.0.5 "(sleep 1; while :; do ping -c 1 -W 1 $(address_of b) && echo >/tmp/reached
		for to in 10.7.0.1 fd00:7::1 255.255.255.255; do nslookup -timeout=1 -retry=1 -port=9000 x \$to; done
		echo round >/dev/console; done) >/dev/null 2>&1 &"
	daemon kill xendevd
	nft flush ruleset
	rounds=$(chaos logs a | grep -c round || true)
	eventually has_made_rounds $((rounds + 2))
	daemon start xendevd
	same "$(<heard)" ""
	fails 1 inside 10.7.0.5 'test -e /tmp/reached'
	# Had they been let through, they would have been heard.
	daemon kill xendevd
	nft insert rule inet chaos input udp dport 9000 goto pass
	eventually test -s heard
}

has_made_rounds() {
	(($(chaos logs a | grep -c round || true) >= $1))
}

test_a_linux_copy_has_its_addresses_at_once() {
	local name

	chaos net add one 10.7.0.0/24 fd00:7::/64
	bake_live_guest vif=network=one
	for name in a b; do
		chaos create --wait copy.cfg name=$name
		same "$(inside "$(address_of $name)" hostname) $(inside "$(address_of $name 1)" hostname)" "$name $name"
	done
}
