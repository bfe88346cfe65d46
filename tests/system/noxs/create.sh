# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest did not get what its config says, or needed XenStore for it.

test_no_xenstored_runs() {
	fails 1 pgrep xenstored
}

test_daytime_answers_in_2_mib() {
	chaos create --wait "$DAYTIME"
	tells_the_time 198.18.0.2
	ping -q -c 3 -i 0.2 -s 1400 -w "$PATIENCE" 198.18.0.2
	has daytime memory_mib 2
	has daytime shell null
}

# Only in test-all.
test_daytime_serves_many_connections() {
	chaos create --wait "$DAYTIME"
	for _ in {1..200}; do
		tells_the_time 198.18.0.2
	done
}

test_daytime_answers_a_client_that_uses_its_port_again() {
	chaos create --wait "$DAYTIME"
	for _ in 1 2; do
		contains "$(socat -u "TCP:198.18.0.2:13,sourceport=4013,reuseaddr,connect-timeout=$PATIENCE" -)" UTC
	done
}

test_noop_runs_in_1_mib_and_sleeps() {
	local before

	chaos create --wait "$NOOP"
	has noop memory_mib 1
	eventually has noop state blocked
	sleep 1
	before=$(field noop cpu_ns)
	sleep 1
	has noop cpu_ns "$before"
}

test_pvh_guest_gets_its_config() {
	echo "first line" >ramdisk
	probe p "memory madt ramdisk ready a=\"b c\" \$(id)" --wait memory=6 vcpus=3 ramdisk=ramdisk
	logged p "cmdline: memory madt ramdisk ready a=\"b c\" \$(id)"
	logged p "memory: 6144 KiB"
	logged p "madt: 3 local APICs"
	logged p "first line"
}

test_pv_guest_gets_its_config() {
	echo "first line" >ramdisk
	pv_probe p "ramdisk ready" --wait memory=8 ramdisk=ramdisk
	logged p "cmdline: ramdisk ready"
	logged p "first line"
	has p memory_mib 8
	chaos shutdown -w p
	is_gone p
}

test_longest_command_lines_arrive_whole() {
	local line

	printf -v line 'ready %02041d' 7
	probe p "$line" --wait
	logged p "cmdline: $line"
	pv_probe pv "${line:0:1023}" --wait
	logged pv "cmdline: ${line:0:1023}"
}

test_debians_bzimage_starts() {
	chaos create "$NOOP" memory=256 kernel="$DEBIAN_KERNEL" extra=earlyprintk=xen type=pv
	eventually logged noop "Linux version 6.12"
}

# Only in test-all.
test_debian_kernel_boots_from_a_bzimage() {
	local type

	for type in pv pvh; do
		chaos create "$NOOP" name=$type type=$type memory=256 vcpus=2 kernel="$DEBIAN_KERNEL" \
			"extra=console=hvc0 mitigations=off cryptomgr.notests"
		eventually logged $type "smp: Brought up 1 node, 2 CPUs"
		chaos destroy $type
	done
}

test_each_guest_gets_a_new_seed() {
	chaos pool add "$NOOP" 2 kernel="$GUESTS/probe" memory=2
	probe a "seed ready" --wait
	probe b "seed ready" --wait
	same "$({ chaos logs a && chaos logs b; } | grep -E '^seed: [0-9a-f]{64}$' | sort -u | wc -l)" 2
}

test_paused_guest_has_not_run() {
	probe p ready -p
	has p state paused
	has p cpu_ns 0
	chaos unpause p
	eventually logged p "cmdline: ready"
}

test_vif_settings_take_effect() {
	ip link add other mtu 4000 type bridge
	chaos create --wait "$DAYTIME" \
		'vif=["mac=00:16:3e:01:02:03,vifname=web0,mtu=1400", "bridge=other"]'
	tells_the_time 198.18.0.2
	contains "$(ip neighbour show 198.18.0.2)" 00:16:3e:01:02:03
	same "$(</sys/class/net/xenbr0/brif/web0/../mtu)" 1400
	same "$(<"/sys/class/net/other/brif/vif$(field daytime id).1/../mtu")" 4000
	same "$(</sys/class/net/xenbr0/mtu)" 1500
	chaos destroy daytime
	[[ ! -e /sys/class/net/web0 ]]
}

test_uuid_is_the_configs() {
	local uuid=3f2b8c1e-5d47-4a90-b6e2-0c9d7a41f358

	chaos create "$NOOP" uuid=$uuid
	has noop uuid $uuid
	refused "UUID already exists" chaos create "$NOOP" name=twin uuid=$uuid
	has "$(field noop id)" name noop
}

test_names_stay_text() {
	local name

	# shellcheck disable=SC2016
	for name in 'a b' '$(reboot)' '-x' '.hidden' 'grüß"\x' '%s%n'; do
		chaos create --wait "$NOOP" "name=$name"
		has "$name" name "$name"
		chaos logs -- "$name"
		chaos destroy -- "$name"
	done
}

test_list_has_xls_columns() {
	local id table

	id=$(chaos create -p --json "$NOOP" | jq .id)
	mapfile -t table < <(chaos list | tr -s ' \t' ' ')
	same "${#table[@]}" 3
	same "${table[0]}" "Name ID Mem VCPUs State Time(s)"
	contains "${table[1]}" "Domain-0 0 $(field 0 memory_mib) 1 r----- "
	same "${table[2]}" "noop $id 1 1 --p--- 0.0"
}
