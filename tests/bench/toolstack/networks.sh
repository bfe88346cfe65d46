# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# usage: networks.sh GUESTS
# Pooled creates through libchaos on a bridge and on a managed network: alone, and as guests mount up.
# shellcheck source=tests/bench/toolstack/host.sh
. "${BASH_SOURCE[0]%/*}/host.sh"

# Sample 0 fills the caches, and is not counted.
readonly ALONE=41 BRIDGED=$(($1 < 400 ? $1 : 400))

pool_add 2 $DAYTIME
creates -b bench0 -a $ADDRESS -s $IMAGE bridge-alone $ALONE $DAYTIME
pool_add 2 $DAYTIME "${MANAGED[@]}"
creates -m -s $IMAGE managed-alone $ALONE $DAYTIME "${MANAGED[@]}"

pool_add 2 $DAYTIME
on_bridge bridge 0 $BRIDGED -s $IMAGE
destroy_all
on_network managed "$1"
