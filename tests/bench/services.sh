#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# Runs in Dom0. For each case it prints "== SERVICE GUEST CASE", and then the load tool's own
# reports of a short and a long run, with the guest's counters around each.
set -euo pipefail

readonly EXAMPLES=/usr/share/chaos/examples LINUX_ADDRESS=198.18.0.9

counters() {
	local json pattern='"id": ([0-9]+)'

	json=$(chaos list --json "$guest")
	[[ $json =~ $pattern ]]
	echo "$json"
	echo "frames: $(<"/sys/class/net/vif${BASH_REMATCH[1]}.0/statistics/rx_packets")"
}

# measure CASE FEW MANY TOOL [ARGUMENT...]: the difference leaves out what starting costs.
measure() {
	local requests

	echo "== $service $guest $1"
	counters
	for requests in "$2" "$3"; do
		"$4" -n "$requests" "${@:5}"
		[[ $4 != ab ]] || echo "$(<percentiles)"
		counters
	done
}

# load_web URL CONNECTIONS DOWNLOADS
load_web() {
	local ab=(ab -q -e percentiles)

	ab -n 2 "$1/small" >/dev/null
	measure one 10 310 "${ab[@]}" -k "$1/small"
	measure many 160 800 "${ab[@]}" -k -c 16 "$1/small"
	measure connect 2 "$2" "${ab[@]}" "$1/small"
	measure large 2 "$3" "${ab[@]}" -k "$1/large"
}

load_http() {
	load_web "http://$1" 202 22
}

load_tls() {
	load_web "https://$1" 22 4
}

load_dns() {
	local dnsperf=(dnsperf -s "$1" -d questions)

	"${dnsperf[@]}" -n 2 >/dev/null
	measure one 10 510 "${dnsperf[@]}" -q 1
	measure many 160 2160 "${dnsperf[@]}" -q 16
}

# compare SERVICE UNIKERNEL ADDRESS RAMDISK LINUX-IMAGE
compare() {
	service=$1 guest=$2
	chaos create --wait "$EXAMPLES/$2.cfg" "ramdisk=/root/$4" >&2
	"load_$1" "$3"

	guest=$5
	env -C "$5" chaos create --wait vm.cfg extra+=ip=$LINUX_ADDRESS/16 >&2
	"load_$1" $LINUX_ADDRESS
	chaos destroy "$5"
}

cp -R /share/. /root
echo "www.bench.test A" >questions
compare dns dnsd 198.18.0.4 zone nsd
compare http httpd 198.18.0.3 site.tar nginx
# httpd is still there, as the backend of both.
compare tls tlsproxy 198.18.0.5 key.pem stream
