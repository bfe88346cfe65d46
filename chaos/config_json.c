// SPDX-License-Identifier: BSD-2-Clause
#include "config_json.h"

#include <stdbool.h>

/* A table of these ends with a NULL key. */
struct member {
	const char *key;
	enum chaos_config_field field;
	bool is_number;
};

static const struct member guest_members[] = {
	{ "name", CHAOS_CONFIG_NAME, false },
	{ "uuid", CHAOS_CONFIG_UUID, false },
	{ "type", CHAOS_CONFIG_TYPE, false },
	{ "store", CHAOS_CONFIG_STORE, false },
	{ "kernel", CHAOS_CONFIG_KERNEL, false },
	{ "ramdisk", CHAOS_CONFIG_RAMDISK, false },
	{ "baked", CHAOS_CONFIG_BAKED, false },
	{ "userdata", CHAOS_CONFIG_USERDATA, false },
	{ "cmdline", CHAOS_CONFIG_CMDLINE, false },
	{ "on_poweroff", CHAOS_CONFIG_ON_POWEROFF, false },
	{ "on_reboot", CHAOS_CONFIG_ON_REBOOT, false },
	{ "on_crash", CHAOS_CONFIG_ON_CRASH, false },
	{ "on_watchdog", CHAOS_CONFIG_ON_WATCHDOG, false },
	{ "memory_mib", CHAOS_CONFIG_MEMORY_MIB, true },
	{ "maxmem_mib", CHAOS_CONFIG_MAXMEM_MIB, true },
	{ "vcpus", CHAOS_CONFIG_VCPUS, true },
	{ "maxvcpus", CHAOS_CONFIG_MAXVCPUS, true },
	{ 0 },
};

static const struct member vif_members[] = {
	{ "mac", CHAOS_CONFIG_VIF_MAC, false },
	{ "bridge", CHAOS_CONFIG_VIF_BRIDGE, false },
	{ "ip", CHAOS_CONFIG_VIF_IP, false },
	{ "vifname", CHAOS_CONFIG_VIF_VIFNAME, false },
	{ "script", CHAOS_CONFIG_VIF_SCRIPT, false },
	{ "rate", CHAOS_CONFIG_VIF_RATE, false },
	{ "mtu", CHAOS_CONFIG_VIF_MTU, true },
	{ "isolated", CHAOS_CONFIG_VIF_ISOLATED, true },
	{ 0 },
};

static const struct member disk_members[] = {
	{ "target", CHAOS_CONFIG_DISK_TARGET, false },
	{ "vdev", CHAOS_CONFIG_DISK_VDEV, false },
	{ "access", CHAOS_CONFIG_DISK_ACCESS, false },
	{ "devtype", CHAOS_CONFIG_DISK_DEVTYPE, false },
	{ 0 },
};

/* json-c's NULL is both JSON's null and a failure, so failures are kept apart, here. */
struct builder {
	const struct chaos_config *config;
	bool failed;
};

static struct json_object *made(struct builder *builder, struct json_object *value)
{
	builder->failed |= !value;
	return value;
}

/* Give the value to an object, or with no key to an array. */
static void add(struct builder *builder, struct json_object *parent, const char *key,
		struct json_object *value)
{
	if (parent && !(key ? json_object_object_add(parent, key, value) :
			      json_object_array_add(parent, value)))
		return;
	builder->failed = true;
	json_object_put(value);
}

static struct json_object *new_value(struct builder *builder, const struct member *member,
				     uint32_t index)
{
	const char *text;

	if (member->is_number) {
		uint64_t number = chaos_config_number(builder->config, member->field, index);

		return number ? made(builder, json_object_new_uint64(number)) : NULL;
	}
	text = chaos_config_string(builder->config, member->field, index);
	return text ? made(builder, json_object_new_string(text)) : NULL;
}

static struct json_object *new_object(struct builder *builder, const struct member *members,
				      uint32_t index)
{
	struct json_object *object = made(builder, json_object_new_object());

	for (; members->key; members++)
		add(builder, object, members->key, new_value(builder, members, index));
	return object;
}

static struct json_object *new_devices(struct builder *builder, enum chaos_config_field count,
				       const struct member *members)
{
	struct json_object *array = made(builder, json_object_new_array());

	for (uint32_t i = 0; i < chaos_config_number(builder->config, count, 0); i++)
		add(builder, array, NULL, new_object(builder, members, i));
	return array;
}

static struct json_object *new_names(struct builder *builder, enum chaos_config_field field)
{
	struct json_object *array = made(builder, json_object_new_array());
	const char *name;

	for (uint32_t i = 0; (name = chaos_config_string(builder->config, field, i)); i++)
		add(builder, array, NULL, made(builder, json_object_new_string(name)));
	return array;
}

static struct json_object *new_cpus(struct builder *builder, uint32_t vcpu)
{
	int cpu = chaos_config_next_cpu(builder->config, vcpu, 0);
	struct json_object *array = cpu < 0 ? NULL : made(builder, json_object_new_array());

	for (; cpu >= 0; cpu = chaos_config_next_cpu(builder->config, vcpu, cpu + 1))
		add(builder, array, NULL, made(builder, json_object_new_int(cpu)));
	return array;
}

static bool is_pinned_like_first(const struct chaos_config *config, uint32_t vcpu)
{
	int cpu = -1;

	do {
		uint32_t from = cpu + 1;

		cpu = chaos_config_next_cpu(config, 0, from);
		if (cpu != chaos_config_next_cpu(config, vcpu, from))
			return false;
	} while (cpu >= 0);
	return true;
}

/* Null unless the vCPUs differ, since "cpus" then says it all. */
static struct json_object *new_cpus_by_vcpu(struct builder *builder)
{
	uint32_t count = chaos_config_number(builder->config, CHAOS_CONFIG_MAXVCPUS, 0), vcpu = 1;
	struct json_object *array;

	while (vcpu < count && is_pinned_like_first(builder->config, vcpu))
		vcpu++;
	if (vcpu >= count)
		return NULL;
	array = made(builder, json_object_new_array());
	for (vcpu = 0; vcpu < count; vcpu++)
		add(builder, array, NULL, new_cpus(builder, vcpu));
	return array;
}

struct json_object *config_json(const struct chaos_config *config)
{
	struct builder builder = { .config = config };
	struct json_object *object = new_object(&builder, guest_members, 0);

	add(&builder, object, "cpus", new_cpus(&builder, 0));
	add(&builder, object, "cpus_by_vcpu", new_cpus_by_vcpu(&builder));
	add(&builder, object, "vifs", new_devices(&builder, CHAOS_CONFIG_VIF_COUNT, vif_members));
	add(&builder, object, "disks",
	    new_devices(&builder, CHAOS_CONFIG_DISK_COUNT, disk_members));
	add(&builder, object, "conduit_listen", new_names(&builder, CHAOS_CONFIG_CONDUIT_LISTEN));
	add(&builder, object, "conduit_connect", new_names(&builder, CHAOS_CONFIG_CONDUIT_CONNECT));
	if (!builder.failed)
		return object;
	json_object_put(object);
	return NULL;
}
