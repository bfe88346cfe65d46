# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# usage: proxies.sh UNIKERNELS LINUX-GUESTS
# N clients, each with a TLS proxy of its own in front of one httpd. A sample's number is N. It needs the
# lab's xenbr0, and the images of services.sh in /share/images.
# shellcheck source=tests/bench/toolstack/host.sh
. "${BASH_SOURCE[0]%/*}/host.sh"

readonly IMAGES=/share/images FIRST=198.18.16.0

# load CASE MOST CONFIG COMMAND-LINE [KEY=VALUE...]
load() {
	local count made=0 address requests us

	for count in 1 10 100 1000; do
		((count <= $2)) || break
		for (( ; made < count; made++)); do
			address=198.18.$((16 + made / 256)).$((made % 256))
			chaos create --quiet --wait "$3" name=bench-$made "vif=ip=$address" "extra+=ip=$address/16 $4" "${@:5}"
		done
		((count > 1)) || handshakes $FIRST 1 1 >/dev/null
		requests=$((count < 100 ? 100 : 2 * count))
		us=$(handshakes $FIRST $count $requests)
		echo "request/$1 $count $((us / requests))"
	done
	destroy_all
}

sed '/^extra/d' "$EXAMPLES/tlsproxy.cfg" >$WORK/tlsproxy.cfg
chaos create --quiet --wait "$EXAMPLES/httpd.cfg" name=backend
trap 'chaos destroy backend; clean_up' EXIT
# On one CPU, the last of 1,000 handshakes waits for longer than tlsproxy's default allows.
load tlsproxy "$1" $WORK/tlsproxy.cfg "backend=198.18.0.3:80 handshake=60" ramdisk=$IMAGES/key.pem
cd $IMAGES/stream
load nginx "$2" vm.cfg ""
