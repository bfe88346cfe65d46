# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# usage: noops.sh COUNT
# As many guests that do nothing. A sample's number is how many were running. It is for the lab,
# as it leaves them there.
# shellcheck source=tests/bench/toolstack/upkeep.sh
. "${BASH_SOURCE[0]%/*}/upkeep.sh"

readonly COUNT=$1 STEP=$(($1 / 10))

pool_add 2 $NOOP
gauges noop 0
for ((n = STEP; n <= COUNT; n += STEP)); do
	creates -p 25 -k $((n - STEP)) -s $IMAGE noop $STEP $NOOP
	if ((n == STEP || n == COUNT)); then
		upkeep noop $n
	else
		gauges noop $n
	fi
done
echo "running/noop $COUNT $(chaos list | grep -c '^bench-.* -b---- ')"
# Xen would scrub their pages, and so a sparse lab would need all of its memory.
trap - EXIT
