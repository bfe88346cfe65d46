# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest were ended for not knowing what chaos's own guests know.

# unmodified NAME WORDS [ARGUMENT...]: a probe whose kernel lacks the noxs note.
unmodified() {
	probe "$1" "$2" kernel="$GUESTS/plain" "${@:3}"
}

test_guest_is_asked_to_suspend_only_if_it_has_offered_to() {
	unmodified mute "nosuspend ready" --wait
	refused "has not yet announced that it can" chaos save --timeout 0.3 mute file
	refused "did not suspend within 0.3 s" chaos save --force --timeout 0.3 mute file

	unmodified shy ready --wait
	xenstore-rm "/local/domain/$(field shy id)/control/feature-suspend"
	refused "has not yet announced that it can" chaos migrate -s true shy nowhere
	chaos save --force shy file
	chaos restore --wait file
	chaos save shy file
}

test_guest_that_cannot_report_ready_outlives_the_wait() {
	local id

	refused "did not report ready within 0.3 s" unmodified slow "" --wait --timeout 0.3
	id=$(field slow id)
	chaos reboot slow
	eventually has_new_id slow "$id"

	refused "did not report ready within 0.3 s" probe late "" --wait --timeout 0.3
	is_gone late
}
