# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if input past a limit were taken, or a user other than root got anything done.

# shellcheck source=tests/system/guard.sh
. /share/guard.sh

test_configs_past_their_limits() {
	local vifs

	printf -v vifs '"",%.0s' {1..32}
	guard
	refused "larger than 256 KiB" chaos create /dev/zero
	refused "nested more than 4 deep" chaos create "$NOOP" 'vif=[[[[[""]]]]]'
	refused "32" chaos create "$NOOP" "vif=[$vifs '']"
	refused "32" chaos create "$NOOP" "disk=[$(printf '"a,,xvda%d",' {1..15} && printf '"a,,xvd%s",' {b..s})]"
	[[ ! $SOAK ]] || {
		chaos create --wait "$NOOP" "vif=[$vifs]"
		refused "32" chaos network-attach noop
		chaos destroy noop
	}
	unharmed
}

test_kernels_and_ramdisks_past_their_limits() {
	guard
	# A gzip file ends with its unpacked size. This one claims 4 KiB.
	{ head -c 1M /dev/zero | gzip -1 | head -c -4 && printf '\0\x10\0\0'; } >liar
	refused 'kernel "' chaos create "$NOOP" kernel=liar
	[[ ! $SOAK ]] || refused "limit of 256 MiB" chaos create "$NOOP" kernel=/share/bomb
	truncate -s 1025M huge
	refused "limit of 1024 MiB" chaos create "$NOOP" ramdisk=huge
	unharmed
}

# Only in test-all.
test_pools_past_their_limits() {
	local mib

	guard
	refused "from 1 to 16384" chaos pool add "$NOOP" 16385
	[[ ! $SOAK ]] || {
		for mib in {2..257}; do
			chaos pool add "$NOOP" 1 kernel= memory=1 "maxmem=$mib"
		done
		refused "already 256 pools" chaos pool add "$NOOP" 1
		daemon restart chaosd
		same "$(chaos pool list --json | jq length)" 256
		refused "already 256 pools" chaos pool add "$NOOP" 1
		for mib in {2..257}; do
			chaos pool remove "$NOOP" kernel= memory=1 "maxmem=$mib"
		done
	}
	unharmed
}

test_messages_past_their_limits() {
	guard
	contains "$(bad-client text 65536)" 'no "name"'
	contains "$(bad-client text 65537)" "Message too long"
	contains "$(bad-client files 200)" "Message too long"
	unharmed
}

# Only in test-all.
test_more_stalled_clients_than_chaosd_serves() {
	local threads

	guard
	exec 5< <(bad-client stall 200)
	read -r -u 5
	chaos create --wait "${SUBJECT[@]}"
	threads=(/proc/"$(</run/chaosd.pid)"/task/*)
	# Its 128 workers, and its other threads.
	((${#threads[@]} < 160))
	# It ends once it has been dropped.
	cat <&5
	chaos destroy subject
	unharmed
}

test_open_doors_admit_only_root() {
	local nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)

	guard
	chmod a+rwx /run/chaos /run/chaos/chaosd.sock
	[[ $STORE != noxs ]] || {
		chmod a+rw /dev/xen/noxs
		refused "Operation not permitted" "${nobody[@]}" cat /dev/xen/noxs
		chmod go= /dev/xen/noxs
	}
	fails 1 "${nobody[@]}" bad-client text 1 2>complaint
	grep -E "no answer|cannot send" complaint
	chmod go= /run/chaos /run/chaos/chaosd.sock
	contains "$(bad-client text 1)" 'no "name"'
	unharmed
}
