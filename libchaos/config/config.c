// SPDX-License-Identifier: BSD-2-Clause
/* From a file and its overrides to a config: read, resolve each key, then check the whole. */
#include "config/container.h"
#include "config/faults.h"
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

	if (config->type == CONFIG_PV && setting_is_given(settings_find(settings, key)) &&
	    !faults_touch(settings->faults, key))
		return error_invalid_at(error, blame(settings, key, "baked"),
					"a copy of a baked image is PVH: remove %s", key);
	if ((config->kernel && refuse_argument(settings, "kernel", error)) ||
	    (config->ramdisk && refuse_argument(settings, "ramdisk", error)) ||
	    (config->bootloader && refuse_argument(settings, "bootloader", error)))
		return -1;
	config->type = CONFIG_PVH;
	free(config->kernel);
	free(config->ramdisk);
	config->kernel = config->ramdisk = NULL;
	return 0;
}

static int settle_defaults(struct chaos_config *config, const struct settings *settings,
			   struct chaos_error *error)
{
	if (config->baked && !config->image)
		return settle_copy(config, settings, error);
	fill_defaults(config);
	return 0;
}

static int check_userdata(struct chaos_config *config, const struct settings *settings,
			  struct chaos_error *error)
{
	if (!config->userdata || config->baked)
		return 0;
	return error_invalid_at(
		error, settings_find(settings, "userdata")->place,
		"userdata is for a copy of a baked image: set baked, or use ramdisk");
}

static int check_private(struct chaos_config *config, const struct settings *settings,
			 struct chaos_error *error)
{
	if (!config->private_mib || config->tenant[0])
		return 0;
	return error_invalid_at(
		error, settings_find(settings, "private_memory")->place,
		"private_memory is for a guest that shares memory: set tenant, or remove it");
}

static int check_tenant(struct chaos_config *config, const struct settings *settings,
			struct chaos_error *error)
{
	if (!config->tenant[0] || config->type == CONFIG_PVH)
		return 0;
	return error_invalid_at(
		error, settings_find(settings, "tenant")->place,
		"only a PVH guest can share memory: set type = \"pvh\", or remove tenant");
}

static int check_maxmem(struct chaos_config *config, const struct settings *settings,
			struct chaos_error *error)
{
	if (!config->maxmem_mib || config->maxmem_mib >= config->memory_mib)
		return 0;
	return error_invalid_at(error, blame(settings, "maxmem", "memory"),
				"maxmem (%u MiB) is less than memory (%u MiB): raise maxmem",
				config->maxmem_mib, config->memory_mib);
}

static int check_maxvcpus(struct chaos_config *config, const struct settings *settings,
			  struct chaos_error *error)
{
	if (!config->maxvcpus || config->maxvcpus >= config->vcpus)
		return 0;
	return error_invalid_at(error, blame(settings, "maxvcpus", "vcpus"),
				"maxvcpus (%u) is less than vcpus (%u): raise maxvcpus",
				config->maxvcpus, config->vcpus);
}

static int check_vcpus(struct chaos_config *config, const struct settings *settings,
		       struct chaos_error *error)
{
	const char *key;

	if (!config->maxvcpus || !config_check_vcpus(config, &key, error))
		return 0;
	return place_prefix(error, blame(settings, key, "vcpus"));
}

/* An argument's type wins over the file's builder. */
static int check_builder(struct chaos_config *config, const struct settings *settings,
			 struct chaos_error *error)
{
	const struct setting *builder = settings_find(settings, "builder");
	const struct setting *type = settings_find(settings, "type");

	if (config->type == CONFIG_PV || !setting_is_given(builder) || !type ||
	    (builder->place.line && !type->place.line))
		return 0;
	return error_invalid_at(
		error, builder->place,
		"builder asks for PV, which contradicts type \"%s\": remove builder",
		key_string(config_key("type"), config));
}

/* What takes several keys. A rule is passed over once one of its keys has had a fault. */
static const struct rule {
	int (*apply)(struct chaos_config *config, const struct settings *settings,
		     struct chaos_error *error);
	const char *keys;
} rules[] = {
	{ container_settle, "image" },	       { settle_defaults, "" },
	{ check_userdata, "baked" },	       { check_private, "tenant private_memory" },
	{ check_tenant, "tenant type baked" }, { check_maxmem, "memory maxmem" },
	{ check_maxvcpus, "vcpus maxvcpus" },  { check_vcpus, "vcpus maxvcpus baked" },
	{ check_builder, "type builder" },     { bootloader_settle, "bootloader bootloader_args" },
	{ cmdline_resolve, "type baked" },
};

static int fill(struct chaos_config *config, const struct settings *settings,
		struct chaos_error *error)
{
	struct faults *faults = settings->faults;

	for_each_key(key, config_keys)
		if (key->initial)
			key_set_number(key, config, key->initial);
	for (const struct setting *setting = settings->first; setting; setting = setting->next)
		if (key_resolve(config, settings, setting, error) &&
		    faults_note(faults, setting->key, error))
			return -1;
	for (const struct rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
		if (!faults_touch(faults, rule->keys) && rule->apply(config, settings, error) &&
		    faults_note(faults, "", error))
			return -1;
	return 0;
}

struct chaos_config *config_resolve(const struct settings *settings, struct chaos_error *error)
{
	cleanup_config struct chaos_config *config = allocate(sizeof(*config), error);

	return config && !fill(config, settings, error) ? take_pointer(config) : NULL;
}

static int read_settings(struct settings *settings, const char *text, const char *const *overrides,
			 struct chaos_error *error)
{
	const char *origin = settings->faults->origin;

	if (text ? syntax_read(settings, text, (struct place){ origin, 1 }, error) :
		   syntax_read_file(settings, origin, error))
		return -1;
	for (; overrides && *overrides; overrides++)
		if (override_read(settings, *overrides, error) &&
		    faults_note(settings->faults, *overrides, error))
			return -1;
	return 0;
}

/* With no text, the origin is a file's path. */
static struct chaos_config *read_all(struct faults *faults, const char *text, bool is_strict,
				     const char *const *overrides, struct chaos_error *error)
{
	cleanup(settings_free) struct settings settings = { .faults = faults,
							    .is_strict = is_strict };
	cleanup_config struct chaos_config *config = NULL;
	struct chaos_error latest;

	if (!read_settings(&settings, text, overrides, &latest))
		config = config_resolve(&settings, &latest);
	return faults_finish(faults, config ? NULL : &latest, error) ? NULL : take_pointer(config);
}

struct chaos_config *config_read(const char *path, const char *const *overrides,
				 chaos_config_fault *report, void *context,
				 struct chaos_error *error)
{
	struct faults faults = { path ?: "the arguments", report, .context = context };

	return read_all(&faults, path ? NULL : "", false, overrides, error);
}

struct chaos_config *config_load(const char *path, const char *const *overrides,
				 struct chaos_error *error)
{
	return config_read(path, overrides, NULL, NULL, error);
}

struct chaos_config *config_parse_file(const char *text, const char *origin,
				       const char *const *overrides, struct chaos_error *error)
{
	return read_all(&(struct faults){ .origin = origin ?: "config" }, text, false, overrides,
			error);
}

struct chaos_config *config_parse(const char *text, const char *origin,
				  const char *const *overrides, struct chaos_error *error)
{
	return read_all(&(struct faults){ .origin = origin ?: "config" }, text, true, overrides,
			error);
}
