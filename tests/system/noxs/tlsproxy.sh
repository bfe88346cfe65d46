# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if tlsproxy lost data, let one client stop it, or gave its key away.

readonly TLSPROXY=/usr/share/chaos/examples/tlsproxy.cfg KEYS=$GUESTS/keys

# tlsproxy WORDS [ARGUMENT...]: in front of tls-ends.
tlsproxy() {
	chaos create --wait $TLSPROXY ramdisk="$KEYS/ecdsa.pem" \
		"extra+= backend=198.18.0.1:8005 handshake=$PATIENCE $1" "${@:2}"
}

# keeps_secret FILE: no line of that key is in anything that the host shows or keeps.
keeps_secret() {
	sed -n '/BEGIN.*PRIVATE/,/END/{/^-----/!p}' "$1" >secret
	[[ -s secret ]] && chaos list --json >listing &&
		fails 1 grep -rqaFf secret -D skip listing /run/chaos /var/log
}

test_curl_reaches_httpd() {
	local url=https://198.18.0.5/large get=(-fsS -m "$PATIENCE" -w '%{num_certs} ') id

	head -c 1M /dev/urandom >large
	echo small >small
	tar -cf site.tar large small
	chaos create --wait /usr/share/chaos/examples/httpd.cfg ramdisk="$PWD/site.tar"

	trap 'rm /etc/chaos/tlsproxy.pem' EXIT
	sed -n 's/^#   //p' $TLSPROXY | bash -e
	id=$(chaos create --wait --json $TLSPROXY | jq .id)
	curl "${get[@]}" --cacert /etc/chaos/tlsproxy.pem --tlsv1.3 $url -o got
	cmp got large
	# The back end did not cut the file into segments.
	(($(<"/sys/class/net/vif$id.0/statistics/tx_packets") < 1048576 / 1460))
	# More at once than get a wide window.
	curl "${get[@]}" --cacert /etc/chaos/tlsproxy.pem --parallel --parallel-immediate "$url?[1-6]" -o 'got#1'
	same "$(md5sum large got? | uniq -cw 32 | awk '{ print $1 }')" 7
	keeps_secret /etc/chaos/tlsproxy.pem
	chaos destroy tlsproxy

	# An archive, with a chain that the client needs.
	tar -cf keys.tar -C "$KEYS" rsa.crt middle.crt rsa.key
	chaos create --wait $TLSPROXY ramdisk="$PWD/keys.tar"
	get+=(--cacert "$KEYS/root.crt" "${url/large/small}")
	same "$(curl "${get[@]}" --tlsv1.3 --curves P-256 --next "${get[@]}" --tls-max 1.2 \
		--ciphers ECDHE-RSA-CHACHA20-POLY1305)" $'small\n2 small\n2 '
}

# Only in test-all.
test_tlsproxy_and_its_child_both_serve() {
	local line

	chaos create --wait /usr/share/chaos/examples/httpd.cfg
	chaos create --wait $TLSPROXY ramdisk="$KEYS/ecdsa.pem"
	coproc client { exec openssl s_client -quiet -connect 198.18.0.5:443 2>/dev/null; }
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill $!" EXIT
	printf 'HEAD / HTTP/1.1\r\nHost: a\r\n\r\n' >&"${client[1]}"
	until [[ ${line-} == $'\r' ]]; do
		read -r -t "$PATIENCE" -u "${client[0]}" line
	done
	chaos fork --wait tlsproxy child extra=ip=198.18.2.1/16
	printf 'HEAD / HTTP/1.1\r\nHost: a\r\n\r\n' >&"${client[1]}"
	read -r -t "$PATIENCE" -u "${client[0]}" line
	contains "$line" " 200 "
	curl -fsSk -m "$PATIENCE" -o got https://198.18.2.1/
	[[ -s got ]]
}

# Only in test-all.
test_relays_follow_both_ends() {
	tlsproxy ""
	tls-ends malformed half-close resets back-pressure
}

# Only in test-all.
test_connections_and_their_time_are_bounded() {
	local served

	tlsproxy "" memory=3
	served=$(tls-ends crowd)
	logged tlsproxy "for $served connections"
	chaos destroy tlsproxy
	tlsproxy "idle=1"
	tls-ends idle
	chaos destroy tlsproxy
	tlsproxy "handshake=1"
	tls-ends silent
}

test_twins_keep_connections_and_share_no_random_number() {
	local first second

	tlsproxy ""
	first=$(MEANWHILE='chaos save tlsproxy saved && chaos restore saved' tls-ends outlast random)
	chaos destroy tlsproxy
	chaos restore saved
	second=$(tls-ends random)
	lacks "$second" "$first"
}

test_tlsproxy_names_its_faults() {
	local line hung_up=0

	cat "$KEYS"/{rsa.key,ecdsa.crt} >mismatched
	fails 1 tlsproxy "" name=mismatched ramdisk="$PWD/mismatched"
	logged mismatched "bad ramdisk: the private key does not match the certificate"
	keeps_secret mismatched
	fails 1 tlsproxy "backend=198.18.0.1" name=portless
	logged portless 'bad backend "backend=198.18.0.1"'

	cat "$KEYS"/expired.{key,crt} >expired
	tlsproxy "" ramdisk="$PWD/expired"
	# It hangs up, and curl's status says at which step curl noticed.
	curl -ksS -m "$PATIENCE" --tls-max 1.2 https://198.18.0.5/ || hung_up=$?
	matches $hung_up '^(35|52|55|56)$'
	for line in "warning: certificate 1 has expired" "198.18.0.1:8005 refuses connections"; do
		eventually logged tlsproxy "$line"
	done
}
