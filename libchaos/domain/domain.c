// SPDX-License-Identifier: BSD-2-Clause
#include "domain/domain.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xen/hvm/params.h>
#include <xenguest.h>

#include "base/error.h"
#include "base/system.h"
#include "base/uuid.h"

#define PV_MEMORY_MIN_MIB 4 /* its first page tables map that much */
#define PAGES_PER_MIB (MIB / XC_PAGE_SIZE)
#define EVENT_CHANNELS_MAX 1023
/* Frames of 256 mappings. A guest maps one control page for each device. */
#define MAPTRACK_FRAMES_MAX 4
/* Room above maxmem for the console, ACPI and other special pages, as xl gives. */
#define SLACK_KIB 1024
/* Xen gives a new PVH domain this many paging pages, before they can be cut down. */
#define FIRST_PAGING_PAGES 256
/* Xen's own structures, rounded up. */
#define DOMAIN_PAGES 24
#define VCPU_PAGES 12
#define VISIT_BATCH 256

struct flavour flavour_of(const struct chaos_config *config)
{
	return (struct flavour){ config->type, config->memory_mib, config->maxmem_mib,
				 config->maxvcpus };
}

bool flavour_equal(const struct flavour *a, const struct flavour *b)
{
	return a->type == b->type && a->memory_mib == b->memory_mib &&
	       a->maxmem_mib == b->maxmem_mib && a->vcpus == b->vcpus;
}

/* Nested page tables take a page for each 2 MiB at worst. xl's 1 MiB a vCPU is for shadows. */
static uint64_t paging_pages(const struct flavour *flavour)
{
	return flavour->type == CONFIG_PVH ? 28 + 4 * flavour->vcpus + flavour->maxmem_mib : 0;
}

int domain_check_room(struct chaos_host *host, const struct flavour *flavour, uint32_t count,
		      struct chaos_error *error)
{
	uint64_t each = flavour->memory_mib * PAGES_PER_MIB + paging_pages(flavour) + DOMAIN_PAGES +
			VCPU_PAGES * flavour->vcpus;
	uint64_t needed = each * count + FIRST_PAGING_PAGES, available;
	xc_physinfo_t physical = { 0 };

	if (flavour->type == CONFIG_PV && flavour->memory_mib < PV_MEMORY_MIN_MIB)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "a PV guest needs at least %d MiB of memory", PV_MEMORY_MIN_MIB);
	if (xc_physinfo(host->xen, &physical))
		return error_errno(error, "cannot ask Xen for its free memory");
	if (flavour->type == CONFIG_PVH && !(physical.capabilities & XEN_SYSCTL_PHYSCAP_hap))
		return error_set(
			error, CHAOS_ERROR_UNAVAILABLE,
			"this host cannot run PVH guests: it has no hardware virtualisation "
			"with nested paging");
	available = physical.free_pages - physical.outstanding_pages;
	if (count && needed > available)
		return error_set(
			error, CHAOS_ERROR_NO_MEMORY,
			"not enough host memory: %llu MiB are needed, and Xen has %llu MiB free",
			(needed + PAGES_PER_MIB - 1) / PAGES_PER_MIB, available / PAGES_PER_MIB);
	return 0;
}

