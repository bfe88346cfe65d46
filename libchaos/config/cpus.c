// SPDX-License-Identifier: BSD-2-Clause
/* Sets of host CPUs, such as "0-3,^2,6" or "node:1,^8". */
#include <sys/param.h>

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

const struct config_cpus *config_cpus_of(const struct config_affinity *affinity, uint32_t vcpu)
{
	uint32_t index = affinity->is_shared ? 0 : vcpu;

	if (index >= affinity->count || affinity->sets[index].all)
		return NULL;
	return &affinity->sets[index];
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

static int read_term(struct config_cpu_term *term, const char *key, const char *text,
		     struct chaos_error *error)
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
			"%s must be like \"2\", \"0-3,^2\", \"node:1\" or \"all\", not \"%.64s\"",
			key, text);
	if (last >= (term->is_nodes ? CONFIG_NODES_MAX : CONFIG_CPUS_MAX))
		return error_invalid(error, "%s \"%.64s\" goes past the last %s, %d", key, text,
				     term->is_nodes ? "node" : "CPU",
				     (term->is_nodes ? CONFIG_NODES_MAX : CONFIG_CPUS_MAX) - 1);
	term->first = first;
	term->last = last;
	return 0;
}

/* Fill in the bits, or if `keeps_terms` the terms. */
static int read_terms(struct config_cpus *cpus, const char *key, char *text, bool keeps_terms,
		      struct chaos_error *error)
{
	while (text) {
		const char *item = value_trim(strsep(&text, ","));
		struct config_cpu_term term;

		if (!*item)
			continue;
		if (read_term(&term, key, item, error))
			return -1;
		if (!keeps_terms)
			mark(cpus, term.first, term.last, !term.removes);
		else if (cpus->term_count < CONFIG_NODE_TERMS_MAX)
			cpus->terms[cpus->term_count++] = term;
		else
			return error_invalid(error, "%s names nodes among more than %d items", key,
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
	uint32_t runs = weigh_terms(cpus);

	for (uint32_t cpu = cpus_find(cpus, 0, true); cpu < CONFIG_CPUS_MAX; runs++)
		cpu = cpus_find(cpus, cpus_find(cpus, cpu, false), true);
	return runs;
}

static int check_runs(uint32_t runs, struct chaos_error *error)
{
	if (runs <= CONFIG_CPU_RUNS_MAX)
		return 0;
	return error_invalid(error, "cpus and cpus_soft have more than %d separate ranges",
			     CONFIG_CPU_RUNS_MAX);
}

int cpus_parse(struct config_cpus *cpus, const char *key, char *text, uint32_t *runs,
	       struct chaos_error *error)
{
	uint32_t own_runs;

	if (read_terms(cpus, key, text, names_nodes(text), error))
		return -1;
	own_runs = count_runs(cpus);
	if (!own_runs)
		return error_invalid(
			error, "%s leaves no CPU to run on (all but CPU 0 is \"all,^0\")", key);
	*runs += own_runs;
	cpus->all = cpus_find(cpus, 0, false) == CONFIG_CPUS_MAX;
	return check_runs(*runs, error);
}

static uint32_t count_all_runs(const struct config_cpus *sets, uint32_t count)
{
	uint32_t runs = 0;

	for (uint32_t i = 0; i < count; i++)
		runs += count_runs(&sets[i]);
	return runs;
}

static bool are_equal(const struct config_cpus *a, const struct config_cpus *b)
{
	return a->term_count == b->term_count && !memcmp(a->bits, b->bits, sizeof(a->bits)) &&
	       !memcmp(a->terms, b->terms, a->term_count * sizeof(*a->terms));
}

int config_set_affinity(struct chaos_config *config, struct config_affinity *affinity,
			const struct config_cpus *sets, struct chaos_error *error)
{
	struct config_affinity fresh = { .is_shared = true };
	uint32_t runs = config->cpu_runs - count_all_runs(affinity->sets, affinity->count);

	for (uint32_t vcpu = 1; vcpu < config->maxvcpus; vcpu++)
		fresh.is_shared &= are_equal(sets, &sets[vcpu]);
	fresh.count = fresh.is_shared ? !sets->all : config->maxvcpus;
	runs += count_all_runs(sets, fresh.count);
	if (check_runs(runs, error))
		return -1;
	fresh.sets = allocate(config->maxvcpus * sizeof(*sets), error);
	if (!fresh.sets)
		return -1;
	memcpy(fresh.sets, sets, fresh.count * sizeof(*sets));
	free(affinity->sets);
	*affinity = fresh;
	config->cpu_runs = runs;
	return 0;
}

int config_check_vcpus(const struct chaos_config *config, const char **key,
		       struct chaos_error *error)
{
	uint32_t listed = MAX(config->cpus.count, config->cpus_soft.count);
	uint32_t most = config->maxvcpus * CONFIG_CAP_PER_VCPU;

	*key = config->cpus.count == listed ? "cpus" : "cpus_soft";
	if (listed > config->maxvcpus)
		return error_invalid(
			error,
			"%s lists %u vCPUs, but the guest has %u: to give all of them one set, write a string such as \"2,3\"",
			*key, listed, config->maxvcpus);
	*key = "cap";
	if (config->cap.value > most)
		return error_invalid(
			error,
			"cap (%u) is more than its vCPUs can use: write at most %u, or 0 for no cap",
			config->cap.value, most);
	return 0;
}

/* The member of either key is the first of its affinity. */
static int parse_item(const struct input *in)
{
	struct config_affinity *affinity = key_member(in->key, in->config);

	affinity->is_shared = !in->in_brackets;
	return cpus_parse(in->owner, in->key->name, in->text, &in->config->cpu_runs, in->error);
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
	const struct config_affinity *affinity = key_member(key, config);

	output_text(out, affinity->is_shared ? "\"" : "[ \"");
	for (uint32_t i = 0; i < affinity->count; i++) {
		output_text(out, i ? "\", \"" : "");
		if (affinity->sets[i].all)
			output_text(out, "all");
		else
			format_set(out, &affinity->sets[i]);
	}
	output_text(out, affinity->is_shared ? "\"" : "\" ]");
}

/* A set with no bits if the vCPU is not pinned. */
static const struct config_cpus *pinned(const struct config_affinity *affinity, uint32_t vcpu)
{
	static const struct config_cpus none;

	return config_cpus_of(affinity, vcpu) ?: &none;
}

static void json_set(struct output *out, const struct config_cpus *cpus)
{
	uint32_t first = cpus_find(cpus, 0, true);

	output_next(out, first < CONFIG_CPUS_MAX ? "[" : "null");
	for (uint32_t cpu = first; cpu < CONFIG_CPUS_MAX; cpu = cpus_find(cpus, cpu + 1, true))
		output_number(out, cpu > first ? "," : "", cpu);
	output_text(out, first < CONFIG_CPUS_MAX ? "]" : "");
}

/* KEY_by_vcpu is null unless the vCPUs differ, since KEY then says it all. */
static void json_affinity(struct output *out, const char *key,
			  const struct config_affinity *affinity, uint32_t vcpus)
{
	const struct config_cpus *first = pinned(affinity, 0);
	bool differ = false;

	for (uint32_t vcpu = 1; vcpu < vcpus; vcpu++)
		differ |=
			memcmp(pinned(affinity, vcpu)->bits, first->bits, sizeof(first->bits)) != 0;
	output_next(out, "\"");
	output_escaped(out, "", key);
	output_text(out, "\":");
	json_set(out, first);
	output_escaped(out, ",\"", key);
	output_text(out, differ ? "_by_vcpu\":[" : "_by_vcpu\":null");
	for (uint32_t vcpu = 0; differ && vcpu < vcpus; vcpu++)
		json_set(out, pinned(affinity, vcpu));
	output_text(out, differ ? "]" : "");
}

static void json_cpus(struct output *out, const struct chaos_config *config)
{
	json_affinity(out, "cpus", &config->cpus, config->maxvcpus);
}

static void json_cpus_soft(struct output *out, const struct chaos_config *config)
{
	json_affinity(out, "cpus_soft", &config->cpus_soft, config->maxvcpus);
}

static const struct key no_members[] = { { 0 } };

#define CPUS_ITEMS                                                                   \
	.size = sizeof(struct config_cpus), .keys = no_members, .parse = parse_item, \
	.string_is_for_all = true, .format_list = format_cpus

const struct item_class cpus_items = { CPUS_ITEMS, .json_list = json_cpus };
const struct item_class cpus_soft_items = { CPUS_ITEMS, .json_list = json_cpus_soft };
