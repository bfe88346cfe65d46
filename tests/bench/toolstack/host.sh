# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Goes before each other script of this directory. They run as root in the Dom0 of the lab or of a
# real host, on a bridge of their own and on the network "default", and change no setting. They
# print samples as "MEASURE/CASE NUMBER VALUE".
set -euo pipefail

readonly EXAMPLES=${EXAMPLES:-/usr/share/chaos/examples}
readonly WORK=/run/chaos-bench
# The bridge has a /20. The guest that is timed alone has its last address.
readonly SUBNET=198.19.128 ADDRESS=198.19.143.254
readonly DAYTIME=$WORK/daytime.cfg NOOP=$WORK/noop.cfg
# shellcheck disable=SC2034 # Overrides for $DAYTIME.
readonly MANAGED=(extra= vif=network=default)
# shellcheck disable=SC2034 # enum chaos_shell
readonly COLD=0 FLAVOUR=1 IMAGE=2

destroy_all() {
	local names=(/run/chaos/names/bench-*)

	[[ ! -e ${names[0]} ]] || printf '%s\n' "${names[@]##*/}" | xargs chaos destroy
}

# pool_add COUNT CONFIG [KEY=VALUE...]: in place of the last one.
pool_add() {
	pool_remove
	pool=("${@:2}")
	chaos pool add "$2" "$1" "${@:3}"
}

pool_remove() {
	((${#pool[@]} == 0)) || chaos pool remove "${pool[@]}"
	pool=()
}

clean_up() {
	set +e
	pkill -CONT -x xenconsoled
	pool_remove
	destroy_all
	[[ ! $peer ]] || sh $WORK/via-chaos peer chaos destroy bench-one 2>/dev/null
	xl list | awk '$1 ~ /^bench-/ { print $2 }' | xargs -rn 1 xl destroy
	[[ ! $peer ]] || { kill "$peer" && wait "$peer"; }
	ip link delete bench0
	rm -r $WORK
}

set_up() {
	if [[ $(chaos list --json | jq length) != 1 || $(chaos pool list --json | jq length) != 0 ]] ||
		[[ -e /sys/class/net/bench0 ]]; then
		echo "the benchmarks need a host with no guest, no pool and no interface bench0" >&2
		return 1
	fi
	mkdir $WORK
	pool=() store=() peer=''
	trap clean_up EXIT
	# As chaos-bridge.service makes xenbr0.
	ip link add bench0 up address 02:00:c6:13:00:00 type bridge forward_delay 0 mcast_snooping 0
	ip address add $SUBNET.1/20 dev bench0
	sed "s/xenbr0/bench0/; s/ip=[0-9.]*/ip=$ADDRESS/; s,/16,/20,; /^name/s/daytime/bench-one/" \
		"$EXAMPLES/daytime.cfg" >$DAYTIME
	cp "$EXAMPLES/noop.cfg" $NOOP
	# Writing the files of a host that has just booted would get into the times.
	sync
}

# Two hosts cannot share a counted clock. So a guest migrates to a second chaosd on this one,
# which has its own records, and under xl to the same xl.
start_peer() {
	mkdir -p $WORK/run $WORK/logs
	ln /run/chaos/xendevd.lock $WORK/run
	printf '%s\n' 'incoming_kernels = [ "/" ]' 'incoming_bridges = [ "bench0" ]' >$WORK/peer.conf
	read -r < <(exec unshare --mount sh -c "mount --bind $WORK/run /run/chaos &&
		mount --bind $WORK/logs /var/log/chaos &&
		exec chaosd --config $WORK/peer.conf --ready-fd 3 3>&1 >$WORK/peer.log 2>&1")
	peer=$!
	printf '%s\n' '#!/bin/sh' "shift && exec nsenter -m -t $peer \"\$@\"" >$WORK/via-chaos
	printf '%s\n' '#!/bin/sh' "shift && exec nsenter -m -t $$ \"\$@\"" >$WORK/via-xl
}

# timed SAMPLE NUMBER COUNT COMMAND...
timed() {
	local us

	for us in $(stopwatch "${@:3}" 2>$WORK/log || echo failed); do
		[[ $us != failed ]] || { cat $WORK/log >&2; return 1; }
		echo "$1 $2 $us"
	done
}

# answered TOOLSTACK VERB ARGUMENT...: the microseconds until the lone guest answers.
answered() {
	local output

	sleep 0.3 # for work left over from the last step
	output=$(first-answer bench0 $ADDRESS "$@" 2>$WORK/log) || { cat $WORK/log >&2; return 1; }
	output=${output##*$'\n'}
	echo "${output%% *}"
}

# on_bridge CASE FIRST COUNT [OPTION...]: add that many guests, with the overrides in `store`.
# The options are those of `creates`.
on_bridge() {
	creates -p 25 -b bench0 -a $SUBNET.2 -k "$2" "${@:4}" "$1" "$3" $DAYTIME "${store[@]}"
}

# on_network CASE COUNT: as many from a pool, on the network "default".
on_network() {
	pool_add 2 $DAYTIME "${MANAGED[@]}"
	creates -p 25 -m -k 0 -s $IMAGE "$1" "$2" $DAYTIME "${MANAGED[@]}"
}

# save_and_restore CASE NUMBER TOOLSTACK: of the lone guest.
save_and_restore() {
	local us

	sleep 0.3
	timed "save/$1" "$2" 1 "$3" save bench-one $WORK/saved
	us=$(answered "$3" restore $WORK/saved)
	echo "restore/$1 $2 $us"
	rm $WORK/saved
}

# migrate CASE NUMBER TOOLSTACK [OPTION...]: the lone guest, which must then answer, and is destroyed.
migrate() {
	local time

	sleep 0.3
	timed "migrate/$1" "$2" 1 "$3" migrate -s "sh $WORK/via-$3" "${@:4}" bench-one peer
	read -r -t 60 time </dev/tcp/$ADDRESS/13
	[[ $time ]]
	sh "$WORK/via-$3" peer "$3" destroy bench-one
}

set_up
start_peer
