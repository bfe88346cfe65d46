// SPDX-License-Identifier: BSD-2-Clause
/* Stopping the timers that keep waking an idle guest, unless its command line has set them. */
#include <string.h>

#include "init.h"

#define CLOCKS "/sys/devices/system/clocksource/clocksource0"

void idle_quieten(void)
{
	char line[4096], clock[16];

	read_file("/proc/cmdline", line, sizeof(line));
	if (!strstr(line, "stat_interval="))
		write_file("/proc/sys/vm/stat_interval", "30");
	if (strstr(line, "tsc="))
		return;
	/* Linux checks the TSC twice a second for as long as it could switch to it. */
	read_file(CLOCKS "/current_clocksource", clock, sizeof(clock));
	if (!strcmp(clock, "xen\n"))
		write_file(CLOCKS "/unbind_clocksource", "tsc");
}
