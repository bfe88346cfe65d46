// SPDX-License-Identifier: BSD-2-Clause
/* A guest's life, from the end of the platform's set-up. */
#include "core/event.h"
#include "core/platform.h"
#include "store/store.h"
#include "store/sysctl.h"

void runtime_start(void)
{
	store_init();
	sysctl_init();
	guest_main();
	sysctl_announce();
	for (;;)
		event_dispatch(CLOCK_NEVER);
}
