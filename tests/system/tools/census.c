// SPDX-License-Identifier: BSD-2-Clause
/*
 * usage: census domains|channels|free-pages
 *        census grants FRAMES-ADDRESS FREE-ADDRESS
 *
 * Count what a leak would show in, asking Xen and the kernel and never chaos.
 * No interface tells Dom0's grants in use, so they come from /proc/kcore, given
 * the addresses of the kernel's nr_grant_frames and gnttab_free_count.
 */
#include <elf.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xenctrl.h>

#define GRANTS_PER_FRAME 512

static long count_domains(xc_interface *xen)
{
	xc_domaininfo_t info = { 0 };
	long count = 0;

	for (uint32_t next = 0; xc_domain_getinfolist(xen, next, 1, &info) == 1; count++)
		next = info.domain + 1;
	return count;
}

static long count_channels(xc_interface *xen)
{
	xc_evtchn_status_t channel = { .dom = DOMID_SELF };
	long count = 0;

	/* Xen refuses the first port past those that it has ever made. */
	for (; !xc_evtchn_status(xen, &channel); channel.port++)
		count += channel.status != EVTCHNSTAT_closed;
	return count;
}

static long count_free_pages(xc_interface *xen)
{
	xc_physinfo_t physical = { 0 };

	if (xc_physinfo(xen, &physical))
		err(EXIT_FAILURE, "physinfo");
	return physical.free_pages;
}

static void read_at(int fd, void *buffer, size_t size, uint64_t offset)
{
	if (pread(fd, buffer, size, offset) != (ssize_t)size)
		err(EXIT_FAILURE, "/proc/kcore");
}

static long kernel_variable(const char *hex_address)
{
	uint64_t address = strtoull(hex_address, NULL, 16);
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
	errx(EXIT_FAILURE, "%s is not a kernel address", hex_address);
}

int main(int argc, char **argv)
{
	xc_interface *xen = xc_interface_open(NULL, NULL, 0);
	const char *what = argc > 1 ? argv[1] : "";
	long count;

	if (!xen)
		return EXIT_FAILURE;
	if (!strcmp(what, "domains"))
		count = count_domains(xen);
	else if (!strcmp(what, "channels"))
		count = count_channels(xen);
	else if (!strcmp(what, "free-pages"))
		count = count_free_pages(xen);
	else if (!strcmp(what, "grants") && argc == 4)
		count = kernel_variable(argv[2]) * GRANTS_PER_FRAME - kernel_variable(argv[3]);
	else
		errx(2, "bad arguments");
	printf("%ld\n", count);
	return xc_interface_close(xen);
}
