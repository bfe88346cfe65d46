# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guests expand their own commands.
# It would be wrong if a container lost what it wrote before it is destroyed, or left it afterwards.

# shellcheck source=tests/system/containers/boxes.sh
. /share/boxes.sh
# shellcheck source=tests/system/waking.sh
. /share/waking.sh

LAYER_FILES=/var/lib/chaos/containers

# counter NAME [LINE...]: the config of a container that adds a line to /runs at each start.
counter() {
	printf '%s\n' "name = '$1'; image = 'box'; memory = 64" \
		'command = "sh -c \"echo run >>/runs; exec sleep 9999\""' "${@:2}"
}

# has_run GUEST TIMES
has_run() {
	same "$(inside "$1" 'wc -l </runs')" "$2"
}

# ends_by GUEST COMMAND: run it there, and wait for the guest's next run.
ends_by() {
	local id

	id=$(field "$1" id)
	inside "$1" "$2" || true
	eventually has_new_id "$1" "$id"
}

CRASH='echo 2 >/proc/sys/vm/panic_on_oom; tail /dev/zero'

no_layer_is_left() {
	local files=("$LAYER_FILES"/* /var/lib/chaos/layers/* /var/lib/chaos/saved/*)

	same "${files[*]}" ""
	eventually disks_are_gone
}

test_layer_outlasts_each_kind_of_restart() {
	need_box
	counter g 'on_poweroff = "restart"; on_crash = "restart"' >g.cfg
	chaos create g.cfg
	inside g 'rm /bin/vi; chmod 600 /etc/group; mv /home/app /home/moved; sync'
	ends_by g "echo synced | dd of=/first conv=fsync; $CRASH"
	contains "$(chaos logs g)" "Kernel panic"
	inside g 'cat /first >/second; rm /first'
	reboot_guest g
	ends_by g 'echo cached >/third; poweroff -f'
	same "$(inside g 'cat /second /third; ls /home; stat -c %a /etc/group; ls /bin/vi /first 2>/dev/null || true')" \
		$'synced\ncached\nmoved\n600'
	same "$(inside g 'grep -c staff /etc/group; hostname')" $'1\ng'
	chaos destroy g
	no_layer_is_left
}

test_layers_outlast_the_host() {
	need_box
	mkdir -p /etc/chaos/auto
	counter auto >/etc/chaos/auto/auto.cfg
	trap 'rm /etc/chaos/auto/auto.cfg' EXIT
	chaos-guests start
	counter manual >manual.cfg
	chaos create --wait manual.cfg
	inside auto 'rm /bin/vi'
	inside manual 'echo kept >/file'
	reboot_guest manual
	chaos-guests stop
	no_guest_is_listed
	eventually disks_are_gone
	e2fsck -nf $LAYER_FILES/auto.ext4
	chaos-guests start
	eventually has_run auto 2
	inside auto 'test ! -e /bin/vi'
	same "$(inside manual 'cat /file')" kept
	chaos destroy auto manual
	no_layer_is_left
}

# The second command ends with the first, which wakes init while the layer is still being written out.
test_shutdown_beside_another_command_keeps_the_status_and_the_layer() {
	need_box
	counter g >g.cfg
	chaos create --wait g.cfg
	inside g 'head -c 4000000 /dev/urandom >/file; md5sum </file; sleep 9999' >sum &
	eventually test -s sum
	chaos shutdown --wait g
	same "$(chaos wait g)" 143
	same "$(chaos cp g:/file - | tar -xO | md5sum)" "$(<sum)"
	chaos destroy g
	no_layer_is_left
}

# To xendevd, these two are as if the host had lost power. power-cut.sh really cuts it.
go_down_with() {
	chaos pause "$1"
	cp -a --sparse=always /var/lib/chaos/layers copy
	chaos destroy "$@"
	eventually disks_are_gone
}

come_up() {
	daemon stop chaosd xendevd
	mv copy/* /var/lib/chaos/layers
	rmdir copy
	daemon start xendevd chaosd
}

boot_again_with() {
	go_down_with "$@"
	come_up
}

test_container_from_before_a_boot_has_ended_with_what_it_synced() {
	need_box
	counter g >g.cfg
	chaos create --wait g.cfg
	fails 3 chaos run --name ended -m 64m box sh -c 'echo own >/file; exit 3'
	chaos-guests stop
	chaos-guests start
	inside g 'echo synced | dd of=/file conv=fsync'
	lacks "$(inside g 'cat /proc/fs/ext4/xvdb/options')" nobarrier
	boot_again_with g ended
	same "$(chaos wait g) $(chaos wait ended)" "137 3"
	same "$(chaos cp g:/file - | tar -xO) $(chaos cp ended:/file - | tar -xO)" "synced own"
	chaos destroy g ended
	no_layer_is_left
}

# Only in test-all.

test_container_that_restarts_does_so_after_each_boot_beside_its_fork() {
	need_box
	counter g 'on_poweroff = "restart"' >g.cfg
	chaos create --wait g.cfg
	reboot_guest g
	eventually has_run g 2
	chaos fork --wait g child
	for runs in 3 4; do
		inside g sync
		inside child sync
		chaos pause child
		boot_again_with g child
		eventually has_run g $runs
		eventually has_run child $runs
	done
	inside g 'dd if=/dev/urandom of=/large bs=1M count=40 conv=fsync'
	chaos destroy g child
	no_layer_is_left
}

test_container_whose_name_is_taken_after_a_boot_gets_another() {
	local name

	need_box
	counter g 'on_poweroff = "restart"' >g.cfg
	chaos create --wait g.cfg
	inside g 'echo synced | dd of=/file conv=fsync'
	go_down_with g
	chaos create "$NOOP" name=g
	come_up
	name=$(chaos list --json | jq -r '.[].name | select(startswith("g-"))')
	contains "$(</var/log/xendevd.log)" "g, from before the host's boot: its name or its UUID is taken, so it is $name"
	same "$(chaos wait "$name") $(chaos cp "$name:/file" - | tar -xO)" "137 synced"
	has g phase running
	chaos destroy g "$name"
	no_layer_is_left
}

test_restarted_container_is_updated_forked_saved_baked_and_copied_from() {
	need_box
	counter g >g.cfg
	chaos pool add g.cfg 1
	chaos create --wait g.cfg
	chaos fork --wait g early
	reboot_guest early
	eventually has_run early 2
	reboot_guest g
	eventually has_run g 2
	make_busybox_image other --config.env WORD=newer
	chaos config-update g g.cfg memory=72 image=other
	reboot_guest g
	eventually has_run g 3
	same "$(inside g 'echo $WORD')" newer
	chaos fork --wait g child
	reboot_guest child
	eventually has_run child 4
	chaos save g g.save
	chaos restore g.save
	reboot_guest g
	eventually has_run g 4
	chaos bake --from g image
	chaos create --wait name=copy baked=image
	inside copy 'sync; echo 3 >/proc/sys/vm/drop_caches'
	has_run copy 4
	inside g 'echo last >/file'
	chaos shutdown --wait g
	same "$(chaos cp g:/file - | tar -xO)" last
	chaos destroy g early child copy
	chaos pool remove g.cfg
	chaos image remove other
	no_layer_is_left
}

test_layer_outlasts_a_timeout_and_a_restart_that_has_to_wait() {
	local id

	need_box
	mkdir shared
	counter g "on_poweroff = 'restart'; timeout = 15; volumes = [ '$PWD/shared:/shared' ]" >g.cfg
	chaos create --wait g.cfg
	id=$(field g id)
	eventually has_new_id g "$id"
	eventually has_run g 2
	chaos config-update g g.cfg timeout=0
	rmdir shared
	chaos reboot g
	eventually has_line /var/log/chaosd.log "cannot restart the guest yet"
	mkdir shared
	eventually has_run g 3
	rmdir shared
	: >/var/log/chaosd.log
	chaos reboot g
	eventually has_line /var/log/chaosd.log "cannot restart the guest yet"
	chaos destroy g
	no_layer_is_left
}

test_boot_guests_file_outlasts_restarts_a_save_and_a_crash() {
	need_box
	mkdir -p /etc/chaos/auto
	counter auto >/etc/chaos/auto/auto.cfg
	trap 'rm /etc/chaos/auto/auto.cfg' EXIT
	chaos-guests start
	eventually has_run auto 1
	chaos config-update auto /etc/chaos/auto/auto.cfg
	reboot_guest auto
	eventually has_run auto 2
	chaos fork --wait auto child
	reboot_guest child
	eventually has_run child 3
	chaos destroy child
	chaos-guests save
	chaos-guests start
	has_run auto 2
	inside auto "echo synced | dd of=/file conv=fsync; $CRASH" || true
	eventually has auto phase ended
	same "$(chaos cp auto:/etc/group - | tar -xO | grep -c staff)" 1
	chaos-guests stop
	chaos-guests start
	same "$(inside auto 'cat /file; echo last >/last')" synced
	chaos shutdown --wait auto
	same "$(chaos cp auto:/last - | tar -xO)" last
	chaos-guests start
	same "$(inside auto 'cat /last')" last
	chaos destroy auto
	no_layer_is_left
}

test_sleeper_keeps_its_layer() {
	need_box
	mkdir services
	counter web 'vif = [ "network=default" ]' >services/web.cfg
	wake_start --idle 5
	answers_with NOERROR web.lab.test
	inside web 'echo kept >/file'
	eventually has web phase paused
	answers_with NOERROR web.lab.test
	eventually has web phase running
	same "$(inside web 'cat /file')" kept
	ends_by web 'poweroff -f'
	answers_with NOERROR web.lab.test
	eventually has_run web 2
	wake_stop
}
