# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Each operation on a host with no other guest. Sample 0 fills the caches, and is not counted.
# shellcheck source=tests/bench/toolstack/host.sh
. "${BASH_SOURCE[0]%/*}/host.sh"

# xl is slow to emulate, and varies little. A 99th percentile needs a hundred samples.
readonly FEW=4 SOME=12 MANY=101 BURST=100 BURST_POOL=16

# The arguments are those of `creates`.
daytime() {
	creates -b bench0 -a $ADDRESS "$@"
}

# breakdown CASE [KEY=VALUE...]
breakdown() {
	local round step ms

	for ((round = 0; round < FEW; round++)); do
		sleep 0.3
		chaos create -v --wait $DAYTIME "${@:2}" 2>$WORK/steps
		while read -r step ms _; do
			echo "step-$step/$1 $round $((10#${ms/./}))"
		done <$WORK/steps
		chaos destroy bench-one
	done
}

# cpu_ns PROCESS: what its threads have used so far.
cpu_ns() {
	local pid

	for pid in $(pgrep -x "$1"); do
		cat "/proc/$pid/task/"*/schedstat
	done | awk '{ sum += $1 } END { printf "%.0f\n", sum }'
}

# Who in Dom0 works for a cold create on XenStore. xenwatch and xenbus run the stock netback.
xenstore_profile() {
	local processes=(oxenstored xenconsoled xenwatch xenbus xendevd chaosd) process round
	local -A before

	for ((round = 0; round < FEW; round++)); do
		sleep 0.3
		for process in "${processes[@]}"; do
			before[$process]=$(cpu_ns "$process")
		done
		answered chaos create -q $DAYTIME store=xenstore >/dev/null
		for process in "${processes[@]}"; do
			echo "cpu/$process $round $((($(cpu_ns "$process") - ${before[$process]}) / 1000))"
		done
		chaos destroy bench-one
	done
	# xl needs xenconsoled, and chaos does not.
	pkill -STOP -x xenconsoled
	daytime -c chaos -s $COLD xenstore-alone $SOME $DAYTIME store=xenstore
	pkill -CONT -x xenconsoled
}

# saves CASE COUNT TOOLSTACK [KEY=VALUE...]
saves() {
	local round

	answered "$3" create -q $DAYTIME "${@:4}" >/dev/null
	for ((round = 0; round < $2; round++)); do
		save_and_restore "$1" $round "$3"
	done
	"$3" destroy bench-one
}

# migrations CASE COUNT TOOLSTACK [OPTION...]
migrations() {
	local round

	for ((round = 0; round < $2; round++)); do
		answered "$3" create -q $DAYTIME >/dev/null
		migrate "$1" $round "${@:3}"
	done
}

# burst CASE CONFIG [OPTION...]: creates with no pause, and more of them than the pool holds.
burst() {
	pool_add $BURST_POOL "$2"
	creates -p 0 -k 0 "${@:3}" "$1" $BURST "$2"
	destroy_all
}

echo "memory/before 0 $(gauge 0 | cut -d ' ' -f 1)"
timed start/empty 1 $MANY empty

daytime -c xl xl $FEW $DAYTIME
creates -c xl noop-xl $FEW $NOOP
saves xl 3 xl
migrations xl 2 xl

daytime -c chaos -s $COLD xenstore-cold $SOME $DAYTIME store=xenstore
breakdown xenstore-cold store=xenstore
xenstore_profile
saves xenstore-cold $FEW chaos store=xenstore
pool_add 2 $DAYTIME store=xenstore
daytime -c chaos -s $IMAGE xenstore-pooled $SOME $DAYTIME store=xenstore
breakdown xenstore-pooled store=xenstore

pool_remove
daytime -c chaos -s $COLD cold $MANY $DAYTIME
breakdown cold
saves cold $SOME chaos
migrations cold $SOME chaos --live
pool_add 2 $DAYTIME kernel=
daytime -c chaos -s $FLAVOUR flavour $SOME $DAYTIME

pool_add 2 $DAYTIME
daytime -c chaos -s $IMAGE pooled $MANY $DAYTIME
daytime -s $IMAGE library $MANY $DAYTIME
breakdown pooled
saves pooled $SOME chaos
pool_add 2 $NOOP
creates -s $IMAGE noop $MANY $NOOP

burst noop-burst $NOOP
burst burst $DAYTIME -b bench0 -a $SUBNET.2
pool_remove
echo "memory/after 0 $(gauge 1 | cut -d ' ' -f 1)"
