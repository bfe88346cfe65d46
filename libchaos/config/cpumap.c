// SPDX-License-Identifier: BSD-2-Clause
/* Xen's bitmaps of host CPUs, to and from text. `cpus` is one more than the host's highest. */
#include "config/resolve.h"

/* The first CPU from `from` on that is in the map, or that is not; `cpus` if none. */
static uint32_t find_cpu(const uint8_t *map, uint32_t cpus, uint32_t from, bool in_map)
{
	while (from < cpus && (map[from / 8] >> from % 8 & 1) != in_map)
		from++;
	return from;
}

char *cpumap_describe(const uint8_t *map, uint32_t cpus)
{
	uint32_t first = find_cpu(map, cpus, 0, true);
	struct output out = output_new(false);

	if (first == cpus || find_cpu(map, cpus, 0, false) == cpus) {
		output_text(&out, first ? "none" : "all");
		return out.text;
	}
	for (uint32_t end; first < cpus; first = find_cpu(map, cpus, end, true)) {
		end = find_cpu(map, cpus, first, false);
		output_range(&out, out.length ? "," : "", first, end - 1);
	}
	return out.text;
}

int cpumap_parse(uint8_t *map, uint32_t cpus, const struct config_topology *topology,
		 const char *text, struct chaos_error *error)
{
	struct config_cpus set = { 0 };
	cleanup_free char *copy = NULL;
	uint32_t runs = 0;

	if (value_copy(&copy, text, error) || cpus_parse(&set, "cpus", copy, &runs, error))
		return -1;
	set = config_cpus_on_host(&set, topology);
	if (cpus_find(&set, 0, true) >= cpus)
		return error_invalid(error,
				     "\"%.64s\" names no CPU that this host has (its last is %u)",
				     text, cpus - 1);
	memset(map, 0, (cpus + 7) / 8);
	for (uint32_t cpu = 0; cpu < cpus && cpu < CONFIG_CPUS_MAX; cpu++)
		map[cpu / 8] |= set.bits[cpu / 8] & 1 << cpu % 8;
	return 0;
}
