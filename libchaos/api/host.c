// SPDX-License-Identifier: BSD-2-Clause
/* Opening the host. */
#include "api/host.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "api/client.h"
#include "base/cleanup.h"
#include "base/error.h"
#include "base/system.h"
#include "guest/reap.h"
#include "noxs_ioctl.h"
#include "state/folders.h"
#include "store/xenstore/foreign.h"
#include "xen/kernel.h"
#include "xen/machine.h"

/* With the parts of it that the lowest layer knows only by name. */
struct whole_host {
	struct chaos_host host;
	struct xenstore_link xenstore;
	struct foreign_guests foreign;
};

struct chaos_host *host_open_for_consoles(struct chaos_error *error)
{
	struct whole_host *whole = allocate(sizeof(*whole), error);
	struct chaos_host *host = (struct chaos_host *)whole;

	if (!host)
		return NULL;
	whole->xenstore.fd = whole->foreign.link.fd = host->noxs = host->run = host->logs = -1;
	whole->xenstore.limit_ms = XENSTORE_LIMIT_MS;
	whole->foreign.link.limit_ms = XENSTORE_SHORT_LIMIT_MS;
	host->xenstore = &whole->xenstore;
	host->foreign = &whole->foreign;
	host->yield_shells = client_yield;
	host->announce = client_announce;
	host->release_later = client_release;
	host->kernels = kernel_cache_new();
	if (!host->kernels)
		error_no_memory(error);
	else if (!machine_open(host, error))
		host->run = folders_open_run(RUN_FOLDER, error);
	if (host->run >= 0)
		host->logs = folders_open(LOG_FOLDER, error);
	if (host->logs < 0)
		chaos_host_close(take_pointer(host));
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
	host->xenstore->limit_ms = XENSTORE_SHORT_LIMIT_MS;
	reap_abandoned(host);
	host->xenstore->limit_ms = XENSTORE_LIMIT_MS;
	return host;
}

void chaos_host_close(struct chaos_host *host)
{
	if (!host)
		return;
	kernel_cache_free(host->kernels);
	xenstore_link_close(host->xenstore);
	xenstore_link_close(&host->foreign->link);
	free(host->foreign->guests);
	close_fd(&host->logs);
	close_fd(&host->run);
	close_fd(&host->noxs);
	machine_close(host);
	free(host);
}

int chaos_host_has_daemon(const struct chaos_host *host)
{
	return daemon_is_running(host->run, "chaosd");
}

int chaos_host_drains_consoles(const struct chaos_host *host)
{
	return chaos_host_has_daemon(host) || daemon_is_running(host->run, DUTY_STANDBY);
}
