# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if chaos-wake gave the address of a guest that it had not started, went past
# its limits, or read packets as root.

# shellcheck source=tests/system/waking.sh
. /share/waking.sh

test_a_query_starts_the_guest_from_the_pool() {
	service web 198.18.1.1 daytime
	service by-tcp 198.18.1.2 daytime
	chaos pool add services/web.cfg 2
	wake_start --listen 0.0.0.0
	answers_with NXDOMAIN nobody.lab.test
	answers_with REFUSED web.example.org
	answers_with NOERROR web.lab.test AAAA
	is_gone web
	same "$(ask +short WEB.Lab.Test)" 198.18.1.1
	has web shell image
	same "$(ask +short +tcp +keepopen by-tcp.lab.test web.lab.test)" $'198.18.1.2\n198.18.1.1'
	has by-tcp shell image
	tells_the_time 198.18.1.2
	wake_stop
	counted starts 2
}

test_no_capacity_gives_servfail() {
	service one 198.18.1.1 daytime
	service two 198.18.1.2 daytime
	service huge 198.18.1.3 daytime 'memory = "100G"'
	wake_start --guests 1
	answers_with SERVFAIL huge.lab.test
	answers_with NOERROR one.lab.test
	answers_with SERVFAIL two.lab.test
	is_gone two
	chaos destroy one
	eventually counted guests 0
	answers_with NOERROR two.lab.test
	wake_stop "huge: not enough host memory"
	counted refusals 1
	counted failures 1
}

# Only in test-all.
test_starts_past_the_rate_are_refused() {
	local i names

	for i in {1..8}; do
		service "s$i" "198.18.1.$i" daytime
	done
	wake_start --rate 3
	same "$(pings 198.18.1.1 8 8 1000)" "3 answered"
	names=(/run/chaos/names/*)
	same ${#names[@]} 3
	same "$(pings 198.18.1.8 1 1 0)" "1 answered"
	wake_stop "faster than --rate allows"
	counted refusals 5
}

test_malformed_packets_are_dropped_and_counted() {
	local ethernet='\x06\x00\xc6\x12\x01\x01\x02\x00\x00\x00\x00\x09' frame

	service web 198.18.1.1 daytime
	wake_start
	# An ARP packet and an IP header that are cut short, and a header with a wrong sum.
	for frame in '\x08\x06\x00\x01\x08' '\x08\x00\x45\x00' \
		'\x08\x00\x45\x00\x00\x14\x00\x00\x00\x00\x40\xfd\x12\x34\xc6\x12\x00\x01\xc6\x12\x01\x01'; do
		printf %b "$ethernet$frame" | socat -u - INTERFACE:xenbr0
	done
	printf garbage >/dev/udp/198.18.0.1/53
	printf '%0600d' 0 >/dev/udp/198.18.0.1/53
	printf '\xff\xffgarbage' >/dev/tcp/198.18.0.1/53
	eventually counted malformed_frames 3
	eventually counted malformed_queries 3
	is_gone web
	tells_the_time 198.18.1.1
	wake_stop
}

test_stalled_tcp_clients_keep_nobody_out() {
	local stalled

	service web 198.18.1.1 daytime
	wake_start
	for _ in {1..80}; do
		exec {stalled}<>/dev/tcp/198.18.0.1/53
		printf '\x00' >&$stalled
	done
	same "$(ask +short +tcp web.lab.test)" 198.18.1.1
	wake_stop
}

test_packets_are_read_without_privileges() {
	local front status

	service web 198.18.1.1 daytime
	wake_start
	front=$(pgrep -P "$wake")
	status=$(</proc/"$front"/status)
	contains "$status" $'Uid:\t65534\t65534\t65534\t65534'
	contains "$status" $'CapPrm:\t0000000000000000'
	contains "$status" $'Seccomp:\t2'
	lacks "$(ls -l /proc/"$front"/fd)" /dev/xen
	same "$(ss -Hlnp 'sport = 53' | grep -o 'pid=[0-9]*' | sort -u)" "pid=$front"
	lacks "$(ss -Hap -f netlink) $(ss -Hap0)" "pid=$front,"
	kill -KILL "$front"
	fails 1 wait "$wake"
	contains "$(cat <&"$wake_log")" "the process that reads packets has failed"
}

test_what_it_cannot_serve_is_named() {
	local start=(chaos-wake --zone lab.test --listen 198.18.0.1 --idle 1)

	service web 198.18.1.1 daytime
	refused "cannot listen on 198.18.0.9: Cannot assign" "${start[@]}" --listen 198.18.0.9 services
	refused 'a user other than root, not "root"' "${start[@]}" --user root services
	wake_start
	refused 'another chaos-wake serves "services"' "${start[@]}" --listen 127.0.0.1 services
	wake_stop
	VIF_OPTIONS=,bridge=nowhere service web 198.18.1.1 daytime
	refused 'there is no bridge "nowhere"' "${start[@]}" services
}
