// SPDX-License-Identifier: BSD-2-Clause
/* Sets of host CPUs, such as "0-3,^2,6" or "node:1,^8". */
#include "config/keys.h"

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

struct config_cpus config_cpus_on_host(const struct config_cpus *cpus,
				       const struct config_topology *topology)
{
	struct config_cpus plain = { .all = cpus->all };

	memcpy(plain.bits, cpus->bits, sizeof(plain.bits));
	for (uint32_t i = 0; i < cpus->term_count; i++) {
		const struct config_cpu_term *term = &cpus->terms[i];

		for (uint32_t cpu = 0; cpu < CONFIG_CPUS_MAX; cpu++) {
			uint32_t number = term->is_nodes ? topology->node_of[cpu] : cpu;

			if (number >= term->first && number <= term->last)
				mark(&plain, cpu, cpu, !term->removes);
		}
	}
	return plain;
}

static bool skip(const char **text, const char *prefix)
{
	bool is_there = !strncmp(*text, prefix, strlen(prefix));

	*text += is_there ? strlen(prefix) : 0;
	return is_there;
}

static int read_term(struct config_cpu_term *term, const char *text, struct chaos_error *error)
{
	uint64_t first = 0, last = CONFIG_CPUS_MAX - 1;
	const char *range = text;

	*term = (struct config_cpu_term){ first, last, false, false };
	if (words_contain("all node:all nodes:all", text))
		return 0;
	term->removes = skip(&range, "^");
	term->is_nodes = skip(&range, "node:") || skip(&range, "nodes:");
	if (!read_range(range, &first, &last))
		return error_invalid(
			error,
			"cpus must be like \"2\", \"0-3,^2\", \"node:1\" or \"all\", not \"%.64s\"",
			text);
	if (last >= (term->is_nodes ? CONFIG_NODES_MAX : CONFIG_CPUS_MAX))
		return error_invalid(error, "cpus \"%.64s\" goes past the last %s, %d", text,
				     term->is_nodes ? "node" : "CPU",
				     (term->is_nodes ? CONFIG_NODES_MAX : CONFIG_CPUS_MAX) - 1);
	term->first = first;
	term->last = last;
	return 0;
}

/* Fill in the bits, or if `keeps_terms` the terms. */
static int read_terms(struct config_cpus *cpus, char *text, bool keeps_terms,
		      struct chaos_error *error)
{
	while (text) {
		const char *item = value_trim(strsep(&text, ","));
		struct config_cpu_term term;

		if (!*item)
			continue;
		if (read_term(&term, item, error))
			return -1;
		if (!keeps_terms)
			mark(cpus, term.first, term.last, !term.removes);
		else if (cpus->term_count < CONFIG_NODE_TERMS_MAX)
			cpus->terms[cpus->term_count++] = term;
		else
			return error_invalid(error, "cpus names nodes among more than %d items",
					     CONFIG_NODE_TERMS_MAX);
	}
	return 0;
}

/* "node:all" is no more than "all". */
static bool names_nodes(const char *text)
{
	while ((text = strchr(text, ':')))
		if (*++text != 'a')
			return true;
	return false;
}

/* A term that names nodes is longer as text than a range is, so each counts twice. */
static uint32_t weigh_terms(const struct config_cpus *cpus)
{
	for (uint32_t i = 0; i < cpus->term_count; i++)
		if (!cpus->terms[i].removes)
			return 2 * cpus->term_count;
	return 0;
}

static uint32_t count_runs(const struct config_cpus *cpus)
{
	uint32_t runs = 0;

	for (uint32_t cpu = cpus_find(cpus, 0, true); cpu < CONFIG_CPUS_MAX; runs++)
		cpu = cpus_find(cpus, cpus_find(cpus, cpu, false), true);
	return runs;
}

