# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# usage: density.sh quick|full
# Each operation as the guests mount up. A sample's number is how many were running.
# shellcheck source=tests/bench/toolstack/upkeep.sh
. "${BASH_SOURCE[0]%/*}/upkeep.sh"

if [[ $1 == full ]]; then
	readonly XL=30 XENSTORE=100 DAYTIMES=1000
else
	readonly XL=6 XENSTORE=20 DAYTIMES=100
fi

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

echo "memory/before 0 $(gauge 0 | cut -d ' ' -f 1)"
daytime_on_xl
daytime_on_xenstore
daytime_on_noxs
echo "memory/after 0 $(gauge 1 | cut -d ' ' -f 1)"
