// SPDX-License-Identifier: BSD-2-Clause
/*
 * From libxl's JSON to a config. Its fields become the keys of xl.cfg that they came from, so the
 * parser judges them as it would in a file. libxl leaves out a field that has its default, and does
 * not keep up with what has changed since, which XenStore and Xen tell.
 */
#include "api/xl_guest.h"

#include <inttypes.h>

#include "config/keys.h"
#include "store/xenstore/xenstore.h"
#include "xen/affinity.h"

#define VALUE_SIZE 1024

/* The first that has a field's name counts, and a field that none has is refused. */
struct field {
	const char *names;
	const char *key; /* SAME, another key or option, or NULL to ignore the field */
	const char *only; /* the one value that an ignored field may have, or NULL for any */
};

#define SAME ""

static const struct field guest_fields[] = {
	{ "type hap passthrough driver_domain xend_suspend_evtchn_compat kernel ramdisk cmdline "
	  "bootloader bootloader_args bootloader_restrict bootloader_user tsc_mode timer_mode "
	  "localtime rtc_timeoffset acpi altp2m vpmu vmtrace_buf_kb msr_relaxed e820_host pvshim "
	  "max_grant_frames max_maptrack_frames max_grant_version cap period extratime "
	  "on_poweroff on_reboot on_watchdog on_crash on_soft_reset",
	  .key = SAME },
	{ "max_vcpus", .key = "maxvcpus" },
	{ "vcpu_soft_affinity", .key = "cpus_soft" },
	{ "weight", .key = "cpu_weight" },
	{ "pool_name", .key = "pool" },
	{ "event_channels", .key = "max_event_channels" },
	{ "disable_migrate", .key = "nomigrate" },
	{ "nested_hvm", .key = "nestedhvm" },
	/* As they are now. */
	{ .names =
		  "name domid uuid avail_vcpus vcpu_hard_affinity max_memkb target_memkb disks nics" },
	/* How libxl was to go about it. */
	{ .names =
		  "run_hotplug_scripts poolid oos apic numa_placement claim_mode sched video_memkb "
		  "shadow_memkb iommu_memkb blkdev_start device_model_version device_model_user "
		  "dm_restrict" },
	{ "device_model_stubdomain", .only = "0" },
	{ 0 },
};

static const struct field disk_fields[] = {
	{ "vdev format script", .key = SAME },
	{ "pdev_path", .key = "target" },
	{ "backend", .key = "backendtype" },
	{ "backend_domname", .key = "backend" },
	{ .names = "readwrite is_cdrom removable direct_io_safe" },
	{ "discard_enable trusted", .only = "1" },
	{ "colo_enable colo_restore_enable", .only = "0" },
	{ "specification", .only = "xen" },
	{ 0 },
};

static const struct field vif_fields[] = {
	{ "devid mtu mac ip bridge script gatewaydev vlan", .key = SAME },
	{ "ifname", .key = "vifname" },
	{ "nictype", .key = "type" },
	{ "backend_domname", .key = "backend" },
	{ .names = "model rate_bytes_per_interval rate_interval_usecs" },
	{ "trusted", .only = "1" },
	{ 0 },
};

struct reader {
	const struct xl_guest *guest;
	struct chaos_settings *settings;
	const struct field *fields;
	const char *list; /* "vif" or "disk" while it reads a device, and else NULL */
	uint32_t index;
	struct chaos_error *error;
};

static int set(const struct reader *reader, const char *key, const char *value)
{
	if (reader->list)
		return chaos_settings_set_option(reader->settings, reader->list, reader->index, key,
						 value, reader->error);
	return chaos_settings_set(reader->settings, key, value, reader->error);
}

/* As xl.cfg has it. */
static const char *text_of(const char *name, struct json_object *value)
{
	static const char *const words[][2] = {
		{ "True", "1" },
		{ "False", "0" },
		{ "restart_rename", "rename-restart" },
		{ "coredump_destroy", "coredump-destroy" },
		{ "coredump_restart", "coredump-restart" },
		{ "soft_reset", "soft-reset" },
	};
	const char *text = json_object_get_string(value) ?: "";

	if (words_contain("kernel ramdisk cmdline bootloader_args pool_name bridge ifname", name))
		return text;
	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (!strcmp(text, words[i][0]))
			return words[i][1];
	return text;
}

/* An item is a string, or a set of CPUs. */
static int add_item(const struct reader *reader, const char *key, struct json_object *item)
{
	uint8_t map[CONFIG_CPUS_MAX / 8] = { 0 };
	cleanup_free char *cpus = NULL;

	if (!json_object_is_type(item, json_type_array))
		return chaos_settings_add(reader->settings, key, json_object_get_string(item),
					  reader->error);
	for (size_t i = 0; i < json_object_array_length(item); i++) {
		uint32_t cpu = json_object_get_int(json_object_array_get_idx(item, i));

		if (cpu < CONFIG_CPUS_MAX)
			map[cpu / 8] |= 1 << cpu % 8;
	}
	cpus = cpumap_describe(map, CONFIG_CPUS_MAX);
	return cpus ? chaos_settings_add(reader->settings, key, cpus, reader->error) :
		      error_no_memory(reader->error);
}

