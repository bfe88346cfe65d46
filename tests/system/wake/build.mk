# SPDX-License-Identifier: BSD-2-Clause
# On the counted clock, where Linux boots before a client's first timeout, and waiting is cheap.
# The suites with many Linux guests share this boot, as on the real clock their ticks swamp it.
# So does the console flood, which on the real clock is too slow to reach its budget.

.PHONY: test-wake
test-wake: system-test-files
	tests/system/run --clock counted --timeout 1800 -- tests/system/wake/*.sh \
		tests/system/linux/counted/*.sh tests/system/faults/hostile-console.sh