int domain_create(struct chaos_host *host, const struct flavour *flavour, const char *uuid,
		  uint32_t *domid, struct chaos_error *error)
{
	struct xen_domctl_createdomain create = {
		.max_vcpus = flavour->vcpus,
		.max_evtchn_port = EVENT_CHANNELS_MAX,
		.max_grant_frames = -1, /* Xen's default */
		.max_maptrack_frames = MAPTRACK_FRAMES_MAX,
		.grant_opts = XEN_DOMCTL_GRANT_version(1),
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

int domain_configure(struct chaos_host *host, const struct flavour *flavour, uint32_t domid,
		     struct chaos_error *error)
{
	uint64_t maxmem_kib = flavour->maxmem_mib * 1024ULL;
	xc_interface *xen = host->xen;
	int failure;

	if (xc_domain_max_vcpus(xen, domid, flavour->vcpus))
		return error_errno(error, "Xen cannot make %u vCPUs", flavour->vcpus);
	if (xc_domain_setmaxmem(xen, domid, maxmem_kib + SLACK_KIB))
		return error_errno(error, "cannot set the memory limit");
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

static int pin_vcpu(xc_interface *xen, uint32_t domid, uint32_t vcpu,
		    const struct config_cpus *cpus, struct chaos_error *error)
{
	int size = xc_get_cpumap_size(xen), result = 0;
	xc_cpumap_t hard = xc_cpumap_alloc(xen), soft = xc_cpumap_alloc(xen);

	if (!hard || !soft) {
		result = error_no_memory(error);
	} else {
		memcpy(hard, cpus->bits,
		       size < (int)sizeof(cpus->bits) ? size : CONFIG_CPUS_MAX / 8);
		if (xc_vcpu_setaffinity(xen, domid, vcpu, hard, soft, XEN_VCPUAFFINITY_HARD))
			result = errno == EINVAL ?
					 error_set(
						 error, CHAOS_ERROR_INVALID,
						 "\"cpus\" gives vCPU %u no CPU that this host has",
						 vcpu) :
					 error_errno(error, "cannot pin vCPU %u", vcpu);
	}
	free(hard);
	free(soft);
	return result;
}

int domain_pin(struct chaos_host *host, const struct chaos_config *config, uint32_t domid,
	       struct chaos_error *error)
{
	for (uint32_t vcpu = 0; vcpu < config->maxvcpus; vcpu++) {
		const struct config_cpus *cpus = config_cpus_of(config, vcpu);

		if (cpus && pin_vcpu(host->xen, domid, vcpu, cpus, error))
			return -1;
	}
	return 0;
}

int domain_limit_memory(struct chaos_host *host, uint32_t domid, enum config_type type,
			uint64_t kib, struct chaos_error *error)
{
	if (xc_domain_claim_pages(host->xen, domid, 0) ||
	    xc_domain_setmaxmem(host->xen, domid, kib + SLACK_KIB))
		return error_errno(error, "cannot set the memory limit");
	if (type == CONFIG_PVH &&
	    xc_domain_set_pod_target(host->xen, domid, kib * 1024 / XC_PAGE_SIZE, NULL, NULL, NULL))
		return error_errno(error, "Xen cannot set memory aside for the guest");
	return 0;
}

/*
 * The claim is a little short, so that the guest uses it up. Xen gives EINVAL if the domain
 * has that much already.
 */
int domain_claim_memory(struct chaos_host *host, uint32_t domid, uint32_t mib,
			struct chaos_error *error)
{
	if (!xc_domain_claim_pages(host->xen, domid, (mib - 1) * PAGES_PER_MIB) || errno == EINVAL)
		return 0;
	if (errno != ENOMEM)
		return error_errno(error, "Xen cannot set memory aside for the guest");
	return error_set(error, CHAOS_ERROR_NO_MEMORY,
			 "not enough host memory for the guest to grow to %u MiB", mib);
}

/* The log comes out of the paging pool: a tree of four levels, with a leaf for each 128 MiB. */
int domain_log_writes(struct chaos_host *host, uint32_t domid, const struct flavour *flavour)
{
	uint64_t pages = paging_pages(flavour) + 16 + flavour->maxmem_mib / 64;

	if (xc_set_paging_mempool_size(host->xen, domid, pages * XC_PAGE_SIZE))
		return -1;
	return xc_shadow_control(host->xen, domid, XEN_DOMCTL_SHADOW_OP_ENABLE_LOGDIRTY, NULL, 0) <
			       0 ?
		       -1 :
		       0;
}

bool domain_has_uuid(const xc_domaininfo_t *info, const char *uuid)
{
	char text[UUID_SIZE];

	uuid_to_text(text, info->handle);
	return !strcmp(text, uuid);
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

struct search {
	const char *token;
	xc_domaininfo_t *found;
};

static int match_token(const xc_domaininfo_t *info, void *context)
{
	struct search *search = context;

	*search->found = *info;
	return domain_has_uuid(info, search->token);
}

int domain_find(struct chaos_host *host, const struct record_facts *facts, xc_domaininfo_t *info)
{
	struct search search = { facts->token, info };

	/* Only after a kill between making a domain and noting its id. */
	if (!facts->domid)
		return domain_visit(host, match_token, &search);
	if (xc_domain_getinfo_single(host->xen, facts->domid, info))
		return errno == ESRCH ? 0 : -1;
	return domain_has_uuid(info, facts->uuid) || domain_has_uuid(info, facts->token);
}

bool domain_is_alive(struct chaos_host *host, const struct record_facts *facts)
{
	xc_domaininfo_t info;

	return domain_find(host, facts, &info) > 0 && !(info.flags & XEN_DOMINF_dying);
}

int domain_visit(struct chaos_host *host, int (*visit)(const xc_domaininfo_t *info, void *context),
		 void *context)
{
	xc_domaininfo_t *batch = malloc(VISIT_BATCH * sizeof(*batch));
	int count = VISIT_BATCH, result = batch ? 0 : -1;
	uint32_t first = 0;

	while (!result && count == VISIT_BATCH) {
		count = xc_domain_getinfolist(host->xen, first, VISIT_BATCH, batch);
		if (count < 0)
			result = -1;
		for (int i = 0; i < count && !result; i++) {
			result = visit(&batch[i], context);
			first = batch[i].domain + 1;
		}
	}
	free(batch);
	return result;
}
