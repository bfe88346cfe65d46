// SPDX-License-Identifier: BSD-2-Clause
/* A domain's vCPUs as Xen has them, and its share of the host's CPUs. */
#include <errno.h>
#include <stdlib.h>

#include "api/guest.h"
#include "base/error.h"
#include "guest/schedule.h"
#include "store/xenstore/cpupools.h"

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

/* The record of a guest that is ours stays locked, so that no restart or save misses the change. */
static int begin_change(const struct chaos_guest *guest, struct record *record,
			struct domain_info *info, struct chaos_error *error)
{
	if (chaos_guest_store(guest) != CHAOS_STORE_FOREIGN &&
	    guest_open(guest, record, RECORD_WAIT, error))
		return -1;
	return guest_find_domain(guest, info, error);
}

static int keep_change(const struct chaos_guest *guest, struct record *record, uint32_t chosen,
		       struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = NULL;

	if (record->fd < 0)
		return 0;
	config = schedule_recall(guest->host, record, chosen, error);
	return guest_blame(guest, !config, error);
}

int chaos_vcpu_pin(const struct chaos_guest *guest, uint32_t vcpu, const char *hard,
		   const char *soft, struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	struct domain_info info;

	if (begin_change(guest, &record, &info, error))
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
	return keep_change(guest, &record, soft ? vcpu : AFFINITY_NONE_CHOSEN, error);
}

int chaos_guest_share(const struct chaos_guest *guest, uint32_t *cpupool, uint32_t *weight,
		      uint32_t *cap, struct chaos_error *error)
{
	struct domain_info info;
	struct cpupool pool;
	struct share share;

	if (guest_find_domain(guest, &info, error))
		return -1;
	if (schedule_read(guest->host, &info, &pool, &share, error))
		return guest_blame(guest, true, error);
	*cpupool = pool.id;
	*weight = share.weight;
	*cap = share.cap;
	return 0;
}

static int change_share(struct chaos_host *host, const struct domain_info *info, uint32_t weight,
			uint32_t cap, struct chaos_error *error)
{
	uint32_t most = info->vcpus * CONFIG_CAP_PER_VCPU;
	struct cpupool pool;
	struct share share;

	if (weight != CHAOS_UNCHANGED && (!weight || weight > CONFIG_WEIGHT_MAX))
		return error_invalid(error, "a weight is from 1 to %d", CONFIG_WEIGHT_MAX);
	if (cap != CHAOS_UNCHANGED && cap > most)
		return error_invalid(error, "with its vCPUs, a cap is at most %u, or 0 for none",
				     most);
	if (schedule_read(host, info, &pool, &share, error) ||
	    cpupool_check_shares(host, &pool, error))
		return -1;
	share.weight = weight == CHAOS_UNCHANGED ? share.weight : weight;
	share.cap = cap == CHAOS_UNCHANGED ? share.cap : cap;
	if (share_write(host, &pool, info->id, &share))
		return error_errno(error, "cannot set its weight and cap");
	return 0;
}

int chaos_guest_set_share(const struct chaos_guest *guest, uint32_t weight, uint32_t cap,
			  struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	struct domain_info info;

	if (begin_change(guest, &record, &info, error) ||
	    guest_blame(guest, change_share(guest->host, &info, weight, cap, error), error))
		return -1;
	return keep_change(guest, &record, AFFINITY_NONE_CHOSEN, error);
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
