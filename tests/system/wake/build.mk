# SPDX-License-Identifier: BSD-2-Clause
# On the counted clock, where Linux boots before a client's first timeout, and waiting is cheap.

.PHONY: test-wake
test-wake: system-test-files
	tests/system/run --clock counted --timeout 1800 -- tests/system/wake/*.sh
