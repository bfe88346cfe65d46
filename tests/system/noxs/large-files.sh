# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if chaosd grew with its guests' files, or a guest got other bytes than theirs.

# chaosd_stays_under FIELD MIB
chaosd_stays_under() {
	local kib

	kib=$(awk -v field="$1:" '$1 == field { print $2 }' "/proc/$(</run/chaosd.pid)/status")
	((kib < $2 * 1024)) || fail "chaosd's $1 is $kib KiB"
}

# Only in test-all.
test_ramdisks_take_none_of_chaosds_memory() {
	local name creates=()

	daemon restart chaosd
	echo first >ramdisk
	truncate -s 40M ramdisk
	for name in a b c; do
		probe $name "ramdisk ready" --wait memory=48 ramdisk=ramdisk &
		creates+=($!)
	done
	for name in "${creates[@]}"; do
		wait "$name"
	done
	logged c "ramdisk: 41943040 bytes: first"
	chaos pool add "$NOOP" 1 memory=48 ramdisk=ramdisk
	chaosd_stays_under VmHWM 24
	chaos pool remove "$NOOP" memory=48 ramdisk=ramdisk
	lacks "$(ls -l "/proc/$(</run/chaosd.pid)/fd")" ramdisk
}

# Only in test-all.
test_kernels_take_none_of_chaosds_memory() {
	daemon restart chaosd
	cp "$GUESTS/probe" plain
	truncate -s 24M plain
	gzip -1 <plain >packed
	chaos pool add "$NOOP" 1 memory=2 kernel=plain
	chaos pool add "$NOOP" 1 memory=2 kernel=packed
	probe a ready --wait kernel=plain
	probe b ready --wait kernel=packed
	has b shell image
	chaosd_stays_under RssAnon 12
}

test_pool_follows_a_ramdisk_that_is_written_to() {
	echo first >ramdisk
	chaos pool add "$NOOP" 1 memory=2 "kernel=$GUESTS/probe" ramdisk=ramdisk
	echo second >ramdisk
	chaos pool add "$NOOP" 1 memory=2 "kernel=$GUESTS/probe" ramdisk=ramdisk
	probe a "ramdisk ready" --wait ramdisk=ramdisk
	logged a "ramdisk: 7 bytes: second"
	eventually pool_is_full
	chaos save a saved

	# A restore takes a shell without showing chaosd the files.
	echo third >ramdisk
	chaos restore saved
	has a shell image
	eventually pool_is_full
	probe b "ramdisk ready" --wait ramdisk=ramdisk
	has b shell image
	logged b "ramdisk: 6 bytes: third"
}
