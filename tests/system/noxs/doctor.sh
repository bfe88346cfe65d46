# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if doctor passed a host that will not start its guests, failed one that will,
# or started anything.

readonly BOOT_CONFIGS=/etc/chaos/auto BOOT_SAVES=/var/lib/chaos/saved

# examine STATUS: sets `faults` to one "SUBJECT: TEXT" for each line, and `report` to all.
examine() {
	local status=0

	report=$(chaos doctor) || status=$?
	faults=$(sed -nE 's/^fault +([^ ]+) +/\1: /p' <<<"$report")
	[[ $status == "$1" ]] || fail "status $status: $report"
}

# at_boot FILE-NAME SETTING...: a guest of that name, unless a setting gives another.
at_boot() {
	printf '%s\n' "name = '$1'" "type = 'pvh'" "kernel = '$GUESTS/probe'" 'memory = 2' "${@:2}" \
		>"$BOOT_CONFIGS/$1.cfg"
}

tidy_boot_guests_afterwards() {
	trap 'rm -rf $BOOT_CONFIGS/* $BOOT_SAVES /etc/xen/auto /run/passing.img' EXIT
}

test_doctor_passes_guests_that_will_start_and_starts_none() {
	local id

	tidy_boot_guests_afterwards
	truncate -s 1M own shared
	at_boot one "vif = ['vifname=one0,mac=02:00:00:00:00:01']" "extra = 'ready'" \
		"disk = ['$PWD/own,,xvda', '$PWD/shared,,xvdb,ro']"
	at_boot two "disk = ['$PWD/shared,,xvda,ro']" "extra = 'ready'"
	# Two of these would not fit, so one that runs must not count twice.
	at_boot large "memory = $(($(census free-pages) * 3 / 5 / 256))" "extra = 'ready'"
	id=$(next_domid)
	examine 0
	contains "$report" "3 guests start at boot"
	same "$(next_domid)" $((id + 1))

	chaos-guests start
	examine 0
	contains "$report" "3 guests start at boot"

	chaos save one $BOOT_SAVES/one.save
	examine 0
	contains "$report" "3 guests start at boot"
	rm own
	examine 1
	same "$faults" "boot-guests: cannot restore $BOOT_SAVES/one.save: cannot open disk \"$PWD/own\": No such file or directory"
}

test_doctor_names_each_guest_that_will_not_start() {
	local most=$(($(census free-pages) * 3 / 5 / 256)) wanted

	tidy_boot_guests_afterwards
	mkdir -p /etc/xen/auto $BOOT_SAVES
	truncate -s 1M disk /run/passing.img
	ln disk link
	at_boot a "disk = ['$PWD/disk,,xvda']" "vif = ['mac=02:00:00:00:00:01']" "memory = $most"
	at_boot b 'memroy = 2'
	ln -s /nowhere $BOOT_CONFIGS/c.cfg
	at_boot d "vif = ['bridge=absent']"
	at_boot e "kernel = '$DAYTIME'"
	at_boot f "name = 'a'"
	at_boot g "disk = ['$PWD/link,,xvda']"
	at_boot h "vif = ['mac=02:00:00:00:00:01']"
	at_boot i "memory = $most"
	at_boot j "disk = ['/run/passing.img,,xvda']"
	at_boot k
	printf '%s\n' 'name = "k"' 'type = "hvm"' >/etc/xen/auto/old
	touch $BOOT_SAVES/{l.failed,n.in-doubt}
	echo nonsense >$BOOT_SAVES/m.save
	examine 1
	while read -r wanted; do
		contains "$faults" "$wanted"
	done <<-END
		b.cfg:5: unknown key "memroy"
		c.cfg: No such file
		d.cfg: d: bridge "absent" does not exist
		e.cfg: e: cannot load kernel "$DAYTIME"
		f.cfg: a: the name "a" is also used by $BOOT_CONFIGS/a.cfg
		g.cfg: g: disk "$PWD/link" is also used by $BOOT_CONFIGS/a.cfg
		h.cfg: h: MAC address 02:00:00:00:00:01 on xenbr0 is also used by $BOOT_CONFIGS/a.cfg
		i.cfg: i: not enough host memory at boot
		j.cfg: /run/passing.img is in a tmpfs
		k.cfg: k: the name "k" is also used by /etc/xen/auto/old
		l.failed: this saved guest was not restored
		cannot restore $BOOT_SAVES/m.save
		n.in-doubt: its migration was cut off
	END
	same "$(wc -l <<<"$faults")" 13
}

