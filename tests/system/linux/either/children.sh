# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guest expands these.
# It would be wrong if a Linux guest noticed that it was forked, or if its child did anything in
# its name.

# On stock Xen, only in test-all.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

# who_is ADDRESS: print its host name, and then what no two guests may have in common.
who_is() {
	inside "$1" 'hostname; cat /proc/sys/kernel/random/boot_id /sys/class/net/eth0/address
		head -c 16 /dev/urandom | md5sum'
}

# all_differ FILE...
all_differ() {
	same "$(sort -u "$@" | wc -l)" $((4 * $#))
}

# waiter_says ADDRESS LINE...
waiter_says() {
	same "$(inside "$1" 'cat /said')" "$(printf '%s\n' listening "${@:2}")"
}

start_waiter() {
	cp /opt/tools/waiter disk
	truncate -s %4096 disk
	start_live_guest pvh disk=disk,raw,xvda,r
	in_guest 'cat /dev/xvda >/waiter; chmod +x /waiter; ip address add 192.0.2.1/24 dev eth0
		/waiter >/said 2>&1 & echo $! >/pid'
	eventually waiter_says $GUEST_ADDRESS
}

test_child_has_an_identity_and_none_of_its_parents_connections() {
	local child=198.18.2.1 watcher accepted backlog

	start_waiter
	exec {accepted}<>/dev/tcp/$GUEST_ADDRESS/24 {backlog}<>/dev/tcp/$GUEST_ADDRESS/24
	printf one >&$accepted
	printf two >&$backlog
	printf three >/dev/udp/$GUEST_ADDRESS/24
	guest_has_lost_nothing

	echo secret >data
	chaos fork --paused g child extra=ip=$child/16 userdata=data
	guest_has_lost_nothing
	tcpdump -lnt -Q in -i "vif$(field child id).0" 'ip or arp' >sent 2>log &
	watcher=$!
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill $watcher" EXIT
	eventually grep -q listening log
	chaos unpause child
	eventually who_is $child >childs
	who_is $GUEST_ADDRESS >parents
	same "$(head -qn 1 parents childs)" $'g\nchild'
	all_differ parents childs
	same "$(inside $child 'cat /run/userdata; ip -o -4 address show eth0 | cut -d " " -f 7')" $'secret\n'$child/16

	inside $child 'kill -USR1 $(cat /pid)'
	eventually waiter_says $child "loopback: local" "accepted: ECONNRESET" "backlog: ECONNRESET" \
		"datagram: EAGAIN" "connected datagram: ECONNRESET"
	in_guest 'kill -USR1 $(cat /pid)'
	eventually waiter_says $GUEST_ADDRESS "loopback: local" "accepted: one" "backlog: two" \
		"datagram: three" "connected datagram: EAGAIN"
	eventually grep -q "^IP $child" sent
	fails 1 grep -E "$GUEST_ADDRESS\b|192.0.2.1" sent
	guest_has_lost_nothing
	guest_has_the_time
	guest_kernel_is_untroubled
	GUEST_ADDRESS=$child connect_to_guest
	guest_has_the_time
	guest_kernel_is_untroubled
}

# Only in test-all.

test_child_sees_no_clean_end_of_a_stream_that_it_lost() {
	start_waiter
	printf one >/dev/tcp/$GUEST_ADDRESS/24
	printf two >/dev/tcp/$GUEST_ADDRESS/24
	# Both are in CLOSE_WAIT.
	eventually guest_says 'grep -c ":0018 [0-9A-F:]* 08 " /proc/net/tcp' 2
	chaos fork --wait g child extra=ip=198.18.2.1/16
	inside 198.18.2.1 'kill -USR1 $(cat /pid)'
	eventually waiter_says 198.18.2.1 "loopback: local" "accepted: ECONNRESET" "backlog: ECONNRESET" \
		"datagram: EAGAIN" "connected datagram: ECONNRESET"
}

# This hook fails unless the process in /pid dies. It notes the state that the process was in.
KILLING_HOOK='p=$(cat /pid); sleep 1; grep State /proc/$p/status >/state; kill -9 $p; sleep 1;'
KILLING_HOOK+=' test ! -e /proc/$p/fd/1'

test_hook_of_a_copy_can_kill_a_stopped_process() {
	bake_live_guest memory=40 'extra+=tinyx.run="sleep 999 & echo $! >/pid; exec nc -ll -p 23 -e /bin/sh"'
	chaos create --wait copy.cfg "extra=tinyx.copy=\"$KILLING_HOOK\""
	same "$(inside $GUEST_ADDRESS 'cat /state')" $'State:\tT (stopped)'
}

test_hook_of_a_child_can_kill_a_frozen_process() {
	start_live_guest pvh
	in_guest 'sleep 999 >/dev/null 2>&1 & echo $! >/pid'
	chaos fork --wait g child "extra=ip=198.18.2.1/16 tinyx.copy=\"$KILLING_HOOK\""
	same "$(inside 198.18.2.1 hostname)" child
	in_guest 'test -e /proc/$(cat /pid)/fd/1'
}

test_last_of_a_repeated_word_counts_in_a_child() {
	start_live_guest pvh 'extra+=tinyx.ready=start tinyx.run=false' \
		'extra+=tinyx.run="nc -ll -p 23 -e /bin/sh" tinyx.ready=23'
	chaos fork --wait g child extra+=ip=198.18.2.1/16
	same "$(inside 198.18.2.1 hostname)" child
	refused "a copy cannot change tinyx.run=" \
		chaos fork --wait g other 'extra+=ip=198.18.2.2/16 tinyx.run=false'
}

# A busy guest grows slowly.
test_growing_copy_is_forked_at_once_and_baked_when_it_has_grown() {
	bake_live_guest memory=64 maxmem=512 \
		'extra+=tinyx.run="(until [ -e /idle ]; do :; done) & exec nc -ll -p 23 -e /bin/sh"'
	chaos create --wait copy.cfg memory=512
	eventually has_mib g 70
	chaos fork --paused g child extra=ip=198.18.2.1/16
	(($(held_mib child) < 480)) || fail "the fork waited for the growth"
	refused "the guest has taken only" chaos bake --timeout 0.01 --from g early
	chaos destroy child
	inside $GUEST_ADDRESS ': >/idle'
	chaos bake --from g grown
	chaos destroy g
	chaos create --paused name=g baked=grown
	has_mib g 511
	chaos unpause g
	eventually connect_to_guest
	guest_kernel_is_untroubled
}

# ticks_on ADDRESS
ticks_on() {
	inside "$1" 'a=$(wc -l </ticks); until [ $(wc -l </ticks) != $a ]; do sleep 0.1; done'
}

test_hooks_come_first_in_each_generation() {
	local hook='a=$(wc -l </ticks); sleep 1; echo $(hostname) $(($(wc -l </ticks) - a)) >>/hooked'

	start_live_guest pvh vcpus=2 "extra+=tinyx.copy=\"$hook\""
	in_guest '(while echo >>/ticks; do sleep 0.2; done) >/dev/null 2>&1 & :'
	chaos save g file
	chaos restore --wait file
	chaos fork --wait g one extra='ip=198.18.2.1/16 dns=192.0.2.53'
	chaos bake --from one image
	chaos create --wait name=two baked=image extra=ip=198.18.2.2/16
	chaos save two file
	chaos restore --wait file
	chaos fork --wait two three extra=ip=198.18.2.3/16

	same "$(inside 198.18.2.3 'cat /hooked /etc/resolv.conf; nproc')" \
		$'one 0\ntwo 0\nthree 0\nnameserver 192.0.2.53\n2'
	same "$(inside 198.18.2.1 'cat /hooked')" "one 0"
	guest_says 'ls /hooked 2>&- || hostname' g
	for n in 1 2 3; do
		ticks_on 198.18.2.$n
		who_is 198.18.2.$n >who$n
	done
	all_differ who?

	refused "tinyx.copy exited with status 3" \
		chaos fork --wait g bad 'extra=ip=198.18.2.4/16 tinyx.copy="exit 3"'
	# A child can be shut down while its application is still frozen.
	chaos fork g slow 'extra=ip=198.18.2.4/16 tinyx.copy="sleep 999"'
	eventually logged slow "waiting for tinyx.copy"
	chaos shutdown -w slow
	lacks "$(chaos logs slow)" "did not stop"
	guest_has_lost_nothing
}

test_children_take_addresses_from_a_network_and_by_dhcp() {
	local address

	chaos net add one 10.7.0.0/24 fd00:7::/64
	linux_on parent network=one,ip=10.7.0.5
	chaos fork --wait parent child
	address=$(address_of child 1)
	same "$(inside "$address" 'hostname; ip -o address show eth0 scope global | wc -l')" $'child\n2'
	same "$(inside "$(address_of child)" hostname)" child
	same "$(inside fd00:7::5 hostname)" parent

	# The words of a managed network come last, so DHCP needs a bridge.
	printf '%s\n' 'start 198.18.1.1' 'end 198.18.1.2' 'option subnet 255.255.0.0' \
		'interface xenbr0' "lease_file $PWD/leases" >conf
	busybox udhcpd -f -a 100 conf &
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill $!" EXIT
	linux_on leased bridge=xenbr0 extra+=ip=dhcp
	chaos fork --wait leased heir
	for address in 198.18.1.{1,2}; do
		inside "$address" 'echo $(hostname) $(grep -l "^/.tinyx/udhcpc" /proc/[0-9]*/cmdline | wc -l)'
	done | sort >seen
	same "$(<seen)" $'heir 1\nleased 1'
}

has_memory_below() {
	(($(in_guest "awk '/MemTotal/ { print \$2 }' /proc/meminfo") < $1 * 1024))
}

# disk_has ADDRESS DISK TEXT
disk_has() {
	same "$(inside "$1" "dd if=/dev/$2 iflag=direct bs=512 count=1 2>&- | tr -d '\\0'")" "$3"
}

test_image_has_the_size_and_the_disks_that_its_guest_has_now() {
	truncate -s 1M first second
	start_live_guest pvh memory=64 maxvcpus=2 vcpus=2 disk=first,raw,xvda,rw
	chaos mem-set g 48
	chaos vcpu-set g 1
	chaos block-attach g second,raw,xvdb,rw
	chaos network-attach g bridge=xenbr0
	eventually has_memory_below 48
	eventually in_guest 'test -e /dev/xvdb -a -e /sys/class/net/eth1'
	in_guest 'echo a | dd of=/dev/xvda conv=fsync; echo b | dd of=/dev/xvdb conv=fsync' >/dev/null
	chaos bake --from g now
	in_guest 'echo later | dd of=/dev/xvda conv=fsync' >/dev/null
	guest_has_lost_nothing
	same "$(chaos baked list --json | jq -c '.[0].config | [.memory_mib, .maxmem_mib, .vcpus, .maxvcpus]')" "[48,64,1,2]"

	refused 198.18.0.2 chaos create name=twin baked=now
	chaos create --wait name=copy baked=now extra=ip=198.18.2.1/16
	disk_has 198.18.2.1 xvda a
	disk_has 198.18.2.1 xvdb b
	same "$(inside 198.18.2.1 'nproc; ls /sys/class/net | xargs')" $'1\neth0 eth1 lo'
	is_held_to copy 48

	# A copy's disks are layers, and its image need not outlast the new one.
	inside 198.18.2.1 'echo c | dd of=/dev/xvdb conv=fsync' >/dev/null
	chaos bake --from copy next
	inside 198.18.2.1 'echo d | dd of=/dev/xvdb conv=fsync' >/dev/null
	chaos bake --from copy last
	chaos destroy copy
	chaos baked remove now
	chaos create --wait name=copy baked=next memory=64 vcpus=2
	chaos create --wait name=other baked=last extra=ip=198.18.2.2/16
	disk_has 198.18.2.1 xvda a
	disk_has 198.18.2.1 xvdb c
	disk_has 198.18.2.2 xvdb d
	eventually in_two_vcpus 198.18.2.1

	chaos fork --wait g child extra=ip=198.18.2.3/16
	inside 198.18.2.3 'echo e | dd of=/dev/xvdb conv=fsync' >/dev/null
	chaos bake --from child forked
	chaos destroy child
	chaos create --wait name=child baked=forked
	disk_has 198.18.2.3 xvda later
	disk_has 198.18.2.3 xvdb e
	same "$(head -c 5 first) $(head -c 1 second)" "later b"
}

in_two_vcpus() {
	same "$(inside "$1" 'cat /sys/devices/system/cpu/online')" 0-1
}
