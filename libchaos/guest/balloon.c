// SPDX-License-Identifier: BSD-2-Clause
#include "guest/balloon.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"
#include "store/xenstore/dom0.h"
#include "xen/control.h"
#include "xen/domain.h"
#include "xen/machine.h"

/* The kernel's balloon driver, which needs no xenstored. */
#define TARGET_FILE "/sys/devices/system/xen_memory/xen_memory0/target_kb"
#define CURRENT_FILE "/sys/devices/system/xen_memory/xen_memory0/info/current_kb"
/* Dom0 keeps this much and a share of the host, as it has a struct page for all that it had. */
#define FLOOR_PAGES (1024 * PAGES_PER_MIB)
#define FLOOR_SHARE 32
/* However large it is, its programs can still get this much. */
#define AVAILABLE_PAGES_MIN (256 * PAGES_PER_MIB)
/* It gives this much more than is wanted, so that the next small guests need not wait. */
#define AHEAD_PAGES (32 * PAGES_PER_MIB)
#define POLL_US 2000
#define STALL_MS 10000

static uint64_t less(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

/* These two give 0 if the file cannot be read. */
static uint64_t read_pages(const char *path)
{
	char line[32];

	return read_line(line, sizeof(line), "%s", path) ? strtoull(line, NULL, 10) / KIB_PER_PAGE :
							   0;
}

static uint64_t available_pages(void)
{
	static const char key[] = "MemAvailable:";
	int fd = open("/proc/meminfo", O_RDONLY | O_CLOEXEC);
	char text[256] = "";
	const char *line;

	if (fd >= 0)
		read_fully(fd, text, sizeof(text) - 1, 0);
	close_fd(&fd);
	line = strstr(text, key);
	return line ? strtoull(line + strlen(key), NULL, 10) / KIB_PER_PAGE : 0;
}

/* With dom0_mem= at boot, or with `xl mem-set`, which gives it a limit. In doubt, it is. */
static bool is_sized(struct chaos_host *host, const struct machine *machine)
{

	struct domain_info dom0;

	return machine_has_option(host, "dom0_mem=") || domain_get(host, 0, &dom0) <= 0 ||
	       dom0.max_pages < machine->total_pages;
}

/* The least that a Dom0 of `current` pages may shrink to now. */
static uint64_t floor_pages(const struct machine *machine, uint64_t current)
{
	uint64_t fixed =
		MIN(FLOOR_PAGES + machine->total_pages / FLOOR_SHARE, machine->total_pages / 2);
	uint64_t in_use = less(current + AVAILABLE_PAGES_MIN, available_pages());

	return MAX(fixed, in_use);
}

uint64_t balloon_spare_pages(struct chaos_host *host)
{
	struct machine machine;
	uint64_t current;

	if (machine_read(host, &machine) || is_sized(host, &machine))
		return 0;
	current = read_pages(CURRENT_FILE);
	return less(current, floor_pages(&machine, current));
}

static int set_target(const struct machine *machine, uint64_t pages, struct chaos_error *error)
{
	int fd = open(TARGET_FILE, O_WRONLY | O_CLOEXEC);
	bool failed = fd < 0 || dprintf(fd, "%" PRIu64 "\n", pages * KIB_PER_PAGE) < 0;

	close_fd(&fd);
	if (failed)
		return error_errno(error, "cannot balloon Dom0 down");
	dom0_announce_target(pages * KIB_PER_PAGE, machine->total_pages * KIB_PER_PAGE);
	return 0;
}

/*
 * Each round works from what Dom0 and Xen have now, so callers need no lock between them. Dom0's
 * size is read first: what it gives up meanwhile then counts twice, which asks for too little.
 */
int balloon_until_free(struct chaos_host *host, uint64_t pages, struct chaos_error *error)
{
	int64_t deadline_ms = 0;

	for (uint64_t smallest = UINT64_MAX;; usleep(POLL_US)) {
		uint64_t current = read_pages(CURRENT_FILE), floor, wanted;
		struct machine machine;

		if (machine_read(host, &machine))
			return error_errno(error, "cannot ask Xen for its free memory");
		floor = floor_pages(&machine, current);
		wanted = MAX(floor, less(current, less(pages, machine.free_pages)));
		if (current <= wanted)
			return 0;
		if (current < smallest) {
			smallest = current;
			deadline_ms = monotonic_ms() + STALL_MS;
		} else if (monotonic_ms() > deadline_ms) {
			set_target(&machine, current, NULL);
			return error_set(error, CHAOS_ERROR_NO_MEMORY,
					 "not enough host memory: Dom0 does not balloon down");
		}
		if (read_pages(TARGET_FILE) > wanted &&
		    set_target(&machine, MAX(floor, less(wanted, AHEAD_PAGES)), error))
			return -1;
	}
}