test_doctor_finds_typos_in_the_settings() {
	local conf=/etc/chaos/chaosd.conf defaults=/etc/default/chaos-guests

	cp $conf $defaults .
	trap 'cp chaosd.conf /etc/chaos; cp chaos-guests /etc/default' EXIT
	echo 'metrics_fil = "/tmp/a.prom"' >$conf
	printf '%s\n' ON_SHUTDOWN=sav ON_SHUTDWON=save TIMEOUT=2m 'ON_SHUTDOWN save' >$defaults
	examine 1
	same "$faults" "chaosd.conf: $conf:1: unknown key \"metrics_fil\" (did you mean \"metrics_file\"?)
boot-guests: $defaults:1: ON_SHUTDOWN needs shutdown or save, not \"sav\"
boot-guests: $defaults:2: unknown setting \"ON_SHUTDWON\" (see chaos-guests(8))
boot-guests: $defaults:3: TIMEOUT needs whole seconds, from 1 to a day's, not \"2m\"
boot-guests: $defaults:4: \"ON_SHUTDOWN save\" is not NAME=VALUE"
}

# Only in test-all.
test_a_shutdown_reads_the_settings_as_doctor_does() {
	cp /etc/default/chaos-guests .
	trap 'cp chaos-guests /etc/default; rm -rf $BOOT_SAVES' EXIT
	printf '%s\r\n' '; a comment' '' ' ON_SHUTDOWN = "save" ' >/etc/default/chaos-guests
	examine 0
	contains "$report" "guests are saved with the host"
	probe kept ready --wait
	mkdir -p $BOOT_SAVES
	mount -t tmpfs -o size=1m saves $BOOT_SAVES
	examine 0
	umount $BOOT_SAVES
	contains "$report" "saves may need 2 MiB, and $BOOT_SAVES has room for 1"
	# One wrong setting does not undo another.
	echo TIMEOUT=soon >>/etc/default/chaos-guests
	fails 1 chaos-guests stop
	same "$(ls $BOOT_SAVES)" kept.save

	rm $BOOT_SAVES/kept.save
	cp chaos-guests /etc/default
	probe ended ready --wait
	chaos-guests stop
	is_gone ended
	same "$(ls $BOOT_SAVES)" ""
}

test_doctor_finds_a_vif_on_no_bridge() {
	ip link add other type bridge
	chaos create --wait "$DAYTIME" 'vif=["bridge=xenbr0", "bridge=other,vifname=astray"]'
	examine 0
	ip link delete other
	examine 1
	same "$faults" "vif: daytime: astray is on no bridge, and belongs on other"
}

# Only in test-all.
test_doctor_finds_that_memory_has_run_out_but_for_shells() {
	local mib=$(($(census free-pages) / 256))

	chaos create -p "$NOOP" name=large type=pv "kernel=$GUESTS/probe-pv" memory=$((mib - 64))
	chaos pool add "$NOOP" 1 memory=40
	examine 0
	contains "$report" " and 40 from idle shells"
	chaos create -p "$NOOP" memory=$(($(census free-pages) / 256 + 32))
	examine 1
	contains "$faults" "memory: new guests can have "
}

test_doctor_finds_a_full_log_disk() {
	mount -t tmpfs -o size=1m logs /var/log/chaos
	trap 'umount -l /var/log/chaos' EXIT
	fallocate -l 1m /var/log/chaos/filler
	examine 1
	same "$faults" "log-space: /var/log/chaos is full, so guests' console output is lost"
}
