# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# usage: proxies.sh UNIKERNELS LINUX-GUESTS
# N clients, each with a TLS proxy of its own in front of httpd. A sample's number is N. It needs the
# lab's xenbr0, and the images of services.sh in /share/images.
# shellcheck source=tests/bench/toolstack/host.sh
. "${BASH_SOURCE[0]%/*}/host.sh"

readonly IMAGES=/share/images FIRST=198.18.16.0

# load CASE MOST CONFIG [KEY=VALUE...]: Linux ignores the words for tlsproxy, and uses the first backend.
# On one CPU, the last of 1,000 handshakes waits for longer than tlsproxy's default allows.
load() {
	local count made=0 address requests us

	for count in 1 10 100 1000; do
		((count <= $2)) || break
		for (( ; made < count; made++)); do
			address=198.18.$((16 + made / 256)).$((made % 256))
			chaos create --quiet --wait "$3" name=bench-$made "vif=ip=$address" "${@:4}" \
				"extra+=ip=$address/16 backend=198.18.0.$((3 + made / 250)):80 handshake=60"
		done
		((count > 1)) || handshakes $FIRST 1 1 >/dev/null
		requests=$((count < 100 ? 100 : 2 * count))
		us=$(handshakes $FIRST $count $requests)
		echo "request/$1 $count $((us / requests))"
	done
	destroy_all
	sleep 10 # until they have been freed
}

sed '/^extra/d' "$EXAMPLES/tlsproxy.cfg" >$WORK/tlsproxy.cfg
# One takes only 512 connections.
for n in 3 4 5 6; do
	chaos create --quiet --wait "$EXAMPLES/httpd.cfg" name=backend-$n vif=ip=198.18.0.$n extra=ip=198.18.0.$n/16
done
trap 'chaos destroy backend-{3..6}; clean_up' EXIT
cd $IMAGES/stream
load nginx "$2" vm.cfg
load tlsproxy "$1" $WORK/tlsproxy.cfg ramdisk=$IMAGES/key.pem