static int read_field(const struct reader *reader, const char *name, struct json_object *value)
{
	const struct field *field = reader->fields;
	const char *text = text_of(name, value), *key;

	while (field->names && !words_contain(field->names, name))
		field++;
	if (!field->names || (field->only && strcmp(field->only, text) != 0))
		return error_unsupported(
			reader->error, "%s has %.64s, which is not supported: leave it with xl",
			reader->list ? formatted("a %s", reader->list) : "it", name);
	if (!field->key)
		return 0;
	key = *field->key ? field->key : name;
	if (!json_object_is_type(value, json_type_array) || !config_key(key))
		return set(reader, key, text);
	for (size_t i = 0; i < json_object_array_length(value); i++)
		if (add_item(reader, key, json_object_array_get_idx(value, i)))
			return -1;
	return 0;
}

/* NOLINTNEXTLINE(misc-no-recursion): json-c bounds the depth */
static int read_fields(const struct reader *reader, struct json_object *object)
{
	struct json_object_iter each;

	if (!json_object_is_type(object, json_type_object))
		return error_invalid(reader->error, "libxl's config of it is damaged");
	json_object_object_foreachC(object, each)
	{
		/* Only these group fields. Any other object is a field's value. */
		bool is_group = words_contain(
			"c_info b_info sched_params type.pv type.pvh arch_arm arch_x86", each.key);

		if (is_group ? read_fields(reader, each.val) :
			       read_field(reader, each.key, each.val))
			return -1;
	}
	return 0;
}

static uint64_t number_in(struct json_object *object, const char *name)
{
	return json_object_get_uint64(json_object_object_get(object, name));
}

static uint32_t disk_id(struct json_object *disk)
{
	return vdev_number(json_object_get_string(json_object_object_get(disk, "vdev")) ?: "");
}

static int finish_disk(const struct reader *reader, struct json_object *disk)
{
	return set(reader, "access", number_in(disk, "readwrite") ? "rw" : "ro") ?:
		       set(reader, "devtype", number_in(disk, "is_cdrom") ? "cdrom" : "disk");
}

static uint32_t vif_id(struct json_object *vif)
{
	return number_in(vif, "devid");
}

static int finish_vif(const struct reader *reader, struct json_object *vif)
{
	uint64_t bytes = number_in(vif, "rate_bytes_per_interval");
	uint64_t us = number_in(vif, "rate_interval_usecs"), rate;
	bool is_huge;

	if (!bytes || !us)
		return 0;
	rate = (bytes * 1000000 + us - 1) / us;
	is_huge = rate > UINT32_MAX;
	return set(reader, "rate",
		   formatted("%" PRIu64 "%sB/s@%" PRIu64 "us", is_huge ? rate / 1000000 : rate,
			     is_huge ? "M" : "", us));
}

static const struct kind {
	const char *list, *stored;
	uint16_t type;
	const char *proof; /* the key of its back end that its script has written */
	const struct field *fields;
	uint32_t (*id)(struct json_object *device);
	int (*finish)(const struct reader *reader, struct json_object *device);
} kinds[] = {
	{ "disk", "disks", NOXS_DEVICE_VBD, "physical-device", disk_fields, disk_id, finish_disk },
	{ "vif", "nics", NOXS_DEVICE_VIF, "hotplug-status", vif_fields, vif_id, finish_vif },
};

static char **list_devices(const struct xl_guest *guest, const char *below, unsigned int *count)
{
	*count = 0;
	return xenstore_list(guest->host->xenstore,
			     xenstore_path(XENSTORE_LIBXL "/device%s", guest->info.id, below).text,
			     count);
}

static unsigned int count_devices(const struct xl_guest *guest, const char *type)
{
	unsigned int count;

	free(list_devices(guest, formatted("/%.32s", type), &count));
	return count;
}

static int check_kinds(const struct xl_guest *guest, struct chaos_error *error)
{
	unsigned int count;
	cleanup_free char **types = list_devices(guest, "", &count);

	if (!types)
		return error_errno(error, "cannot list its devices");
	for (unsigned int i = 0; i < count; i++)
		if (!words_contain("vif vbd", types[i]) &&
		    count_devices(guest, types[i]) > !strcmp(types[i], "console"))
			return error_unsupported(
				error,
				"it has a %.32s device, which is not supported: leave it with xl",
				types[i]);
	return 0;
}

