# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a failed save cost a guest anything, if a damaged file ever ran, or if
# saving and restoring leaked.

# On stock Xen, only in test-all.

test_save_that_fails_leaves_the_guest_running() {
	keeper
	mkdir small
	mount -t tmpfs -o size=256k full small
	echo earlier >small/file
	refused "keeper: cannot write to the file: No space left" chaos save keeper small/file
	same "$(cat small/*; ls -A small)" $'earlier\nfile'
	umount small
	refused 'cannot create "absent/file"' chaos save keeper absent/file
	refused "not a plain file" chaos save keeper /dev/null
	refused "cannot finish the file: Input/output error" \
		strace -o /dev/null -e inject=fsync:error=EIO chaos save keeper file
	refused "interrupted" strace -o /dev/null -e inject=writev:signal=INT:when=3 chaos save keeper file
	[[ ! -e file ]]
	keeper_answers 1 0

	(($(saver cancel keeper file) > 4))
	(($(saver limit keeper file) > 8))
	keeper_answers 2 0
}

test_pv_save_that_fails_leaves_the_guest_running() {
	pv_probe p ready --wait
	(($(saver cancel p file) > 8))
	chaos shutdown -w p
}

# Only in test-all.
test_killed_save_is_undone() {
	local call

	keeper
	for call in writev:when=2 writev:when=4 fsync; do
		fails 137 strace -o /dev/null -e "inject=$call:signal=KILL" chaos save keeper file
		keeper_ask
	done
	# Without chaosd, the next command does it.
	daemon stop chaosd
	pv_probe p ready --wait
	fails 137 strace -o /dev/null -e inject=writev:signal=KILL:when=3 chaos save p file
	chaos shutdown -w p
	same "$(ls -A)" keeper.cfg
	keeper_answers 4 0
}

# Only in test-all.
test_guest_that_does_not_suspend() {
	probe stubborn "stubborn ready" --wait
	refused "did not suspend within 0.3 s" chaos save --timeout 0.3 stubborn file
	chaos pause stubborn
	refused "is paused" chaos save stubborn file
	chaos unpause stubborn

	probe tardy "tardy=1500 ready" --wait
	refused "did not suspend" chaos save --timeout 0.5 tardy file
	sleep 2
	eventually has tardy state blocked

	probe greedy ready --wait maxmem=8
	refused "has not ballooned down" chaos save greedy file
	probe unable "nosuspend ready" --wait
	refused "cannot suspend" chaos save unable file
	[[ ! -e file ]]
	chaos shutdown -a -w
}

test_damaged_file_is_refused() {
	probe p ready --wait memory=1
	chaos save p file
	(($(saver damage file copy) > 12))
	head -c -1 file >copy
	refused "copy: p: the file is cut short" chaos restore copy
	{ cat file && echo; } >copy
	refused "goes on past its end" chaos restore copy
	printf '\x02' | dd of=copy bs=1 seek=8 conv=notrunc status=none
	refused "has format 2, and this release reads format 1" chaos restore copy
	refused "does not hold a saved guest" chaos restore /etc/passwd
	refused "not a plain file" chaos restore /dev/zero

	pv_probe pv ready --wait
	chaos save pv file
	saver forge file copy cpu >/dev/null
	refused "lacks CPU features that the guest had (CPUID leaf 0x1)" chaos restore copy
	saver forge file copy pv >/dev/null
	refused "Xen cannot restore the guest: Failed to (re)alloc" chaos restore copy
	head -c -20 file >copy
	refused "cut short" chaos restore copy
	printf x | dd of=file bs=1 seek=2000000 conv=notrunc status=none
	refused "is corrupted" chaos restore file
	eventually host_is_clean
}

# Xen gives no guest AMX_TILE, AMX_COMPLEX, WBNOINVD or SRBDS_CTRL. The last is no instruction.
test_missing_instructions_are_refused_in_every_leaf() {
	local feature

	probe p ready --wait memory=1
	chaos save p file
	for feature in 0x7,0,3,24 0x7,1,3,8 0x80000008,0xffffffff,1,9; do
		saver forge file copy cpuid=$feature >/dev/null
		refused "lacks CPU features that the guest had (CPUID leaf ${feature%%,*})" \
			chaos restore copy
	done
	saver forge file copy cpuid=0x7,0,3,9 >/dev/null
	chaos restore --wait copy
}

test_restore_refuses_what_the_guest_would_not_see() {
	truncate -s 1M disk
	probe p ready --wait disk=disk,raw,xvda,ro
	chaos save p file
	refused "command line cannot change" chaos restore file name=twin extra=ip=198.18.0.9/16
	refused "kernel cannot change" chaos restore file "kernel=$GUESTS/keeper"
	refused "ramdisk cannot change" chaos restore file ramdisk=disk
	refused "baked image cannot change" chaos restore file baked=image
	refused "read-only disks cannot change" chaos restore file disk=disk,raw,xvda,rw
	refused "devtypes cannot change" chaos restore file disk=disk,raw,xvda,cdrom
	chaos restore --wait file "kernel=$GUESTS/probe" on_crash=preserve
}

test_restore_takes_a_shell_and_changes() {
	keeper
	chaos save -p keeper file
	same "$(stat -c %a file)" 600
	has keeper state paused
	refused "already exists" chaos restore file
	refused "ip $KEEPER_ADDRESS is in use" chaos restore -p file name=twin vif=mac=00:16:3e:00:00:08
	ip link add other type bridge
	chaos restore -p file name=twin vif=bridge=other
	chaos destroy twin
	chaos unpause keeper
	keeper_answers 1 0

	chaos pool add keeper.cfg 1 kernel=
	chaos save keeper file
	same "$(chaos restore --json file | jq -r .shell)" flavour
	keeper_answers 2 1

	chaos pool add keeper.cfg 1
	chaos save keeper file
	refused "maxmem cannot change" chaos restore file maxmem=4
	refused "list of vifs cannot change" chaos restore file vif=
	refused 'bridge "absent" does not exist' chaos restore file vif=bridge=absent
	same "$(chaos restore -p --json file name=other vif=vifname=moved | jq -r .shell)" image
	has other state paused
	chaos unpause other
	keeper_answers 3 2
	[[ -e /sys/class/net/moved ]]

	daemon stop chaosd
	chaos save other file
	chaos restore file
	keeper_answers 4 3
}

# Only in test-all.
test_interrupted_restore_starts_nothing() {
	probe p ready --wait
	chaos save p file
	kill -STOP "$(</run/chaosd.pid)"
	fails 124 timeout -s INT 2 chaos restore file
	kill -CONT "$(</run/chaosd.pid)"
	# It finishes with its clients first.
	daemon stop chaosd
	host_is_clean
}

# Only in test-all.
test_50_round_trips_leak_nothing() {
	local before free

	keeper
	pv_probe pv ready --wait
	saver rounds keeper file 1
	saver rounds pv file 1
	before=$(resources)
	free=$(census free-pages)
	saver rounds keeper file 50
	saver rounds pv file 3
	keeper_answers 1 51
	eventually resources_are "$before"
	eventually free_pages_are_at_least "$free"
}

test_files_of_format_1_still_open() {
	local type

	for type in pv pvh; do
		gunzip <"/share/saved/format-1-$type-$STORE.gz" >file
		chaos restore --wait file
		eventually logged "format-1-$type" resumed
		chaos shutdown -w "format-1-$type"
	done
}
