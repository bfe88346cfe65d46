# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Each new client sends one ping, for which chaos-wake starts a guest of its own, from a pool of 16.
# It destroys that after two idle seconds. A sample's number is how many clients come in a second.
# shellcheck source=tests/bench/toolstack/host.sh
. "${BASH_SOURCE[0]%/*}/host.sh"

readonly CLIENTS=200

chaos net add bench 198.19.160.0/24
mkdir $WORK/services
for ((n = 2; n < CLIENTS + 2; n++)); do
	printf '%s\n' "$(<$DAYTIME)" "name = 'bench-$n'; extra = ''; vif = [ 'network=bench,ip=198.19.160.$n' ]" \
		>$WORK/services/$n.cfg
done
read -r line < <(exec chaos-wake --zone bench.test --listen 127.0.0.1:5353 --idle 2 --saves $WORK/saves $WORK/services 2>&1)
wake=$!
trap 'set +e; kill $wake; wait $wake; pool_remove; destroy_all; chaos net remove bench; clean_up' EXIT
[[ $line == *serving* ]] || { echo "$line" >&2 && exit 1; }
pool_add 16 $DAYTIME extra= vif=network=bench

for rate in 10 40 100 150 200; do
	echoes newcomers ping 198.19.160.2 $rate $CLIENTS 64
	while compgen -G '/run/chaos/names/bench-*' >/dev/null; do
		sleep 1
	done
	sleep 1
done
chaos pool list >&2
