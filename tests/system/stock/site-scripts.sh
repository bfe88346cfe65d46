# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The scripts expand their own variables.
# It would be wrong if a hotplug script that works under xl failed here, or if a teardown was left
# out, ran twice, or found its device still open.

# shellcheck source=tests/system/scripts.sh
. /share/scripts.sh

# scripted [ARGUMENT...]: the keeper, with one device of each type. Sets `id`.
scripted() {
	[[ -e disk ]] || truncate -s 1M disk
	keeper "" vif=script=vif-site "disk=script=block-site,vdev=xvda,target=$PWD/disk" "$@"
	id=$(field keeper id)
}

were_set_up() {
	runs_were "block-site add $1" "vif-site online $1"
}

were_torn_down() {
	runs_were "block-site remove $1" "vif-site offline $1"
}

test_xens_own_scripts_give_a_guest_its_network_and_disk() {
	truncate -s 1M disk
	chaos create --wait "$DAYTIME" extra=ip=10.9.0.2/24 vif=script=vif-nat,ip=10.9.0.2,vifname=nat \
		"disk=script=block-dummy,vdev=xvda,target=dummy:$PWD/disk"
	contains "$(ip route show dev nat)" "10.9.0.2 scope link src 10.9.0.129"
	tells_the_time 10.9.0.2
	same "$(losetup --noheadings --output BACK-FILE)" "$PWD/disk"
	chaos destroy daytime
	same "$(losetup --all)" ""
}

test_scripts_follow_a_guest_through_its_life() {
	local id old

	make_site_scripts
	scripted
	were_set_up "$id"
	keeper_answers 1 0

	chaos save keeper saved
	were_torn_down "$id"
	chaos restore --wait saved
	id=$(field keeper id)
	were_set_up "$id"
	keeper_answers 2 1

	old=$id
	chaos reboot keeper
	eventually has_new_id keeper "$old"
	id=$(field keeper id)
	runs_were "block-site remove $old" "vif-site offline $old" "block-site add $id" "vif-site online $id"

	chaos shutdown keeper
	eventually is_gone keeper
	were_torn_down "$id"
}

test_script_that_fails_gives_its_cause_and_is_torn_down() {
	local id

	make_site_scripts
	truncate -s 1M disk
	make_script vif-bad '[ $1 = offline ] || { echo first; printf "no \033[2Jway\n\n" >&2; exit 3; }'
	id=$(($(next_domid) + 1))
	refused 'vif 0: "/etc/xen/scripts/vif-bad online" exited with status 3: no \x1b[2Jway' \
		chaos create "$NOOP" vif=script=vif-bad "disk=script=block-site,vdev=xvda,target=$PWD/disk"
	runs_were "block-site add $id" "vif-bad online $id" "block-site remove $id" "vif-bad offline $id"
	refused 'cannot find script "/etc/xen/scripts/absent"' chaos create "$NOOP" vif=script=absent
	refused "is not an executable file" chaos create "$NOOP" "vif=script=$PWD/disk"
}

# Only in test-all.

