# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a guest lost its memory, its connections or its identity on the way.

# shellcheck source=tests/system/peer/shared/two-hosts.sh
. /share/two-hosts.sh

# there_and_back OPTION...
there_and_back() {
	local uuid

	uuid=$(field keeper uuid)
	keeper_answers 1 0
	chaos migrate "$@" keeper peer
	is keeper absent
	keeper_answers 2 1
	on peer chaos migrate "$@" keeper lab
	keeper_answers 3 2
	has keeper uuid "$uuid"
	on_peer eventually host_is_clean
}

test_unikernel_goes_there_and_back() {
	keeper
	there_and_back
}

test_busy_unikernel_goes_there_and_back_live() {
	keeper dirty
	there_and_back --live
}

test_unikernel_goes_there_and_back_through_a_command() {
	keeper
	there_and_back -s on
}
