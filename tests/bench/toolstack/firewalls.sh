# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# usage: firewalls.sh COUNT
# A firewall for each client, as more and more of them send. A sample's number is how many do. One more
# firewall carries only the probe. Each vif ends in Dom0 with no bridge, as each client has its own link.
# shellcheck source=tests/bench/toolstack/host.sh
. "${BASH_SOURCE[0]%/*}/host.sh"

readonly COUNT=$1 FRAMES_A_SECOND=40

creates -p 0 -k 0 firewall $((COUNT + 1)) "$EXAMPLES/firewall.cfg" 'vif=["script=vif-none", "script=vif-none"]'
mapfile -t ids < <(chaos list --json | jq '.[1:][].id')
for id in "${ids[@]}"; do
	printf "link set vif$id.%s addrgenmode none up\n" 0 1
done | ip -batch -
sleep 2
for clients in 1 10 100 200 300 400 500 1000; do
	((clients > COUNT)) || frames firewall $FRAMES_A_SECOND 2 "${ids[@]:0:clients+1}"
done
