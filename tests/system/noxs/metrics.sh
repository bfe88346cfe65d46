# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# chaosd's metrics and its reload. It would be wrong for a figure to miss a change, for an idle
# chaosd to wake, or for a bad chaosd.conf to take effect in part.

# configure LINE...: write chaosd.conf, until the test ends.
configure() {
	[[ -e sample.conf ]] || cp /etc/chaos/chaosd.conf sample.conf
	trap 'cp sample.conf /etc/chaos/chaosd.conf; chaosd --reload' EXIT
	printf '%s\n' "$@" >/etc/chaos/chaosd.conf
}

# measures LINE...
measures() {
	local text line

	text=$(<chaos.prom)$'\n'
	for line; do
		contains "$text" $'\n'"$line"$'\n' || return
	done
}

listens_on() {
	same "$(ss -Hltnp | awk '/"chaosd"/ { print $4 }')" "$1"
}

# The main thread has the consoles, and the rest should sleep.
sleeps_for_two_seconds() {
	local threads=("/proc/$(</run/chaosd.pid)/task/"*/status) before

	before=$(grep -h ctxt_switches "${threads[@]}")
	sleep 2
	same "$(grep -h ctxt_switches "${threads[@]}")" "$before"
}

test_metrics_follow_guests_and_pools() {
	local pool='type="pvh",memory_mib="1",maxmem_mib="1",maxvcpus="1",'

	pool+='kernel="/usr/share/chaos/images/noop",ramdisk="",store="auto",bridges=""'
	configure "metrics_file = \"$PWD/chaos.prom\""
	chaos create "$NOOP" name=early
	daemon stop chaosd
	daemon start chaosd
	same "$(stat -c %a chaos.prom)" 644
	chaos pool add "$NOOP" 2
	chaos create "$NOOP" name=hit
	chaos create "$NOOP" name=miss memory=3
	fails 1 chaos create "$NOOP" name=hit
	eventually measures 'chaos_guests{store="noxs"} 3' 'chaos_guests{store="xenstore"} 0' \
		'chaos_pool_hits_total 1' 'chaos_pool_misses_total 1' 'chaos_create_failures_total 1' \
		"chaos_pool_shells_ready{$pool} 2" "chaos_pool_shells_target{$pool} 2" \
		"chaos_pool_shells_taken_total{$pool} 1" \
		'chaos_create_duration_seconds_count{shell="'{image,none}'"} 1' \
		'chaos_create_duration_seconds_count{shell="flavour"} 0'
	lacks "$(<chaos.prom)" 'sum{shell="image"} 0.000000000'

	chaos destroy early miss
	eventually measures 'chaos_guests{store="noxs"} 1'
	eventually sleeps_for_two_seconds
	chaos pool add "$NOOP" 1
	eventually measures "chaos_pool_shells_ready{$pool} 1"
}

test_a_reload_takes_effect_whole_or_not_at_all() {
	local key="migration_key = \"$PWD/key\"" metrics="metrics_file = \"$PWD/chaos.prom\""

	(umask 077 && printf '%064d\n' 1 >key)
	configure "$key" 'migration_listen = "198.18.0.1"' "$metrics"
	chaosd --reload
	listens_on 198.18.0.1:8002
	# A migration to this host shows how far its settings let a guest in.
	chaos create --wait "$NOOP"
	refused "is not in chaosd.conf's incoming_kernels" chaos migrate noop 198.18.0.1
	printf '%064d\n' 2 >key
	echo 'incoming_kernels = "/usr"' >>/etc/chaos/chaosd.conf
	chaosd --reload

	configure 'metrics_flie = 1'
	refused 'keeping the old settings: /etc/chaos/chaosd.conf:1: unknown key' chaosd --reload
	configure "$key" 'migration_listen = "198.18.0.99"'
	refused 'cannot listen on port 8002 of 198.18.0.99' chaosd --reload
	configure "$key" 'migration_listen = "198.18.0.1:8003"' 'metrics_file = "/nowhere/a.prom"'
	refused 'cannot write "/nowhere/a.prom"' chaosd --reload
	listens_on 198.18.0.1:8002
	test -s chaos.prom
	refused "already exists" chaos migrate noop 198.18.0.1

	configure ''
	kill -HUP "$(</run/chaosd.pid)"
	eventually test ! -e chaos.prom
	listens_on ''
}

# Only in test-all.
test_metrics_show_private_and_shared_memory() {
	local pages

	configure "metrics_file = \"$PWD/chaos.prom\""
	chaosd --reload
	chaos bake "$NOOP" n "kernel=$GUESTS/probe" memory=16 extra=ready
	chaos create --wait name=one baked=n tenant=t private_memory=2
	pages=$(pages held "$(field one id)")
	eventually measures "chaos_guest_memory_bytes{kind=\"private\"} $((pages * 4096))" \
		"chaos_guest_memory_bytes{kind=\"shared\"} $(($(field one shared_kib) * 1024))" \
		"chaos_guest_memory_bytes{kind=\"set_aside\"} $(((512 - pages) * 4096))"
	matches "$(<chaos.prom)" $'\nchaos_template_memory_bytes 16[0-9]{6}\n'
}
