# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Goes before latency.sh or density.sh. They run as root in the Dom0 of the lab or of a real
# host, on bridges of their own, and print samples as "MEASURE/CASE NUMBER VALUE".
set -euo pipefail

readonly EXAMPLES=${EXAMPLES:-/usr/share/chaos/examples}
readonly WORK=/run/chaos-bench
# Each bridge has a /20. The guest that is timed alone has the last address of the first.
readonly SUBNETS=(198.19.{128,144,160,176,192}) ADDRESS=198.19.143.254 MAC=00:16:3e:00:00:02
readonly DAYTIME=$WORK/daytime.cfg NOOP=$WORK/noop.cfg
readonly NEIGHBOURS=/proc/sys/net/ipv4/neigh/default/gc_thresh
# shellcheck disable=SC2034 # enum chaos_shell
readonly COLD=0 FLAVOUR=1 IMAGE=2

destroy_all() {
	local names=(/run/chaos/names/bench-*)

	[[ ! -e ${names[0]} ]] || chaos destroy "${names[@]##*/}"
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
	local n

	set +e
	pkill -CONT -x xenconsoled
	pool_remove
	destroy_all
	[[ ! $peer ]] || sh $WORK/via-chaos peer chaos destroy bench-one 2>/dev/null
	xl list | awk '$1 ~ /^bench-/ { print $2 }' | xargs -rn 1 xl destroy
	[[ ! $peer ]] || { kill "$peer" && wait "$peer"; }
	for n in "${!SUBNETS[@]}"; do
		ip link delete "bench$n"
	done
	echo "${thresholds[0]}" >${NEIGHBOURS}2
	echo "${thresholds[1]}" >${NEIGHBOURS}3
	rm -r $WORK
}

set_up() {
	local n

	if [[ $(chaos list --json | jq length) != 1 || $(chaos pool list --json | jq length) != 0 ]] ||
		compgen -G '/sys/class/net/bench[0-9]' >/dev/null; then
		echo "the benchmarks need a host with no guest, no pool and no interface benchN" >&2
		return 1
	fi
	mkdir $WORK
	pool=() peer='' thresholds=("$(<${NEIGHBOURS}2)" "$(<${NEIGHBOURS}3)")
	trap clean_up EXIT
	echo 16384 | tee ${NEIGHBOURS}2 >${NEIGHBOURS}3
	for n in "${!SUBNETS[@]}"; do
		ip link add "bench$n" address "02:00:c6:13:00:0$n" type bridge forward_delay 0 mcast_snooping 0
		echo 1 >"/proc/sys/net/ipv4/conf/bench$n/arp_accept"
		ip address add "${SUBNETS[n]}.1/20" dev "bench$n"
		ip link set "bench$n" up
	done
	# This keeps ARP's retries out of the times.
	ip neighbour replace $ADDRESS lladdr $MAC dev bench0 nud permanent
	sed "s/bridge=xenbr0/bridge=bench0,mac=$MAC/; s,ip=[0-9./]*,ip=$ADDRESS/20,; /^name/s/daytime/bench-one/" \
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
