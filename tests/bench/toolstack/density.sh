# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# usage: density.sh quick|full
# Each operation as the guests mount up. A sample's number is how many were running.
# shellcheck source=tests/bench/toolstack/host.sh
. "${BASH_SOURCE[0]%/*}/host.sh"

if [[ $1 == full ]]; then
	readonly XL=30 XENSTORE=100 DAYTIMES=1000 NOOPS=10000
else
	readonly XL=6 XENSTORE=20 DAYTIMES=100 NOOPS=200
fi
readonly IDLE_SECONDS=10

# gauges CASE NUMBER
gauges() {
	local xen dom0 cpu guests

	sleep 15 # until Dom0 has stopped probing the newest neighbours
	read -r xen dom0 cpu guests <<<"$(gauge $IDLE_SECONDS)"
	printf "%s/$1 $2 %s\n" xen-free "$xen" dom0-used "$dom0" dom0-cpu "$cpu" guests-cpu "$guests"
}

restart_chaosd() {
	if [[ -d /run/systemd/system ]]; then
		timed "$@" 1 systemctl restart chaosd
	else
		timed "$@" 1 daemon restart chaosd
	fi
}

# upkeep CASE NUMBER
upkeep() {
	gauges "$@"
	timed "list/$1" "$2" 3 chaos list
	timed "lookup/$1" "$2" 5 chaos domid "bench-$(($2 / 2))"
	restart_chaosd "restart/$1" "$2"
	pool_add 2 "${pool[@]}"
}

# moves NUMBER
moves() {
	answered chaos create -q $DAYTIME >/dev/null
	save_and_restore pooled "$1" chaos
	migrate pooled "$1" chaos --live
}

daytime_on_xl() {
	local n

	on_bridge xl 0 $XL -c xl
	for ((n = 0; n < XL; n++)); do
		xl destroy bench-$n
	done
}

daytime_on_xenstore() {
	store=(store=xenstore)
	on_bridge xenstore-cold 0 $XENSTORE -s $COLD
	destroy_all
	pool_add 2 $DAYTIME store=xenstore
	on_bridge xenstore-pooled 0 $XENSTORE -s $IMAGE
	pool_remove
	destroy_all
	store=()
}

daytime_on_noxs() {
	local n step=$((DAYTIMES / 4))

	on_bridge cold 0 $DAYTIMES -s $COLD
	destroy_all
	on_network managed $DAYTIMES
	destroy_all

	pool_add 2 $DAYTIME
	gauges pooled 0
	moves 0
	for ((n = step; n <= DAYTIMES; n += step)); do
		on_bridge pooled $((n - step)) $step -s $IMAGE
		moves $n
		((n == DAYTIMES)) || gauges pooled $n
	done
	upkeep pooled $DAYTIMES
	pool_remove
	destroy_all
}

noop_on_noxs() {
	local n step=$((NOOPS / 10))

	pool_add 2 $NOOP
	gauges noop 0
	for ((n = step; n <= NOOPS; n += step)); do
		creates -p 25 -k $((n - step)) -s $IMAGE noop $step $NOOP
		if ((n == step || n == NOOPS)); then
			upkeep noop $n
		else
			gauges noop $n
		fi
	done
	pool_remove
	destroy_all
}

echo "memory/before 0 $(gauge 0 | cut -d ' ' -f 1)"
daytime_on_xl
daytime_on_xenstore
daytime_on_noxs
noop_on_noxs
echo "memory/after 0 $(gauge 1 | cut -d ' ' -f 1)"
