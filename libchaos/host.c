// SPDX-License-Identifier: BSD-2-Clause
#include "host.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <xenstore.h>

#include "base/error.h"
#include "base/system.h"
#include "guest/reap.h"
#include "noxs_ioctl.h"
#include "state/folders.h"
#include "domain/image.h"

static int open_xen(struct chaos_host *host, struct chaos_error *error)
{
	xen_logger_init(&host->logger);
	host->xen = xc_interface_open(&host->logger, NULL, 0);
	if (!host->xen) {
		if (errno == EACCES || errno == EPERM)
			return error_set(error, CHAOS_ERROR_UNAVAILABLE,
					 "managing Xen guests needs root");
		if (errno == ENOENT || errno == ENODEV || errno == ENXIO)
			return error_set(
				error, CHAOS_ERROR_UNAVAILABLE,
				"this machine is not a Xen Dom0 (it has no /dev/xen/privcmd)");
		return error_errno(error, "cannot reach Xen");
	}
	host->memory = xc_interface_fmem_handle(host->xen);

	host->noxs = open(NOXS_DEVICE_PATH, O_RDWR | O_CLOEXEC);
	if (host->noxs < 0 && errno != ENOENT)
		return error_errno(error, "cannot open %s", NOXS_DEVICE_PATH);
	return 0;
}

struct chaos_host *chaos_host_open(struct chaos_error *error)
{
	struct chaos_host *host = calloc(1, sizeof(*host));

	if (!host) {
		error_no_memory(error);
		return NULL;
	}
	host->noxs = host->run = host->logs = host->foreign_watcher = host->xenstore_writes = -1;
	pthread_mutex_init(&host->images_lock, NULL);
	pthread_mutex_init(&host->xenstore_lock, NULL);
	pthread_mutex_init(&host->foreign_lock, NULL);
	pthread_mutex_init(&host->xenstore_writes_lock, NULL);
	TAILQ_INIT(&host->images);

	if (!open_xen(host, error))
		host->run = folders_open_run(RUN_FOLDER, error);
	if (host->run >= 0)
		host->logs = folders_open(LOG_FOLDER, error);
	if (host->logs < 0) {
		chaos_host_close(host);
		return NULL;
	}
	reap_abandoned(host);
	return host;
}

void chaos_host_close(struct chaos_host *host)
{
	if (!host)
		return;
	image_forget_all(host);
	pthread_mutex_destroy(&host->images_lock);
	if (host->xenstore)
		xs_close(host->xenstore);
	pthread_mutex_destroy(&host->xenstore_lock);
	close_fd(&host->foreign_watcher);
	pthread_mutex_destroy(&host->foreign_lock);
	close_fd(&host->xenstore_writes);
	pthread_mutex_destroy(&host->xenstore_writes_lock);
	close_fd(&host->logs);
	close_fd(&host->run);
	close_fd(&host->noxs);
	if (host->xen)
		xc_interface_close(host->xen);
	free(host);
}
