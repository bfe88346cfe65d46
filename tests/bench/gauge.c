// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: gauge SECONDS
 *
 * Print Xen's free memory and Dom0's used memory in KiB, and the millionths of a CPU that Dom0
 * and that all guests together then use in that time. Without Xen, Linux stands for Dom0.
 */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xenctrl.h>

#include "timing.h"

#define BATCH 256

/* Without the page cache, but with the files of a tmpfs and all of the kernel's slabs. */
static long dom0_used_kib(void)
{
	static const struct {
		const char *name;
		int sign;
	} terms[] = { { "MemTotal:", 1 },
		      { "MemFree:", -1 },
		      { "Buffers:", -1 },
		      { "Cached:", -1 },
		      { "Shmem:", 1 } };
	FILE *file = fopen("/proc/meminfo", "re");
	char line[128];
	long used = 0;

	if (!file)
		err(EXIT_FAILURE, "cannot open /proc/meminfo");
	while (fgets(line, sizeof(line), file))
		for (size_t i = 0; i < sizeof(terms) / sizeof(*terms); i++)
			if (!strncmp(line, terms[i].name, strlen(terms[i].name)))
				used += terms[i].sign *
					strtol(line + strlen(terms[i].name), NULL, 10);
	fclose(file);
	return used;
}

/* A CPU's seventh number is how long its tasks have run. */
static double linux_cpu_ns(void)
{
	FILE *file = fopen("/proc/schedstat", "re");
	char line[1024], number[32];
	double sum = 0;

	if (!file)
		err(EXIT_FAILURE, "cannot open /proc/schedstat");
	while (fgets(line, sizeof(line), file))
		if (sscanf(line, "cpu%*s %*s %*s %*s %*s %*s %*s %31s", number) == 1)
			sum += strtod(number, NULL);
	fclose(file);
	return sum;
}

static double dom0_cpu_ns(xc_interface *xen)
{
	xc_domaininfo_t info;

	if (!xen)
		return linux_cpu_ns();
	if (xc_domain_getinfo_single(xen, 0, &info))
		err(EXIT_FAILURE, "cannot ask Xen about Dom0");
	return (double)info.cpu_time;
}

static double guests_cpu_ns(xc_interface *xen)
{
	xc_domaininfo_t batch[BATCH];
	uint32_t first = 1;
	double sum = 0;
	int count;

	while (xen && (count = xc_domain_getinfolist(xen, first, BATCH, batch)) > 0) {
		for (int i = 0; i < count; i++)
			sum += (double)batch[i].cpu_time;
		first = batch[count - 1].domain + 1;
	}
	return sum;
}

int main(int argc, char **argv)
{
	bool has_xen = !access("/proc/xen", F_OK);
	xc_interface *xen = has_xen ? xc_interface_open(NULL, NULL, 0) : NULL;
	xc_physinfo_t machine = { 0 };
	double start, dom0, guests, ms;

	if (argc != 2)
		errx(2, "usage: gauge SECONDS");
	if (has_xen && !xen)
		err(EXIT_FAILURE, "cannot reach Xen");
	guests = guests_cpu_ns(xen);
	dom0 = dom0_cpu_ns(xen);
	start = now_us();
	sleep(strtoul(argv[1], NULL, 10));
	ms = (now_us() - start) / 1000;
	dom0 = dom0_cpu_ns(xen) - dom0;
	guests = guests_cpu_ns(xen) - guests;
	if (xen && xc_physinfo(xen, &machine))
		err(EXIT_FAILURE, "cannot ask Xen for its free memory");
	printf("%lu %ld %.0f %.0f\n", machine.free_pages * (XC_PAGE_SIZE / 1024), dom0_used_kib(),
	       dom0 / ms, guests / ms);
	xc_interface_close(xen);
	return EXIT_SUCCESS;
}
