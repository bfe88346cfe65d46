/* SPDX-License-Identifier: BSD-2-Clause */
/* Talking to xenstored over the host's link, from any thread. */
#ifndef STORE_XENSTORE_CONNECTION_H
#define STORE_XENSTORE_CONNECTION_H

#include <pthread.h>
#include <stdbool.h>

#include "base/host.h"
#include "chaos.h"
#include "store/xenstore/link.h"

#define XENSTORE_PATH_SIZE 160

struct xenstore_client {
	pthread_mutex_t lock;
	struct xenstore_link link;

	/* What foreign.c knows of other toolstacks' guests. */
	struct foreign_guests {
		pthread_mutex_t lock;
		struct xenstore_link link;
		struct foreign_guest *guests;
		size_t count;
		bool is_current; /* for as long as the watch lasts */
		bool has_watch;
		uint32_t watch_closings; /* of the link, when the watch was made */
	} foreign;
};

/* It connects to nothing yet. */
struct xenstore_client *xenstore_client_new(void);
void xenstore_client_free(struct xenstore_client *client);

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
