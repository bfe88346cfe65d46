// SPDX-License-Identifier: BSD-2-Clause
/* The keys that chaos resolves. To add one, give it a member in config.h and a row here. */
#include "config/keys.h"

#include "config/ascii.h"
#include "config/container.h"
#include "noxs_ioctl.h"

static const char *const types[] = { [CONFIG_PV] = "pv", [CONFIG_PVH] = "pvh", NULL };

/* Old ways to ask for PV, which is the default. */
static const char *const builders[] = { "generic", "linux", NULL };

static const char *const stores[] = {
	[CONFIG_STORE_AUTO] = "auto",
	[CONFIG_STORE_NOXS] = "noxs",
	[CONFIG_STORE_XENSTORE] = "xenstore",
	NULL,
};

static const char *const actions[] = {
	[CONFIG_DESTROY] = "destroy",
	[CONFIG_PRESERVE] = "preserve",
	[CONFIG_RESTART] = "restart",
	[CONFIG_RENAME_RESTART] = "rename-restart",
	[CONFIG_COREDUMP_DESTROY] = "coredump-destroy",
	[CONFIG_COREDUMP_RESTART] = "coredump-restart",
	[CONFIG_RETAIN] = "retain",
	NULL,
};

static int parse_name(const struct input *in)
{
	if (config_check_name(in->text, in->error))
		return -1;
	return value_copy(&in->config->name, in->text, in->error);
}

static int parse_baked(const struct input *in)
{
	if (!*in->text)
		return 0;
	if (config_check_baked(in->text, in->error))
		return -1;
	return value_copy(&in->config->baked, in->text, in->error);
}

static int parse_uuid(const struct input *in)
{
	static const char nil[] = "00000000-0000-0000-0000-000000000000";
	char *uuid = in->config->uuid;
	bool valid = strlen(in->text) == strlen(nil);

	for (size_t i = 0; valid && nil[i]; i++) {
		uuid[i] = ascii_lower(in->text[i]);
		valid = nil[i] == '-' ? uuid[i] == '-' : ascii_digit(uuid[i]) < 16;
	}
	if (!valid)
		return error_invalid(in->error,
				     "uuid \"%.64s\" must be hex digits grouped 8-4-4-4-12",
				     in->text);
	if (!strcmp(uuid, nil))
		return error_invalid(in->error, "uuid is all zeros: leave it out to get a new one");
	return 0;
}

static int parse_type(const struct input *in)
{
	uint32_t ignored, *type = in->key->type == KEY_CHOICE ? &in->config->type : &ignored;

	if (!strcmp(in->text, "hvm"))
		return error_unsupported(
			in->error,
			"%s \"hvm\" is not supported: use type = \"pvh\" and a kernel, or run this guest with xl",
			in->name);
	return value_choice(in->name, in->text, in->key->choices, type, in->error);
}

static int parse_cpupool(const struct input *in)
{
	if (config_check_cpupool(in->text, in->error))
		return -1;
	memcpy(in->config->cpupool, in->text, strlen(in->text) + 1);
	return 0;
}

static int parse_tenant(const struct input *in)
{
	if (config_check_tenant(in->text, in->error))
		return -1;
	memcpy(in->config->tenant, in->text, strlen(in->text) + 1);
	return 0;
}

static int parse_mib(const struct input *in)
{
	return value_mib(in->name, in->text, key_member(in->key, in->owner), in->error);
}

#define AT(kind, member) MEMBER(kind, struct chaos_config, member)
#define ACTION(event) AT(KEY_CHOICE, on[event]), .choices = actions
#define LIST(class, member, count, limit)                         \
	AT(KEY_LIST, member), .items = &(class), .most = (limit), \
		.count_offset = offsetof(struct chaos_config, count)
#define WORDS(class, member, limit) \
	LIST(class, container.member.items, container.member.count, limit), .needs_image = true