int cpus_parse(struct config_cpus *cpus, char *text, uint32_t *runs, struct chaos_error *error)
{
	uint32_t own_runs;

	if (read_terms(cpus, text, names_nodes(text), error))
		return -1;
	own_runs = count_runs(cpus) + weigh_terms(cpus);
	if (!own_runs)
		return error_invalid(error,
				     "cpus leaves no CPU to run on (all but CPU 0 is \"all,^0\")");
	*runs += own_runs;
	if (*runs > CONFIG_CPU_RUNS_MAX)
		return error_invalid(error, "cpus has more than %d separate ranges",
				     CONFIG_CPU_RUNS_MAX);
	cpus->all = cpus_find(cpus, 0, false) == CONFIG_CPUS_MAX;
	return 0;
}

static int parse_item(const struct input *in)
{
	in->config->cpus_shared = !in->in_brackets;
	return cpus_parse(in->owner, in->text, &in->config->cpu_runs, in->error);
}

static void format_set(struct output *out, const struct config_cpus *cpus)
{
	uint32_t end = 0;

	for (uint32_t i = 0; i < cpus->term_count; i++) {
		const struct config_cpu_term *term = &cpus->terms[i];

		output_text(out, i ? "," : "");
		output_text(out, term->removes ? "^" : "");
		output_range(out, term->is_nodes ? "node:" : "", term->first, term->last);
	}
	for (uint32_t cpu; (cpu = cpus_find(cpus, end, true)) < CONFIG_CPUS_MAX;) {
		const char *comma = end ? "," : "";

		end = cpus_find(cpus, cpu, false);
		output_range(out, comma, cpu, end - 1);
	}
}

static void format_cpus(struct output *out, const struct chaos_config *config,
			const struct key *key)
{
	output_text(out, config->cpus_shared ? "\"" : "[ \"");
	for (uint32_t i = 0; i < *key_count(key, config); i++) {
		output_text(out, i ? "\", \"" : "");
		if (config->cpus[i].all)
			output_text(out, "all");
		else
			format_set(out, &config->cpus[i]);
	}
	output_text(out, config->cpus_shared ? "\"" : "\" ]");
}

/* A set with no bits if the vCPU is not pinned. */
static const struct config_cpus *pinned(const struct chaos_config *config, uint32_t vcpu)
{
	static const struct config_cpus none;

	return config_cpus_of(config, vcpu) ?: &none;
}

static void json_set(struct output *out, const struct config_cpus *cpus)
{
	uint32_t first = cpus_find(cpus, 0, true);

	output_next(out, first < CONFIG_CPUS_MAX ? "[" : "null");
	for (uint32_t cpu = first; cpu < CONFIG_CPUS_MAX; cpu = cpus_find(cpus, cpu + 1, true))
		output_number(out, cpu > first ? "," : "", cpu);
	output_text(out, first < CONFIG_CPUS_MAX ? "]" : "");
}

/* cpus_by_vcpu is null unless the vCPUs differ, since cpus then says it all. */
static void json_cpus(struct output *out, const struct chaos_config *config)
{
	const struct config_cpus *first = pinned(config, 0);
	bool differ = false;

	for (uint32_t vcpu = 1; vcpu < config->maxvcpus; vcpu++)
		differ |= memcmp(pinned(config, vcpu)->bits, first->bits, sizeof(first->bits)) != 0;
	output_next(out, "\"cpus\":");
	json_set(out, first);
	output_next(out, differ ? "\"cpus_by_vcpu\":[" : "\"cpus_by_vcpu\":null");
	for (uint32_t vcpu = 0; differ && vcpu < config->maxvcpus; vcpu++)
		json_set(out, pinned(config, vcpu));
	output_text(out, differ ? "]" : "");
}

const struct item_class cpus_items = {
	.size = sizeof(struct config_cpus),
	.keys = (const struct key[]){ { 0 } },
	.parse = parse_item,
	.string_is_for_all = true,
	.format_list = format_cpus,
	.json_list = json_cpus,
};
