# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# chaos-netd. It would be wrong if a name led to another guest or outlasted its own, if one network
# learnt of another, or if chaos-netd cost a create anything.

# has_status STATUS GATEWAY DIG-ARGUMENT...
has_status() {
	contains "$(look_up "${@:2}")" "status: $1,"
}

netd_front() {
	pgrep -x -P "$(</run/chaos-netd.pid)" chaos-netd
}

# On stock Xen, only in test-all.

test_20_copies_of_one_config_answer_by_name() {
	local i

	chaos bake "$DAYTIME" clock extra= vif=network=default
	echo 'baked = "clock"' >copy.cfg
	for i in {1..20}; do
		chaos create -q copy.cfg "name=c$i"
	done
	python_on client network=default >answers <<-END
		import socket
		for i in range(1, 21):
		    address = socket.gethostbyname("c%d" % i)
		    told = socket.create_connection((address, 13)).recv(100).decode()
		    print("c%d" % i, address, told[:2] + told[4])
	END
	same "$(sort answers)" "$(chaos list --json | jq -r '.[] | select(.id > 0) | "\(.name) \(.addresses[0]) 20-"' | sort)"
	same "$(cut -d ' ' -f 2 answers | sort -u | wc -l)" 20
}

# Only in test-all.

test_a_name_has_its_records_and_follows_its_guest() {
	serve_outside_names
	chaos net add one 10.7.0.0/24 fd00:7::/64
	daytime_on web network=one,ip=10.7.0.5
	daytime_on Mail.example.test network=one,ip=10.7.0.6
	same "$(look_up 10.7.0.1 +short web WEB.one.internal web AAAA mail.example.test | xargs)" \
		"10.7.0.5 10.7.0.5 fd00:7::5 10.7.0.6"
	same "$(look_up fd00:7::1 +short web -x 10.7.0.5 -x fd00:7::5 web +tcp | xargs)" \
		"10.7.0.5 web.one.internal. web.one.internal. 10.7.0.5"
	matches "$(look_up 10.7.0.1 +tcp web MX)" "status: NOERROR,.* ANSWER: 0,"
	chaos rename web shop
	has_status NXDOMAIN 10.7.0.1 web
	chaos save shop saved
	has_status NXDOMAIN 10.7.0.1 shop
	chaos restore saved
	reboot_guest shop
	eventually has shop phase running
	same "$(look_up 10.7.0.1 +short shop)" 10.7.0.5
	chaos destroy shop
	has_status NXDOMAIN 10.7.0.1 shop.one.internal
	has_status NXDOMAIN 10.7.0.1 -x 10.7.0.5
	lacks "$(<asked)" query
}

# resolver_tells NAME VIF GATEWAY NAME...: each reply's code, and the address if it has one.
resolver_tells() {
	python_on "$1" "$2" <<-END
		import socket
		s = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
		told = []
		for name in "${*:4}".split():
		    labels = b"".join(bytes([len(x)]) + x.encode() for x in name.split("."))
		    kind = b"\x0c" if name.endswith("arpa") else b"\x01"
		    s.sendto(b"id\x01\0\0\x01" + bytes(6) + labels + b"\0\0" + kind + b"\0\x01", ("$3", 53))
		    reply = s.recv(512)
		    code = {0: "found", 3: "unknown", 5: "refused"}[reply[3] & 15]
		    told.append(".".join(map(str, reply[-4:])) if reply[7] and kind == b"\x01" else code)
		print(*told)
	END
}

test_names_do_not_cross_networks() {
	local names=(a b a.one.internal b.two.internal 5.0.7.10.in-addr.arpa 5.0.8.10.in-addr.arpa)

	serve_outside_names
	chaos net add one 10.7.0.0/24
	chaos net add two 10.8.0.0/24
	daytime_on a network=one,ip=10.7.0.5
	daytime_on b network=two,ip=10.8.0.5
	same "$(resolver_tells on-one network=one 10.7.0.1 "${names[@]}")" \
		"10.7.0.5 unknown 10.7.0.5 unknown found unknown"
	same "$(resolver_tells nosy network=one 10.8.0.1 b b.two.internal)" "refused refused"
	same "$(resolver_tells on-both "['network=one', 'network=two']" 10.7.0.1 "${names[@]}")" \
		"10.7.0.5 10.8.0.5 10.7.0.5 10.8.0.5 found found"
	lacks "$(<asked)" query
}

test_other_names_are_forwarded_only_for_a_guest_with_a_way_out() {
	serve_outside_names
	chaos net add one 10.7.0.0/24
	chaos net add inner 10.8.0.0/24 --internal
	same "$(resolver_tells free network=one,ip=10.7.0.5 10.7.0.1 free.outside.test)" 192.0.2.7
	same "$(look_up 10.7.0.1 +short +tcp tcp.outside.test)" 192.0.2.7
	same "$(resolver_tells held network=one,ip=10.7.0.6,allow=none 10.7.0.1 held held.outside.test)" \
		"10.7.0.6 refused"
	same "$(resolver_tells inside network=inner,ip=10.8.0.5 10.8.0.1 inside inside.outside.test)" \
		"10.8.0.5 refused"
	same "$(grep -o 'query.* from' asked)" $'query[A] free.outside.test from\nquery[A] tcp.outside.test from'
	# A gateway would lead in a circle.
	printf 'nameserver %s\n' 10.7.0.1 127.0.0.54 >/etc/resolv.conf
	has_status SERVFAIL 10.7.0.1 late.outside.test
}

