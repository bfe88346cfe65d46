// SPDX-License-Identifier: BSD-2-Clause
/* Whether a XenStore guest is ready, and how it ended: what the module tracks under noxs. */
#include "base/uuid.h"
#include "noxs_control.h"
#include "noxs_ioctl.h"
#include "store/xenstore/xenstore.h"
#include "xen/control.h"

/* An entry for each domain id, so that a status outlives its guest and its keys. */
#define ENDINGS_FILE "endings"
/* A domain that is destroyed before it is introduced, or after xenstored's end, fires no watch. */
#define RECHECK_MS 1000

struct ending {
	char token[UUID_SIZE];
	uint8_t status;
};

void xenstore_remember(struct chaos_host *host, const struct record_facts *facts, int status)
{
	cleanup_close int fd =
		openat(host->run, ENDINGS_FILE, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	struct ending ending = { .status = status };

	memcpy(ending.token, facts->token, UUID_SIZE);
	/* If /run is full, a waiter learns only that the guest is gone. */
	if (fd >= 0 && pwrite(fd, &ending, sizeof(ending), facts->domid * sizeof(ending)) < 0)
		errno = 0;
}

static int remembered(struct chaos_host *host, const struct record_facts *facts)
{
	cleanup_close int fd = openat(host->run, ENDINGS_FILE, O_RDONLY | O_CLOEXEC);
	struct ending ending = { 0 };

	if (fd >= 0)
		read_fully(fd, &ending, sizeof(ending), facts->domid * sizeof(ending));
	return memcmp(ending.token, facts->token, UUID_SIZE) != 0 ? 0 : ending.status;
}

static void count_devices(struct chaos_host *host, const char *type, uint32_t domid,
			  unsigned int *total, unsigned int *connected)
{
	struct xenstore_path folder = xenstore_path(XENSTORE_BACKENDS, type, domid);
	unsigned int count = 0;
	cleanup_free char **ids = xenstore_list(host->xenstore, folder.text, &count);

	for (unsigned int i = 0; ids && i < count; i++) {
		++*total;
		*connected += xenstore_has_value(
			host->xenstore, xenstore_path("%s/%s/state", folder.text, ids[i]), "4");
	}
}

/* An unmodified guest says nothing. It is as ready as can be told once its drivers are up. */
static bool is_ready(struct chaos_host *host, const struct record_facts *facts)
{
	unsigned int total = 0, connected = 0;
	uint32_t domid = facts->domid;

	if (xenstore_has_value(host->xenstore,
			       xenstore_path(XENSTORE_HOME "/data/" NOXS_SYSCTL_READY, domid), "1"))
		return true;
	if (facts->speaks_noxs)
		return false;
	count_devices(host, "vif", domid, &total, &connected);
	count_devices(host, "vbd", domid, &total, &connected);
	if (total)
		return connected == total;
	return xenstore_has_value(host->xenstore,
				  xenstore_path(XENSTORE_HOME "/control/feature-poweroff", domid),
				  "1");
}

/* In this order, so that a guest that says "ready" and ends is never seen only to end. */
static int status_now(struct chaos_host *host, const struct record_facts *facts)
{
	struct domain_info info;
	int found = domain_find(host, facts, &info), status = 0;

	if (found < 0)
		return -1;
	if (!found || info.is_dying)
		status = NOXS_ENDED_DESTROYED;
	else if (info.shutdown_code == SHUTDOWN_suspend)
		status = NOXS_STATUS_SUSPENDED;
	else if (info.is_shut_down)
		status = NOXS_ENDED_SHUTDOWN | info.shutdown_code;
	if (found && is_ready(host, facts))
		status |= NOXS_STATUS_READY;
	return status | remembered(host, facts);
}

struct ready_keys xenstore_ready_keys(const struct record_facts *facts)
{
	return (struct ready_keys){
		.count = facts->speaks_noxs ? 1 : READY_KEYS_MAX,
		.paths = {
			xenstore_path(XENSTORE_HOME "/data/" NOXS_SYSCTL_READY, facts->domid),
			xenstore_path(XENSTORE_HOME "/control/feature-poweroff", facts->domid),
			xenstore_path(XENSTORE_BACKENDS, "vif", facts->domid),
			xenstore_path(XENSTORE_BACKENDS, "vbd", facts->domid),
		},
	};
}

static int watch_status(struct chaos_host *host, const struct record_facts *facts, uint16_t mask,
			int timeout_ms)
{
	int64_t deadline_ms = timeout_ms < 0 ? INT64_MAX : monotonic_ms() + timeout_ms, left;
	const struct ready_keys keys = xenstore_ready_keys(facts);
	struct xenstore_path paths[1 + READY_KEYS_MAX] = { { XENSTORE_ENDINGS_WATCH } };
	cleanup_close int watch = -1;
	int status;

	memcpy(paths + 1, keys.paths, sizeof(keys.paths));
	watch = xenstore_watch(paths, 1 + (mask & NOXS_STATUS_READY ? keys.count : 0));
	if (watch < 0)
		return -1;
	do {
		left = deadline_ms - monotonic_ms();
		xenstore_await(watch, left < 0 ? 0 : left < RECHECK_MS ? left : RECHECK_MS);
		status = status_now(host, facts);
	} while (status >= 0 && !(status & mask) && left > 0);
	return status;
}

int xenstore_wait(struct chaos_host *host, const struct record_facts *facts, uint16_t mask,
		  int timeout_ms)
{
	int status = status_now(host, facts);

	if (status < 0 || (status & mask) || !timeout_ms)
		return status;
	return watch_status(host, facts, mask, timeout_ms);
}
