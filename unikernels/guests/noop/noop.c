// SPDX-License-Identifier: BSD-2-Clause
/* The least that a guest can do: report ready, and sleep. */
#include "core/console.h"
#include "core/platform.h"
#include "store/sysctl.h"

void guest_main(void)
{
	sysctl_report_ready();
	console_line("noop: ready");
}
