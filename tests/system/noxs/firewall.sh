# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if the firewall passed what its rules deny, or lost or damaged what they allow.

readonly FIREWALL=/usr/share/chaos/examples/firewall.cfg

# firewall_counts TEXT: that is in its answer to a line on the console.
firewall_counts() {
	chaos console firewall <<<"" >/dev/null &
	eventually logged firewall "$1"
	kill $!
}

test_example_passes_and_blocks() {
	trap 'ip link delete xenbr1' EXIT
	sed -n 's/^#   //p' $FIREWALL | bash -e
	chaos create --wait $FIREWALL
	head -c 256K /dev/urandom >large
	tar -cf site.tar large
	chaos create --wait /usr/share/chaos/examples/httpd.cfg ramdisk="$PWD/site.tar" \
		"vif=['bridge=xenbr1']"
	keeper_config >keeper.cfg
	chaos create --wait keeper.cfg "vif=['bridge=xenbr1']"

	curl -fsS -m "$PATIENCE" http://198.18.0.3/large | cmp - large
	ping -c 1 -W "$PATIENCE" "$KEEPER_ADDRESS"
	fails 124 timeout 1 bash -c ": </dev/tcp/$KEEPER_ADDRESS/7"
	firewall_counts "denied by the rules"
	logged firewall $'line 5: 1 matches\nline 6: 1 matches\nline 7: 0 matches'
}

test_flows_outlive_a_save_and_a_vif() {
	ip link add other up arp off type bridge
	echo "allow in tcp from 198.18.0.0/24 to $KEEPER_ADDRESS port 7" >rules
	chaos create $FIREWALL ramdisk="$PWD/rules" "vif=['bridge=xenbr0']"
	eventually logged firewall "no vif 1, for the inside"
	chaos network-attach firewall bridge=other
	eventually logged firewall "firewall: ready with 1 rules, default deny"
	keeper "" "vif=['bridge=other']"
	keeper_answers 1 0

	chaos save firewall saved
	chaos restore saved
	keeper_answers 2 0
	chaos network-detach firewall 0
	chaos network-attach firewall bridge=xenbr0 devid=0
	keeper_answers 3 0
}

test_copy_of_a_baked_firewall_filters() {
	ip link add other up arp off type bridge
	echo "allow in tcp to $KEEPER_ADDRESS port 7" >rules
	chaos bake $FIREWALL wall ramdisk="$PWD/rules" "vif=['bridge=xenbr0', 'bridge=other']"
	echo 'baked = "wall"' >copy.cfg
	chaos create --wait copy.cfg name=firewall
	keeper "" "vif=['bridge=other']"
	keeper_answers 1 0
	fails 1 ping -c 1 -W 1 "$KEEPER_ADDRESS"
	firewall_counts "line 1: 1 matches"
}

# Only in test-all.
test_child_of_a_firewall_starts_afresh_and_makes_no_loop() {
	ip link add other up arp off type bridge
	echo "allow in tcp to $KEEPER_ADDRESS port 7" >rules
	chaos create --wait $FIREWALL name=parent ramdisk="$PWD/rules" "vif=['bridge=xenbr0', 'bridge=other']"
	keeper "" "vif=['bridge=other']"
	keeper_answers 1 0

	chaos fork parent loop
	eventually logged loop "its parent joins the same networks"
	eventually is_gone loop
	keeper_answers 2 0

	chaos fork --paused parent firewall
	chaos destroy parent
	chaos unpause firewall
	firewall_counts "from outside: 0 flows"
	logged firewall "line 1: 0 matches"
	eventually keeper_connect
	keeper_answers 3 0
}

test_firewall_names_its_faults() {
	local both="vif=['bridge=xenbr0', 'bridge=xenbr0']"

	printf '%s\n' 'allow out' 'allow in tcp to any port 80000' >rules
	fails 1 chaos create --wait $FIREWALL "$both" ramdisk="$PWD/rules"
	logged firewall 'bad rule: line 2: expected ports up to 65535'
	fails 1 chaos create --wait $FIREWALL "$both" name=bare ramdisk=
	logged bare 'no rules: set ramdisk'
	chaos create $FIREWALL "$both" name=loop
	eventually logged loop "both vifs are on one network"
}