/* In the order in which they are printed. */
const struct key config_keys[] = {
	{ "name", AT(KEY_TEXT, name), .parse = parse_name },
	{ "uuid", AT(KEY_WORD, uuid), .parse = parse_uuid },
	{ "type", AT(KEY_CHOICE, type), .parse = parse_type, .choices = types, .fixed = "type" },
	{ "builder", KEY_UNSTORED, .parse = parse_type, .choices = builders },
	{ "store", AT(KEY_CHOICE, store), .choices = stores, .is_quiet = true, .fixed = "store" },
	{ "kernel", AT(KEY_TEXT, kernel), .path = "the kernel", .fixed = "kernel" },
	{ "ramdisk", AT(KEY_TEXT, ramdisk), .path = "the ramdisk", .fixed = "ramdisk" },
	{ "bootloader", AT(KEY_TEXT, bootloader), .parse = bootloader_parse },
	{ "bootloader_args", LIST(bootloader_arg_items, bootloader_args, bootloader_arg_count,
				  CONFIG_BOOTLOADER_ARGS_MAX) },
	{ "bootloader_timeout", AT(KEY_NUMBER, bootloader_timeout_s), .least = 1,
	  .most = CONFIG_BOOTLOADER_TIMEOUT_MAX_S },
	{ "image", AT(KEY_TEXT, image), .parse = container_parse_image, .fixed = "image",
	  .needs_image = true },
	/* These three may hold secrets. */
	{ "entrypoint", WORDS(argument_items, entrypoint, CONFIG_WORDS_MAX), .not_in_json = true },
	{ "command", WORDS(argument_items, command, CONFIG_WORDS_MAX), .not_in_json = true },
	{ "env", WORDS(variable_items, env, CONFIG_WORDS_MAX), .not_in_json = true },
	{ "user", AT(KEY_TEXT, container.user), .parse = container_parse_user,
	  .needs_image = true },
	{ "workdir", AT(KEY_TEXT, container.workdir), .parse = container_parse_workdir,
	  .needs_image = true },
	{ "volumes", WORDS(volume_items, volumes, CONFIG_VOLUMES_MAX), .fixed = "list of volumes" },
	{ "layer_size", AT(KEY_NUMBER, container.layer_mib), .parse = parse_mib,
	  .json = "layer_size_mib", .fixed = "layer_size", .needs_image = true },
	{ "terminal", AT(KEY_NUMBER, container.has_terminal), .most = 1, .needs_image = true },
	{ "interactive", AT(KEY_NUMBER, container.is_interactive), .most = 1, .needs_image = true },
	{ "timeout", AT(KEY_NUMBER, timeout_s), .most = CONFIG_TIMEOUT_MAX_S, .needs_image = true },
	{ "baked", AT(KEY_TEXT, baked), .parse = parse_baked, .fixed = "baked image" },
	{ "userdata", AT(KEY_TEXT, userdata), .path = "the user data", .fixed = "user data" },
	{ "cmdline", AT(KEY_TEXT, cmdline), .is_cmdline = true, .fixed = "command line" },
	{ "root", KEY_UNSTORED, .is_cmdline = true },
	{ "extra", KEY_UNSTORED, .is_cmdline = true },
	{ "memory", AT(KEY_NUMBER, memory_mib), .parse = parse_mib, .json = "memory_mib" },
	{ "maxmem", AT(KEY_NUMBER, maxmem_mib), .parse = parse_mib, .json = "maxmem_mib",
	  .fixed = "maxmem" },
	{ "next_maxmem", AT(KEY_NUMBER, next_maxmem_mib), .parse = parse_mib, .not_in_json = true },
	{ "tenant", AT(KEY_WORD, tenant), .parse = parse_tenant },
	{ "private_memory", AT(KEY_NUMBER, private_mib), .parse = parse_mib,
	  .json = "private_memory_mib" },
	{ "vcpus", AT(KEY_NUMBER, vcpus), .least = 1, .most = CONFIG_VCPUS_MAX },
	{ "maxvcpus", AT(KEY_NUMBER, maxvcpus), .least = 1, .most = CONFIG_VCPUS_MAX,
	  .fixed = "maxvcpus" },
	{ "cpus", LIST(cpus_items, cpus.sets, cpus.count, CONFIG_VCPUS_MAX) },
	{ "cpus_soft", LIST(cpus_soft_items, cpus_soft.sets, cpus_soft.count, CONFIG_VCPUS_MAX) },
	{ "pool", AT(KEY_WORD, cpupool), .parse = parse_cpupool },
	{ "cpu_weight", AT(KEY_NUMBER, cpu_weight), .least = 1, .most = CONFIG_WEIGHT_MAX },
	{ "cap", AT(KEY_OPTIONAL, cap), .most = CONFIG_VCPUS_MAX * CONFIG_CAP_PER_VCPU },
	{ "max_grant_frames", AT(KEY_NUMBER, limits.grant_frames), .least = 1,
	  .most = CONFIG_GRANT_FRAMES_MAX, .fixed = "max_grant_frames" },
	{ "max_maptrack_frames", AT(KEY_OPTIONAL, limits.maptrack_frames),
	  .most = CONFIG_MAPTRACK_FRAMES_MAX, .fixed = "max_maptrack_frames" },
	{ "max_event_channels", AT(KEY_NUMBER, limits.event_channels),
	  .most = CONFIG_EVENT_CHANNELS_MAX, .fixed = "max_event_channels" },
	{ "on_poweroff", ACTION(CONFIG_ON_POWEROFF) },
	{ "on_reboot", ACTION(CONFIG_ON_REBOOT), .initial = CONFIG_RESTART },
	{ "on_crash", ACTION(CONFIG_ON_CRASH) },
	{ "on_watchdog", ACTION(CONFIG_ON_WATCHDOG) },
	{ "conduit_listen",
	  LIST(conduit_items, listens.names, listens.count, NOXS_CONDUIT_LISTEN_MAX) },
	{ "conduit_connect",
	  LIST(conduit_items, connects.names, connects.count, NOXS_CONDUIT_CONNECT_MAX) },
	{ "vif", LIST(vif_items, vifs, vif_count, CONFIG_VIFS_MAX), .json = "vifs",
	  .fixed = "list of vifs", .is_shown_empty = true },
	{ "ports", LIST(port_items, ports, port_count, CONFIG_PORTS_MAX) },
	{ "disk", LIST(disk_items, disks, disk_count, CONFIG_DISKS_MAX), .json = "disks",
	  .fixed = "list of vdevs" },
	{ "p9", LIST(share_items, shares, share_count, CONFIG_SHARES_MAX), .json = "shares" },
	{ "labels", LIST(label_items, labels, label_count, CONFIG_LABELS_MAX) },
	{ 0 },
};

static int resolve_value(struct chaos_config *config, const struct key *key,
			 const struct setting *setting, struct chaos_error *error)
{
	struct input in = { config, key, key->name, .owner = config, .error = error };
	cleanup_free char *text = NULL;

	if (key->type != KEY_TEXT && setting->appended)
		return error_invalid_at(error, setting->place, "%s takes \"=\", not \"+=\"",
					key->name);
	text = setting_string(setting, error);
	if (!text)
		return -1;
	in.text = key->type == KEY_TEXT ? text : value_trim(text);
	return key_parse(&in) ? place_prefix(error, setting->place) : 0;
}

int key_resolve(struct chaos_config *config, const struct settings *settings,
		const struct setting *setting, struct chaos_error *error)
{
	const struct key *key = config_key(setting->key);

	if (!key)
		return xl_key_check(config, settings, setting, error);
	if (setting->nested)
		return error_invalid_at(error, setting->place, "%s cannot hold a list in a list",
					key->name);
	if (key->items)
		return list_resolve(config, key, setting, settings->faults, error);
	if (key->is_cmdline || !setting_is_given(setting))
		return 0;
	return resolve_value(config, key, setting, error);
}
