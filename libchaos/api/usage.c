// SPDX-License-Identifier: BSD-2-Clause
/* Counters, from Xen and from the back ends of both stores. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/host.h"
#include "base/sysfs.h"
#include "base/system.h"
#include "noxs_ioctl.h"
#include "xen/control.h"
#include "xen/domain.h"

#define COUNTERS (CHAOS_COUNTER_SECTORS_WRITTEN + 1)

struct chaos_usage {
	uint64_t *domains[DOMID_FIRST_RESERVED]; /* COUNTERS of them, or NULL */
};

/* One bus's folder of back ends, and the one that is being read. */
struct scan {
	struct chaos_usage *usage;
	const char *bus;
	const char *device;
	uint64_t *counters;
};

static int add_domain(const struct domain_info *info, void *context)
{
	struct chaos_usage *usage = context;
	uint64_t *counters;

	if (info->id >= DOMID_FIRST_RESERVED)
		return 0;
	counters = usage->domains[info->id] = calloc(COUNTERS, sizeof(*counters));
	if (!counters)
		return -1;
	if (info->max_pages < UINT_MAX)
		counters[CHAOS_COUNTER_MAXMEM_KIB] = info->max_pages * KIB_PER_PAGE;
	return 0;
}

/* A device that goes meanwhile adds nothing. */
static void add(const struct scan *scan, enum chaos_counter counter, const char *folder,
		const char *file)
{
	uint64_t number;

	sysfs_number(&number, 10, "%s/%s/%s/statistics/%s", scan->bus, scan->device, folder, file);
	scan->counters[counter] += number;
}

static void add_interface(const char *name, void *context)
{
	char folder[NAME_MAX + sizeof("net/")];

	snprintf(folder, sizeof(folder), "net/%s", name);
	add(context, CHAOS_COUNTER_BYTES_TO_GUEST, folder, "tx_bytes");
	add(context, CHAOS_COUNTER_BYTES_FROM_GUEST, folder, "rx_bytes");
}

static void add_vif(struct scan *scan)
{
	char folder[PATH_MAX];

	scan->counters[CHAOS_COUNTER_VIFS]++;
	snprintf(folder, sizeof(folder), "%s/%s/net", scan->bus, scan->device);
	folder_visit(AT_FDCWD, folder, add_interface, scan);
}

static void add_disk(const struct scan *scan)
{
	scan->counters[CHAOS_COUNTER_DISKS]++;
	add(scan, CHAOS_COUNTER_DISK_STALLS, ".", "oo_req");
	add(scan, CHAOS_COUNTER_DISK_READS, ".", "rd_req");
	add(scan, CHAOS_COUNTER_DISK_WRITES, ".", "wr_req");
	add(scan, CHAOS_COUNTER_SECTORS_READ, ".", "rd_sect");
	add(scan, CHAOS_COUNTER_SECTORS_WRITTEN, ".", "wr_sect");
}

/* The name is TYPE-DOMID-ID. */
static void add_device(const char *name, void *context)
{
	const char *dash = strchr(name, '-');
	unsigned long domid = dash ? strtoul(dash + 1, NULL, 10) : ULONG_MAX;
	struct scan *scan = context;

	if (domid >= DOMID_FIRST_RESERVED || !scan->usage->domains[domid])
		return;
	scan->device = name;
	scan->counters = scan->usage->domains[domid];
	if (!strncmp(name, "vif-", 4))
		add_vif(scan);
	else if (!strncmp(name, "vbd-", 4))
		add_disk(scan);
}

struct chaos_usage *chaos_usage_read(struct chaos_host *host, struct chaos_error *error)
{
	static const char *const buses[] = { "/sys/bus/" NOXS_BUS "/devices",
					     "/sys/bus/xen-backend/devices" };
	struct chaos_usage *usage = calloc(1, sizeof(*usage));

	if (!usage || domain_visit(host, add_domain, usage)) {
		error_errno(error, "cannot list the domains");
		chaos_usage_free(usage);
		return NULL;
	}
	/* A host need not have both. */
	for (size_t i = 0; i < COUNT_OF(buses); i++)
		folder_visit(AT_FDCWD, buses[i], add_device,
			     &(struct scan){ .usage = usage, .bus = buses[i] });
	return usage;
}

void chaos_usage_free(struct chaos_usage *usage)
{
	for (size_t i = 0; usage && i < COUNT_OF(usage->domains); i++)
		free(usage->domains[i]);
	free(usage);
}

uint64_t chaos_usage_get(const struct chaos_usage *usage, uint32_t id, enum chaos_counter counter)
{
	if (id >= DOMID_FIRST_RESERVED || !usage->domains[id] || (unsigned int)counter >= COUNTERS)
		return 0;
	return usage->domains[id][counter];
}
