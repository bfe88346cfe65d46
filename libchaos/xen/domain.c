// SPDX-License-Identifier: BSD-2-Clause
#include "xen/domain.h"

#include <xenctrl.h>
#include <xenguest.h>
#include <xen/hvm/params.h>

#include "base/uuid.h"
#include "xen/affinity.h"
#include "xen/layout.h"
#include "xen/machine.h"

#define PV_MEMORY_MIN_MIB 4 /* its first page tables map that much */
/* Frames of 256 mappings. A guest maps one control page for each device. */
#define MAPTRACK_FRAMES_MAX 4
/* Room above its memory for the console, ACPI and other special pages, as xl gives. */
#define SLACK_KIB 1024
/* Xen gives a new PVH domain this many paging pages, before they can be cut down. */
#define FIRST_PAGING_PAGES 256
/* Xen's own structures, rounded up. */
#define DOMAIN_PAGES 24
#define VCPU_PAGES 12
/* What Xen allows a domain unless it is booted with gnttab_max_frames=. */
#define USUAL_GRANT_FRAMES 64

struct flavour flavour_of(const struct chaos_config *config)
{
	return (struct flavour){ config->type, config->memory_mib, config->maxmem_mib,
				 config->maxvcpus, .limits = config->limits };
}

bool flavour_equal(const struct flavour *a, const struct flavour *b)
{
	return a->type == b->type && a->memory_mib == b->memory_mib &&
	       a->maxmem_mib == b->maxmem_mib && a->vcpus == b->vcpus &&
	       config_limits_equal(&a->limits, &b->limits);
}

/* Nested page tables take a page for each 2 MiB at worst. xl's 1 MiB a vCPU is for shadows. */
static uint64_t paging_pages(const struct flavour *flavour)
{
	return flavour->type == CONFIG_PVH ? 28 + 4 * flavour->vcpus + flavour->maxmem_mib : 0;
}

uint64_t domain_pages(const struct flavour *flavour)
{
	return (flavour->private_mib ?: flavour->memory_mib) * PAGES_PER_MIB +
	       paging_pages(flavour) + DOMAIN_PAGES + VCPU_PAGES * flavour->vcpus;
}

uint64_t domain_pages_to_build(const struct flavour *flavour, uint32_t count)
{
	return domain_pages(flavour) * count + FIRST_PAGING_PAGES;
}

int domain_check_type(struct chaos_host *host, enum config_type type, struct chaos_error *error)
{
	struct machine machine;

	if (machine_read(host, &machine))
		return error_errno(error, "cannot ask Xen about the host");
	if (type == CONFIG_PVH && !machine.runs_pvh)
		return error_unavailable(
			error,
			"this host cannot run PVH guests: it has no hardware virtualisation "
			"with nested paging (turn it on in the firmware, or use type = \"pv\")");
	return 0;
}

int domain_check_flavour(struct chaos_host *host, const struct flavour *flavour,
			 struct chaos_error *error)
{
	if (flavour->type == CONFIG_PV && flavour->memory_mib < PV_MEMORY_MIN_MIB)
		return error_invalid(error, "a PV guest needs at least %d MiB of memory",
				     PV_MEMORY_MIN_MIB);
	return domain_check_type(host, flavour->type, error);
}

/* Xen's default, which is -1 here and is also what Dom0 has, unless that is too few. */
static int32_t grant_limit(struct chaos_host *host, uint32_t frames)
{
	return frames <= USUAL_GRANT_FRAMES || machine_grant_frames(host) >= frames ?
		       -1 :
		       (int32_t)frames;
}

int domain_create(struct chaos_host *host, const struct flavour *flavour, uint32_t grant_frames,
		  uint32_t cpupool, const char *uuid, uint32_t *domid, struct chaos_error *error)
{
	const struct config_limits *limits = &flavour->limits;
	struct xen_domctl_createdomain create = {
		.max_vcpus = flavour->vcpus,
		.max_evtchn_port = limits->event_channels ?: CONFIG_EVENT_CHANNELS_DEFAULT,
		.max_grant_frames =
			(int32_t)limits->grant_frames ?: grant_limit(host, grant_frames),
		.max_maptrack_frames = limits->maptrack_frames.is_given ?
					       limits->maptrack_frames.value :
					       MAPTRACK_FRAMES_MAX,
		.grant_opts = XEN_DOMCTL_GRANT_version(1),
		.cpupool_id = cpupool,
	};

	if (flavour->type == CONFIG_PVH) {
		create.flags = XEN_DOMCTL_CDF_hvm | XEN_DOMCTL_CDF_hap;
		create.arch.emulation_flags = XEN_X86_EMU_LAPIC;
	}
	uuid_to_bytes(create.handle, uuid);
	*domid = 0;
	if (xc_domain_create(host->xen, domid, &create))
		return error_errno(error, "Xen cannot create a domain");
	return 0;
}

