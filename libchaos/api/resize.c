// SPDX-License-Identifier: BSD-2-Clause
/* Changing how much memory, and how many vCPUs, a guest is to use. */
#include <inttypes.h>

#include "api/guest.h"
#include "base/error.h"
#include "base/host.h"
#include "device/plug.h"
#include "guest/room.h"
#include "state/record_config.h"
#include "store/store.h"

#define KIB_PER_MIB 1024

/* One of the two is 0, and is left as it is. */
struct size {
	uint64_t kib;
	uint32_t vcpus;
};

static int check_size(const struct chaos_config *config, const struct size *size,
		      struct chaos_error *error)
{
	if (size->kib > config->maxmem_mib * (uint64_t)KIB_PER_MIB)
		return error_set(error, CHAOS_ERROR_INVALID,
				 "%" PRIu64 " KiB is more than its maxmem of %u MiB", size->kib,
				 config->maxmem_mib);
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
	if (size->kib &&
	    room_set_size(host, facts->domid, config->memory_mib, ROOM_FOR_GUEST, error))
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
