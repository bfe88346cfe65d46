# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2034 # The suites use these.
# Each test in faults/ calls `guard` once it is set up, and `unharmed` at its end.

# A daytime guest beside the bystander. Its fixed MAC keeps ARP's delays out of the rounds.
SUBJECT_ADDRESS=198.18.0.3
SUBJECT=("$DAYTIME" name=subject "extra=ip=$SUBJECT_ADDRESS/16" vif=mac=00:16:3e:00:00:03)

# Room for Dom0's caches of objects, and for two parts of a console's log.
GROWTH_KIB=2048

# scale QUICK SOAK
scale() {
	if [[ $SOAK ]]; then echo "$2"; else echo "$1"; fi
}

# How many more rounds a test may take to meet the race that it is about.
MORE_ROUNDS=40

# hit_the_race COUNT WHAT
hit_the_race() {
	echo "$1 $2" >>notes
	(($1 > 0)) || fail "the race was never met: no $2"
}

watch_bystander() {
	until [[ -e enough ]]; do
		tells_the_time 198.18.0.2
		nap 900
	done
	tells_the_time 198.18.0.2
}

# guard [KEY=VALUE...]: start a bystander, keep asking it the time, and note the host's baseline.
# shellcheck disable=SC2120 # Few suites pass any.
guard() {
	RANDOM=$SEED
	echo 1 >/proc/sys/kernel/softlockup_panic
	note_grant_symbols
	chaos create --wait "$DAYTIME" name=bystander "$@"
	bystander=$(field bystander id)
	watch_bystander &
	watcher=$!
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "kill $watcher 2>/dev/null || true" EXIT
	census note >baseline
}

unharmed() {
	: >enough
	wait "$watcher" || fail "the bystander stopped answering"
	has bystander id "$bystander"
	census await <baseline
}

has_kasan() {
	[[ $(</proc/sys/kernel/osrelease) == *-debug ]]
}

# KASAN keeps up to a 32nd of the memory in freed objects.
empty_quarantine() {
	local cache

	has_kasan || return 0
	for cache in /sys/kernel/slab/*/shrink; do
		echo 1 >"$cache"
	done
}

# What the kernel and the daemons hold and cannot give back. Bare pages show only in what is missing.
dom0_kib() {
	empty_quarantine
	awk '/^(MemTotal|Shmem|RssAnon):/ { sum += $2 }
		/^(MemFree|Active|Inactive|SReclaimable):/ { sum -= $2 }
		$1 == "count:" { sum -= 4 * $2 }
		END { print sum }' /proc/{meminfo,zoneinfo} "/proc/$(</run/chaosd.pid)/status" "/proc/$(</run/xendevd.pid)/status"
}

# dom0_is_near KIB: KASAN's quarantine fills again at once, by up to 3 MiB, so it gets three
# readings. A leak shows in all of them.
dom0_is_near() {
	local growth readings=1

	if has_kasan; then readings=3; fi
	while ((readings--)); do
		growth=$(($(dom0_kib) - $1))
		echo "Dom0 grew by $growth KiB" | tee -a notes
		((growth >= GROWTH_KIB)) || break
	done
	((growth < GROWTH_KIB))
}
