# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a failed bake left an image, if a damaged one ever ran, or if one that is
# in use could be removed.

# bake_probe WORDS [ARGUMENT...]: as the image "p".
bake_probe() {
	chaos bake "$NOOP" p "kernel=$GUESTS/probe" memory=2 "extra=$1" "${@:2}"
}

shelf_is_empty() {
	same "$(chaos baked list --json | jq -c .)$(ls -A "$SHELF")" "[]"
}

copy_of_k_answers() {
	chaos create --wait copy.cfg
	keeper_connect
	keeper_answers 1 1
	chaos destroy keeper
}

# Only in test-all.
test_failed_bake_leaves_no_image() {
	refused "p: the guest did not report ready within 0.3 s" bake_probe "" --timeout 0.3
	refused "the guest crashed before it was baked" bake_probe crash
	refused "only a PVH guest can be baked" bake_probe ready type=pv
	refused "cannot suspend" bake_probe "nosuspend ready"
	refused "cannot be baked (remove maxmem)" bake_probe ready maxmem=8
	refused "absent" bake_probe ready disk=absent,raw,xvda,rw
	refused 'bridge "absent" does not exist' bake_probe ready vif=bridge=absent
	refused "a bake starts from a kernel" bake_probe ready baked=other
	refused 'no "." at its start' chaos bake "$NOOP" ..
	refused "cannot finish the image: Input/output error" \
		strace -o /dev/null -e inject=fsync:error=EIO chaos bake "$NOOP" p
	mount -t tmpfs -o size=64k full "$SHELF"
	refused "No space left" keeper_bake
	shelf_is_empty
	umount "$SHELF"
	eventually host_is_clean

	fails 137 strace -o /dev/null -e inject=writev:signal=KILL:when=3 chaos bake keeper.cfg k
	shelf_is_empty
	eventually host_is_clean
	keeper_bake
	refused 'a baked image is already named "k"' keeper_bake
	copy_of_k_answers
}

# On stock Xen, only in test-all.
test_image_in_use_is_not_removed() {
	keeper_bake
	chaos create copy.cfg
	refused 'baked image "k" is in use by the guest "keeper"' chaos baked remove k
	chaos pool add copy.cfg 1
	chaos destroy keeper
	daemon stop chaosd
	refused "is in use by a pool" chaos baked remove k
	daemon start chaosd
	chaos pool remove copy.cfg
	refused "in use by a command" flock --shared "$SHELF/k" chaos baked remove k
	chaos baked remove k
	refused 'no baked image is named "k"' chaos baked remove k
	shelf_is_empty
}

# damaged CAUSE COMMAND...: the command spoils a duplicate of "k", in that one's folder.
damaged() {
	cp -a "$SHELF/k" "$SHELF/bad"
	env -C "$SHELF/bad" "${@:2}"
	refused "$1" chaos create copy.cfg baked=bad
	chaos baked remove bad
}

# On stock Xen, only in test-all.
test_damaged_image_is_refused() {
	local flip=(dd if=/etc/passwd bs=1 count=8 conv=notrunc status=none)

	truncate -s 1M disk
	keeper_bake disk=disk,raw,xvda,ro
	damaged 'its file "state" fails its checksum' "${flip[@]}" seek=100 of=state
	damaged 'its file "xvda.img" fails its checksum' "${flip[@]}" seek=70000 of=xvda.img
	damaged 'its file "memory" has 4096 bytes' truncate -s 4096 memory
	damaged 'it has no file "memory"' ln -sf ../k/memory memory
	damaged "its manifest is corrupted" "${flip[@]}" seek=60 of=manifest
	damaged "its manifest is cut short" truncate -s -1 manifest
	damaged "this release reads format 1" "${flip[@]}" count=1 seek=8 of=manifest

	# Also after it was found whole, and with a copy in the pool.
	chaos pool add copy.cfg 1
	env -C "$SHELF/k" "${flip[@]}" seek=1000000 of=memory
	refused 'baked image "k": it is damaged: its file "memory" fails its checksum' chaos create copy.cfg
	refused "fails its checksum" chaos baked export k file
	[[ ! -e file ]]
	rm "$SHELF/k/manifest"
	contains "$(chaos baked list)" 'it has no file "manifest"'
	same "$(chaos baked list --json | jq -c '.[0] | [.name, .config, .time]')" '["k",null,null]'
}

# On stock Xen, only in test-all.
# shellcheck disable=SC2016 # The name must not expand.
test_image_is_listed_and_stored_in_sparse_pages() {
	local name='a "b" $(c) é' before=$EPOCHSECONDS size blocks

	chaos bake "$NOOP" "$name" memory=16
	read -r size blocks < <(stat -c '%s %b' "$SHELF/$name/memory")
	((size % 4096 == 0 && size >= 16 << 20 && blocks * 512 < 1 << 20))
	same "$(stat -c %a "$SHELF/$name" "$SHELF/$name"/* | xargs)" "700 400 400 400"
	contains "$(chaos baked list)" "$name"
	chaos baked list --json | jq -e --arg name "$name" --arg store "$STORE" "length == 1 and
		(.[0] | .name == \$name and .config.memory_mib == 16 and .config.store == \$store and
		.time >= $before and .bytes >= $blocks * 512 and .failure == null)"
	chaos create --wait "$NOOP" memory=16 "baked=$name"
}

# On stock Xen, only in test-all.
test_image_is_exported_and_imported() {
	echo data | dd of=disk bs=1M seek=2 conv=sync status=none
	keeper_bake disk=disk,raw,xvda,ro
	chaos baked export k file
	chaos baked export k - | chaos baked import - piped
	diff -r "$SHELF/k" "$SHELF/piped"
	refused "already named" chaos baked import file k
	chaos baked remove k piped

	head -c -30 file >bad
	refused "bad: the export is cut short" chaos baked import bad k
	cat file file >bad
	refused "goes on past its end" chaos baked import bad k
	printf xx | dd of=bad bs=1 seek=500000 conv=notrunc status=none
	refused "is corrupted" chaos baked import bad k
	refused "does not hold an exported image" chaos baked import /dev/zero k
	mkfifo stalled
	refused "interrupted" timeout --preserve-status -k "$PATIENCE" 2 chaos baked import - k <>stalled
	refused "does not hold a saved guest" chaos restore file
	shelf_is_empty

	chaos baked import file k
	cmp disk "$SHELF/k/xvda.img"
	copy_of_k_answers
}

# On stock Xen, only in test-all.
# As rsync or a snapshot's rollback would.
test_pool_follows_an_image_that_is_replaced() {
	keeper_bake
	chaos bake keeper.cfg new extra=ip=198.18.2.1/16 memory=3
	chaos pool add copy.cfg 1
	mv "$SHELF/k" "$SHELF/old"
	mv "$SHELF/new" "$SHELF/k"
	chaos create --wait copy.cfg
	ping -q -c 1 -w "$PATIENCE" 198.18.2.1
	eventually pool_is_full
}

test_images_of_format_1_still_open() {
	gunzip <"/share/saved/baked-1-$STORE.gz" | chaos baked import - imported
	tar -xSf "/share/saved/baked-1-$STORE.tar.gz" -C "$SHELF"
	diff -r "$SHELF/imported" "$SHELF/format-1"
	chaos create --wait "$NOOP" baked=format-1 memory=1
	eventually logged noop resumed
	chaos shutdown -w noop
}
