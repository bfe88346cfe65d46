# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a verb printed other than what is so, or took arguments that make no sense.

# query FILTER VERB [ARGUMENT...]
query() {
	chaos "$2" --json "${@:3}" | jq -cr "$1"
}

# On stock Xen, only in test-all.
test_names_ids_and_times() {
	local id uuid before

	read -r id uuid < <(probe "a ü" ready --wait --json | jq -r '"\(.id) \(.uuid)"')
	same "$(chaos domid "a ü")" "$id"
	refused 'must not contain "/"' chaos rename "$id" a/b
	chaos rename "a ü" p
	same "$(chaos domname "$id")" p
	matches "$(chaos list -v p)" "p +$id +2 +1 +[-rb]{6} +[0-9.]+ $uuid +- +-$"
	same "$(chaos list -l | jq -c 'map([.domid, .store, .config.name])')" \
		"[[0,null,null],[$id,\"$STORE\",\"p\"]]"

	before=$(query '.[0].uptime_ms' uptime p)
	same "$(query ".[0].uptime_ms > .[1].uptime_ms and .[1].uptime_ms > $before" uptime)" true
	matches "$(chaos uptime -s p)" "^ [0-9:]{8} up  0:0[0-9], p \($id\)$"
}

# On stock Xen, only in test-all.
test_create_takes_xls_flags() {
	same "$(chaos create -n "$NOOP" name=dry | jq -r .name)" dry
	is_gone dry
	chaos -vvv cr -dep name=first --defconfig "$NOOP"
	chaos create -p name=bare type=pvh memory=2 kernel="$GUESTS/probe"
	same "$(query 'map("\(.name) \(.state)")' list first bare)" '["first paused","bare paused"]'
}

# On stock Xen, only in test-all.
test_reboot_and_shutdown() {
	probe p ready --wait on_reboot=preserve
	timeout "$PATIENCE" chaos reboot -awF
	matches "$(chaos list -v p)" " ---sr- .* 1 +-$"
	probe q ready --wait
	timeout "$PATIENCE" chaos shutdown -wF q
	is_gone q
}

# On stock Xen, only in test-all.
test_vcpus_and_memory() {
	probe p ready --wait maxvcpus=2
	chaos vcpu-pin p all 0,5 all
	same "$(query 'map([.vcpu, .cpu, .hard_affinity])' vcpu-list p)" '[[0,0,"all"],[1,null,"all"]]'
	refused 'p: "7" names no CPU that this host has' chaos vcpu-pin p 0 - 7
	refused "has no vCPU 2" chaos vcpu-pin p 2 0
	refused "VCPU must be" chaos vcpu-pin p 1x 0
	refused "maxvcpus" chaos vcpu-set -i p 3
	refused "COUNT must be" chaos vcpu-set p 1.5
	chaos vcpu-set p 2
	chaos mem-set p 2048k
	refused "maxmem" chaos mem-set p 1g
	refused "SIZE must be" chaos mem-set p 2mb
	same "$(chaos list -l p | jq -c '.[0].config | [.vcpus, .memory_mib]')" "[2,2]"
}

test_devices() {
	truncate -s 1M one,disk two
	probe p ready --wait
	chaos network-attach p mac=02:00:00:00:00:07 devid=7
	chaos block-attach p "target=$PWD/one,disk" vdev=xvdb access=ro
	chaos block-attach p "$PWD/two" raw xvdc w
	same "$(query 'map([.name, .devid, .mac])' network-list p 0)" '[["p",7,"02:00:00:00:00:07"]]'
	same "$(query 'map([.devid, .vdev])' block-list p)" '[[51728,"xvdb"],[51744,"xvdc"]]'
	same "$(query '.[1] | [.vif_count, .disk_count]' top -i 1)" "[1,2]"
	refused 'did you mean "bridge"' chaos network-attach p brigde=xenbr0
	refused xvdz chaos block-detach p xvdz
	chaos network-detach -f p 02:00:00:00:00:07
	chaos block-detach -f p xvdb
	same "$(chaos network-list p | wc -l) $(chaos block-list p | cut -c 1-5 | xargs)" "1 Vdev 51744"
}

# Dom0 may send to a new interface between the two looks.
top_agrees_with_the_interface() {
	local interface=/sys/class/net/counted/statistics

	same "$(query '.[0] | "\(.name) \(.bytes_to_guest) \(.bytes_from_guest)"' top -i 1)" \
		"daytime $(<$interface/tx_bytes) $(<$interface/rx_bytes)"
}

# On stock Xen, only in test-all.
test_top_counts_what_a_guest_does() {
	chaos create --wait "$DAYTIME" vif=vifname=counted
	ping -q -c 1 -s 1400 -w "$PATIENCE" 198.18.0.2
	chaos pause daytime
	eventually top_agrees_with_the_interface
	chaos top -bz -d 0.1 -i 2 >tables
	same "$(awk '{ print $1 }' tables | xargs)" "NAME Domain-0 daytime NAME Domain-0 daytime"
	# Dom0 used some CPU to print the first table, and a paused guest none.
	same "$(awk 'NR > 4 { print ($4 > 0) }' tables | xargs)" "1 0"
}

# pause_is_reported GUEST FILE: it can only be once "chaos events" has started to listen.
pause_is_reported() {
	chaos unpause "$1"
	chaos pause "$1"
	grep -q paused "$2"
}

# On stock Xen, only in test-all.
test_events_follow_named_guests() {
	local id lines objects

	id=$(probe p ready --wait --json | jq .id)
	chaos events p later >named &
	lines=$!
	chaos events --json >all &
	objects=$!
	eventually pause_is_reported p named
	eventually pause_is_reported p all
	probe other ready -p
	probe later ready -p
	chaos rename p q
	chaos destroy q
	eventually grep -q destroyed named
	eventually grep -q destroyed all
	kill "$lines" "$objects"
	matches "$(tail -n 1 named)" "^[-0-9]{10}T[0-9:.]{12}Z destroyed $id q$"
	same "$(awk '$2 == "created" { print $4 }' named)" later
	same "$(jq -Rr 'fromjson | select(.event == "created").name' all | xargs)" "other later"
	refused "no guest has the id" chaos events 30000
	# It ends when its reader does.
	timeout "$PATIENCE" chaos events | true
}

# On stock Xen, only in test-all.
test_doctor_tells_faults_from_notes() {
	local complaints='map(select(.verdict != "ok") | "\(.subject) \(.verdict)") | join(", ")'
	# This Dom0 has neither GRUB nor systemd.
	local absent=xenstored unknown='next-boot note, units note' status=0

	[[ $STORE == noxs ]] || absent=noxs
	chaos doctor --json >healthy
	same "$(jq -r "$complaints" healthy)" "$absent note, $unknown"

	daemon stop xendevd chaosd
	chaos doctor --json >ill || status=$?
	same "$status $(jq -r "$complaints" ill)" "1 $absent note, xendevd fault, chaosd note, $unknown"
	contains "$(fails 1 setpriv --reuid 65534 chaos doctor)" "sudo chaos doctor"
}
