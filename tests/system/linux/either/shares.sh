# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guest expands these.
# It would be wrong if a shared directory lost a write, gave its guest more than that directory, or
# left a server behind.

# shellcheck source=tests/system/linux/shared/live-guest.sh
. /share/live-guest.sh

# mounting TAG: print the command that mounts it at /TAG.
mounting() {
	echo "mkdir -p /$1 && mount -t 9p -o trans=xen,version=9p2000.L,cache=mmap,directio $1 /$1"
}

# sharing_guest TYPE [ARGUMENT...]: its /data is ./data.
sharing_guest() {
	mkdir -p data
	start_live_guest "$1" memory=64 p9=tag=data,path=data,security_model=none "${@:2}"
	in_guest "$(mounting data)"
}

# Those that have ended may still wait for their parent.
servers_are() {
	same "$(pgrep --count --runstates D,R,S '^9p-' || true)" "$1"
}

nothing_is_left() {
	eventually servers_are 0
	eventually host_is_clean
}

test_each_side_sees_what_the_other_does() {
	mkdir data docs
	head -c 1500000 /dev/urandom >data/big
	echo manual >docs/page
	echo old >app.conf
	sharing_guest pvh p9+=tag=docs,path=docs,access=ro p9+=tag=conf,path=app.conf
	in_guest "$(mounting docs) && $(mounting conf)"

	in_guest 'cd /data && mkdir d && cp big d/copy && chown 70:71 d/copy && ln -s copy d/link &&
		ln d/copy hard && mv hard d/moved && mkfifo d/fifo && echo new >/conf/file'
	cmp data/big data/d/link
	same "$(stat -c '%u:%g %h' data/d/moved)" "70:71 2"
	same "$(<app.conf)" new
	guest_says 'ls /conf; cat /docs/page' $'file\nmanual'
	guest_says 'echo through >d/fifo & cat d/fifo' through
	in_guest 'echo one >log; exec 7<log'
	echo two >>data/log
	guest_says 'rm log; cat <&7; exec 7<&-' $'one\ntwo'

	contains "$(in_guest 'touch /docs/new || true')" "Read-only file system"
	contains "$(in_guest 'mknod null c 1 3 || true')" "not permitted"
	contains "$(in_guest 'chmod u+s big || true')" "not permitted"
	chmod 4755 data/big
	in_guest 'echo more >>big'
	same "$(stat -c %a data/big)" 755

	guest_says "cd / && umount /data && $(mounting data) && ls /data/d | xargs" "copy fifo link moved"
	guest_kernel_is_untroubled
	servers_are 3
	chaos destroy g
	nothing_is_left
}

test_a_bad_path_is_refused_before_anything_is_built() {
	local next

	mkdir data
	mkfifo fifo
	ln -s / data/out
	truncate -s 1M data/disk
	next=$(next_domid)
	refused 'cannot open shared directory' chaos create "$NOOP" p9=tag=a,path=absent
	refused 'neither a directory nor a plain file' chaos create "$NOOP" p9=tag=a,path=fifo
	refused 'the guest can change in share "a"' \
		chaos create "$NOOP" p9=tag=a,path=data p9+=tag=b,path=data/out,access=ro
	refused 'could replace it by a link' chaos create "$NOOP" p9=tag=a,path=data disk=data/disk,,xvda
	same "$(next_domid)" $((next + 1))
}

# Only in test-all.

test_a_share_outlasts_the_daemons_and_comes_back_after_a_reboot() {
	sharing_guest pv
	daemon restart chaosd xendevd
	in_guest 'echo before >/data/note'
	reboot_guest g
	eventually connect_to_guest
	guest_says "$(mounting data) && cat /data/note" before
	eventually servers_are 1
	chaos shutdown -w g
	nothing_is_left
}

test_a_failed_create_leaves_no_server() {
	mkdir data jail
	mount -t tmpfs -o unbindable tmpfs jail
	trap 'umount jail' EXIT
	refused unbindable chaos create "$NOOP" p9=tag=a,path=data p9+=tag=b,path=jail
	nothing_is_left
}

test_mounts_below_are_shared_and_as_read_only() {
	mkdir -p data/below
	mount -t tmpfs tmpfs data/below
	echo deep >data/below/file
	sharing_guest pvh p9=tag=data,path=data,access=ro
	# The server has its own copy of the mount.
	umount data/below
	guest_says 'cat /data/below/file' deep
	fails 1 touch "/proc/$(pgrep '^9p-')/root/below/new"
}

no_lock_is_held() {
	lacks "$(</proc/locks)" "$(stat -c "%Hd %Ld %i" data/db | xargs printf " %02x:%02x:%d ")"
}

test_a_program_runs_from_it_and_locks_and_maps_a_file() {
	sharing_guest pvh
	cp /opt/tools/mapper data
	in_guest '/data/mapper /data/db mapped >/said 2>&1 &'
	eventually guest_says 'cat /said' held
	same "$(<data/db)" mapped
	refused 'cannot lock' mapper data/db host
	in_guest 'kill $!'
	eventually no_lock_is_held
	mapper data/db host >said &
	trap 'kill $!' EXIT
	eventually test -s said
	contains "$(in_guest '/data/mapper /data/db again || true')" 'cannot lock'
}

test_a_guest_destroyed_in_the_middle_of_writing_leaves_nothing() {
	sharing_guest pvh vcpus=2
	in_guest 'for i in 1 2 3 4 5 6; do
			dd if=/dev/zero of=/data/$i bs=64k count=200 2>&- & sleep 0.1; kill -9 $!; wait
		done 2>&-; true'
	guest_says 'echo intact >/data/note; cat /data/note' intact
	guest_kernel_is_untroubled
	in_guest '(while :; do dd if=/dev/zero of=/data/busy bs=1M count=4; done >&- 2>&- &)'
	eventually test -s data/busy
	chaos destroy g
	nothing_is_left
}

test_a_copy_gets_the_shares_of_its_own_config() {
	mkdir data
	echo own >data/note
	bake_live_guest memory=64
	chaos create --wait copy.cfg p9=tag=data,path=data
	connect_to_guest
	eventually guest_says "$(mounting data) && cat /data/note" own
}

test_after_a_save_or_a_fork_it_mounts_again_or_is_refused() {
	local again

	again="umount -l /data; $(mounting data)"
	sharing_guest pvh
	if [[ $STORE == xenstore ]]; then
		refused 'cannot resume' chaos save g saved
		refused 'cannot resume' chaos fork g child
		in_guest 'touch /data/still'
		return
	fi
	chaos fork g child extra=ip=198.18.2.1/16
	servers_are 2
	eventually inside 198.18.2.1 "$again && hostname >/data/child"
	same "$(<data/child)" child
	guest_says 'cat /data/child' child
	chaos destroy child
	chaos save g saved
	eventually servers_are 0
	chaos restore saved
	guest_says "$again && cat /data/child" child
}

test_at_the_hosts_shutdown_its_guest_is_shut_down_and_not_saved() {
	sharing_guest pvh
	echo ON_SHUTDOWN=save >>/etc/default/chaos-guests
	trap "sed -i /^ON_SHUTDOWN=save/d /etc/default/chaos-guests" EXIT
	contains "$(chaos-guests stop 2>&1)" "g: has shared directories, so it is shut down"
	is_gone g
	same "$(find /var/lib/chaos -name 'g*')" ""
}
