# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Running the guest that uses conduits. guests/talker.c says what its words do.

# talker NAME WORDS [KEY=VALUE...]
talker() {
	chaos create --wait "$NOOP" "name=$1" "kernel=$GUESTS/talker" memory=2 "extra=$2" "${@:3}"
}

# echoes CONDUIT
echoes() {
	same "$(call "$1" "${PATIENCE}000" 100)" $'open\n100 bytes came back intact'
}
