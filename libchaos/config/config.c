// SPDX-License-Identifier: BSD-2-Clause
/* From a file and its overrides to a config: read, resolve each key, then check the whole. */
#include "config/keys.h"

#define DEFAULT_MEMORY_MIB 32

/* Where to report two keys that disagree: at `other` only if an argument set it. */
static struct place blame(const struct settings *settings, const char *key, const char *other)
{
	const struct setting *second = settings_find(settings, other);

	if (second && !second->place.line)
		return second->place;
	return settings_find(settings, key)->place;
}

static void fill_defaults(struct chaos_config *config)
{
	if (!config->memory_mib)
		config->memory_mib = config->maxmem_mib ? config->maxmem_mib : DEFAULT_MEMORY_MIB;
	if (!config->maxmem_mib)
		config->maxmem_mib = config->memory_mib;
	if (!config->vcpus)
		config->vcpus = 1;
	if (!config->maxvcpus)
		config->maxvcpus = config->vcpus;
}

/* The config that was baked may serve for a copy, but an argument can only be meant for this one.
 */
static int refuse_argument(const struct settings *settings, const char *key,
			   struct chaos_error *error)
{
	const struct setting *setting = settings_find(settings, key);
	const struct setting *baked = settings_find(settings, "baked");

	if (!setting_is_given(setting) || setting->place.line || !baked->place.line)
		return 0;
	return error_invalid_at(
		error, setting->place,
		"a copy runs what its image holds: bake another image to change its %s", key);
}

/* A copy's kernel is in its image, and so are the sizes that it leaves out. */
static int settle_copy(struct chaos_config *config, const struct settings *settings,
		       struct chaos_error *error)
{
	const char *key = setting_is_given(settings_find(settings, "type")) ? "type" : "builder";

	if (config->type == CONFIG_PV && setting_is_given(settings_find(settings, key)))
		return error_invalid_at(error, blame(settings, key, "baked"),
					"a copy of a baked image is PVH: remove %s", key);
	if ((config->kernel && refuse_argument(settings, "kernel", error)) ||
	    (config->ramdisk && refuse_argument(settings, "ramdisk", error)))
		return -1;
	config->type = CONFIG_PVH;
	free(config->kernel);
	free(config->ramdisk);
	config->kernel = config->ramdisk = NULL;
	return 0;
}

static int check_agreement(const struct chaos_config *config, const struct settings *settings,
			   struct chaos_error *error)
{
	const struct setting *builder = settings_find(settings, "builder");

	if (config->userdata && !config->baked)
		return error_invalid_at(
			error, settings_find(settings, "userdata")->place,
			"userdata is for a copy of a baked image: set baked, or use ramdisk");
	if (config->maxmem_mib && config->maxmem_mib < config->memory_mib)
		return error_invalid_at(
			error, blame(settings, "maxmem", "memory"),
			"maxmem (%u MiB) is less than memory (%u MiB): raise maxmem",
			config->maxmem_mib, config->memory_mib);
	if (config->maxvcpus && config->maxvcpus < config->vcpus)
		return error_invalid_at(error, blame(settings, "maxvcpus", "vcpus"),
					"maxvcpus (%u) is less than vcpus (%u): raise maxvcpus",
					config->maxvcpus, config->vcpus);
	if (config->maxvcpus && config->cpus_count > config->maxvcpus)
		return error_invalid_at(
			error, blame(settings, "cpus", "vcpus"),
			"cpus lists %u vCPUs, but the guest has %u: to give all of them one set, write a string such as \"2,3\"",
			config->cpus_count, config->maxvcpus);
	/* An argument's type wins over the file's builder. */
	if (config->type != CONFIG_PV && setting_is_given(builder) &&
	    (!builder->place.line || settings_find(settings, "type")->place.line))
		return error_invalid_at(
			error, builder->place,
			"builder \"generic\" contradicts type \"%s\": remove builder",
			key_string(config_key("type"), config));
	return 0;
}

static int fill(struct chaos_config *config, const struct settings *settings,
		struct chaos_error *error)
{
	for_each_key(key, config_keys)
		if (key->initial)
			key_set_number(key, config, key->initial);
	for (const struct setting *setting = settings->first; setting; setting = setting->next)
		if (key_resolve(config, setting, error))
			return -1;
	if (!config->baked)
		fill_defaults(config);
	else if (settle_copy(config, settings, error))
		return -1;
	if (check_agreement(config, settings, error))
		return -1;
	return cmdline_resolve(config, settings, error);
}

struct chaos_config *config_resolve(const struct settings *settings, struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = allocate(sizeof(*config), error);

	return config && !fill(config, settings, error) ? take_pointer(config) : NULL;
}

static struct chaos_config *resolve_with(struct settings *settings, const char *const *overrides,
					 struct chaos_error *error)
{
	for (; overrides && *overrides; overrides++)
		if (override_read(settings, *overrides, error))
			return NULL;
	return config_resolve(settings, error);
}

struct chaos_config *config_load(const char *path, const char *const *overrides,
				 struct chaos_error *error)
{
	cleanup(settings_free) struct settings settings = { 0 };

	if (syntax_read_file(&settings, path, error))
		return NULL;
	return resolve_with(&settings, overrides, error);
}

struct chaos_config *config_parse(const char *text, const char *origin,
				  const char *const *overrides, struct chaos_error *error)
{
	cleanup(settings_free) struct settings settings = { 0 };

	if (syntax_read(&settings, text, (struct place){ origin ?: "config", 1 }, error))
		return NULL;
	return resolve_with(&settings, overrides, error);
}
