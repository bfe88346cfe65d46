# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if TSan found a race in libchaos or a daemon. The harness looks for its reports.

# shellcheck source=tests/system/guard.sh
. /share/guard.sh

work_in_threads() {
	local rival

	churn 4 3 "$NOOP" 'vif=[""]' >/dev/null
	for rival in boot reboot save; do
		race $rival 4 "${SUBJECT[@]}"
	done
}

test_threads_with_chaosd_and_without() {
	cp -R /share/thread .
	PATH=$PWD/thread:$PATH
	daemon restart xendevd chaosd
	guard
	chaos pool add "$NOOP" 2 'vif=[""]'
	work_in_threads
	chaos pool remove "$NOOP" 'vif=[""]'
	daemon stop chaosd
	churn 4 3 "$NOOP" 'vif=[""]' >/dev/null
	race save 4 "${SUBJECT[@]}"
	daemon start chaosd
	unharmed
	daemon stop chaosd xendevd
}
