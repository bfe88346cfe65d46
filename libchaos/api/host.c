// SPDX-License-Identifier: BSD-2-Clause
#include "base/host.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/system.h"
#include "guest/reap.h"
#include "noxs_ioctl.h"
#include "state/folders.h"
#include "xen/kernel.h"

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
	return 0;
}

struct chaos_host *host_open_for_consoles(struct chaos_error *error)
{
	struct chaos_host *host = calloc(1, sizeof(*host));

	if (!host) {
		error_no_memory(error);
		return NULL;
	}
	host->noxs = host->run = host->logs = -1;
	host->xenstore = XENSTORE_LINK(XENSTORE_LIMIT_MS);
	host->foreign.link = XENSTORE_LINK(XENSTORE_SHORT_LIMIT_MS);
	pthread_mutex_init(&host->images_lock, NULL);
	pthread_cond_init(&host->image_loaded, NULL);
	pthread_mutex_init(&host->unpack_lock, NULL);
	pthread_mutex_init(&host->xenstore_lock, NULL);
	pthread_mutex_init(&host->foreign.lock, NULL);
	TAILQ_INIT(&host->images);

	if (!open_xen(host, error))
		host->run = folders_open_run(RUN_FOLDER, error);
	if (host->run >= 0)
		host->logs = folders_open(LOG_FOLDER, error);
	if (host->logs < 0) {
		chaos_host_close(host);
		return NULL;
	}
	return host;
}

struct chaos_host *chaos_host_open(struct chaos_error *error)
{
	struct chaos_host *host = host_open_for_consoles(error);

	if (!host)
		return NULL;
	host->noxs = open(NOXS_DEVICE_PATH, O_RDWR | O_CLOEXEC);
	if (host->noxs < 0 && errno != ENOENT) {
		error_errno(error, "cannot open %s", NOXS_DEVICE_PATH);
		chaos_host_close(host);
		return NULL;
	}
	/* What a silent xenstored holds up is left to a later command. */
	host->xenstore.limit_ms = XENSTORE_SHORT_LIMIT_MS;
	reap_abandoned(host);
	host->xenstore.limit_ms = XENSTORE_LIMIT_MS;
	return host;
}

void chaos_host_close(struct chaos_host *host)
{
	if (!host)
		return;
	image_forget_all(host);
	pthread_mutex_destroy(&host->images_lock);
	pthread_cond_destroy(&host->image_loaded);
	pthread_mutex_destroy(&host->unpack_lock);
	xenstore_link_close(&host->xenstore);
	pthread_mutex_destroy(&host->xenstore_lock);
	xenstore_link_close(&host->foreign.link);
	pthread_mutex_destroy(&host->foreign.lock);
	free(host->foreign.guests);
	close_fd(&host->logs);
	close_fd(&host->run);
	close_fd(&host->noxs);
	if (host->xen)
		xc_interface_close(host->xen);
	free(host);
}
