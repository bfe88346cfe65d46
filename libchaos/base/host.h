/* SPDX-License-Identifier: BSD-2-Clause */
/* The handles that every operation needs. */
#ifndef BASE_HOST_H
#define BASE_HOST_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/queue.h>
#include <xenctrl.h>
#include <xenforeignmemory.h>

#include "chaos.h"
#include "xen/logger.h"
#include "store/xenstore/link.h"

struct pv_job;

/* What store/xenstore/foreign.c knows of other toolstacks' guests. */
struct foreign_guests {
	pthread_mutex_t lock;
	struct xenstore_link link;
	struct foreign_guest *guests;
	size_t count;
	bool is_current; /* for as long as the watch lasts */
	bool has_watch;
	uint32_t watch_closings; /* of the link, when the watch was made */
};

struct chaos_host {
	xentoollog_logger logger;
	xc_interface *xen;
	xenforeignmemory_handle *memory; /* belongs to `xen` */
	int noxs; /* /dev/xen/noxs, or -1 on a host without it */
	int run; /* the folder of records and locks */
	int logs; /* the folder of console logs */

	/* In place of pv_restore_here(), for a program that may start processes. Or NULL. */
	void (*pv_restore_apart)(int fd, struct pv_job *job);
	/* Called when a log begins to lose output, with an errno. Or NULL. */
	void (*on_output_lost)(const char *guest, int cause);

	/* In chaosd, what room_take_from_shells() does. Other processes ask chaosd. */
	bool (*yield_shells)(void *pools, uint64_t pages, uint64_t nodes);
	void *pools;

	pthread_mutex_t xenstore_lock;
	struct xenstore_link xenstore;
	struct foreign_guests foreign;

	/* Kernels that were read before, the latest first. */
	pthread_mutex_t images_lock;
	pthread_cond_t image_loaded;
	TAILQ_HEAD(image_list, image) images;
	pthread_mutex_t unpack_lock; /* so that only one kernel at a time is in memory whole */
};

/* As chaos_host_open(), but it holds no module of ours and clears nothing away. */
struct chaos_host *host_open_for_consoles(struct chaos_error *error);

#endif
