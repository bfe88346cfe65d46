/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A connection to xenstored that says only that something has changed. libxenstore's watches
 * cost a thread each, and its static build, which the command has, cannot be polled.
 */
#ifndef STORE_XENSTORE_WATCHER_H
#define STORE_XENSTORE_WATCHER_H

#include <stdbool.h>

/*
 * The watcher is from xenstore_socket(). The watch fires once at first, so a change before it
 * took hold is not missed. Returns -1 and sets errno.
 */
int watcher_add(int watcher, const char *path);

/* Wait for a watch to fire, and take what has come. False if it is sure that none has. */
bool watcher_await(int watcher, int timeout_ms);

#endif
