// SPDX-License-Identifier: BSD-2-Clause
#include "guest/guest.h"

#include <stdlib.h>

#include "base/error.h"

struct chaos_guest *guest_new(struct chaos_host *host, struct chaos_error *error)
{
	struct chaos_guest *guest = calloc(1, sizeof(*guest));

	if (guest)
		guest->host = host;
	else
		error_no_memory(error);
	return guest;
}

void chaos_guest_free(struct chaos_guest *guest)
{
	free(guest);
}

int guest_check_ours(const struct chaos_guest *guest, struct chaos_error *error)
{
	const struct record_facts *facts = &guest->status.facts;

	if (facts->token[0])
		return 0;
	if (!facts->domid)
		return error_set(error, CHAOS_ERROR_INVALID, "Domain-0 is the host, not a guest");
	return error_set(error, CHAOS_ERROR_UNSUPPORTED,
			 "domain %u was not created by chaos (use the toolstack that created it)",
			 facts->domid);
}

const char *chaos_guest_name(const struct chaos_guest *guest)
{
	return guest->status.facts.name[0] ? guest->status.facts.name : NULL;
}

const char *chaos_guest_uuid(const struct chaos_guest *guest)
{
	return guest->status.facts.uuid;
}

uint32_t chaos_guest_id(const struct chaos_guest *guest)
{
	return guest->status.facts.domid;
}

enum chaos_state chaos_guest_state(const struct chaos_guest *guest)
{
	return guest->status.state;
}

enum chaos_shell chaos_guest_shell(const struct chaos_guest *guest)
{
	return guest->status.facts.shell;
}

uint64_t chaos_guest_memory_kib(const struct chaos_guest *guest)
{
	return guest->status.memory_kib;
}

uint32_t chaos_guest_vcpus(const struct chaos_guest *guest)
{
	return guest->status.vcpus;
}

uint64_t chaos_guest_cpu_ns(const struct chaos_guest *guest)
{
	return guest->status.cpu_ns;
}
