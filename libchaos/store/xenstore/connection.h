/* SPDX-License-Identifier: BSD-2-Clause */
/* Talking to xenstored over the host's link, from any thread. */
#ifndef STORE_XENSTORE_CONNECTION_H
#define STORE_XENSTORE_CONNECTION_H

#include "base/host.h"

#define XENSTORE_PATH_SIZE 160

/* Fails if xenstored is not running. The host's connection is made when it is first wanted. */
int xenstore_check(struct chaos_host *host, struct chaos_error *error);

struct xenstore_path {
	char text[XENSTORE_PATH_SIZE];
};

__attribute__((format(printf, 1, 2))) struct xenstore_path xenstore_path(const char *format, ...);

/* Copy a value, and return false if it is missing or does not fit. */
bool xenstore_read(struct chaos_host *host, const char *path, char *value, size_t size);
/* The names in a folder, which the caller frees as one. NULL with errno. */
char **xenstore_list(struct chaos_host *host, const char *path, unsigned int *count);

/* Have xenstored serve the domain's ring. -1 with errno. */
int xenstore_introduce(struct chaos_host *host, uint32_t domid, uint64_t gfn, uint32_t port);
/* After a suspend that is cancelled. Otherwise xenstored would not report the next shutdown. */
void xenstore_resume(struct chaos_host *host, uint32_t domid);

#endif
