// SPDX-License-Identifier: BSD-2-Clause
/* A domain's vCPUs as Xen has them. */
#include <errno.h>
#include <stdlib.h>

#include "api/guest.h"
#include "base/error.h"
#include "xen/affinity.h"

struct chaos_vcpu **chaos_vcpu_list(const struct chaos_guest *guest, struct chaos_error *error)
{
	struct chaos_vcpu **vcpus;
	struct domain_info info;
	uint32_t id = 0;

	if (guest_find_domain(guest, &info, error))
		return NULL;
	for (vcpus = calloc(info.vcpus + 1, sizeof(void *)); vcpus && id < info.vcpus; id++) {
		vcpus[id] = calloc(1, sizeof(**vcpus));
		if (!vcpus[id] || affinity_read_vcpu(guest->host, info.id, id, vcpus[id]))
			break;
	}
	if (vcpus && id == info.vcpus)
		return vcpus;
	if (errno == ESRCH)
		error_set(error, CHAOS_ERROR_NOT_FOUND, "the guest no longer exists");
	else
		error_errno(error, "cannot read its vCPUs");
	chaos_vcpu_list_free(vcpus);
	guest_blame(guest, true, error);
	return NULL;
}

int chaos_vcpu_pin(const struct chaos_guest *guest, uint32_t vcpu, const char *hard,
		   const char *soft, struct chaos_error *error)
{
	struct domain_info info;

	if (guest_find_domain(guest, &info, error))
		return -1;
	if (vcpu != CHAOS_ALL_VCPUS && vcpu >= info.vcpus) {
		error_set(error, CHAOS_ERROR_NOT_FOUND, "it has no vCPU %u (its last is %u)", vcpu,
			  info.vcpus - 1);
		return guest_blame(guest, true, error);
	}
	for (uint32_t id = 0; id < info.vcpus; id++)
		if ((vcpu == CHAOS_ALL_VCPUS || vcpu == id) &&
		    affinity_set(guest->host, info.id, id, hard, soft, error))
			return guest_blame(guest, true, error);
	return 0;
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
	return vcpu->state;
}

uint32_t chaos_vcpu_cpu(const struct chaos_vcpu *vcpu)
{
	return vcpu->cpu;
}

uint64_t chaos_vcpu_cpu_ns(const struct chaos_vcpu *vcpu)
{
	return vcpu->cpu_ns;
}

const char *chaos_vcpu_hard_affinity(const struct chaos_vcpu *vcpu)
{
	return vcpu->hard;
}

const char *chaos_vcpu_soft_affinity(const struct chaos_vcpu *vcpu)
{
	return vcpu->soft;
}
