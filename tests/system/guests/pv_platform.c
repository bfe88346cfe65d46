// SPDX-License-Identifier: BSD-2-Clause
/* There are no trap handlers: Xen crashes a PV guest that faults without one. */
#include <xen/errno.h>

#include "core/platform.h"
#include "core/power.h"
#include "pv.h"

#define SPARE_PAGES 16

struct start_info *start_info;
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

static void map_writable(const void *page, xen_pfn_t frame)
{
	if (pv_map(page, frame, PTE_WRITABLE))
		power_down(SHUTDOWN_crash);
}

static struct channel map_channel(void *page, xen_pfn_t frame, evtchn_port_t port)
{
	if (port)
		map_writable(page, frame);
	return (struct channel){ page, port };
}

struct channel platform_console(void)
{
	static char page[PAGE_SIZE] __noinit __page_aligned;

	return map_channel(page, start_info->console.domU.mfn, start_info->console.domU.evtchn);
}

struct channel platform_xenstore(void)
{
	static char page[PAGE_SIZE] __noinit __page_aligned;

	return map_channel(page, start_info->store_mfn, start_info->store_evtchn);
}

/* A command line that fills its field has no NUL. */
const char *platform_cmdline(void)
{
	static char cmdline[MAX_GUEST_CMDLINE + 1];

	return memcpy(cmdline, start_info->cmd_line, MAX_GUEST_CMDLINE);
}

static const struct noxs_device_page *device_page;

const struct noxs_device_page *platform_map_device_page(void)
{
	struct noxs_op_map op = { 0 };
	long error = hypercall_op(NOXS_HYPERCALL, NOXS_OP_MAP, &op);

	if (error == -XEN_ENOSYS)
		return NULL;
	if (!device_page)
		device_page = platform_spare_page();
	if (!error)
		error = pv_map(device_page, op.frame, PTE_READ_ONLY);
	if (error)
		panic("cannot map the device page: error %ld", error);
	return device_page;
}

static xen_pfn_t machine_frame(uintptr_t address)
{
	return ((const xen_pfn_t *)start_info->mfn_list)[address >> PAGE_SHIFT];
}

/* A toolstack finds the guest's frames through this page, before it asks for a suspend. */
static void map_shared_info(void)
{
	map_writable(shared_info, start_info->shared_info >> PAGE_SHIFT);
	shared_info->arch.max_pfn = start_info->nr_pages;
	shared_info->arch.p2m_vaddr = start_info->mfn_list;
	shared_info->arch.p2m_cr3 = machine_frame(start_info->pt_base) << PAGE_SHIFT;
}

/* The toolstack wants start_info's two frames as the guest's own, and puts in the new ones. */
bool platform_suspend(void)
{
	struct sched_shutdown op = { .reason = SHUTDOWN_suspend };
	xen_pfn_t console = start_info->console.domU.mfn, store = start_info->store_mfn;
	bool cancelled;

	start_info->console.domU.mfn = machine_to_phys_mapping[console];
	start_info->store_mfn = machine_to_phys_mapping[store];
	pv_map(shared_info, 0, 0);
	if (device_page)
		pv_map(device_page, 0, 0);
	cancelled = hypercall(__HYPERVISOR_sched_op, SCHEDOP_shutdown, (uintptr_t)&op,
			      machine_frame((uintptr_t)start_info), 0);
	if (cancelled) {
		start_info->console.domU.mfn = console;
		start_info->store_mfn = store;
	}
	map_shared_info();
	return !cancelled;
}

void pv_start(struct start_info *info)
{
	start_info = info;
	shared_info = platform_spare_page();
	map_shared_info();
	runtime_start();
}
