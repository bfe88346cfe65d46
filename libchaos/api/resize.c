// SPDX-License-Identifier: BSD-2-Clause
/* Changing how much memory, and how many vCPUs, a guest is to use. */
#include <inttypes.h>
#include <sys/param.h>

#include "api/guest.h"
#include "base/error.h"
#include "base/host.h"
#include "device/plug.h"
#include "guest/sharing.h"
#include "state/record_config.h"
#include "store/store.h"

#define KIB_PER_MIB 1024

/* What is 0 is left as it is. */
struct size {
	uint64_t kib;
	uint32_t vcpus;
};

static int check_size(const struct chaos_config *config, const struct size *size,
		      struct chaos_error *error)
{
	uint32_t most = MIN(config->maxmem_mib, config->next_maxmem_mib ?: UINT32_MAX);

	if (size->kib > most * (uint64_t)KIB_PER_MIB)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "%" PRIu64 " KiB is more than its maxmem of %u MiB%s", size->kib,
				 most, config->next_maxmem_mib > most ? " until it restarts" : "");
	if (size->vcpus > config->maxvcpus)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "%u vCPUs are more than its maxvcpus of %u", size->vcpus,
				 config->maxvcpus);
	return 0;
}

static int apply(struct chaos_host *host, struct record *record, struct chaos_config *config,
		 const struct size *size, struct chaos_error *error)
{
	const struct record_facts *facts = &record->facts;
	struct targets targets;

	if (check_size(config, size, error))
		return -1;
	if (size->vcpus)
		config->vcpus = size->vcpus;
	if (size->kib)
		config->memory_mib = (size->kib + KIB_PER_MIB - 1) / KIB_PER_MIB;
	targets = targets_of(config);
	if (size->kib && sharing_set_size(host, record, config->memory_mib, config->private_mib,
					  ROOM_FOR_GUEST, error))
		return -1;
	record->facts.max_queues = queues_limit(config->memory_mib, config->maxvcpus);
	if (record_set_config(record, config, error))
		return -1;
	if (store_of(facts)->set_targets(host, facts->domid, &targets))
		return error_errno(error, "cannot tell the guest");
	return 0;
}

static int resize(const struct chaos_guest *guest, const struct size *size,
		  struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	cleanup_config struct chaos_config *config = guest_open_config(guest, &record, error);

	return config ?
		       guest_blame(guest, apply(guest->host, &record, config, size, error), error) :
		       -1;
}

int chaos_guest_set_memory(const struct chaos_guest *guest, uint64_t kib, struct chaos_error *error)
{
	if (kib < KIB_PER_MIB)
		return error_set(error, CHAOS_ERROR_INVALID, "a guest needs at least 1 MiB");
	return resize(guest, &(struct size){ .kib = kib }, error);
}

int chaos_guest_set_vcpus(const struct chaos_guest *guest, uint32_t count,
			  struct chaos_error *error)
{
	if (!count)
		return error_set(error, CHAOS_ERROR_INVALID, "a guest needs at least 1 vCPU");
	return resize(guest, &(struct size){ .vcpus = count }, error);
}

/*
 * A save relies on the maxmem that a domain was built with: it gives a PVH guest its layout, and
 * must cover all that any guest still holds. So only a PV guest's can change at once, and only up.
 */
static int apply_maxmem(struct chaos_host *host, struct record *record, struct chaos_config *config,
			uint32_t mib, struct chaos_error *error)
{
	if (mib < config->memory_mib)
		return error_invalid(error,
				     "%u MiB is less than its memory of %u MiB (use mem-set first)",
				     mib, config->memory_mib);
	if (config->baked)
		return error_unsupported(error, "a copy has the maxmem of its baked image");
	if (config->type == CONFIG_PV && mib > config->maxmem_mib)
		config->maxmem_mib = mib;
	config->next_maxmem_mib = mib == config->maxmem_mib ? 0 : mib;
	return apply(host, record, config, &(struct size){ 0 }, error);
}

int chaos_guest_set_maxmem(const struct chaos_guest *guest, uint64_t kib, struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;
	cleanup_config struct chaos_config *config = NULL;
	int failed;

	if (kib > CONFIG_MEMORY_MAX_MIB * (uint64_t)KIB_PER_MIB)
		return error_invalid(error, "maxmem can be at most %d MiB", CONFIG_MEMORY_MAX_MIB);
	config = guest_open_config(guest, &record, error);
	if (!config)
		return -1;
	failed = apply_maxmem(guest->host, &record, config, howmany(kib, KIB_PER_MIB), error);
	return guest_blame(guest, failed, error);
}
