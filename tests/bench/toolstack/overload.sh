# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# chaos-compute, with its default options, as programs come faster than it can run them. A sample's case
# is the load in per cent of what it can, and its number the request's.
# shellcheck source=tests/bench/toolstack/host.sh
. "${BASH_SOURCE[0]%/*}/host.sh"

readonly PORT=8471 ROUNDS=20000 REQUESTS=500

read -r line < <(exec chaos-compute --instance bench --listen 127.0.0.1:$PORT 2>&1)
service=$!
trap 'set +e; kill $service; wait $service; clean_up' EXIT
[[ $line == *listening* ]] || { echo "$line" >&2 && exit 1; }

# Requests that come far too fast keep it busy, so the time for each one served is what it can.
each=$(post-steadily $PORT $REQUESTS 4000 $ROUNDS | awk '/^served/ { n++ } /^took/ { print int($3 / n) }')
for load in 80 106 200; do
	sleep 2
	echo "interval/load-$load 0 $((each * 100 / load))"
	post-steadily $PORT $REQUESTS $((each * 100 / load)) $ROUNDS | sed "s, ,/load-$load ,"
done
