# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guests expand their own commands.
# Networks as Debian's CNI plugins make them.

# shellcheck source=tests/system/containers/tasks.sh
. /share/tasks.sh

# cni ADD|DEL INTERFACE [NAME]: run the plugin of NAME.json, or INTERFACE.json, on the namespace "pod".
cni() {
	local file=${3-$2}.json plugin

	plugin=$(jq -r .type "$file")
	CNI_COMMAND=$1 CNI_IFNAME=$2 CNI_CONTAINERID=pod CNI_NETNS=/run/netns/pod CNI_PATH=/usr/lib/cni \
		"/usr/lib/cni/$plugin" <"$file" >result
}

# describe_network NAME PLUGIN NUMBER ROUTES [MEMBERS]: with 198.19.NUMBER.0/24 and fd00:NUMBER::/64.
describe_network() {
	cat <<-END
		{ "cniVersion": "1.0.0", "name": "$1", "type": "$2", ${5-}
		  "ipam": { "type": "host-local", "dataDir": "$PWD/leases", "routes": [ $4 ],
		    "ranges": [ [ { "subnet": "198.19.$3.0/24" } ], [ { "subnet": "fd00:$3::/64" } ] ] } }
	END
}

# The plugins turn forwarding on.
keep_forwarding() {
	sysctl net.ipv4.ip_forward net.ipv6.conf.all.forwarding >forwarding
}

# Only in test-all.

# ptp sends even the subnet through the gateway, and sbr gives an interface a table of its own.
test_a_pod_has_both_families_on_several_interfaces() {
	local show='for family in -4 -6; do
			ip $family route show table all | grep -v "^local\|^multicast\|^broadcast\|^fe80" | sed -E "s/ +(proto|scope|src|metric|pref) .*| +$//" | sort
			ip $family rule
		done
		ip -o address | awk "\$2 != \"lo\" { print \$2, \$4 }" | sort'
	local address

	start_containerd
	keep_forwarding
	describe_network first ptp 8 '{ "dst": "0.0.0.0/0" }, { "dst": "::/0" }' '"mtu": 1300,' >eth0.json
	describe_network second bridge 9 '{ "dst": "198.19.64.0/20" }, { "dst": "fd00:64::/32" }' \
		'"bridge": "cni9", "isGateway": true, "mtu": 9000,' >net1.json
	describe_network third bridge 10 '{ "dst": "0.0.0.0/0" }' '"bridge": "cni10", "isGateway": true,' >net2.json
	ip netns add pod
	cni ADD net2
	jq '{ cniVersion, name: "third", type: "sbr", prevResult: . }' result >sbr.json
	cni ADD net2 sbr
	cni ADD net1
	cni ADD eth0
	idle_task pod --with-ns network:/run/netns/pod --annotation $CRI.container-type=sandbox
	member pod box server -d --null-io 'head -c 300000 /dev/zero >/tmp/large; exec httpd -f -h /tmp'
	same "$(member pod box one --rm "$show")" "$(ip netns exec pod busybox sh -c "$show")"
	for address in 198.19.{8,9,10}.2 '[fd00:'{8,9,10}'::2]'; do
		eventually curl -sf --max-time 5 -o large "http://$address/large"
		same "$(wc -c <large)" 300000
	done

	# Only the routes lead to these.
	ip address add 198.19.64.1/32 dev cni9
	ip address add fd00:64::1/128 dev cni9 nodad
	member pod box one --rm 'ping -c 1 -w 20 -s 8000 198.19.64.1 && ping -c 1 -w 20 -s 8000 fd00:64::1' >/dev/null
	ctr task delete --force server pod 2>/dev/null
	ctr container delete server pod
	cni DEL eth0
	cni DEL net1
	cni DEL net2
	ip netns delete pod
	ip link delete cni9
	ip link delete cni10
	sysctl -qp forwarding
	end_test
}

test_ctr_joins_a_network_of_cni() {
	start_containerd
	keep_forwarding
	mkdir -p /etc/cni/net.d /opt/cni
	ln -s /usr/lib/cni /opt/cni/bin
	describe_network own ptp 8 '' >/etc/cni/net.d/own.conf
	job one --cni 'ping -c 1 -w 20 198.19.8.1 && ping -c 1 -w 20 fd00:8::1'
	rm -r /etc/cni/net.d/own.conf /opt/cni
	sysctl -qp forwarding
	end_test
}
