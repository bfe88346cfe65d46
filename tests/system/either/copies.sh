# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if two copies of a baked guest were one, or if a copy could not do what any
# other guest can.

# On stock Xen, only in test-all.

# shell_of ARGUMENT...: start a copy, and print the kind of shell that it got.
shell_of() {
	chaos create --wait --json "$@" | jq -r .shell
}

test_copies_run_at_once_and_differ() {
	local n address answer answers=() before=$EPOCHSECONDS

	keeper_bake
	host_is_clean
	sleep 3
	for n in 1 2 3; do
		chaos create --wait copy.cfg name=c$n "extra=ip=198.18.2.$n/16"
	done
	for n in 1 2 3; do
		address=198.18.2.$n
		exec 3<>/dev/tcp/$address/7
		echo >&3
		read -r -t "$PATIENCE" -u 3 -a answer
		same "${answer[0]} ${answer[4]}" "1 intact"
		answers+=("${answer[2]}" "$(ip neighbour show $address | cut -d ' ' -f 5)" "$(field c$n uuid)")
	done
	same "$(printf '%s\n' "${answers[@]}" | sort -u | grep -c .)" 9
	has c1 store "$STORE"
	same "$(chaos list -l c1 | jq -r '.[0].config.baked')" k

	# One that gives no address has the image's. The clock is the host's, not the bake's.
	chaos create --wait copy.cfg
	keeper_connect
	keeper_answers 1 1
	((KEEPER_TIME > before))
}

test_pool_keeps_copies_restored() {
	keeper_bake
	chaos pool add copy.cfg 2
	same "$(chaos pool list --json | jq -r '.[0] | "\(.baked) \(.ready)"')" "k 2"
	# The config that it was baked from serves too.
	same "$(shell_of keeper.cfg baked=k name=first extra=ip=198.18.2.1/16)" image
	same "$(shell_of copy.cfg vif=mac=00:16:3e:00:00:77,vifname=mine)" image
	keeper_connect
	keeper_answers 1 1
	contains "$(ip neighbour show "$KEEPER_ADDRESS")" 00:16:3e:00:00:77
	[[ -e /sys/class/net/mine ]]
	same "$(shell_of keeper.cfg name=plain extra=ip=198.18.2.2/16)" null
	chaos destroy first keeper plain

	# Each list of vifs has a pool of its own.
	chaos pool add copy.cfg 1 vif=devid=1
	same "$(shell_of copy.cfg vif=devid=1)" image
	chaos destroy keeper
	chaos pool add copy.cfg 1
	chaos pool remove copy.cfg vif=devid=1
	same "$(chaos pool list --json | jq -c 'map(.vif_count)')" "[1]"

	daemon kill chaosd
	daemon start chaosd
	eventually pool_is_full
	same "$(shell_of copy.cfg)" image
	keeper_connect
	keeper_answers 1 1
}

test_copy_reboots_and_is_saved_like_any_guest() {
	local id

	keeper_bake
	chaos create --wait copy.cfg
	keeper_connect
	keeper_answers 1 1
	chaos save keeper file
	chaos restore file
	keeper_answers 2 2

	id=$(field keeper id)
	chaos reboot keeper
	eventually has_new_id keeper "$id"
	eventually keeper_connect
	keeper_answers 1 1

	# A saved copy holds all of its memory.
	chaos save keeper file
	chaos baked remove k
	chaos restore file
	keeper_answers 2 2
}

# Only in test-all.
test_copy_of_a_wrong_size_or_kind_is_refused() {
	local before

	truncate -s 1M disk other
	keeper_bake memory=3 maxmem=3 disk=disk,raw,xvda,ro
	before=$(next_domid)
	refused 'keeper: baked image "k": memory (2 MiB) is less than the 3 MiB that it was baked with' \
		chaos create copy.cfg memory=2
	refused "memory (4 MiB) is more than its ceiling of 3 MiB" chaos create copy.cfg memory=4
	refused "maxmem (9 MiB) is more than its ceiling" chaos create copy.cfg maxmem=9
	refused "vcpus (2) is more than its ceiling of 1" chaos create copy.cfg vcpus=2
	refused "is more than its ceiling" chaos pool add copy.cfg 1 memory=4
	refused "is PVH" chaos create copy.cfg type=pv
	refused "it has its own disk xvda" chaos create copy.cfg disk=other,raw,xvda,ro
	refused "its disk xvda was baked read-only" chaos create copy.cfg disk=disk,raw,xvda,rw
	refused "belongs to a baked image" chaos create "$NOOP" "disk=$SHELF/k/xvda.img,raw,xvda,rw"
	before=$((before + 1))
	refused "cannot change its store" \
		chaos create copy.cfg "store=$([[ $STORE == noxs ]] && echo xenstore || echo noxs)"
	refused 'no baked image is named "absent"' chaos create copy.cfg baked=absent
	refused 'no baked image is named "absent"' chaos pool add copy.cfg 1 baked=absent
	refused 'no "/"' chaos create copy.cfg baked=../k
	refused "absent" chaos create copy.cfg userdata=absent
	refused "is not a file" chaos create copy.cfg userdata=/dev/zero
	truncate -s 65537 large
	refused "larger than the limit of 64 KiB" chaos create copy.cfg userdata=large
	same "$(next_domid)" $((before + 1))
}

test_layers_go_with_their_copies() {
	local layers

	truncate -s 1M disk
	printf '%s\n' 'type = "pvh"' "kernel = \"$GUESTS/probe\"" 'memory = 2' 'extra = "ready"' >probe.cfg
	chaos bake probe.cfg p 'disk=["disk,raw,xvda,rw"]'
	rm disk
	chaos pool add probe.cfg 1 baked=p
	chaos create --wait probe.cfg baked=p name=a
	chaos create --wait probe.cfg baked=p name=b
	eventually pool_is_full
	daemon kill xendevd
	daemon start xendevd
	layers=(/sys/block/dm-*)
	# Each has a pool below it.
	same ${#layers[@]} 6

	# They need no daemon to go.
	daemon stop xendevd
	chaos destroy a b
	chaos pool remove probe.cfg baked=p
	[[ $STORE == noxs ]] || daemon start xendevd
	chaos baked remove p
	eventually host_is_clean
	same "$(ls -A /var/lib/chaos/layers)" ""
}
