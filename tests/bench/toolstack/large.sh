# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# A daytime guest of 2 GiB, and pooled creates beside the work on it. Dom0 needs 3 GiB, as xl saves
# every page. Each step starts on an idle host, so no sample pays for the one before it.
# shellcheck source=tests/bench/toolstack/host.sh
. "${BASH_SOURCE[0]%/*}/host.sh"

readonly MIB=2048
readonly OTHER=("$DAYTIME" name=bench-large "extra=ip=$SUBNET.2/20" "memory=$MIB")
readonly SAVED=$WORK/files/saved

# Xen scrubs freed pages when it is idle.
rest() {
	sleep 2
}

# life TOOLSTACK NUMBER
life() {
	local us

	timed "create/large-$1" "$2" 1 "$1" create -q $DAYTIME memory=$MIB
	rest
	timed "save/large-$1" "$2" 1 "$1" save bench-one $SAVED
	rest
	us=$(answered "$1" restore $SAVED)
	echo "restore/large-$1 $2 $us"
	rm $SAVED
	rest
	timed "destroy/large-$1" "$2" 1 "$1" destroy bench-one
	rest
}

# again TOOLSTACK: a destroy, and at once a create that needs its memory.
again() {
	"$1" create -q $DAYTIME memory=$MIB
	rest
	timed "again/large-$1" 0 1 sh -c "$1 destroy bench-one && $1 create -q $DAYTIME memory=$MIB"
	"$1" destroy bench-one
	rest
}

# beside CASE COMMAND...: pooled creates for as long as that and what it leaves to chaosd go on.
beside() {
	creates -b bench0 -a $ADDRESS -s $IMAGE -p 5 -w "${*:2}" "beside-$1" 1000 $DAYTIME
	rest
}

mkdir $WORK/files
mount -t tmpfs -o size=$((MIB + 128))M bench $WORK/files
trap 'umount $WORK/files; chaos baked remove bench-large 2>/dev/null || true; clean_up' EXIT

life xl 0
again xl
for round in 0 1 2; do
	life chaos $round
done
again chaos

pool_add 2 $DAYTIME
creates -b bench0 -a $ADDRESS -s $IMAGE -p 5 beside-nothing 21 $DAYTIME
for round in 0 1 2; do
	beside create chaos create -q "${OTHER[@]}"
	beside save chaos save bench-large $SAVED
	beside restore chaos restore $SAVED
	beside destroy chaos destroy bench-large
done
beside bake chaos bake "${OTHER[0]}" bench-large "${OTHER[@]:1}"
