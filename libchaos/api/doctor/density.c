// SPDX-License-Identifier: BSD-2-Clause
/* The settings of a host that limit how many guests it holds. */
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/sysinfo.h>

#include "api/doctor/doctor.h"
#include "base/sysfs.h"
#include "noxs_ioctl.h"
#include "xen/control.h"
#include "xen/machine.h"

#define GRANTS_PER_FRAME 512
#define BRIDGE_PORTS 1023
#define DOM0_KIB_PER_VIF 512
#define DOM0_KIB_FOR_ITSELF (256 * 1024ULL)
#define RECORD_BYTES 8192

/* Each returns how many guests the setting allows, or 0 if it sets no limit. */

static uint64_t sysctl(const char *name)
{
	uint64_t value;

	sysfs_number(&value, 10, "/proc/sys/%s", name);
	return value;
}

/* A guest with a vif has two control pages. */
static uint64_t by_grants(struct chaos_host *host)
{
	return machine_grant_frames(host) * GRANTS_PER_FRAME / 2;
}

static uint64_t by_records(struct chaos_host *host)
{
	struct statvfs run;

	return fstatvfs(host->run, &run) ? 0 : run.f_blocks * run.f_frsize / RECORD_BYTES;
}

static uint64_t by_memory(struct chaos_host *host)
{
	struct sysinfo dom0;
	uint64_t kib = sysinfo(&dom0) ? 0 : dom0.totalram / 1024 * dom0.mem_unit;

	(void)host;
	return kib > DOM0_KIB_FOR_ITSELF ? (kib - DOM0_KIB_FOR_ITSELF) / DOM0_KIB_PER_VIF : 0;
}

/* netback has two for each queue. */
static uint64_t by_threads(struct chaos_host *host)
{
	uint64_t threads = sysctl("kernel/threads-max"), ids = sysctl("kernel/pid_max");

	(void)host;
	return (threads < ids ? threads : ids) / 2;
}

static const struct limit {
	const char *subject;
	uint64_t (*allows)(struct chaos_host *host);
	bool counts_vifs;
	const char *setting;
	const char *remedy;
} limits[] = {
	{ "grants", by_grants, false, "Xen's gnttab_max_frames",
	  "add gnttab_max_frames=128 to Xen's command line" },
	{ "records", by_records, false, "the size of /run", "mount -o remount,size=512m /run" },
	{ "dom0-memory", by_memory, true, "Xen's dom0_mem",
	  "raise dom0_mem on Xen's command line" },
	{ "threads", by_threads, true, "kernel.threads-max or pid_max",
	  "sysctl kernel.threads-max=100000 kernel.pid_max=4194304" },
};

static int count_guest(const struct domain_info *info, void *count)
{
	*(uint64_t *)count += info->id != 0;
	return 0;
}

static void count_vif(const char *name, void *count)
{
	*(uint64_t *)count += !strncmp(name, "vif-", strlen("vif-"));
}

static void count_port(const char *name, void *count)
{
	(void)name;
	++*(uint64_t *)count;
}

static void check_bridge(const char *name, void *checkup)
{
	uint64_t ports = 0;

	if (!strncmp(name, "vif", strlen("vif")) || !sysfs_exists("/sys/class/net/%s/brif", name))
		return;
	folder_visit(AT_FDCWD, formatted("/sys/class/net/%s/brif", name), count_port, &ports);
	findings_add(checkup, 2 * ports < BRIDGE_PORTS ? CHAOS_VERDICT_OK : CHAOS_VERDICT_NOTE,
		     "ports", "give further guests a vif with network=default, or another bridge",
		     "bridge %s has room for %d ports, and has %" PRIu64, name, BRIDGE_PORTS,
		     ports);
}

/* Name each with its limit. It becomes a note once the host is half way there. */
void doctor_check_density(struct checkup *checkup)
{
	struct chaos_host *host = checkup->host;
	uint64_t guests = 0, vifs = 0;

	domain_visit(host, count_guest, &guests);
	folder_visit(AT_FDCWD, "/sys/bus/" NOXS_BUS "/devices", count_vif, &vifs);
	folder_visit(AT_FDCWD, "/sys/bus/xen-backend/devices", count_vif, &vifs);
	for (const struct limit *limit = limits; limit < limits + COUNT_OF(limits); limit++) {
		uint64_t allowed = limit->allows(host), used = limit->counts_vifs ? vifs : guests;

		if (allowed)
			findings_add(checkup,
				     2 * used < allowed ? CHAOS_VERDICT_OK : CHAOS_VERDICT_NOTE,
				     limit->subject, limit->remedy,
				     "%s leaves room for about %" PRIu64
				     " %s, and the host has %" PRIu64,
				     limit->setting, allowed,
				     limit->counts_vifs ? "vifs" : "guests", used);
	}
	folder_visit(AT_FDCWD, "/sys/class/net", check_bridge, checkup);
}
