// SPDX-License-Identifier: BSD-2-Clause
/* A domain's vCPUs as Xen has them. */
#include <errno.h>
#include <stdlib.h>

#include "base/error.h"
#include "config/cpumap.h"
#include "api/locate.h"

struct chaos_vcpu {
	xc_vcpuinfo_t info;
	char *hard, *soft;
};

/* What is the same for each vCPU of a listing. */
struct survey {
	xc_interface *xen;
	uint32_t domid;
	uint32_t cpus; /* one more than the host's highest */
	xc_cpumap_t hard, soft;
};

static int read_vcpu(const struct survey *survey, uint32_t id, struct chaos_vcpu *vcpu)
{
	if (xc_vcpu_getinfo(survey->xen, survey->domid, id, &vcpu->info) ||
	    xc_vcpu_getaffinity(survey->xen, survey->domid, id, survey->hard, survey->soft,
				XEN_VCPUAFFINITY_HARD | XEN_VCPUAFFINITY_SOFT))
		return -1;
	vcpu->hard = cpumap_describe(survey->hard, survey->cpus);
	vcpu->soft = cpumap_describe(survey->soft, survey->cpus);
	return vcpu->hard && vcpu->soft ? 0 : -1;
}

/* Returns NULL and sets errno on failure. */
static struct chaos_vcpu **read_vcpus(const struct survey *survey, uint32_t count)
{
	struct chaos_vcpu **vcpus = calloc(count + 1, sizeof(struct chaos_vcpu *));

	for (uint32_t id = 0; vcpus && id < count; id++) {
		vcpus[id] = calloc(1, sizeof(struct chaos_vcpu));
		if (!vcpus[id] || read_vcpu(survey, id, vcpus[id])) {
			chaos_vcpu_list_free(vcpus);
			return NULL;
		}
	}
	return vcpus;
}

static struct chaos_vcpu **list_domain(xc_interface *xen, const xc_domaininfo_t *info,
				       struct chaos_error *error)
{
	struct survey survey = { xen, info->domain, xc_get_max_cpus(xen), xc_cpumap_alloc(xen),
				 xc_cpumap_alloc(xen) };
	/* A domain that is being built may have none yet. */
	uint32_t count = info->max_vcpu_id == XEN_INVALID_MAX_VCPU_ID ? 0 : info->max_vcpu_id + 1;
	struct chaos_vcpu **vcpus = survey.hard && survey.soft ? read_vcpus(&survey, count) : NULL;

	if (!vcpus && errno == ESRCH)
		error_set(error, CHAOS_ERROR_NOT_FOUND, "the guest no longer exists");
	else if (!vcpus)
		error_errno(error, "cannot read its vCPUs");
	free(survey.hard);
	free(survey.soft);
	return vcpus;
}

struct chaos_vcpu **chaos_vcpu_list(const struct chaos_guest *guest, struct chaos_error *error)
{
	struct chaos_vcpu **vcpus;
	xc_domaininfo_t info;

	if (locate_domain(guest, &info, error))
		return NULL;
	vcpus = list_domain(guest->host->xen, &info, error);
	if (!vcpus)
		locate_blame(guest, error);
	return vcpus;
}

void chaos_vcpu_list_free(struct chaos_vcpu **vcpus)
{
	for (size_t i = 0; vcpus && vcpus[i]; i++) {
		free(vcpus[i]->hard);
		free(vcpus[i]->soft);
		free(vcpus[i]);
	}
	free(vcpus);
}

enum chaos_vcpu_state chaos_vcpu_state(const struct chaos_vcpu *vcpu)
{
	if (!vcpu->info.online)
		return CHAOS_VCPU_OFFLINE;
	if (vcpu->info.running)
		return CHAOS_VCPU_RUNNING;
	return vcpu->info.blocked ? CHAOS_VCPU_BLOCKED : CHAOS_VCPU_RUNNABLE;
}

uint32_t chaos_vcpu_cpu(const struct chaos_vcpu *vcpu)
{
	return vcpu->info.cpu;
}

uint64_t chaos_vcpu_cpu_ns(const struct chaos_vcpu *vcpu)
{
	return vcpu->info.cpu_time;
}

const char *chaos_vcpu_hard_affinity(const struct chaos_vcpu *vcpu)
{
	return vcpu->hard;
}

const char *chaos_vcpu_soft_affinity(const struct chaos_vcpu *vcpu)
{
	return vcpu->soft;
}
