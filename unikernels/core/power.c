// SPDX-License-Identifier: BSD-2-Clause
#include "core/power.h"

#include "core/console.h"
#include "core/platform.h"
#include "store/store.h"

void power_down(unsigned int reason)
{
	struct sched_shutdown op = { .reason = reason };

	/* A noxs toolstack reads the ring after the guest's end. xenconsoled may not. */
	if (!store_is_noxs())
		console_drain();
	for (;;)
		hypercall_op(__HYPERVISOR_sched_op, SCHEDOP_shutdown, &op);
}

void panic(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	console_vline(format, &arguments);
	va_end(arguments);
	power_down(SHUTDOWN_crash);
}
