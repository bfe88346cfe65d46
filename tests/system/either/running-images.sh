# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a bake disturbed a running guest, or if its copies went on as that guest.

# On stock Xen, only in test-all.

# ask_keeper_at ADDRESS: print its count of lines, its random number, its resumes and its state.
ask_keeper_at() {
	local answer

	exec 3<>"/dev/tcp/$1/7"
	echo >&3
	read -r -t "$PATIENCE" -u 3 -a answer
	echo "${answer[0]} ${answer[3]} ${answer[4]} ${answer[2]}"
}

test_running_guest_is_baked_and_runs_on() {
	local one two

	keeper
	keeper_answers 1 0
	chaos bake --from keeper warm
	keeper_answers 2 0
	has keeper phase running
	chaos create --wait name=one baked=warm extra=ip=198.18.2.1/16
	chaos create --wait name=two baked=warm extra=ip=198.18.2.2/16
	one=$(ask_keeper_at 198.18.2.1) two=$(ask_keeper_at 198.18.2.2)
	same "${one% *}, ${two% *}" "2 1 intact, 2 1 intact"
	same "$(printf '%s\n' "${one##* }" "${two##* }" "$KEEPER_RANDOM" | sort -u | wc -l)" 3
	keeper_answers 3 0
}

# Only in test-all.

test_copies_of_copies_keep_the_words_that_they_do_not_replace() {
	keeper_bake
	chaos create --wait name=g0 baked=k extra='ip=198.18.2.1/32 gw=198.18.0.1'
	for n in 1 2 3; do
		chaos bake --from g$((n - 1)) image$n
		chaos create --wait name=g$n baked=image$n extra=ip=198.18.2.$((n + 1))/32
		# It has no way to answer but through its gateway.
		matches "$(ask_keeper_at 198.18.2.$((n + 1)))" "^$n $((n + 1)) intact"
	done

	# A parent that is later saved and restored is no child.
	chaos save g0 file
	chaos restore --wait file
	matches "$(ask_keeper_at 198.18.2.1)" "^1 2 intact"
	chaos bake --from g0 again
}

test_refused_bake_leaves_the_guest_running_and_no_image() {
	keeper
	chaos bake --from keeper taken
	refused "already" chaos bake --from keeper taken
	refused '"/"' chaos bake --from keeper a/b
	refused nobody chaos bake --from nobody image
	complains 2 "only the image's name" chaos bake --from keeper keeper.cfg image
	complains 2 "a config file or --from" chaos bake image
	chaos pause keeper
	refused "unpause it first" chaos bake --from keeper image
	chaos unpause keeper
	pv_probe pv ready
	refused "only a PVH guest" chaos bake --from pv image
	probe unready ""
	refused "has not announced that it can be copied" chaos bake --from unready image
	probe stubborn "stubborn ready" --wait
	refused "did not suspend within" chaos bake --timeout 0.5 --from stubborn image

	chaos baked remove taken
	mount -t tmpfs -o size=64k,mode=700 small "$SHELF"
	trap 'umount "$SHELF"' EXIT
	refused "No space" chaos bake --from keeper image
	same "$(ls -A "$SHELF")" ""
	keeper_answers 1 0
}
