# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# shellcheck disable=SC2016 # The guests expand their own commands.
# A container's volumes: named ones, and the host's directories and files.

# shellcheck source=tests/system/containers/boxes.sh
. /share/boxes.sh

test_named_volume_starts_as_the_image_has_it_and_keeps_its_data() {
	need_box
	box -m 64m -u app -v home:/home/app 'echo kept >/home/app/file'
	same "$(box -m 64m -v home:/mnt:ro 'ls -A /mnt; stat -c %U /mnt; cat /mnt/file')" $'file\napp\nkept'
	refused "Read-only file system" box -m 64m -v home:/mnt:ro 'touch /mnt/file'
	# A guest that has ended holds it no longer.
	chaos run -m 64m -v home:/mnt box true
	idle_box user -m 64m -v home:/mnt
	complains 125 "in use" box -m 64m -v home:/mnt true
	refused 'volume "home" is in use' chaos volume remove home
	inside user 'echo destroyed >/mnt/last'
	chaos destroy user
	fails 124 chaos run -m 64m --name late --timeout 2 -v home:/mnt box sh -c 'cp /mnt/last /copy; echo late >>/mnt/last; sleep 9999'
	same "$(box -m 64m -v home:/mnt:ro 'cat /mnt/last')" $'destroyed\nlate'
	same "$(chaos cp late:/copy - | tar -xO)" destroyed
	same "$(chaos volume list --json | jq -r '.[].name')" home
	chaos volume remove home
	refused 'no volume is named "home"' chaos volume remove home
	complains 125 "a volume is NAME:/PATH" box -v only true
	complains 125 'two volumes are at "/x"' box -v a:/x -v b:/x/ true
}

test_hosts_directories_and_files_are_shared_also_with_a_child() {
	need_box
	mkdir 'a,b:c'
	echo from-host >'a,b:c/in'
	echo setting >conf
	idle_box g -m 64m -v "$PWD/a,b:c:/project" -v ./conf:/etc/app/conf:ro -v ./made:/project/inner -w /project
	same "$(inside g 'cat in /etc/app/conf; echo from-guest >out; echo deep >inner/file')" $'from-host\nsetting'
	same "$(cat 'a,b:c/out' made/file)" $'from-guest\ndeep'
	refused "Read-only file system" chaos exec g touch /etc/app/conf
	chaos fork --wait g child
	same "$(inside child 'cat out inner/file /etc/app/conf')" $'from-guest\ndeep\nsetting'
}

# Only in test-all.

test_shares_are_back_after_a_restore() {
	need_box
	echo from-host >in
	chaos run -d --name g -m 64m -v .:/project -v data:/data box sh -c 'until cat /project/new; do sleep 1; done 2>/dev/null; sleep 9999'
	inside g 'echo on-disk >/data/file'
	chaos save g /tmp/g.save
	chaos restore /tmp/g.save
	rm /tmp/g.save
	echo "seen without a call" >new
	eventually logged g "seen without a call"
	same "$(inside g 'cat /project/in /data/file')" $'from-host\non-disk'
	chaos shutdown --wait g
	e2fsck -nf /var/lib/chaos/volumes/data.ext4
	chaos volume remove data
}

# By all loop devices.
sectors_read() {
	awk '{ sum += $3 } END { print sum }' /sys/block/loop*/stat
}

test_save_and_bake_of_a_child_skip_the_holes_of_its_volume() {
	local before guest

	need_box
	idle_box g -m 64m -v data:/data
	inside g 'for i in 1 2 3; do mkdir /data/$i; seq ${i}0000 >/data/$i/file; done; sync'
	chaos fork --wait g child
	before=$(sectors_read)
	chaos bake --from child image
	chaos save child child.save
	(($(sectors_read) - before < 1024 * 2048))
	chaos restore child.save
	chaos create --wait name=copy baked=image
	for guest in child copy; do
		same "$(inside $guest 'echo 3 >/proc/sys/vm/drop_caches; cat /data/*/file | md5sum')" \
			"$(inside g 'cat /data/*/file | md5sum')"
	done
	chaos destroy g
	chaos volume remove data
}
