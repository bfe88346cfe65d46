// SPDX-License-Identifier: BSD-2-Clause
/* A spec's limits, as the size of a guest and its share of the CPUs. */
#include <inttypes.h>
#include <sys/param.h>

#include "spec.h"

#define PREFIX "linux.resources."
#define LINUX_MIB 32 /* what the guest gets beside the limit, for its kernel and its agent */
#define DEFAULT_PERIOD_US 100000
#define SHARES_PER_WEIGHT 4 /* the defaults are 1024 and 256 */
#define WEIGHT_MAX 65535

static void set(struct reader *in, const char *key, uint64_t number)
{
	struct chaos_error cause;

	spec_check(in, chaos_settings_set(in->settings, key, formatted("%" PRIu64, number), &cause),
		   &cause);
}

/* A guest has no swap, and all of its memory is set aside for it. */
static void read_memory(struct reader *in, struct json_object *memory)
{
	int64_t limit = spec_number(in, memory, "limit");

	spec_only(in, memory, PREFIX "memory.", "limit reservation swap swappiness");
	if (limit > 0)
		set(in, "memory", howmany((uint64_t)limit, MIB) + LINUX_MIB);
}

static void read_cpu(struct reader *in, struct json_object *cpu)
{
	int64_t quota = MIN(spec_number(in, cpu, "quota"), INT64_MAX / 200);
	int64_t period = spec_number(in, cpu, "period"), shares = spec_number(in, cpu, "shares");
	uint64_t hundredths;

	spec_only(in, cpu, PREFIX "cpu.", "quota period shares");
	if (shares > 0)
		set(in, "cpu_weight", MIN(MAX(shares / SHARES_PER_WEIGHT, 1), WEIGHT_MAX));
	if (quota <= 0)
		return;
	hundredths = MAX(quota * 100 / (period > 0 ? period : DEFAULT_PERIOD_US), 1);
	set(in, "vcpus", howmany(hundredths, 100));
	if (hundredths % 100)
		set(in, "cap", hundredths);
}

/* The rules for devices guard the host's, and a guest can reach none of those. */
void spec_read_resources(struct reader *in, struct json_object *resources)
{
	spec_only(in, resources, PREFIX, "devices memory cpu pids");
	if (spec_number(in, spec_field(in, resources, "pids", json_type_object), "limit") > 0)
		spec_refuse(in, "chaos cannot honour " PREFIX "pids");
	read_memory(in, spec_field(in, resources, "memory", json_type_object));
	read_cpu(in, spec_field(in, resources, "cpu", json_type_object));
}
