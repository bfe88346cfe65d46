// SPDX-License-Identifier: BSD-2-Clause
#include "holdings.h"

#include <dirent.h>
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define GRANTS_PER_FRAME 512
#define PATIENCE_S 60
/* Xen's heaps and its tables for Dom0 grow by pages. The smallest guest takes ten times this. */
#define SLACK_PAGES 32

const char *const holding_names[HOLDINGS] = {
	"domains",   "channels", "grants",	"vifs",	      "loops",
	"back-ends", "records",	 "descriptors", "free-pages",
};

xc_interface *xen_handle(void)
{
	static xc_interface *xen;

	if (!xen)
		xen = xc_interface_open(NULL, NULL, 0);
	if (!xen)
		exit(EXIT_FAILURE);
	return xen;
}

static long count_domains(void)
{
	xc_domaininfo_t info = { 0 };
	long count = 0;

	for (uint32_t next = 0; xc_domain_getinfolist(xen_handle(), next, 1, &info) == 1; count++)
		next = info.domain + 1;
	return count;
}

static long count_channels(void)
{
	xc_evtchn_status_t channel = { .dom = DOMID_SELF };
	long count = 0;

	/* Xen refuses the first port past those that it has ever made. */
	for (; !xc_evtchn_status(xen_handle(), &channel); channel.port++)
		count += channel.status != EVTCHNSTAT_closed;
	return count;
}

static long count_free_pages(void)
{
	xc_physinfo_t physical = { 0 };

	if (xc_physinfo(xen_handle(), &physical))
		err(EXIT_FAILURE, "physinfo");
	return physical.free_pages;
}

static void read_at(int fd, void *buffer, size_t size, uint64_t offset)
{
	if (pread(fd, buffer, size, offset) != (ssize_t)size)
		err(EXIT_FAILURE, "/proc/kcore");
}

static long kernel_variable(uint64_t address)
{
	int fd = open("/proc/kcore", O_RDONLY);
	Elf64_Ehdr header;
	Elf64_Phdr segment;
	int32_t value;

	if (fd < 0)
		err(EXIT_FAILURE, "/proc/kcore");
	read_at(fd, &header, sizeof(header), 0);
	for (unsigned int i = 0; i < header.e_phnum; i++) {
		read_at(fd, &segment, sizeof(segment), header.e_phoff + i * sizeof(segment));
		if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_memsz) {
			read_at(fd, &value, sizeof(value),
				segment.p_offset + address - segment.p_vaddr);
			close(fd);
			return value;
		}
	}
	errx(EXIT_FAILURE, "%#lx is not a kernel address", address);
}

/* The number on a line of a file, counted from 0. It is 0 if there is no file. */
static uint64_t number_in(const char *path, int line, int base)
{
	FILE *file = fopen(path, "re");
	char text[32] = "";

	if (!file)
		return 0;
	while (line-- >= 0 && fgets(text, sizeof(text), file))
		;
	fclose(file);
	return strtoull(text, NULL, base);
}

/* No interface tells these, so they come from nr_grant_frames and gnttab_free_count. */
static long count_grants(void)
{
	return kernel_variable(number_in("/run/grant-symbols", 0, 16)) * GRANTS_PER_FRAME -
	       kernel_variable(number_in("/run/grant-symbols", 1, 16));
}

long count_entries(const char *folder, const char *prefix)
{
	DIR *entries = opendir(folder);
	long count = 0;

	if (!entries)
		return 0;
	for (const struct dirent *entry; (entry = readdir(entries));)
		count += entry->d_name[0] != '.' && !strncmp(entry->d_name, prefix, strlen(prefix));
	closedir(entries);
	return count;
}

static long count_vifs(void)
{
	return count_entries("/sys/class/net", "vif");
}

static long count_loops(void)
{
	long count = 0;

	for (long n = count_entries("/sys/block", "loop"); n--;) {
		char path[64];

		snprintf(path, sizeof(path), "/sys/block/loop%ld/loop/backing_file", n);
		count += !access(path, F_OK);
	}
	return count;
}

static long count_backends(void)
{
	return count_entries("/sys/bus/noxs/devices", "") +
	       count_entries("/sys/bus/xen-backend/devices", "");
}

static long count_records(void)
{
	static const char *const folders[] = { "domains",    "names",  "uuids", "pending",
					       "restarting", "shells", "dying" };
	long count = 0;

	for (size_t i = 0; i < sizeof(folders) / sizeof(*folders); i++) {
		char path[64];

		snprintf(path, sizeof(path), "/run/chaos/%s", folders[i]);
		count += count_entries(path, "");
	}
	return count;
}

static long descriptors_of(const char *pid_file)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%lu/fd", number_in(pid_file, 0, 10));
	return count_entries(path, "");
}

static long count_descriptors(void)
{
	return descriptors_of("/run/chaosd.pid") + descriptors_of("/run/xendevd.pid");
}

long holding_count(enum holding holding)
{
	static long (*const counters[HOLDINGS])(void) = {
		count_domains,	count_channels, count_grants,	   count_vifs,	     count_loops,
		count_backends, count_records,	count_descriptors, count_free_pages,
	};

	return counters[holding]();
}

struct holdings holdings_count(void)
{
	struct holdings now;

	for (enum holding holding = 0; holding < HOLDINGS; holding++)
		now.counts[holding] = holding_count(holding);
	return now;
}

/* A daemon that has been restarted has yet to open some of its files. */
static bool is_back(enum holding holding, long count, long baseline)
{
	if (holding == HOLDING_FREE_PAGES)
		return count >= baseline - SLACK_PAGES;
	return holding == HOLDING_DESCRIPTORS ? count <= baseline : count == baseline;
}

void holdings_await(const struct holdings *baseline, const char *when)
{
	time_t deadline = time(NULL) + PATIENCE_S;

	for (enum holding holding = 0; holding < HOLDINGS; holding++) {
		long count, wanted = baseline->counts[holding];

		while (!is_back(holding, count = holding_count(holding), wanted)) {
			if (time(NULL) > deadline)
				errx(EXIT_FAILURE, "%s: %ld %s, and the baseline is %ld", when,
				     count, holding_names[holding], wanted);
			usleep(20000);
		}
	}
}
