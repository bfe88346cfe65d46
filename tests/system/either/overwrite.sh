# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a mistyped path made chaos replace a file that a guest needs.

# On stock Xen, only in test-all.

# is_spared CAUSE FILE COMMAND...: the command is refused, and the file is as it was.
is_spared() {
	local before

	before=$(stat -Lc '%i %s %y' "$2")
	refused "$1" "${@:3}" && same "$(stat -Lc '%i %s %y' "$2")" "$before"
}

test_a_save_replaces_no_file_of_a_guest() {
	local file device

	truncate -s 1M own other moved looped
	cp "$GUESTS/probe" kernel
	cp "$GUESTS/probe" pooled
	ln -s own link
	probe p ready --wait disk=own,raw,xvda,rw
	probe q ready kernel=kernel 'disk=["other,raw,xvda,ro", "moved,raw,xvdb,rw"]'
	chaos pool add "$NOOP" 1 kernel=pooled memory=2
	mv moved elsewhere
	is_spared 'is a disk of guest "p"' own chaos save p own
	is_spared 'is a disk of guest "p"' own chaos save -c p link
	is_spared 'is a disk of guest "q"' other chaos save p other
	is_spared 'is the kernel of guest "q"' kernel chaos save p kernel
	is_spared "is the kernel of a pool" pooled chaos save p pooled
	is_spared "is in use" elsewhere chaos save p elsewhere
	# This is how xl gives its guests a file.
	device=$(losetup --find --show looped)
	is_spared "is in use by $device" looped chaos save p looped
	losetup --detach "$device"

	chaos destroy q
	for file in other other; do
		chaos save -c p $file
	done
	same "$(head -c 8 other)" chaossav
}

test_exports_and_dumps_replace_no_file_of_a_guest() {
	local dump=/var/lib/chaos/dump/crasher.core

	mkdir -p ${dump%/*}
	truncate -s 1M disk $dump
	probe p ready --wait "disk=['disk,raw,xvda,rw', '$dump,raw,xvdb,rw']"
	chaos bake "$NOOP" image
	is_spared 'is a disk of guest "p"' disk chaos baked export image disk
	is_spared "belongs to a baked image" "$SHELF/image/memory" chaos save p "$SHELF/image/memory"

	probe crasher crash on_crash=coredump-destroy
	eventually logged crasher 'is a disk of guest "p"'
	same "$(stat -c %s $dump)" 1048576
	rm $dump
}

test_metrics_replace_only_metrics() {
	local file

	truncate -s 1M disk.prom other.prom.new
	probe p ready 'disk=["disk.prom,raw,xvda,rw", "other.prom.new,raw,xvdb,rw"]'
	cp /etc/chaos/chaosd.conf kept.conf
	trap 'cp kept.conf /etc/chaos/chaosd.conf; chaosd --reload' EXIT
	mkdir services
	cp "$DAYTIME" services
	for file in disk.prom other.prom.new; do
		echo "metrics_file = \"$PWD/${file%.new}\"" >/etc/chaos/chaosd.conf
		is_spared "holds something else" $file chaosd --reload
		is_spared "holds something else" $file timeout 20 chaos-wake --zone lab.test \
			--listen 198.18.0.1 --idle 60 --metrics ${file%.new} services
	done
}

# The shared folder has no O_TMPFILE, so a save has a name there from the start.
test_what_a_killed_save_left_goes_with_the_next() {
	local folder=/share/killed-save left

	mkdir $folder
	probe p ready --wait
	fails 137 strace -o /dev/null -e inject=writev:signal=KILL:when=3 chaos save p $folder/file
	left=("$folder"/.chaos-*)
	same ${#left[@]} 1
	chaos save p $folder/file
	same "$(ls -A $folder)" file
}