static bool is_attached(const struct xl_guest *guest, const struct kind *kind,
			struct json_object *device)
{
	const struct noxs_ioc_device address = { guest->info.id, kind->type, kind->id(device) };
	struct xenstore_link *link = guest->host->xenstore;
	char value[32];

	return xenstore_has_value(link, xenstore_back_key(address, "online"), "1") &&
	       xenstore_read(link, xenstore_back_key(address, kind->proof).text, value,
			     sizeof(value));
}

/* The JSON keeps a device that has been detached. */
static int read_devices(struct reader reader, const struct kind *kind)
{
	const struct xl_guest *guest = reader.guest;
	struct json_object *list = json_object_object_get(guest->stored, kind->stored);
	size_t length =
		json_object_is_type(list, json_type_array) ? json_object_array_length(list) : 0;

	reader.list = kind->list;
	reader.fields = kind->fields;
	for (size_t i = 0; i < length; i++) {
		struct json_object *device = json_object_array_get_idx(list, i);
		if (!is_attached(guest, kind, device))
			continue;
		if (chaos_settings_add_device(reader.settings, kind->list, NULL, reader.error) ||
		    read_fields(&reader, device) || kind->finish(&reader, device))
			return -1;
		reader.index++;
	}
	if (reader.index == count_devices(guest, store_type_name(kind->type)))
		return 0;
	return error_unavailable(
		reader.error,
		"it has a %s that is being attached or detached, or whose back end "
		"is not Domain-0's kernel",
		kind->list);
}

uint64_t xl_guest_number(const struct xl_guest *guest, const char *key)
{
	char text[32] = "";

	xenstore_read(guest->host->xenstore,
		      xenstore_path(XENSTORE_HOME "/%s", guest->info.id, key).text, text,
		      sizeof(text));
	return strtoull(text, NULL, 10);
}

static int set_mib(const struct reader *reader, const char *key, const char *from)
{
	return set(reader, key,
		   formatted("%" PRIu64, (xl_guest_number(reader->guest, from) + 1023) / 1024));
}

static int read_sizes(const struct reader *reader)
{
	const struct xl_guest *guest = reader->guest;
	uint32_t online = 0;

	for (uint32_t id = 0; id < guest->info.vcpus; id++)
		online += xenstore_has_value(
			guest->host->xenstore,
			xenstore_path(XENSTORE_HOME "/cpu/%u/availability", guest->info.id, id),
			"online");
	return set(reader, "vcpus", formatted("%u", online)) ||
	       set_mib(reader, "memory", "memory/target") ||
	       set_mib(reader, "maxmem", "memory/static-max");
}

static int read_pinning(const struct reader *reader)
{
	const struct xl_guest *guest = reader->guest;
	bool is_pinned = false;

	for (uint32_t id = 0; id < guest->info.vcpus; id++) {
		struct chaos_vcpu vcpu = { 0 };
		int failed = affinity_read_vcpu(guest->host, guest->info.id, id, &vcpu) ?
				     error_errno(reader->error, "cannot read its vCPUs") :
				     chaos_settings_add(reader->settings, "cpus", vcpu.hard,
							reader->error);

		is_pinned |= !failed && strcmp(vcpu.hard, "all") != 0;
		free(vcpu.hard);
		free(vcpu.soft);
		if (failed)
			return -1;
	}
	return is_pinned ? 0 : set(reader, "cpus", NULL);
}

static int read_identity(const struct reader *reader)
{
	const struct xl_guest *guest = reader->guest;
	char name[VALUE_SIZE];

	if (!xenstore_read(guest->host->xenstore,
			   xenstore_path(XENSTORE_HOME "/name", guest->info.id).text, name,
			   sizeof(name)))
		return error_errno(reader->error, "cannot read its name");
	return set(reader, "name", name) ?: set(reader, "uuid", guest->info.uuid);
}

struct chaos_config *xl_guest_config(const struct xl_guest *guest, struct chaos_error *error)
{
	struct reader reader = { guest, chaos_settings_new(error), guest_fields, .error = error };
	struct chaos_config *config = NULL;

	if (xenstore_has_value(guest->host->xenstore,
			       xenstore_path(XENSTORE_LIBXL "/type", guest->info.id), "hvm"))
		error_unsupported(error, "it is an HVM guest: leave it with xl");
	else if (reader.settings && !check_kinds(guest, error) &&
		 !set(&reader, "on_reboot", "destroy") && !read_fields(&reader, guest->stored) &&
		 !read_devices(reader, &kinds[0]) && !read_devices(reader, &kinds[1]) &&
		 !read_identity(&reader) && !read_sizes(&reader) && !read_pinning(&reader))
		config = chaos_config_new(reader.settings, error);
	chaos_settings_free(reader.settings);
	return config;
}
