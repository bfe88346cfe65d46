// SPDX-License-Identifier: GPL-2.0-only
/*
 * xenbus's watches. A watch fires when it is registered, and whenever any key
 * changes on its side, so a guest can only fire those on its own keys. Events
 * merge in nr_pending and take no memory.
 *
 * Drivers add and remove watches only from their callbacks, under `lock`, and
 * whoever made the call runs the pending ones afterwards.
 */
#include "backend.h"

#include <linux/module.h>
#include <linux/slab.h>

int register_xenbus_watch(struct xenbus_watch *watch)
{
	const char *key;
	struct noxs_backend *backend = noxs_store_resolve(watch->node, &key);

	if (!backend)
		return -ENOENT;
	lockdep_assert_held(&backend->lock);
	watch->nr_pending = 1;
	list_add_tail(&watch->list, &backend->watches);
	noxs_backend_put(backend);
	return 0;
}
EXPORT_SYMBOL_GPL(register_xenbus_watch);

void unregister_xenbus_watch(struct xenbus_watch *watch)
{
	list_del(&watch->list);
}
EXPORT_SYMBOL_GPL(unregister_xenbus_watch);

/* The caller frees watch->node after it has unregistered the watch. */
int xenbus_watch_pathfmt(struct xenbus_device *dev, struct xenbus_watch *watch,
			 bool (*will_handle)(struct xenbus_watch *, const char *, const char *),
			 void (*callback)(struct xenbus_watch *, const char *, const char *),
			 const char *pathfmt, ...)
{
	va_list arguments;
	int err;

	va_start(arguments, pathfmt);
	watch->node = kvasprintf(GFP_KERNEL, pathfmt, arguments);
	va_end(arguments);
	if (!watch->node)
		return -ENOMEM;
	watch->callback = callback;
	err = register_xenbus_watch(watch);
	if (err) {
		kfree(watch->node);
		watch->node = NULL;
	}
	return err;
}
EXPORT_SYMBOL_GPL(xenbus_watch_pathfmt);

void noxs_watches_mark(struct noxs_backend *backend, char side)
{
	struct xenbus_watch *watch;

	lockdep_assert_held(&backend->lock);
	list_for_each_entry(watch, &backend->watches, list) {
		if (watch->node[0] == side)
			watch->nr_pending = 1;
	}
}

static struct xenbus_watch *first_pending(struct noxs_backend *backend)
{
	struct xenbus_watch *watch;

	list_for_each_entry(watch, &backend->watches, list) {
		if (watch->nr_pending)
			return watch;
	}
	return NULL;
}

void noxs_watches_run(struct noxs_backend *backend)
{
	struct xenbus_watch *watch;

	lockdep_assert_held(&backend->lock);
	/* A callback may add or remove any watch, so start over after each. */
	while ((watch = first_pending(backend))) {
		watch->nr_pending = 0;
		watch->callback(watch, watch->node, NULL);
	}
}
