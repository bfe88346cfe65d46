# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if firewall needed noxs, or tlsproxy made keys with no entropy.

# Only in test-all.

test_firewall_works_on_xenstore() {
	ip link add other up arp off type bridge
	chaos create --wait /usr/share/chaos/examples/firewall.cfg store=xenstore \
		"vif=['bridge=xenbr0', 'bridge=other']"
	chaos create --wait "$DAYTIME" "vif=['bridge=other']"
	tells_the_time 198.18.0.2
}

# xl gives no seed.
test_tlsproxy_insists_on_entropy() {
	xl create -q /usr/share/chaos/examples/tlsproxy.cfg "ramdisk='$GUESTS/keys/ecdsa.pem'" \
		"cpuid='host,rdrand=0'" "vif=[]" "on_crash='preserve'"
	eventually grep -q "no entropy" /var/log/xen/console/guest-tlsproxy.log
}
