# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# TCP and UDP between Dom0 and a guest on the network "default": the unikernel /share/mirror, and the same
# service in a container's Linux. The number of a UDP sample is how many datagrams are sent in a second.
# shellcheck source=tests/bench/toolstack/host.sh
. "${BASH_SOURCE[0]%/*}/host.sh"

# shellcheck source=tests/bench/toolstack/image.sh
. "${BASH_SOURCE[0]%/*}/image.sh"

readonly MIB=64

# load CASE
load() {
	local address rate

	address=$(chaos list --json bench-one | jq -r '.[0].addresses[0]')
	until (: <>"/dev/tcp/$address/9") 2>/dev/null; do
		sleep 1
	done
	timed "upload/$1" $MIB 3 socat -b 131072 -t 60 "OPEN:/dev/zero,readbytes=$((MIB << 20))!!OPEN:/dev/null" "TCP:$address:9"
	timed "download/$1" $MIB 3 bash -c "exec 3<>/dev/tcp/$address/9; printf '!%.0s' {1..$MIB} >&3
		dd bs=1M count=$MIB iflag=fullblock of=/dev/null <&3"
	sleep 2
	for rate in 1000 2000 5000 10000 15000 20000 30000 50000; do
		echoes "$1" udp "$address" $rate $((rate / 2)) 1472
	done
	chaos destroy bench-one
}

chaos create --quiet --wait $DAYTIME kernel=/share/mirror memory=8 "${MANAGED[@]}"
load unikernel

make_root $WORK/rootfs "$(command -v linux-mirror)"
import_root $WORK/rootfs
trap 'destroy_all; chaos image remove chaos-bench; clean_up' EXIT
chaos run --detach --name bench-one chaos-bench /bin/linux-mirror >/dev/null
load linux
