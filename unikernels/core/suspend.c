// SPDX-License-Identifier: BSD-2-Clause
#include "core/suspend.h"

#include "core/console.h"
#include "core/copy.h"
#include "core/event.h"
#include "core/platform.h"
#include "core/random.h"
#include "store/store.h"
#include "store/sysctl.h"

static struct hook *stop_hooks, *cancel_hooks, *fork_hooks, *resume_hooks;

void suspend_on_stop(struct hook *stopping, struct hook *cancelled)
{
	hook_add(&stop_hooks, stopping);
	hook_add(&cancel_hooks, cancelled);
}

void suspend_on_resume(struct hook *hook)
{
	hook_add(&resume_hooks, hook);
}

void suspend_on_fork(struct hook *hook)
{
	hook_add(&fork_hooks, hook);
}

static void resume(uint64_t stopped_at)
{
	bool is_child = copy_resume();

	clock_resume(stopped_at);
	event_resume();
	console_resume();
	random_resume();
	store_init();
	sysctl_init();
	if (is_child)
		hooks_run(fork_hooks);
	hooks_run(resume_hooks);
	sysctl_resume();
}

void suspend_guest(void)
{
	uint64_t now;

	/* A new domain starts with an empty console ring. */
	if (!store_is_noxs())
		console_drain();
	hooks_run(stop_hooks);
	store_suspend();
	now = clock_now();
	if (platform_suspend()) {
		resume(now);
	} else {
		copy_resume();
		store_cancel_suspend();
		hooks_run(cancel_hooks);
	}
}
