// SPDX-License-Identifier: BSD-2-Clause
/* chaosd's figures as text. */
#include "metrics.h"

#include <inttypes.h>

#define NS_PER_S 1000000000

static const uint64_t bounds_us[LATENCY_BUCKETS - 1] = {
	250, 500, 1000, 2500, 5000, 10000, 25000, 50000, 100000, 250000, 500000, 1000000, 5000000,
};

void latencies_add(struct latencies *latencies, uint64_t ns)
{
	size_t bucket = 0;

	while (bucket < COUNT_OF(bounds_us) && ns > bounds_us[bucket] * 1000)
		bucket++;
	latencies->counts[bucket]++;
	latencies->sum_ns += ns;
}

static void print_head(FILE *out, const char *name, const char *type, const char *help)
{
	fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void print_counter(FILE *out, const char *name, const char *help, uint64_t value)
{
	print_head(out, name, "counter", help);
	fprintf(out, "%s %" PRIu64 "\n", name, value);
}

/* A config's strings are printable UTF-8, so no other character needs this. */
static void print_escaped(FILE *out, const char *text)
{
	for (; text && *text; text++) {
		if (*text == '"' || *text == '\\')
			fputc('\\', out);
		fputc(*text, out);
	}
}

/* All that pool_find() tells pools apart by, as no two series may have the same labels. */
static void print_labels(FILE *out, const struct chaos_config *config)
{
	uint32_t vifs = config->kernel || config->baked ? config->vif_count : 0;

	fprintf(out, "type=\"%s\",memory_mib=\"%u\",maxmem_mib=\"%u\",maxvcpus=\"%u\",kernel=\"",
		chaos_config_string(config, CHAOS_CONFIG_TYPE, 0), config->memory_mib,
		config->maxmem_mib, config->maxvcpus);
	print_escaped(out, config->kernel);
	fputs("\",ramdisk=\"", out);
	print_escaped(out, config->ramdisk);
	fprintf(out, "\",store=\"%s\",bridges=\"",
		config->kernel ? chaos_config_string(config, CHAOS_CONFIG_STORE, 0) : "");
	for (uint32_t i = 0; i < vifs; i++) {
		fputs(i ? " " : "", out);
		/* No interface has a colon in its name. */
		print_escaped(out, config->vifs[i].network);
		print_escaped(out, config->vifs[i].bridge[0] ? config->vifs[i].bridge : ":routed");
		fputs(config->vifs[i].isolated ? ":isolated" : "", out);
	}
	if (config->baked) {
		fputs("\",baked=\"", out);
		print_escaped(out, config->baked);
	}
	if (config->baked && config->tenant[0]) {
		fputs("\",tenant=\"", out);
		print_escaped(out, config->tenant);
	}
	fputc('"', out);
}

static int print_pools(FILE *out, const struct pool_report *pools, size_t count)
{
	static const struct {
		const char *name, *type, *help;
	} families[] = {
		{ "chaos_pool_shells_ready", "gauge", "Shells that wait in a pool." },
		{ "chaos_pool_shells_target", "gauge", "Shells that a pool is to hold." },
		{ "chaos_pool_shells_taken_total", "counter", "Shells that a pool has given out." },
	};
	struct chaos_config *configs[POOLS_MAX];
	int result = 0;

	for (size_t i = 0; i < count; i++) {
		configs[i] = pools[i].config ?
				     config_parse(pools[i].config, "the pool", NULL, NULL) :
				     NULL;
		if (!configs[i])
			result = -1;
	}
	for (size_t family = 0; !result && family < COUNT_OF(families); family++) {
		print_head(out, families[family].name, families[family].type,
			   families[family].help);
		for (size_t i = 0; i < count; i++) {
			const struct pool_status *status = &pools[i].status;
			const uint64_t values[] = { status->ready, status->target, status->hits };

			fprintf(out, "%s{", families[family].name);
			print_labels(out, configs[i]);
			fprintf(out, "} %" PRIu64 "\n", values[family]);
		}
	}
	for (size_t i = 0; i < count; i++)
		config_free(configs[i]);
	return result;
}

static void print_latencies(FILE *out, const char *name, const char *shell,
			    const struct latencies *latencies)
{
	uint64_t total = 0, sum_ns = latencies->sum_ns;

	for (size_t i = 0; i < LATENCY_BUCKETS; i++) {
		char bound[16] = "+Inf";

		if (i < COUNT_OF(bounds_us))
			snprintf(bound, sizeof(bound), "%g", bounds_us[i] / 1e6);
		total += latencies->counts[i];
		fprintf(out, "%s_bucket{shell=\"%s\",le=\"%s\"} %" PRIu64 "\n", name, shell, bound,
			total);
	}
	fprintf(out, "%s_sum{shell=\"%s\"} %" PRIu64 ".%09" PRIu64 "\n", name, shell,
		sum_ns / NS_PER_S, sum_ns % NS_PER_S);
	fprintf(out, "%s_count{shell=\"%s\"} %" PRIu64 "\n", name, shell, total);
}

static void print_memory(FILE *out, const struct memory_figures *memory)
{
	const char *guests = "chaos_guest_memory_bytes", *templates = "chaos_template_memory_bytes";

	print_head(out, guests, "gauge", "Memory of all domains that have run, but for Dom0.");
	fprintf(out, "%s{kind=\"private\"} %" PRIu64 "\n", guests, memory->own);
	fprintf(out, "%s{kind=\"shared\"} %" PRIu64 "\n", guests, memory->shared);
	fprintf(out, "%s{kind=\"set_aside\"} %" PRIu64 "\n", guests, memory->set_aside);
	print_head(out, templates, "gauge", "Memory of the templates of baked images.");
	fprintf(out, "%s %" PRIu64 "\n", templates, memory->templates);
}

int metrics_print(FILE *out, const struct counters *counters, const struct pool_report *pools,
		  size_t pool_count)
{
	static const char *const shells[] = { [CHAOS_SHELL_NONE] = "none",
					      [CHAOS_SHELL_FLAVOUR] = "flavour",
					      [CHAOS_SHELL_IMAGE] = "image" };
	const char *duration = "chaos_create_duration_seconds";

	print_head(out, "chaos_guests", "gauge", "Guests of chaos that have a domain.");
	fprintf(out, "chaos_guests{store=\"noxs\"} %" PRIu64 "\n",
		(uint64_t)counters->guests[CHAOS_STORE_NOXS]);
	fprintf(out, "chaos_guests{store=\"xenstore\"} %" PRIu64 "\n",
		(uint64_t)counters->guests[CHAOS_STORE_XENSTORE]);
	print_memory(out, &counters->memory);
	print_counter(out, "chaos_pool_hits_total", "Starts of a guest that found a shell.",
		      counters->hits);
	print_counter(out, "chaos_pool_misses_total", "Starts of a guest that found no shell.",
		      counters->misses);
	print_counter(out, "chaos_create_failures_total", "Creates that failed in chaosd.",
		      counters->failures);
	print_head(out, duration, "histogram", "From a create's request until its guest may run.");
	for (size_t i = 0; i < COUNT_OF(shells); i++)
		print_latencies(out, duration, shells[i], &counters->creates[i]);
	return print_pools(out, pools, pool_count);
}
