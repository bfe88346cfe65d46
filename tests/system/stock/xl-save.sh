# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if the unikernels could be saved only by chaos.

# Only in test-all.

xl_guest_is_ready() {
	same "$(xenstore-read "/local/domain/$(xl domid "$1")/data/ready")" 1
}

test_keeper_survives_xl_save_and_restore() {
	local numbers

	keeper_config >keeper.cfg
	xl create -q keeper.cfg
	eventually xl_guest_is_ready keeper
	keeper_connect
	keeper_answers 1 0
	xl save keeper saved
	xl restore saved
	keeper_answers 2 1
	xl_guest_is_ready keeper
	numbers=$KEEPER_RANDOM

	# xl gives no seed. Without a fresh key, this copy would draw some of the same numbers.
	keeper_hang_up
	xl destroy keeper
	xl restore saved
	eventually xl_guest_is_ready keeper
	keeper_connect
	keeper_answers 2 1
	lacks "$KEEPER_RANDOM" "${numbers:0:8}"
	lacks "$KEEPER_RANDOM" "${numbers:8}"
}
