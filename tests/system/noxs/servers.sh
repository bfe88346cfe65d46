# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if httpd or dnsd gave a real client a wrong answer, lost memory, or could be
# crashed or held from the network, or if a bad ramdisk got no clear message.

readonly HTTPD_CFG=/usr/share/chaos/examples/httpd.cfg HTTPD_AT=198.18.0.3
readonly DNSD_CFG=/usr/share/chaos/examples/dnsd.cfg DNSD_AT=198.18.0.4

# join_console GUEST: for memory_report.
join_console() {
	coproc CONSOLE { exec chaos console "$1"; }
}

memory_report() {
	local line

	echo >&"${CONSOLE[1]}"
	while read -r -t "$PATIENCE" -u "${CONSOLE[0]}" line; do
		[[ $line != memory:* ]] || break
	done
	REPORT=${line%$'\r'}
}

memory_report_is() {
	memory_report
	same "$REPORT" "$1"
}

# crashes_with MESSAGE CONFIG [KEY=VALUE...]
crashes_with() {
	fails 1 chaos create --wait "${@:2}" name=bad
	eventually logged bad "$1"
	eventually is_gone bad
}

test_httpd_example_goes_on_after_a_restore() {
	local line

	chaos create --wait $HTTPD_CFG
	exec 3<>/dev/tcp/$HTTPD_AT/80
	printf 'HEAD /style.css HTTP/1.1\r\nHost: x\r\n\r\nGET / HT' >&3
	read -r -t "$PATIENCE" -u 3 line
	same "$line" $'HTTP/1.1 200 OK\r'
	chaos save httpd saved
	chaos restore --wait saved
	printf 'TP/1.0\r\n\r\n' >&3
	contains "$(timeout "$PATIENCE" cat <&3)" "Hello from httpd"
}

test_httpd_serves_curl_and_drops_an_idle_client() {
	local at=http://$HTTPD_AT long

	printf -v long %0120d 0
	mkdir -p site/docs
	head -c 600000 /dev/urandom >"site/a b.png"
	echo docs >site/docs/index.html
	echo long >"site/$long.txt"
	tar -cf site.tar -C site .
	chaos create --wait $HTTPD_CFG ramdisk=site.tar "extra+= idle=3"
	exec 3<>/dev/tcp/$HTTPD_AT/80
	printf 'GET / HT' >&3

	same "$(curl -sSL --path-as-is -w '%{http_code} %{content_type}\n' -o picture $at/a%20b.png \
		$at/docs "$at/$long.txt" $at/none $at/../site.tar)" "200 image/png
docs
200 text/html; charset=utf-8
long
200 text/plain; charset=utf-8
404 Not Found
404 text/plain
400 Bad Request
400 text/plain"
	cmp picture "site/a b.png"
	timeout "$PATIENCE" cat <&3 >unanswered
	same "$(<unanswered)" ""
}

# Only in test-all.
test_httpd_has_the_same_free_memory_after_5000_connections() {
	local before

	chaos create --wait $HTTPD_CFG
	join_console httpd
	memory_report
	before=$REPORT
	contains "$before" " bytes free, 0 connections"
	same "$(visit "vif$(field httpd id).0" $HTTPD_AT 5000)" 5000
	memory_report_is "$before"

	# The report does see a connection.
	exec 3<>/dev/tcp/$HTTPD_AT/80
	printf 'HEAD / HTTP/1.1\r\nHost: x\r\n\r\n' >&3
	read -r -t "$PATIENCE" -u 3
	memory_report
	lacks "$REPORT" "${before%,*}"
}

test_dnsd_answers_dig_after_a_restore() {
	local text

	printf -v text '"%0200d" ' 1 2 3
	{
		cat "${DNSD_CFG%.cfg}.zone"
		echo "big TXT $text"
	} >zone
	chaos create --wait $DNSD_CFG ramdisk=zone
	chaos save dnsd saved
	chaos restore --wait saved
	dig @$DNSD_AT +timeout="$PATIENCE" +keepopen www.example.test none.example.test example.org \
		big.example.test TXT +noedns _http._tcp.example.test SRV +tcp >answers
	same "$(grep -oE 'status: \w+|Truncated|\((UDP|TCP)\)|IN\s(A|CNAME|SRV)\s.*' answers | xargs)" \
		"status: NOERROR IN CNAME httpd.example.test. IN A $HTTPD_AT (UDP) status: NXDOMAIN (UDP) status: REFUSED (UDP) Truncated status: NOERROR (TCP) status: NOERROR IN SRV 0 0 80 httpd.example.test. IN A $HTTPD_AT (TCP)"
	contains "$(<answers)" "${text% }"
}

# mangled GUEST ADDRESS PORT REQUEST
mangled() {
	local handshakes

	handshakes=$(printf %b "$4" | mangle "vif$(field "$1" id).0" "$2" "$3" 1 1000)
	((handshakes >= 5)) || fail "only $handshakes connections got past the handshake"
}

# Only in test-all.
test_servers_outlive_malformed_traffic() {
	local question='\x12\x34\0\0\0\x01\0\0\0\0\0\0\x07example\x04test\0\0\x10\0\x01' line

	chaos create --wait $HTTPD_CFG
	chaos create --wait $DNSD_CFG
	chaos create --wait "$DAYTIME"
	mangled httpd $HTTPD_AT 80 'GET /%73tyle.css HTTP/1.1\r\nHost: x\r\n\r\n'
	mangled dnsd $DNSD_AT 53 "\\0\\x1e$question"
	mangled daytime 198.18.0.2 13 hello

	exec 3<>/dev/tcp/$HTTPD_AT/80 4<>/dev/udp/$DNSD_AT/53
	printf 'HEAD / HTTP/1.0\r\n\r\n' >&3
	read -r -t "$PATIENCE" -u 3 line
	same "$line" $'HTTP/1.1 200 OK\r'
	printf %b "$question" >&4
	timeout "$PATIENCE" dd count=1 status=none of=answer <&4
	grep -qa "Hello from dnsd" answer
}

test_a_bad_ramdisk_is_named() {
	printf 'z. SOA a. b. 1 2 3 4 5\nz. A 1.2.3\n' >z.db
	tar -cf good.tar z.db
	head -c 600 good.tar >short.tar
	gzip -k good.tar
	crashes_with 'dnsd: z.db:2: "1.2.3": not an IPv4 address' $DNSD_CFG ramdisk=good.tar
	crashes_with "ramdisk: tar entry at byte 0: the archive is cut short" $HTTPD_CFG ramdisk=short.tar
	crashes_with "ramdisk: it is compressed with gzip" $HTTPD_CFG ramdisk=good.tar.gz
}

test_the_guides_guest_answers() {
	local line

	echo "good morning" >greeting.txt
	chaos create --wait "$DAYTIME" name=hello kernel="$GUESTS/hello" memory=8 ramdisk=greeting.txt
	exec 3<>/dev/udp/198.18.0.2/7000
	echo >&3
	line=$(timeout "$PATIENCE" dd count=1 status=none <&3)
	same "$line" "good morning"
}

test_no_image_is_larger_than_1_mb() {
	local images=/usr/share/chaos/images

	[[ -f $images/httpd ]]
	same "$(find $images -maxdepth 1 -type f -size +1000000c)" ""
}
