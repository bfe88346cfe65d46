/* SPDX-License-Identifier: BSD-2-Clause */
/* The handles that every operation needs. */
#ifndef HOST_H
#define HOST_H

#include <pthread.h>
#include <stdbool.h>
#include <sys/queue.h>
#include <xenctrl.h>
#include <xenforeignmemory.h>

#include "chaos.h"
#include "domain/logger.h"

struct pv_job;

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

	pthread_mutex_t xenstore_lock;
	struct xs_handle *xenstore; /* xenstore/connection.c's, or NULL */

	pthread_mutex_t foreign_lock; /* for these three, which are xenstore/foreign.c's */
	int foreign_watcher; /* or -1 */
	uint64_t foreign_changes;
	bool has_no_foreign;

	pthread_mutex_t xenstore_writes_lock;
	int xenstore_writes; /* xenstore/writer.c's socket, or -1 */

	/* Kernels that were read before, the latest first. */
	pthread_mutex_t images_lock;
	TAILQ_HEAD(image_list, image) images;
};

#endif