static int configure_pvh(xc_interface *xen, const struct flavour *flavour, uint32_t domid)
{
	if (xc_hvm_param_set(xen, domid, HVM_PARAM_TIMER_MODE, HVMPTM_no_delay_for_missed_ticks))
		return -1;
	return xc_set_paging_mempool_size(xen, domid, paging_pages(flavour) * XC_PAGE_SIZE);
}

int domain_configure(struct chaos_host *host, const struct flavour *flavour,
		     const struct config_cpus *home, uint32_t domid, struct chaos_error *error)
{
	uint64_t maxmem_kib = flavour->maxmem_mib * 1024ULL;
	xc_interface *xen = host->xen;
	int failure;

	if (xc_domain_max_vcpus(xen, domid, flavour->vcpus))
		return error_errno(error, "Xen cannot make %u vCPUs", flavour->vcpus);
	if (home && affinity_prefer(host, domid, flavour->vcpus, home, error))
		return -1;
	if (xc_domain_set_tsc_info(xen, domid, 0, 0, 0, 0))
		return error_errno(error, "cannot set the TSC mode");

	/* With PAE, and without the invariant TSC, which would not survive a migration. */
	failure = xc_cpuid_apply_policy(xen, domid, false, NULL, 0, true, false, false, NULL, NULL);
	if (failure) {
		errno = -failure;
		return error_errno(error, "cannot set the CPU features");
	}
	if (flavour->type == CONFIG_PVH ? configure_pvh(xen, flavour, domid) :
					  xc_domain_set_memmap_limit(xen, domid, maxmem_kib))
		return error_errno(error, "cannot set up paging");
	return 0;
}

uint64_t domain_limit_of(uint32_t mib)
{
	return mib * PAGES_PER_MIB + SLACK_KIB / KIB_PER_PAGE;
}

int domain_limit_memory(struct chaos_host *host, uint32_t domid, uint32_t mib,
			struct chaos_error *error)
{
	if (domain_limit_pages(host, domid, domain_limit_of(mib)))
		return error_errno(error, "cannot set the memory limit");
	return 0;
}

/* Xen's target counts all of a domain's pages, and not only its RAM. */
int domain_back_memory(struct chaos_host *host, uint32_t domid, uint32_t mib,
		       struct chaos_error *error)
{
	uint64_t pages = mib * PAGES_PER_MIB + layout_pages_beside_ram();

	if (xc_domain_set_pod_target(host->xen, domid, pages, NULL, NULL, NULL))
		return error_errno(error, "Xen cannot set memory aside for the guest");
	return 0;
}

/* The log comes out of the paging pool: a tree of four levels, with a leaf for each 128 MiB. */
int domain_log_writes(struct chaos_host *host, uint32_t domid, const struct flavour *flavour)
{
	uint64_t pages = paging_pages(flavour) + 16 + flavour->maxmem_mib / 64;

	if (xc_set_paging_mempool_size(host->xen, domid, pages * XC_PAGE_SIZE))
		return -1;
	if (xc_shadow_control(host->xen, domid, XEN_DOMCTL_SHADOW_OP_ENABLE_LOGDIRTY, NULL, 0) < 0)
		return -1;
	return 0;
}

int domain_set_uuid(struct chaos_host *host, uint32_t domid, const char *uuid,
		    struct chaos_error *error)
{
	xen_domain_handle_t handle;

	uuid_to_bytes(handle, uuid);
	if (xc_domain_sethandle(host->xen, domid, handle))
		return error_errno(error, "cannot set the UUID");
	return 0;
}

int domain_claim_pages(struct chaos_host *host, uint32_t domid, uint64_t pages)
{
	return xc_domain_claim_pages(host->xen, domid, pages);
}

int domain_limit_pages(struct chaos_host *host, uint32_t domid, uint64_t pages)
{
	return xc_domain_setmaxmem(host->xen, domid, pages * KIB_PER_PAGE);
}

int domain_open_channel(struct chaos_host *host, uint32_t domid)
{
	return xc_evtchn_alloc_unbound(host->xen, domid, 0);
}

int domain_add_store_ring(struct chaos_host *host, uint32_t domid, uint64_t *gfn)
{
	xen_pfn_t frame = 0;

	if (domain_limit_pages(host, domid, 1) ||
	    xc_domain_populate_physmap_exact(host->xen, domid, 1, 0, 0, &frame) ||
	    xc_clear_domain_page(host->xen, domid, frame))
		return -1;
	*gfn = frame;
	return xc_dom_gnttab_seed(host->xen, domid, false, (xen_pfn_t)-1, frame, 0, 0);
}