# What a script sees, with the domain's id blotted out.
test_script_gets_what_xl_gives_it() {
	local tool keys='frontend-id handle mac bridge ip vifname mtu gatewaydev script type'

	keys+=' params mode dev device-type removable bootable frontend'
	truncate -s 1M disk
	make_script spy "cd $PWD"'
		{
			echo "$@"
			env | grep -E "^(script|XENBUS_.*|vif|netdev)=" | sort
			xenstore-read /local/domain/${domid%/*}/name
			xenstore-ls -f /local/domain/0/$XENBUS_PATH | grep -E "/('"${keys// /|}"') ="
			[ $1 != add ] || xenstore-read $XENBUS_PATH/state
		} | sed -E "s,(/|vif|-id = .)${domid%/*}\b,\1N,g" | sort >$(cat tool)/$1
		[ $1 != add ] || xenstore-write $XENBUS_PATH/physical-device $(stat -c %t:%T $(cat device))
		xenstore-write $XENBUS_PATH/hotplug-status connected'
	losetup --find --show disk >device
	trap 'losetup --detach "$(<device)"' EXIT
	keeper_config | grep -v ^vif >spy.cfg
	cat >>spy.cfg <<-END
		vif = [ "script=spy,mac=02:00:00:00:00:01,bridge=br9,ip=192.0.2.1,vifname=w,mtu=1400,gatewaydev=eth7" ]
		disk = [ "script=spy,vdev=xvdb,target=a=1,b=two words" ]
	END
	for tool in xl chaos; do
		mkdir $tool
		echo $tool >tool
		$tool create spy.cfg
		$tool destroy keeper
	done
	same "$(cd chaos && echo *)" "add offline online remove"
	contains "$(<chaos/add)" 'params = "a=1,b=two words"'
	diff -r xl chaos
}

test_scripts_follow_attach_and_detach() {
	local id

	make_site_scripts
	make_script block-mute
	make_script vif-sticky '[ $1 = online ] || { xenstore-write $XENBUS_PATH/hotplug-error stuck; exit 1; }'
	truncate -s 1M disk
	chaos create --wait "$NOOP"
	id=$(field noop id)
	chaos block-attach noop "script=block-site,vdev=xvda,target=$PWD/disk"
	chaos network-attach noop script=vif-site
	were_set_up "$id"
	refused "it is in use by domain $id" chaos create "$NOOP" name=other \
		"disk=script=block-site,vdev=xvda,target=$PWD/disk"
	chaos block-detach noop xvda
	chaos network-detach noop 0
	were_torn_down "$id"

	refused 'script "block-mute" wrote no physical-device' chaos block-attach noop script=block-mute,x,,xvda
	runs_were "block-mute add $id" "block-mute remove $id"
	chaos network-attach noop script=vif-sticky
	refused 'it is detached, but a teardown failed: vif 0: "/etc/xen/scripts/vif-sticky offline" exited with status 1: stuck' \
		chaos network-detach noop 0
	chaos network-attach noop script=vif-sticky
	refused "it is destroyed, but a teardown failed: vif 0" chaos destroy noop
	is_gone noop
}

test_teardown_runs_once_whoever_ends_the_guest() {
	local id old

	make_site_scripts
	scripted
	were_set_up "$id"
	xl destroy keeper
	eventually is_gone keeper
	same "$(grep -v busy /tmp/runs | sort)" "block-site remove $id"$'\n'"vif-site offline $id"
	: >/tmp/runs

	daemon stop chaosd
	scripted on_reboot=rename-restart
	were_set_up "$id"
	old=$id
	chaos reboot keeper
	daemon start chaosd
	eventually has_new_id keeper "$old"
	id=$(field keeper id)
	chaos destroy "keeper-$old"
	runs_were "block-site remove $old" "vif-site offline $old" "block-site add $id" "vif-site online $id"
	daemon stop chaosd
	chaos destroy keeper
	were_torn_down "$id"
}

test_teardown_waits_for_the_setup_of_a_chaosd_that_was_killed() {
	local id

	mkfifo gate
	make_script vif-slow "[ \$1 = offline ] || { read -r line <$PWD/gate; echo finished >>/tmp/runs; }"
	id=$(($(next_domid) + 1))
	refused "chaosd stopped" chaos create "$NOOP" vif=script=vif-slow &
	eventually runs_were "vif-slow online $id"
	daemon kill chaosd
	eventually grep -q -- '-> OFDLCK' /proc/locks
	echo >gate
	wait $!
	runs_were finished "vif-slow offline $id"
}

test_script_that_hangs_is_killed_with_its_children() {
	mkdir -p /etc/chaos
	[[ ! -e /etc/chaos/chaosd.conf ]] || cp /etc/chaos/chaosd.conf kept
	trap '[[ -e kept ]] && mv kept /etc/chaos/chaosd.conf || rm /etc/chaos/chaosd.conf' EXIT
	echo 'script_timeout = 3' >>/etc/chaos/chaosd.conf
	make_script vif-hung "[ \$1 = offline ] || { echo waiting; sleep 1000 & echo \$! >$PWD/child; wait; }"
	refused '"/etc/xen/scripts/vif-hung online" was killed after 3 s: waiting' \
		chaos create "$NOOP" vif=script=vif-hung
	contains "$(</tmp/runs)" "vif-hung offline"
	eventually test ! -e "/proc/$(<child)/exe"
}

# There are more of them than chaosd has threads for ended guests.
test_teardowns_that_hang_hold_up_no_other_guest() {
	local i gate

	exec {gate}>gate
	flock "$gate"
	make_script vif-hung "[ \$1 = online ] || flock $PWD/gate true"
	for i in {1..9}; do
		chaos create --wait "$NOOP" "name=g$i" vif=script=vif-hung
	done
	chaos shutdown g{1..9}
	eventually all_wait_at_the_gate
	probe other "ready poweroff"
	eventually is_gone other
	all_wait_at_the_gate
	flock --unlock "$gate"
	eventually host_is_clean
}

all_wait_at_the_gate() {
	same "$(grep -c -- "-> FLOCK.*:$(stat -c %i gate) " /proc/locks)" 9
}

test_image_gives_its_copies_no_script() {
	make_site_scripts
	refused "disk xvda has a script" chaos bake "$NOOP" image disk=script=block-site,x,,xvda
	keeper_bake vif=script=vif-site
	: >/tmp/runs
	refused 'had script "vif-site", which a copy does not inherit' chaos create copy.cfg
	runs_were
	chaos create --wait copy.cfg vif=script=vif-site
	runs_were "vif-site online $(field keeper id)"
}
