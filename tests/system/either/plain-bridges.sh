# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if two guests on a bridge had one address, if the search for one guest woke
# another, or if an address stayed taken after its guest.

# shellcheck source=tests/system/bridged.sh
. /share/bridged.sh

# frames_to GUEST
frames_to() {
	echo "$(<"/sys/class/net/vif$(field "$1" id).0/statistics/tx_packets")"
}

# looks_for ADDRESS: it fails while Dom0 still checks its own, just after the bridge's first port.
looks_for() {
	echo >"/dev/udp/$1/9"
}

# sleeps_through_arp GUEST: while another guest comes, and Dom0 looks for that and for absent hosts.
sleeps_through_arp() {
	local before

	before=$(frames_to "$1")
	chaos create --wait "$DAYTIME" name=newcomer extra=ip=198.18.0.9/16
	looks_for 198.18.0.99
	eventually looks_for fe80::99%xenbr0
	tells_the_time 198.18.0.9
	chaos destroy newcomer
	same "$(frames_to "$1")" "$before"
}

# On stock Xen, only in test-all.
test_a_guest_has_its_address_alone_and_hears_only_its_own_arp() {
	chaos pool add "$DAYTIME" 1
	chaos create --wait "$DAYTIME" name=a
	refused 'ip 198.18.0.2 is in use on xenbr0 by guest "a"' chaos create "$DAYTIME" name=b
	refused 'by guest "a"' chaos create "$NOOP" name=b 'vif=ip=2001:db8::2 198.18.0.2'
	chaos create --wait "$DAYTIME" name=b extra+=ip=198.18.0.3/16
	same "$(address_of a) $(address_of b)" "198.18.0.2 198.18.0.3"
	eventually owns b 198.18.0.3
	sleeps_through_arp a
	tells_the_time 198.18.0.2
	tells_the_time 198.18.0.3
	chaos destroy a b
	eventually bridges_are_unused
}

# Only in test-all.

test_two_copies_do_not_share_their_images_address() {
	keeper_bake
	chaos create --wait copy.cfg
	same "$(address_of keeper)" "$KEEPER_ADDRESS"
	refused 'by guest "keeper" (give each guest its own ip=, or a vif with network=default)' \
		chaos create copy.cfg name=second
	chaos create --wait copy.cfg name=second vif=network=default
	# The config is baked beside a guest that has its address.
	chaos bake keeper.cfg again
	keeper_connect
	keeper_answers 1 1

	# On a bridge, this one's copies would have the address that it was baked with.
	chaos bake keeper.cfg managed extra= vif=network=default
	chaos create --wait copy.cfg baked=managed name=third vif=bridge=xenbr0
	refused 'by guest "third"' chaos create copy.cfg baked=managed name=fourth vif=bridge=xenbr0
}

test_an_address_stays_its_guests_through_every_change() {
	local id

	chaos create --wait "$DAYTIME" name=a
	id=$(field a id)
	chaos reboot a
	eventually has_new_id a "$id"
	eventually owns a 198.18.0.2
	chaos save a file
	eventually bridges_are_unused
	chaos restore file
	eventually owns a 198.18.0.2
	nft flush ruleset
	eventually owns a 198.18.0.2
	sleeps_through_arp a

	chaos create "$NOOP" name=gone vif=ip=198.18.0.8
	eventually owns gone 198.18.0.8
	daemon kill xendevd
	chaos destroy gone
	daemon start xendevd
	chaos create --wait "$DAYTIME" name=heir extra=ip=198.18.0.8/16
	eventually owns heir 198.18.0.8
	owns a 198.18.0.2
	tells_the_time 198.18.0.8
	tells_the_time 198.18.0.2
	chaos destroy a heir
	eventually bridges_are_unused
}

test_an_address_is_handed_on_only_while_xendevd_runs() {
	chaos create --wait "$DAYTIME" name=a
	eventually owns a 198.18.0.2
	chaos pool add "$DAYTIME" 1
	daemon stop xendevd
	chaos destroy a
	refused "xendevd is not running" chaos create "$DAYTIME" name=b
	chaos create --wait "$DAYTIME" name=c extra=ip=198.18.0.3/16
	has c shell image
	tells_the_time 198.18.0.3
	chaos destroy c

	daemon start xendevd
	eventually bridges_are_unused
	chaos create --wait "$DAYTIME" name=b
	tells_the_time 198.18.0.2
}

dom0_has() {
	contains "$(rule_sets taken taken_macs)" "\"other\" . $1"
}

other_is_forgotten() {
	lacks "$(rule_sets taken taken_macs && nft list set arp chaos taken && ls /run/chaos/{macs,ips})" other
}

test_dom0s_addresses_are_followed_and_refused() {
	# The host's own listeners get the same news, and all of it.
	ip monitor link >news 2>&1 &
	# shellcheck disable=SC2064 # It is this one.
	trap "kill $!" EXIT
	daemon restart xendevd
	ip link add other address 02:00:c6:13:01:01 up type bridge forward_delay 0
	ip address add 198.19.1.1/24 dev other
	eventually dom0_has 198.19.1.1
	ip link set other address 02:00:c6:13:01:02
	eventually dom0_has 02:00:c6:13:01:02
	eventually grep -q 02:00:c6:13:01:02 news
	refused "ip 198.19.1.1 is in use on other by Domain-0" chaos create "$NOOP" vif=bridge=other,ip=198.19.1.1
	refused "is in use on other by Domain-0" chaos create "$NOOP" vif=bridge=other,mac=02:00:C6:13:01:02
	# It has given the first up, and each bridge has its own owners.
	chaos create --wait "$DAYTIME" name=a
	chaos create --wait "$DAYTIME" name=b vif=bridge=other,mac=02:00:c6:13:01:01
	chaos destroy b
	ip link delete other
	eventually other_is_forgotten
	tells_the_time 198.18.0.2
}

# Only in test-all.
test_a_guest_holds_just_the_addresses_that_it_still_has() {
	local id

	probe a ready --wait 'vif=["ip=198.18.0.7", "ip=198.18.0.7"]'
	chaos network-detach -f a 1
	refused 'is in use on xenbr0 by guest "a"' probe b ready vif=ip=198.18.0.7

	id=$(field a id)
	chaos config-update a "$NOOP" name=a kernel="$GUESTS/probe" memory=2 extra=ready vif=ip=198.18.0.8
	chaos reboot a
	eventually has_new_id a "$id"
	[[ -L /run/chaos/ips/198.18.0.8-xenbr0 ]]
	eventually test ! -L /run/chaos/ips/198.18.0.7-xenbr0
}
