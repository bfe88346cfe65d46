// SPDX-License-Identifier: BSD-2-Clause
/* There are no trap handlers: Xen crashes a PV guest that faults without one. */
#include <xen/errno.h>

#include "core/platform.h"
#include "core/power.h"
#include "pv.h"

#define SPARE_PAGES 16

const struct start_info *start_info;
struct shared_info *shared_info;

long hypercall(unsigned int number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d)
{
	register uintptr_t r10 __asm__("r10") = d;
	long result = number;

	__asm__ __volatile__("syscall"
			     : "+a"(result), "+D"(a), "+S"(b), "+d"(c), "+r"(r10)
			     :
			     : "rcx", "r8", "r11", "cc", "memory");
	return result;
}

long pv_map(const void *address, xen_pfn_t frame, uint64_t flags)
{
	return hypercall(__HYPERVISOR_update_va_mapping, (uintptr_t)address,
			 frame << PAGE_SHIFT | flags, UVMF_INVLPG, 0);
}

void *platform_spare_page(void)
{
	static char pages[SPARE_PAGES][PAGE_SIZE] __noinit __page_aligned;
	static unsigned int used;

	if (used == SPARE_PAGES)
		panic("out of addresses for shared pages");
	return pages[used++];
}

static void *map_writable(xen_pfn_t frame)
{
	void *page = platform_spare_page();

	if (pv_map(page, frame, PTE_WRITABLE))
		power_down(SHUTDOWN_crash);
	return page;
}

static struct channel map_channel(xen_pfn_t frame, evtchn_port_t port)
{
	return (struct channel){ port ? map_writable(frame) : NULL, port };
}

struct channel platform_console(void)
{
	return map_channel(start_info->console.domU.mfn, start_info->console.domU.evtchn);
}

struct channel platform_xenstore(void)
{
	return map_channel(start_info->store_mfn, start_info->store_evtchn);
}

/* A command line that fills its field has no NUL. */
const char *platform_cmdline(void)
{
	static char cmdline[MAX_GUEST_CMDLINE + 1];

	return memcpy(cmdline, start_info->cmd_line, MAX_GUEST_CMDLINE);
}

const struct noxs_device_page *platform_map_device_page(void)
{
	static const struct noxs_device_page *page;
	struct noxs_op_map op = { 0 };
	long error = hypercall_op(NOXS_HYPERCALL, NOXS_OP_MAP, &op);

	if (error == -XEN_ENOSYS)
		return NULL;
	if (!page)
		page = platform_spare_page();
	if (!error)
		error = pv_map(page, op.frame, PTE_READ_ONLY);
	if (error)
		panic("cannot map the device page: error %ld", error);
	return page;
}

void pv_start(const struct start_info *info)
{
	start_info = info;
	shared_info = map_writable(info->shared_info >> PAGE_SHIFT);
	runtime_start();
}
