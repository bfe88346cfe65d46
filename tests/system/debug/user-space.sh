# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# By its name, this suite runs late. The harness looks for LeakSanitizer's reports.

test_the_daemons_end_without_a_leak() {
	grep -q __asan_init /usr/sbin/chaosd
	grep -q __asan_init /usr/sbin/xendevd
	daemon stop chaosd xendevd
	[[ ! -e /share/two-hosts.sh ]] || on peer daemon stop chaosd </dev/null
}
