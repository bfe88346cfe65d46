// SPDX-License-Identifier: BSD-2-Clause
/* chaos pool add, remove and list */
#include "cli.h"
#include "escape.h"

/* A count of NULL removes the pool. */
static int change(const struct command *command, const char *const *overrides,
		  const uint32_t *count)
{
	cleanup_config struct chaos_config *config =
		need_config(command, command->words[0], overrides);
	struct chaos_error error;
	int result = count ? chaos_pool_add(need_host(), config, *count, &error) :
			     chaos_pool_remove(need_host(), config, &error);

	return result ? fail(&error) : EXIT_SUCCESS;
}

static int run_pool_add(const struct command *command)
{
	const char *text = command->words[1];
	uint32_t count;

	if (!read_number(text, &count))
		return fail_usage("COUNT must be a whole number, not \"%.40s\"", text);
	return change(command, command->words + 2, &count);
}

static int run_pool_remove(const struct command *command)
{
	return change(command, command->words + 1, NULL);
}

static const char *string_of(const struct chaos_pool *pool, enum chaos_config_field field)
{
	return chaos_config_string(chaos_pool_config(pool), field, 0);
}

static uint64_t number_of(const struct chaos_pool *pool, enum chaos_config_field field)
{
	return chaos_config_number(chaos_pool_config(pool), field, 0);
}

static bool has_image(const struct chaos_pool *pool)
{
	return string_of(pool, CHAOS_CONFIG_KERNEL) || string_of(pool, CHAOS_CONFIG_BAKED);
}

static const char *depth_of(const struct chaos_pool *pool)
{
	return has_image(pool) ? "image" : "flavour";
}

/* A flavour shell has no back ends, whatever its config says. */
static uint64_t vifs_of(const struct chaos_pool *pool)
{
	return has_image(pool) ? number_of(pool, CHAOS_CONFIG_VIF_COUNT) : 0;
}

static struct json_object *pool_json(const struct chaos_pool *pool)
{
	struct json_object *object = new_object();

	put_string(object, "depth", depth_of(pool));
	put_number(object, "target", chaos_pool_target(pool));
	put_number(object, "ready", chaos_pool_ready(pool));
	put_number(object, "hits", chaos_pool_hits(pool));
	put_string(object, "failure", chaos_pool_failure(pool));
	put_string(object, "type", string_of(pool, CHAOS_CONFIG_TYPE));
	put_number(object, "memory_mib", number_of(pool, CHAOS_CONFIG_MEMORY_MIB));
	put_number(object, "maxmem_mib", number_of(pool, CHAOS_CONFIG_MAXMEM_MIB));
	put_number(object, "vcpus", number_of(pool, CHAOS_CONFIG_VCPUS));
	put_number(object, "vif_count", vifs_of(pool));
	put_string(object, "kernel", string_of(pool, CHAOS_CONFIG_KERNEL));
	put_string(object, "ramdisk", string_of(pool, CHAOS_CONFIG_RAMDISK));
	put_string(object, "baked", string_of(pool, CHAOS_CONFIG_BAKED));
	return object;
}

static void print_row(const struct chaos_pool *pool)
{
	const char *kernel = string_of(pool, CHAOS_CONFIG_KERNEL);
	const char *baked = string_of(pool, CHAOS_CONFIG_BAKED);

	printf("%-7s %6" PRIu32 " %6" PRIu32 " %8" PRIu64 " %-4s %6" PRIu64 " %5" PRIu64
	       " %4" PRIu64 " ",
	       depth_of(pool), chaos_pool_ready(pool), chaos_pool_target(pool),
	       chaos_pool_hits(pool), string_of(pool, CHAOS_CONFIG_TYPE),
	       number_of(pool, CHAOS_CONFIG_MEMORY_MIB), number_of(pool, CHAOS_CONFIG_VCPUS),
	       vifs_of(pool));
	fputs(baked ? "baked: " : "", stdout);
	escape_line(stdout, baked ?: kernel ?: "-");
	if (chaos_pool_failure(pool))
		printf(" (not refilled: %s)", chaos_pool_failure(pool));
	putchar('\n');
}

static int run_pool_list(const struct command *command)
{
	struct chaos_error error;
	struct chaos_pool **pools = chaos_pool_list(need_host(), &error);

	if (!pools)
		return fail(&error);
	if (given(command, "--json")) {
		struct json_object *array = new_array();

		for (size_t i = 0; pools[i]; i++)
			append(array, pool_json(pools[i]));
		print_json(array);
	} else {
		puts("Depth    Ready Target     Hits Type    Mem VCPUs Vifs Kernel");
		for (size_t i = 0; pools[i]; i++)
			print_row(pools[i]);
	}
	chaos_pool_list_free(pools);
	return EXIT_SUCCESS;
}

const struct verb verb_pool_add = {
	.name = "pool add",
	.usage = "FILE COUNT [key=value...]",
	.purpose = "Keep COUNT shells ready for this config",
	.least = 2,
	.most = ANY,
	.run = run_pool_add,
};

const struct verb verb_pool_list = {
	.name = "pool list",
	.usage = "",
	.purpose = "Show the pools",
	.run = run_pool_list,
	OPTIONS(JSON_OPTION),
};

const struct verb verb_pool_remove = {
	.name = "pool remove",
	.usage = "FILE [key=value...]",
	.purpose = "Stop keeping shells for this config",
	.least = 1,
	.most = ANY,
	.run = run_pool_remove,
};
