# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if the compute service needed noxs.

# shellcheck source=tests/system/compute.sh
. /share/compute.sh

test_compute_works_on_stock_xen() {
	compute_start --vms 1 --pool 1 --time-ms 60000
	post /run 'print(6 * 7)'
	ended_with '42\n' 0 null
	post '/run?time_ms=100' 'while True: pass'
	ended_with '' null '"time"'
	compute_stop
}
