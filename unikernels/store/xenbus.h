/* SPDX-License-Identifier: BSD-2-Clause */
/* XenStore's wire protocol. Requests are served in order, so only a read waits for its reply. */
#ifndef STORE_XENBUS_H
#define STORE_XENBUS_H

#include "core/span.h"

/* False if the guest has no store. The handler runs from event_dispatch() after any watch fires. */
bool xenbus_init(void (*watch_handler)(void));

/* False if the key is missing or its value does not fit. */
bool xenbus_read(const char *directory, const char *key, char *value, size_t size);

/* The key's children, each with a NUL, good until the next call here. Empty if it is missing. */
struct span xenbus_list(const char *directory, const char *key);

void xenbus_write(const char *directory, const char *key, const char *value);

/* Without a key, all of the directory is watched. */
void xenbus_watch(const char *directory, const char *key);
void xenbus_unwatch(const char *directory, const char *key);

#endif /* STORE_XENBUS_H */
