/* SPDX-License-Identifier: BSD-2-Clause */
/* A list of functions to call when something happens. */
#ifndef CORE_HOOK_H
#define CORE_HOOK_H

struct hook {
	void (*run)(void);
	struct hook *next;
};

/* Hooks run in the order of their adding. Adding one again does nothing. */
static inline void hook_add(struct hook **list, struct hook *hook)
{
	while (*list && *list != hook)
		list = &(*list)->next;
	*list = hook;
}

static inline void hooks_run(const struct hook *list)
{
	for (; list; list = list->next)
		list->run();
}

#endif /* CORE_HOOK_H */
