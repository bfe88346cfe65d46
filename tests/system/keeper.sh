# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Talking to the keeper, a guest whose answers show whether a save or a migration lost anything.

readonly KEEPER_ADDRESS=198.18.0.7

# keeper_config [WORD...]: print a config that both chaos and xl can start.
keeper_config() {
	printf '%s\n' 'name = "keeper"' 'type = "pvh"' "kernel = \"$GUESTS/keeper\"" 'memory = 2' \
		'vcpus = 1' 'vif = [ "bridge=xenbr0" ]' "extra = \"ip=$KEEPER_ADDRESS/16 $*\""
}

# keeper [WORDS [ARGUMENT...]]: create the guest "keeper" from ./keeper.cfg, and connect to it.
keeper() {
	keeper_config "${1:-}" >keeper.cfg
	chaos create --wait keeper.cfg "${@:2}" && keeper_connect
}

# keeper_bake [ARGUMENT...]: make the image "k" from ./keeper.cfg, and ./copy.cfg for a copy.
keeper_bake() {
	keeper_config >keeper.cfg
	printf '%s\n' 'name = "keeper"' 'baked = "k"' >copy.cfg
	chaos bake keeper.cfg k "$@"
}

# Open the connection that keeper_ask uses, in place of any earlier one.
keeper_connect() {
	keeper_hang_up
	exec {KEEPER_FD}<>"/dev/tcp/$KEEPER_ADDRESS/7"
}

keeper_hang_up() {
	[[ -z ${KEEPER_FD:-} ]] || exec {KEEPER_FD}>&-
	KEEPER_FD=
}

# Send a line, and set KEEPER_COUNT, _TIME, _RANDOM, _RESUMES and _INTACT from the answer.
keeper_ask() {
	echo >&"$KEEPER_FD"
	# shellcheck disable=SC2034 # The suites use KEEPER_RANDOM.
	read -r -t "$PATIENCE" -u "$KEEPER_FD" \
		KEEPER_COUNT KEEPER_TIME KEEPER_RANDOM KEEPER_RESUMES KEEPER_INTACT ||
		fail "the keeper does not answer"
}

# keeper_answers COUNT RESUMES: the next answer has those, the right time and an intact pattern.
keeper_answers() {
	local before=$EPOCHSECONDS

	keeper_ask || return
	same "$KEEPER_COUNT $KEEPER_RESUMES $KEEPER_INTACT" "$1 $2 intact" || return
	# Xen's wall clock and Dom0's are set apart, to the second.
	((KEEPER_TIME >= before - 2 && KEEPER_TIME <= EPOCHSECONDS + 2)) ||
		fail "the keeper's time is $KEEPER_TIME, between $before and $EPOCHSECONDS"
}
