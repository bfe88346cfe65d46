// SPDX-License-Identifier: BSD-2-Clause
/* How a PVH guest finds the pages that Xen and the toolstack keep for it. */
#include "core/platform.h"

#include <xen/errno.h>
#include <xen/hvm/hvm_op.h>
#include <xen/hvm/params.h>
#include <xen/memory.h>

#include "core/power.h"
#include "pvh/grant.h"
#include "pvh/pvh.h"

/*
 * Empty frames between the local APIC and the toolstack's special pages. They
 * share a table with the latter, so Xen needs no new one to map them, and lie
 * below them, so a save has no further to walk.
 */
#define SPARE_START 0xfee80000UL
#define SPARE_END 0xfef80000UL

const struct hvm_start_info *start_info;
struct shared_info *shared_info;

void *platform_spare_page(void)
{
	static uintptr_t next = SPARE_START;

	if (next == SPARE_END)
		panic("out of addresses for shared pages");
	next += PAGE_SIZE;
	return (void *)(next - PAGE_SIZE);
}

long pvh_place_page(unsigned int space, xen_ulong_t index, void *address)
{
	struct xen_add_to_physmap op = {
		.domid = DOMID_SELF,
		.space = space,
		.idx = index,
		.gpfn = frame_of(address),
	};

	return hypercall_op(__HYPERVISOR_memory_op, XENMEM_add_to_physmap, &op);
}

static uint64_t get_parameter(uint32_t index)
{
	struct xen_hvm_param op = { .domid = DOMID_SELF, .index = index };

	return hypercall_op(__HYPERVISOR_hvm_op, HVMOP_get_param, &op) ? 0 : op.value;
}

static struct channel find_channel(uint32_t frame_parameter, uint32_t port_parameter)
{
	struct channel channel = { .port = get_parameter(port_parameter) };

	if (channel.port)
		channel.page = (void *)(get_parameter(frame_parameter) << PAGE_SHIFT);
	if (!channel.page)
		channel.port = 0;
	return channel;
}

struct channel platform_console(void)
{
	return find_channel(HVM_PARAM_CONSOLE_PFN, HVM_PARAM_CONSOLE_EVTCHN);
}

struct channel platform_xenstore(void)
{
	return find_channel(HVM_PARAM_STORE_PFN, HVM_PARAM_STORE_EVTCHN);
}

const char *platform_cmdline(void)
{
	return start_info->cmdline_paddr ? (const char *)start_info->cmdline_paddr : "";
}

const struct noxs_device_page *platform_map_device_page(void)
{
	static const struct noxs_device_page *page;
	struct noxs_op_map op;
	long error;

	if (!page)
		page = platform_spare_page();
	op.frame = frame_of(page);
	error = hypercall_op(NOXS_HYPERCALL, NOXS_OP_MAP, &op);
	if (error == -XEN_ENOSYS)
		return NULL;
	if (error)
		panic("cannot map the device page: error %ld", error);
	return page;
}

static void map_shared_info(void)
{
	/* A PVH domain has no such interrupt line, so none is ever raised. */
	struct xen_hvm_param callback = { .domid = DOMID_SELF,
					  .index = HVM_PARAM_CALLBACK_IRQ,
					  .value = 1 };

	/* The console cannot work without this page, so there is no way to say why. */
	if (pvh_place_page(XENMAPSPACE_shared_info, 0, shared_info))
		power_down(SHUTDOWN_crash);
	/*
	 * Setting this makes Xen fill in the page's wall clock. While it is 0, libxenguest
	 * does not tell the guest that a suspend was cancelled.
	 */
	hypercall_op(__HYPERVISOR_hvm_op, HVMOP_set_param, &callback);
}

bool platform_suspend(void)
{
	struct sched_shutdown op = { .reason = SHUTDOWN_suspend };

	if (hypercall_op(__HYPERVISOR_sched_op, SCHEDOP_shutdown, &op))
		return false;
	map_shared_info();
	grant_resume();
	return true;
}

void pvh_start(const struct hvm_start_info *info)
{
	start_info = info;
	hypercall_init();
	trap_init();
	shared_info = platform_spare_page();
	map_shared_info();
	runtime_start();
}
