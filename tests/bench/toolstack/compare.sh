# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# usage: compare.sh SECONDS
# Idle processes, containers and guests, each kind started one after the other. A sample's number is
# how many were running. It runs as root in Dom0, or without Xen, where each case ends with "-bare".
set -euo pipefail
# shellcheck source=tests/bench/toolstack/gauges.sh
. "${BASH_SOURCE[0]%/*}/gauges.sh"
# shellcheck source=tests/bench/toolstack/image.sh
. "${BASH_SOURCE[0]%/*}/image.sh"

# A kind stops at MOST, once its starts have taken SECONDS together, or when memory or disk runs short.
readonly MOST=1000 SPARE_KIB=262144 BUDGET_S=$1 SMALL_MIB=64
SUFFIX=$([[ -e /proc/xen ]] || echo -bare)
WORK=/var/tmp/chaos-compare.$$
readonly SUFFIX WORK NOOP=${EXAMPLES:-/usr/share/chaos/examples}/noop.cfg
readonly IDLE=(/bin/sleep 999999.27)

# Each start_KIND takes a name, and sets `start` to the command.
start_process() { start=(setsid --fork "${IDLE[@]}"); }
stop_process() { pkill -xf "${IDLE[*]}"; }

start_crun() { start=(crun --root "$WORK/crun" run --detach --bundle "$WORK" "$1"); }
stop_crun() {
	local name

	pkill -KILL -xf "${IDLE[*]}"
	for name in "$WORK"/crun/bench-*; do
		crun --root "$WORK/crun" delete --force "${name##*/}"
	done
}

start_docker() { start=(docker run --detach --name "$1" chaos-bench "${IDLE[@]}"); }
stop_docker() { docker ps --all --quiet --filter ancestor=chaos-bench | xargs -r docker rm --force; }

start_cold() { start=(chaos create --quiet --wait "$NOOP" "name=$1"); }
start_pooled() { start_cold "$1"; }
start_run() { start=(chaos run --detach --memory "${SMALL_MIB}m" --name "$1" chaos-bench "${IDLE[@]}"); }
start_run_pooled() { start_run "$1"; }
stop_chaos() {
	local names=(/run/chaos/names/bench-*)

	[[ ! -e ${names[0]} ]] || chaos destroy "${names[@]##*/}"
	nap 5 # until they have gone, also for xl
}
stop_cold() { stop_chaos; }
stop_pooled() { stop_chaos; }
stop_run() { stop_chaos; }
stop_run_pooled() { stop_chaos; }

start_xl() { start=(xl create --quiet "$NOOP" "name=\"$1\""); }
stop_xl() { xl list | awk '$1 ~ /^bench-/ { print $2 }' | xargs -rn 1 xl destroy; }

nap() {
	read -r -t "$1" <>"$WORK/silence" || :
}

# weigh CASE NUMBER: what Linux has cached is not counted.
weigh() {
	sync
	echo 3 >/proc/sys/vm/drop_caches
	gauges "$@"
}

# For ten more of any kind.
has_room() {
	local xen

	(($(awk '/^MemAvailable/ { print $2 }' /proc/meminfo) > SPARE_KIB)) || return
	(($(df --output=avail /var/lib | tail -n 1) > 2 * SPARE_KIB)) || return
	[[ ! $SUFFIX ]] || return 0
	read -r xen _ <<<"$(gauge 0)"
	((xen > SPARE_KIB + 10 * SMALL_MIB * 1024))
}

# time_start KIND NAME
time_start() {
	local start

	"start_$1" "$2"
	stopwatch 1 "${start[@]}" </dev/null 2>>"$WORK/log"
}

# compare KIND: one start before the first sample fills the caches, and one after each weighing is no sample.
compare() {
	local count=0 spent=0 weighed=0 us

	running=$1
	time_start "$1" bench-first >/dev/null
	weigh "$1$SUFFIX" 0
	while ((count < MOST && spent < BUDGET_S * 1000000)) && { ((count % 10)) || has_room; }; do
		us=$(time_start "$1" "bench-$count")
		((count == weighed)) || echo "start/$1$SUFFIX $count $us"
		count=$((count + 1)) spent=$((spent + us))
		nap 0.05 # for work that is left over
		[[ $count != @(50|100|200|500) ]] || weigh "$1$SUFFIX" $((weighed = count))
	done
	((count == weighed)) || weigh "$1$SUFFIX" $count
	"stop_$1" >/dev/null
	running=''
}

make_bundle() {
	make_root "$WORK/rootfs" /usr/bin/sleep
	crun spec --bundle "$WORK"
	jq '.process += { terminal: false, args: $ARGS.positional }' "$WORK/config.json" --args "${IDLE[@]}" >"$WORK/spec"
	mv "$WORK/spec" "$WORK/config.json"
}

# The lab has no systemd to do this.
start_daemons() {
	[[ ! -d /run/systemd/system ]] || return 0
	daemon start containerd
	dockerd --containerd /run/containerd/containerd.sock &>"$WORK/docker.log" &
	until docker version &>/dev/null; do
		kill -0 $! || { tail "$WORK/docker.log" >&2 && return 1; }
		nap 1
	done
}

# Each line is "# WHAT: TEXT".
describe_machine() {
	local where=Dom0

	[[ ! $SUFFIX ]] || where='Without Xen'
	echo "# Processor: $(sed -n '/^model name/ { s/.*: //p; q }' /proc/cpuinfo)"
	echo "# $where: Linux $(uname -r), $(nproc) CPUs, $(awk '/^MemTotal/ { print int($2 / 1024) }' /proc/meminfo) MiB"
	echo "# crun: $(crun --version | sed -n '1s/.* //p')"
	echo "# Docker: $(docker --version | cut -d ' ' -f 3 | tr -d ,)"
	[[ ! $SUFFIX ]] || return 0
	echo "# chaos: $(chaos --version | cut -d ' ' -f 2)"
	xl info | sed -n 's/^\(nr_cpus\|total_memory\|xen_version\|xen_commandline\|xen_scheduler\) *: /# \1: /p'
}

check_host() {
	local tool

	for tool in crun docker jq umoci; do
		command -v $tool >/dev/null || { echo "the comparison needs $tool" >&2 && return 1; }
	done
	[[ $SUFFIX || $(chaos list --json | jq length) == 1 ]] || { echo "the comparison needs a host with no guest" >&2 && return 1; }
}

clean_up() {
	local status=$?

	set +e
	((status == 0)) || tail "$WORK/log" >&2
	[[ ! $running ]] || "stop_$running"
	docker image rm chaos-bench
	[[ $SUFFIX ]] || {
		chaos pool remove "$NOOP" 2>/dev/null
		chaos pool remove "$WORK/run.cfg" 2>/dev/null
		chaos image remove chaos-bench
	}
	rm -r "$WORK"
} >&2

check_host
running=''
trap clean_up EXIT
mkdir "$WORK"
mkfifo "$WORK/silence"
mountpoint -q /sys/fs/cgroup || mount -t cgroup2 none /sys/fs/cgroup
describe_machine
make_bundle
if [[ ! $SUFFIX ]]; then
	import_root "$WORK/rootfs"
	echo "image = 'chaos-bench'; memory = $SMALL_MIB" >"$WORK/run.cfg"
	chaos pool add "$WORK/run.cfg" 2
	compare run_pooled
	chaos pool remove "$WORK/run.cfg"
	compare run
	compare xl
	compare cold
	chaos pool add "$NOOP" 2
	compare pooled
	chaos pool remove "$NOOP"
fi
compare process
compare crun
start_daemons
docker import "$WORK/rootfs.tar" chaos-bench >&2
compare docker
