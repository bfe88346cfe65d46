// SPDX-License-Identifier: BSD-2-Clause
/* Sets of host CPUs, such as "0-3,^2,6". */
#include <string.h>

#include "config/resolve.h"

uint32_t cpus_find(const struct config_cpus *cpus, uint32_t from, bool in_set)
{
	const uint8_t nothing = in_set ? 0 : 0xff;

	while (from < CONFIG_CPUS_MAX) {
		uint8_t byte = cpus->bits[from / 8];

		if (byte == nothing)
			from = (from | 7) + 1;
		else if ((byte >> from % 8 & 1) == in_set)
			return from;
		else
			from++;
	}
	return CONFIG_CPUS_MAX;
}

const struct config_cpus *config_cpus_of(const struct chaos_config *config, uint32_t vcpu)
{
	uint32_t index = config->cpus_shared ? 0 : vcpu;

	if (index >= config->cpus_count || config->cpus[index].all)
		return NULL;
	return &config->cpus[index];
}

static void mark(struct config_cpus *cpus, uint32_t first, uint32_t last, bool in_set)
{
	for (uint32_t byte = first / 8; byte <= last / 8; byte++) {
		uint8_t mask = 0xff;

		if (byte == first / 8)
			mask &= 0xff << first % 8;
		if (byte == last / 8)
			mask &= 0xff >> (7 - last % 8);
		cpus->bits[byte] = in_set ? cpus->bits[byte] | mask : cpus->bits[byte] & ~mask;
	}
}

static bool read_range(const char *text, uint64_t *first, uint64_t *last)
{
	if (!value_digits(&text, 10, first))
		return false;
	*last = *first;
	if (*text == '-') {
		text++;
		if (!value_digits(&text, 10, last))
			return false;
	}
	return !*text && *first <= *last;
}

static int apply_term(struct config_cpus *cpus, const char *term, struct chaos_error *error)
{
	uint64_t first = 0, last = CONFIG_CPUS_MAX - 1;
	bool removes = *term == '^';

	if (!words_contain("all node:all nodes:all", term)) {
		if (!strncmp(term + removes, "node", 4))
			return error_unsupported(
				error,
				"cpus \"%.64s\": NUMA nodes are not supported: list the node's CPUs, which \"xl info -n\" shows",
				term);
		if (!read_range(term + removes, &first, &last))
			return error_invalid(
				error,
				"cpus must be like \"2\", \"0-3,^2\" or \"all\", not \"%.64s\"",
				term);
		if (last >= CONFIG_CPUS_MAX)
			return error_invalid(error, "cpus \"%.64s\" goes past the last CPU, %d",
					     term, CONFIG_CPUS_MAX - 1);
	}
	mark(cpus, first, last, !removes);
	return 0;
}

static uint32_t count_runs(const struct config_cpus *cpus)
{
	uint32_t runs = 0;

	for (uint32_t cpu = cpus_find(cpus, 0, true); cpu < CONFIG_CPUS_MAX; runs++)
		cpu = cpus_find(cpus, cpus_find(cpus, cpu, false), true);
	return runs;
}

int cpus_add(struct chaos_config *config, char *text, struct chaos_error *error)
{
	struct config_cpus *cpus = &config->cpus[config->cpus_count++];
	uint32_t runs;

	while (text) {
		const char *term = value_trim(strsep(&text, ","));

		if (*term && apply_term(cpus, term, error))
			return -1;
	}
	runs = count_runs(cpus);
	if (!runs)
		return error_invalid(error,
				     "cpus leaves no CPU to run on (all but CPU 0 is \"all,^0\")");
	config->cpu_runs += runs;
	if (config->cpu_runs > CONFIG_CPU_RUNS_MAX)
		return error_invalid(error, "cpus has more than %d separate ranges",
				     CONFIG_CPU_RUNS_MAX);
	cpus->all = cpus_find(cpus, 0, false) == CONFIG_CPUS_MAX;
	return 0;
}
