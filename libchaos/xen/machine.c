// SPDX-License-Identifier: BSD-2-Clause
#include "xen/machine.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/param.h>
#include <xencall.h>
#include <xenctrl.h>
#include <xen/sched.h>

#include "base/system.h"
#include "noxs_domain.h"
#include "state/journal.h"

/* For this long after any event, a small guest may be booting. */
#define BOOT_MS 20

int machine_open(struct chaos_host *host, struct chaos_error *error)
{
	host->xen = xc_interface_open(&xen_logger, NULL, 0);
	if (!host->xen) {
		if (errno == EACCES || errno == EPERM)
			return error_unavailable(error, "managing Xen guests needs root");
		if (errno == ENOENT || errno == ENODEV || errno == ENXIO)
			return error_unavailable(
				error,
				"this machine is not a Xen Dom0 (it has no /dev/xen/privcmd)");
		return error_errno(error, "cannot reach Xen");
	}
	host->memory = xc_interface_fmem_handle(host->xen);
	return 0;
}

void machine_close(struct chaos_host *host)
{
	if (host->xen)
		xc_interface_close(host->xen);
}

int machine_read(struct chaos_host *host, struct machine *machine)
{
	xc_physinfo_t raw = { 0 };

	if (xc_physinfo(host->xen, &raw))
		return -1;
	machine->total_pages = raw.total_pages;
	machine->free_pages = raw.free_pages - MIN(raw.free_pages, raw.outstanding_pages);
	machine->runs_pvh = raw.capabilities & XEN_SYSCTL_PHYSCAP_hap;
	return 0;
}

int machine_version(struct chaos_host *host)
{
	return xc_version(host->xen, XENVER_version, NULL);
}

bool machine_has_noxs(struct chaos_host *host)
{
	xencall_handle *calls = xc_interface_xcall_handle(host->xen);

	return xencall2(calls, NOXS_HYPERCALL, NOXS_OP_VERSION, 0) >= NOXS_VERSION;
}

int machine_call(struct chaos_host *host, unsigned int operation, void *request, size_t size)
{
	xencall_handle *calls = xc_interface_xcall_handle(host->xen);
	void *buffer = xencall_alloc_buffer(calls, size);
	int result;

	if (!buffer)
		return -1;
	memcpy(buffer, request, size);
	result = xencall2(calls, NOXS_HYPERCALL, operation, (uintptr_t)buffer);
	memcpy(request, buffer, size);
	xencall_free_buffer(calls, buffer);
	return result < 0 ? -1 : result;
}

/*
 * Linux lets a busy thread run until its next tick, and Xen a busy vCPU for a millisecond. A boot
 * would wait that long at each of its round trips. To yield to Xen all the time would leave most of
 * Dom0's share to busy guests.
 */
void machine_give_way(struct chaos_host *host)
{
	sched_yield();
	if (journal_grew_within(host->run, BOOT_MS))
		xencall2(xc_interface_xcall_handle(host->xen), __HYPERVISOR_sched_op, SCHEDOP_yield,
			 0);
}

bool machine_has_option(struct chaos_host *host, const char *option)
{
	char line[sizeof(xen_commandline_t) + 2] = " ";

	return xc_version(host->xen, XENVER_commandline, line + 1) < 0 ||
	       strstr(line, formatted(" %s", option));
}

uint32_t machine_grant_frames(struct chaos_host *host)
{
	struct gnttab_query_size size = { .dom = DOMID_SELF };

	return xc_gnttab_query_size(host->xen, &size) ? 0 : size.max_nr_frames;
}
