# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# The units. It would be wrong for their limits to break a guest, for a bad chaosd.conf to go
# unnoticed, or for a guest that was saved at shutdown to be lost or started anew.

# Only in test-all.

# journal UNIT: its own lines since the last mark_journal, or the boot, as "PRIORITY MESSAGE".
journal() {
	journalctl --sync
	journalctl --boot --identifier="$1" --output=json ${cursor:+"--after-cursor=$cursor"} |
		jq -r '"\(.PRIORITY) \(.MESSAGE)"'
}

mark_journal() {
	journalctl --sync
	cursor=$(journalctl --lines=1 --show-cursor)
	cursor=${cursor##*cursor: }
}

has_restarted() {
	[[ $(field "$1" id) != "$2" ]] && has "$1" state blocked
}

test_confined_daemons_serve_disks_routes_restarts_and_saves() {
	local id device

	# Another user's files, in places that a sandbox would hide or protect.
	install -d -m 700 -o nobody /home/guests
	install -m 600 -o nobody /usr/share/chaos/images/daytime /home/guests/kernel
	truncate -s 1M /home/guests/disk /usr/local/disk disk backing
	chown nobody /home/guests/disk
	device=$(losetup --find --show backing)
	# shellcheck disable=SC2064 # The variable is gone by then.
	trap "losetup --detach $device" EXIT
	chaos pool add "$DAYTIME" 1
	chaos create --wait "$DAYTIME" kernel=/home/guests/kernel extra=ip=198.18.0.4/16 \
		vif=script=vif-route,ip=198.18.0.4,gatewaydev=xenbr0,vifname=routed \
		"disk=['/home/guests/disk,,xvda', '/usr/local/disk,,xvdb', 'disk,,xvdc', '$device,,xvdd']"
	id=$(field daytime id)
	chaos reboot daytime
	eventually has_restarted daytime "$id"
	tells_the_time 198.18.0.4
	same "$(</proc/sys/net/ipv4/conf/routed/proxy_arp)" 1
	same "$(losetup --noheadings --raw --output RO | xargs)" "0 0 0 0"

	# A PV guest's restore starts a helper.
	pv_probe pv ready --wait
	chaos save pv pv.save
	chaos restore --wait pv.save

	# A copy's layer takes the device mapper, and a folder to write to.
	truncate -s 1M base
	chaos bake "$NOOP" image disk=base,,xvda
	chaos pool add "$NOOP" 1 baked=image
	chaos create --wait "$NOOP" baked=image name=copy
	has copy shell image
	chaos save copy copy.save
	chaos restore copy.save
	chaos destroy copy

	# Only a lease shows this.
	truncate -s 1M busy
	chown nobody busy
	refused "in use for writing" chaos create "$NOOP" disk=busy,,xvda 3>>busy

	mark_journal
	systemctl stop chaos-guests
	contains "$(journal chaos-guests)" "6 daytime: ended"
	is_gone pv
	systemctl start chaos-guests
}

test_confined_standby_logs_a_console_while_chaosd_is_stopped() {
	systemctl stop chaosd
	probe p "lines=1000 ready" --wait
	eventually grep -qx 'line 1000' /var/log/chaos/p.log
	same "$(grep -c '^line ' /var/log/chaos/p.log)" 1000
}

test_reloads_reach_the_journal_and_keep_the_daemons() {
	local conf=/etc/chaos/chaosd.conf pids

	cp $conf sample.conf
	trap 'cp sample.conf /etc/chaos/chaosd.conf; systemctl reload chaosd' EXIT
	pids=$(systemctl show --property=MainPID chaosd xendevd)
	mark_journal
	(umask 077 && printf '%064d\n' 1 >key)
	printf '%s\n' "metrics_file = \"$PWD/chaos.prom\"" "migration_key = \"$PWD/key\"" \
		'migration_listen = "198.18.0.1"' 'incoming_kernels = "/usr"' >$conf
	systemctl reload chaosd xendevd
	echo 'mistake = 1' >>$conf
	fails 1 systemctl reload chaosd

	same "$(journal chaosd)" "6 reloaded $conf
3 keeping the old settings: $conf:5: unknown key \"mistake\""
	same "$(journal xendevd)" "6 reloading: looking at every device"
	same "$(systemctl show --property=MainPID chaosd xendevd)" "$pids"
	contains "$(<chaos.prom)" 'chaos_guests{store="noxs"} 0'
	# It gets as far as a migration to this host can.
	chaos create --wait "$NOOP"
	refused "already exists" chaos migrate noop 198.18.0.1
}

test_doctor_finds_units_that_will_not_come_back() {
	local wants=/etc/systemd/system/multi-user.target.wants

	# chaos-guests still wants xendevd.
	mv $wants/{chaos-bridge,xendevd}.service .
	trap 'mv ./*.service /etc/systemd/system/multi-user.target.wants; systemctl daemon-reload' EXIT
	systemctl daemon-reload
	fails 1 chaos doctor >report
	same "$(grep ^fault report)" "fault  units         chaos-bridge will not start at boot, and without it there is no xenbr0"
}

before_reboot_a_guest_runs_that_is_to_be_saved() {
	local others=(/run/chaos/names/*)

	# The other suites' guests are to start anew.
	((${#others[@]} == 0)) || chaos destroy -- "${others[@]##*/}"
	echo ON_SHUTDOWN=save >>/etc/default/chaos-guests
	echo 'memroy = 1' >/etc/chaos/auto/bad.cfg
	keeper_config >/etc/chaos/auto/keeper.cfg
	cp /etc/chaos/auto/keeper.cfg .
	chaos create --wait keeper.cfg
	keeper_connect
	keeper_answers 1 0
	keeper_hang_up
}

after_reboot_it_is_restored_in_spite_of_a_bad_config() {
	local said

	keeper_connect
	keeper_ask
	same "$KEEPER_COUNT $KEEPER_RESUMES $KEEPER_INTACT" "2 1 intact"
	said=$(journal chaos-guests)
	contains "$said" '3 /etc/chaos/auto/bad.cfg:1: unknown key "memroy"'
	lacks "$said" keeper.cfg
	same "$(systemctl is-active chaos-guests)" active
	same "$(ls /var/lib/chaos/saved)" ""
}