test_bad_queries_harm_nobody() {
	local front bytes

	serve_outside_names
	chaos net add one 10.7.0.0/24
	daytime_on web network=one,ip=10.7.0.5
	has_status NXDOMAIN 10.7.0.1 '\.\./names/web.one.internal'
	front=$(netd_front)
	has_status NXDOMAIN 10.7.0.1 'web\000x.one.internal'
	has_status NOTIMP 10.7.0.1 +opcode=update web
	has_status REFUSED 10.7.0.1 -c CH -t TXT -q version.bind
	for bytes in x 'id\1\0\0\1\0\0\0\0\0\0\300\14\0\1\0\1' 'id\1\0\377\377\0\0\0\0\0\0\77web' '\377\377x'; do
		printf %b "${bytes//\\/\\0}" >/dev/udp/10.7.0.1/53
		printf %b "${bytes//\\/\\0}" >/dev/tcp/10.7.0.1/53
	done
	same "$(look_up 10.7.0.1 +short web) $(netd_front)" "10.7.0.5 $front"
	matches "$(<"/proc/$front/status")" $'Uid:\t65534\t65534\t65534\t65534.*CapPrm:\t0{16}.*Seccomp:\t2'
	lacks "$(ls -l "/proc/$front/fd")" /run/chaos
}

test_names_are_back_after_a_restart_or_a_kill() {
	chaos net add one 10.7.0.0/24
	daytime_on a network=one,ip=10.7.0.5
	same "$(look_up 10.7.0.1 +short a.)" 10.7.0.5
	kill -KILL "$(netd_front)"
	same "$(look_up 10.7.0.1 +short a.)" 10.7.0.5
	contains "$(</var/log/chaos-netd.log)" "the process that reads queries has failed"
	daemon restart chaos-netd
	same "$(look_up 10.7.0.1 +short a.)" 10.7.0.5
	daemon kill chaos-netd
	daytime_on b network=one,ip=10.7.0.6
	tells_the_time 10.7.0.6
	contains "$(chaos doctor || true)" "chaos-netd is not running"
	daemon start chaos-netd
	same "$(look_up 10.7.0.1 +short a. b. | xargs)" "10.7.0.5 10.7.0.6"
	refused "another chaos-netd is running" chaos-netd
}

# It asks with the MAC address of each of 10.7.0.5 and 10.7.0.6, and prints the addresses that it gets.
forge_dhcp() {
	python_on forger network=one,ip=10.7.0.5 <<-END
		import socket
		s = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
		s.bind(("0.0.0.0", 68))
		def send(kind, host, own=bytes(4)):
		    address = bytes([10, 7, 0, host])
		    head = b"\x01\x01\x06\0xid" + bytes([host]) + bytes(4) + own + bytes(12) + b"\x06\0" + address
		    options = bytes([53, 1, kind, 50, 4]) + address + b"\x36\x04\x0a\x07\0\x01\x0c\x06victim\xff"
		    s.sendto(head + bytes(202) + b"\x63\x82\x53\x63" + options, ("10.7.0.1", 67))
		def offered():
		    return ".".join(map(str, s.recv(1500)[16:20]))
		send(1, 5)
		given = {offered()}
		for kind in 1, 3, 4:
		    send(kind, 6)
		send(7, 6, bytes([10, 7, 0, 6]))
		s.settimeout(3)
		try:
		    while True:
		        given.add(offered())
		except OSError:
		    print(*(given - {"0.0.0.0"}))
	END
}

test_dhcp_in_a_neighbours_name_gets_nothing_and_changes_nothing() {
	local sent

	chaos net add one 10.7.0.0/24
	daytime_on victim network=one,ip=10.7.0.6
	sent=/sys/class/net/vif$(field victim id).0/statistics/tx_packets
	cp "$sent" before
	same "$(forge_dhcp)" 10.7.0.5
	same "$(<"$sent")" "$(<before)"
	same "$(look_up 10.7.0.1 +short victim)" 10.7.0.6
	tells_the_time 10.7.0.6
	eventually fails 1 pgrep -P "$(</run/chaos-netd.pid)" dnsmasq
}

netd_switches() {
	grep -h ctxt_switches "/proc/$(</run/chaos-netd.pid)/status" "/proc/$(netd_front)/status"
}

test_guests_come_and_go_without_waking_chaos_netd() {
	local before

	chaos net add one 10.7.0.0/24 fd00:7::/64
	daytime_on a network=one,ip=10.7.0.5
	# Which puts off its next router advertisements.
	daemon restart chaos-netd
	same "$(look_up 10.7.0.1 +short a.)" 10.7.0.5
	chaos pool add "$DAYTIME" 1 vif=network=one
	before=$(netd_switches)
	daytime_on b network=one
	daytime_on c network=default 'ports=["1313:13"]'
	tells_the_time "$(address_of b)"
	reboot_guest a
	chaos destroy b c
	same "$(netd_switches)" "$before"
}

test_the_usual_ports_stay_free_and_its_own_answer_nobody_else() {
	chaos net add one 10.7.0.0/24
	daytime_on a network=one,ip=10.7.0.5
	same "$(ss -Hlntu '( sport = 53 or sport = 67 or sport = 547 )')" ""
	same "$(look_up 10.7.0.1 +short -p 293 a.)" 10.7.0.5
	fails 9 dig +tries=1 +time=2 @198.18.0.1 -p 293 a.
}
