# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Managed networks, with the peer as the outside, on eth2. It would be wrong if the outside reached
# more than a published port, or if the host became a router for others.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh
# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

readonly HERE=198.19.1.1 OUTSIDE=198.19.1.2

# The peer tells each caller on its port 7000 where the call came from.
serve_outside() {
	# shellcheck disable=SC2016 # For socat's shell.
	on peer bash -c '[[ -e /run/mirror.pid ]] || {
		socat TCP6-LISTEN:7000,ipv6only=0,fork,reuseaddr SYSTEM:"echo \$SOCAT_PEERADDR" &>/dev/null &
		echo $! >/run/mirror.pid
	}' </dev/null
	eventually on peer bash -c ': </dev/tcp/127.0.0.1/7000'
}

# gets_out FROM TO: as this host, whose address on eth2 socat writes in hex.
gets_out() {
	contains "$(inside "$1" "nc -w $PATIENCE $2 7000")" "${3-:c613:0101]}"
}

is_kept_in() {
	matches "$(inside "$1" "nc -w $PATIENCE $2 7000 || true")" 'No route|unreachable|denied'
}

# peer_pings ADDRESS: 0 or 1, by the replies.
peer_pings() {
	on peer ping -c 2 -i 0.2 -W 2 "$1" </dev/null | grep -c -m 1 'bytes from' || true
}

# On stock Xen, only in test-all.

test_nat_leads_out_and_a_published_port_leads_in() {
	serve_outside
	linux_on a network=default
	gets_out "$(address_of a)" $OUTSIDE
	daytime_on b network=default "ports=['$HERE:1313:13', '1314:13']"
	contains "$(on peer bash -c "cat </dev/tcp/$HERE/1313")" -
	contains "$(on peer bash -c "cat </dev/tcp/$HERE/1314 || true" 2>&1)" refused
}

# Only in test-all.

test_what_must_not_get_out_does_not() {
	serve_outside
	chaos net add inner 10.7.0.0/24 --internal
	on peer ip address replace 169.254.7.7/32 dev eth2
	ip route replace 169.254.7.7/32 dev eth2
	contains "$(cat </dev/tcp/169.254.7.7/7000)" :c613:0101]
	linux_on a network=inner
	linux_on b network=default
	linux_on c "network=default,allow=$OUTSIDE:7000"
	is_kept_in "$(address_of a)" $OUTSIDE
	is_kept_in "$(address_of b)" 169.254.7.7
	gets_out "$(address_of c)" $OUTSIDE
	is_kept_in "$(address_of c)" 198.19.0.2
	ip route delete 169.254.7.7/32
}

test_the_host_routes_nothing_for_the_outside_until_its_operator_says_so() {
	local guest

	daytime_on a network=default
	guest=$(address_of a)
	ip link add other up type bridge
	ip address add 192.0.2.1/24 dev other
	chaos create --wait "$DAYTIME" vif=bridge=other 'extra=ip=192.0.2.2/24 gw=192.0.2.1'
	eventually same "$(</proc/sys/net/ipv4/conf/eth2/forwarding)" 2
	on peer ip route replace 192.0.2.0/24 via $HERE
	on peer ip route replace "$guest" via $HERE
	same "$(peer_pings 192.0.2.2) $(peer_pings "$guest") $(</proc/sys/net/ipv4/ip_forward)" "0 0 0"
	daemon kill xendevd
	nft flush ruleset
	same "$(peer_pings 192.0.2.2) $(peer_pings "$guest")" "0 0"
	daemon start xendevd
	echo 1 >/proc/sys/net/ipv4/ip_forward
	same "$(peer_pings 192.0.2.2) $(peer_pings "$guest")" "1 0"
	echo 0 >/proc/sys/net/ipv4/ip_forward
	daemon restart xendevd
	on peer ip route delete "$guest"
}

has_our_rule() {
	contains "$(iptables -S FORWARD)" "--mark 0x80/0x80"
}

test_guests_get_past_dockers_policy_and_not_past_the_operators_rule() {
	local guest

	serve_outside
	linux_on a network=default
	guest=$(address_of a)
	iptables-restore <<-END
		*filter
		:FORWARD DROP
		:DOCKER -
		:DOCKER-USER -
		-A FORWARD -j DOCKER-USER
		-A FORWARD -o docker0 -j DOCKER
		COMMIT
	END
	eventually has_our_rule
	gets_out "$guest" $OUTSIDE
	iptables -I DOCKER-USER -d $OUTSIDE -j DROP
	fails 1 inside "$guest" "nc -w 2 $OUTSIDE 7000"
	nft delete table ip filter
}

test_ipv6_gets_out_and_the_host_stays_a_host() {
	serve_outside
	ip address replace 2001:db8::1/64 dev eth2 nodad
	on peer ip address replace 2001:db8::2/64 dev eth2 nodad
	chaos net add one 10.7.0.0/24 fd00:7::/64
	linux_on a network=one
	gets_out "$(address_of a)" 2001:db8::2 2001:0db8:0000:0000:0000:0000:0000:0001
	same "$(cat /proc/sys/net/ipv6/conf/eth2/{forwarding,accept_ra} | xargs)" "0 2"
}

test_a_published_udp_port_follows_its_guest() {
	local name answer

	for name in a b; do
		chaos create --wait /usr/share/chaos/examples/dnsd.cfg name=$name vif=network=default \
			'ports=["0.0.0.0:5353:53/udp"]'
		# The same client and port as before, so conntrack knows the flow.
		answer=$(on peer dig -b "$OUTSIDE#4000" -p 5353 "@$HERE" +time="$PATIENCE" +tries=1 example.test)
		contains "$answer" "status: "
		chaos destroy $name
	done
}

test_a_guest_keeps_its_address_and_its_port_on_the_other_host() {
	local address

	daytime_on a network=default 'ports=["1313:13"]'
	address=$(address_of a)
	refused 'incoming_networks' chaos migrate a peer
	on_peer configure 'incoming_networks = "default"' 'incoming_ports = "127.0.0.1:*"'
	on_peer daytime_on b "network=default,ip=$address"
	refused "ip $address is in use by guest \"b\"" chaos migrate a peer
	on peer chaos destroy b
	chaos migrate --live a peer
	same "$(on_peer address_of a)" "$address"
	on_peer tells_the_time "$address"
	contains "$(on peer bash -c 'cat </dev/tcp/127.0.0.1/1313')" -
	eventually networks_are_unused
}
