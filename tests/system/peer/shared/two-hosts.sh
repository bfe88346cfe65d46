# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# What the suites of a boot with two hosts share. Both hosts source it from /share.

CONF=/etc/chaos/chaosd.conf

# on_peer FUNCTION [ARGUMENT...]: one of checks.sh or of this file.
on_peer() {
	# shellcheck disable=SC2016
	on peer bash -c 'shopt -s nullglob; PATH=/share/tools:$PATH
		. /share/checks.sh; . /share/two-hosts.sh; "$@"' bash "$@" </dev/null
}

# is GUEST running|paused|absent
is() {
	local pattern='"state": *"([a-z]*)"' state=absent

	[[ ! -e /run/chaos/names/$1 ]] || {
		[[ $(chaos list --json "$1") =~ $pattern ]] && state=${BASH_REMATCH[1]}
	}
	same "$HOSTNAME: ${state/blocked/running}" "$HOSTNAME: $2"
}

# configure LINE...: add to chaosd.conf until the test ends, and restart chaosd.
configure() {
	[[ -e $CONF.kept ]] || cp $CONF $CONF.kept
	printf '%s\n' "$@" >>$CONF
	daemon stop chaosd
	daemon start chaosd
}

restore_conf() {
	if [[ -e $CONF.kept ]]; then
		mv $CONF.kept $CONF
		daemon stop chaosd
	fi
	[[ -e /run/chaosd.pid ]] || daemon start chaosd
}

restore_peer() {
	local names=(/run/chaos/names/*) pool

	restore_conf
	tail -n 5 /var/log/chaosd.log
	: >/var/log/chaosd.log
	for pool in /run/chaos/pools/*; do
		chaos pool remove "$pool"
	done
	((${#names[@]} == 0)) || chaos destroy -- "${names[@]##*/}"
	eventually host_is_clean && sanitizers_are_silent
}

after_test() {
	ip link set eth2 up
	restore_conf
	on_peer restore_peer
}

# The keeper answers on its old connection, has missed no line, and has all its memory.
keeper_goes_on() {
	local wanted=$((${KEEPER_COUNT:-0} + 1))

	keeper_ask && same "$KEEPER_COUNT $KEEPER_INTACT" "$wanted intact"
}

# stays CAUSE ARGUMENT...: that migration fails, and the keeper runs here as before.
stays() {
	refused "$1" chaos migrate "${@:2}" && is keeper running && keeper_goes_on
}

signal_daemon() {
	kill "-$1" "$(<"/run/$2.pid")"
}

# What a leak would show in.
holdings() {
	local files=(/proc/"$(</run/chaosd.pid)"/fd/*)

	echo "$(resources), free pages $(census free-pages), chaosd's files ${#files[@]}"
}

holds() {
	same "$(holdings)" "$1"
}

has_another_id_than() {
	local id

	id=$(field "$1" id) && ((id != $2))
}

is_locked() {
	fails 1 flock -n "$1" true
}
