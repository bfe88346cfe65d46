# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if chaos's guests on a stock hypervisor were strangers to xl, or had no pool.

test_xl_lists_and_ends_our_guests() {
	local id

	truncate -s 1M disk
	id=$(chaos create --wait --json "$DAYTIME" disk=disk,raw,xvda,rw | jq .id)
	has daytime store xenstore
	tells_the_time 198.18.0.2
	same "$(xl domid daytime)" "$id"
	contains "$(xl uptime daytime)" daytime
	fails 3 xl create -q "$DAYTIME"
	same "$(xl destroy daytime 2>&1)" ""
	eventually host_is_clean

	chaos create --wait "$NOOP"
	chaos rename noop renamed
	timeout "$PATIENCE" xl shutdown renamed
	eventually host_is_clean

	# Without chaosd, the next command finds that it has gone.
	daemon stop chaosd
	chaos create --wait "$DAYTIME"
	xl destroy daytime
	chaos create --wait "$DAYTIME"
}

# Only in test-all.
test_name_of_xls_guest_is_taken() {
	xl create -q "$NOOP"
	refused "already exists, under another toolstack" chaos create "$NOOP"
	probe p ready
	refused "under another toolstack" chaos rename p noop
	has noop id "$(xl domid noop)"
	refused "was not created by chaos" chaos destroy noop
}

test_pools_serve_xenstore_guests() {
	chaos pool add "$DAYTIME" 1
	chaos pool add "$NOOP" 1 type=pv memory=4 kernel=
	chaos create --wait "$DAYTIME" vif=mac=00:16:3e:00:00:0a
	has daytime shell image
	tells_the_time 198.18.0.2
	contains "$(ip neighbour show 198.18.0.2)" 00:16:3e:00:00:0a
	pv_probe pv ready --wait
	has pv shell flavour

	# Nothing tells chaosd of a shell that xl destroys.
	eventually pool_is_full
	for id in $(xl list | awk '$1 == "(null)" { print $2 }'); do
		xl destroy "$id" || true
	done
	chaos create --wait "$DAYTIME" name=second extra=ip=198.18.0.3/16
	tells_the_time 198.18.0.3
}

# Only in test-all.
test_guest_reads_only_its_own_keys() {
	local id

	id=$(chaos create -p --json "$DAYTIME" | jq .id)
	# Every key is closed to others, and the guest owns just the folders that it writes to.
	xenstore-ls -fp >keys
	grep -E "^/(local/domain|chaos|libxl)/($id|0/backend/vif/$id)[/ ]" keys >its
	fails 1 grep -vE "\((n0|n0,r$id|n$id,r0)\)$" its
	grep "(n$id," keys >owned
	fails 1 grep -vE "^/local/domain/$id/(control|data|error|attr|device/vif/0)[/ ]" owned
}

# Only in test-all.
test_killed_create_leaves_no_keys() {
	local step kills=0

	daemon stop chaosd
	for ((step = 1; step < 200; step++)); do
		strace -o /dev/null -e trace=sendto -e "inject=sendto:signal=KILL:when=$step" \
			chaos create -q "$DAYTIME" && break
		kills=$((kills + 1))
		chaos list >/dev/null
		eventually host_is_clean
	done
	echo "killed at $kills requests to xenstored" >notes
	((kills > 4))
	eventually tells_the_time 198.18.0.2
}
