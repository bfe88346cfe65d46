// SPDX-License-Identifier: BSD-2-Clause
#include "spec.h"

#define RESOURCES "linux.resources"

/* What the guest's kernel lacks, or what means something only on the host. */
static const struct {
	const char *part, *refused, *dropped;
} limits[] = {
	{ "hooks", "createContainer startContainer", "" },
	{ "linux", "devices netDevices uidMappings gidMappings intelRdt mountLabel timeOffsets",
	  "" },
	{ "linux.seccomp", "listenerPath", "" },
	{ RESOURCES, "blockIO network rdma", "devices hugepageLimits" },
	{ RESOURCES ".cpu", "cpus mems realtimePeriod realtimeRuntime", "" },
	/* A guest has no swap. */
	{ RESOURCES ".memory", "disableOOMKiller", "swap swappiness kernel kernelTCP" },
	{ RESOURCES ".unified", "", "memory.swap.max" },
};

struct json_object *spec_part(struct json_object *top, const char *path)
{
	size_t length = strcspn(path, ".");
	struct json_object *part = object_at(top, formatted("%.*s", (int)length, path));

	return path[length] ? spec_part(part, path + length + 1) : part;
}

static int check_limits(struct json_object *json, struct chaos_error *error)
{
	struct json_object *size;

	for_each_item(size, array_at(spec_part(json, RESOURCES), "hugepageLimits"))
		if (number_at(size, "limit"))
			return error_invalid(error,
					     "chaos cannot honour " RESOURCES ".hugepageLimits");
	for (size_t i = 0; i < COUNT_OF(limits); i++) {
		struct json_object *part = spec_part(json, limits[i].part);
		cleanup_free char *keys = text_new("%s %s", limits[i].refused, limits[i].dropped);

		for (char *rest = keys, *key; (key = strsep(&rest, " "));) {
			if (is_among(key, limits[i].refused) &&
			    !asks_nothing(json_object_object_get(part, key)))
				return error_invalid(error, "chaos cannot honour %s.%s",
						     limits[i].part, key);
			object_drop(part, key);
		}
	}
	return 0;
}

/* The runtimes' own AppArmor profiles keep a container from the host's kernel, as the guest does.
 */
static int fit_process(struct json_object *process, struct chaos_error *error)
{
	const char *profile = text_at(process, "apparmorProfile");

	if (!item_at(array_at(process, "args"), 0))
		return error_invalid(error, "process.args is empty, or is no list");
	if (*profile &&
	    !is_among(profile,
		      "unconfined docker-default nerdctl-default cri-containerd.apparmor.d"))
		return error_invalid(error, "chaos cannot honour process.apparmorProfile");
	if (*text_at(process, "selinuxLabel"))
		return error_invalid(error, "chaos cannot honour process.selinuxLabel");
	object_drop(process, "apparmorProfile");
	/* Or it would inherit that of the guest's program, which is never killed. */
	object_set(process,
		   (struct member)NUMBER("oomScoreAdj", number_at(process, "oomScoreAdj")));
	return 0;
}

/* The paths of a member's namespaces lead to the sandbox, or for "pid" to another member too. */
static int take_namespace_path(struct spec *spec, const char *type, const char *path,
			       struct chaos_error *error)
{
	bool is_of_process = starts_with(path, "/proc/");

	if (spec->role == ROLE_MEMBER && is_of_process && is_among(type, "pid ipc uts network")) {
		if (!strcmp(type, "pid"))
			spec->pids_of = strtol(path + strlen("/proc/"), NULL, 10);
		return 0;
	}
	if (spec->role == ROLE_MEMBER || is_of_process || strcmp(type, "network") != 0 ||
	    spec->network)
		return error_invalid(error, "a guest cannot join the %.40s namespace %.200s", type,
				     path);
	spec->network = text_new("%s", path);
	return 0;
}

static bool has_namespace(struct json_object *namespaces, const char *type)
{
	struct json_object *item;

	for_each_item(item, namespaces)
		if (!strcmp(text_at(item, "type"), type))
			return true;
	return false;
}

/* The guest is the namespace of all the other types. */
static int fit_namespaces(struct spec *spec, struct json_object *system, struct chaos_error *error)
{
	static const char *const needed[] = { "network", "pid", "ipc", "uts", "mount" };
	cleanup_json struct json_object *kept = need(json_object_new_array());
	struct json_object *all = array_at(system, "namespaces"), *item;

	for (size_t i = 0; i < COUNT_OF(needed); i++)
		if (!has_namespace(all, needed[i]))
			return error_invalid(error, "a guest cannot share the host's %s namespace",
					     needed[i]);
	for_each_item(item, all) {
		const char *type = text_at(item, "type"), *path = text_at(item, "path");

		if (!is_among(type, "pid ipc uts mount network cgroup time"))
			return error_invalid(error, "chaos cannot honour a %.40s namespace", type);
		if (*path && take_namespace_path(spec, type, path, error))
			return -1;
		if (is_among(type, "pid mount cgroup"))
			json_object_array_add(kept, OBJECT(TEXT("type", type)));
	}
	object_set(system, (struct member)SHARED("namespaces", kept));
	return 0;
}

/* The other rules name the host's devices by their numbers. */
static bool allows_all_devices(struct json_object *resources)
{
	struct json_object *rule;
	bool is_allowed = false;

	for_each_item(rule, array_at(resources, "devices"))
		if (!*text_at(rule, "type") || !strcmp(text_at(rule, "type"), "a"))
			is_allowed = flag_at(rule, "allow");
	return is_allowed;
}

static struct json_object *take_out(struct json_object *object, const char *key)
{
	struct json_object *value = json_object_get(json_object_object_get(object, key));

	object_drop(object, key);
	return value;
}

static struct json_object *load(const char *bundle)
{
	cleanup_free char *path = text_new("%s/config.json", bundle);

	return json_object_from_file(path);
}

static enum role role_of(struct json_object *annotations)
{
	const char *type = text_at(annotations, CRI "container-type");

	return !*type ? ROLE_ALONE : !strcmp(type, "sandbox") ? ROLE_SANDBOX : ROLE_MEMBER;
}

char *spec_sandbox_of(const char *bundle)
{
	cleanup_json struct json_object *json = load(bundle);
	struct json_object *annotations = object_at(json, "annotations");

	if (role_of(annotations) != ROLE_MEMBER)
		return NULL;
	return text_new("%s", text_at(annotations, CRI "sandbox-id"));
}

int spec_read(struct spec *spec, const char *bundle, struct chaos_error *error)
{
	struct json_object *json = spec->json = load(bundle), *system = object_at(json, "linux");

	if (!json_object_is_type(json, json_type_object))
		return error_invalid(error, "the spec in %.300s is missing, or is no JSON object",
				     bundle);
	spec->annotations = take_out(json, "annotations");
	spec->role = role_of(spec->annotations);
	spec->has_all_devices = allows_all_devices(spec_part(json, RESOURCES));
	if (fit_namespaces(spec, system, error) || check_limits(json, error) ||
	    fit_process(object_at(json, "process"), error) ||
	    spec_check_mounts(spec, bundle, error))
		return -1;
	spec->hooks = take_out(json, "hooks");
	spec->set_up = OBJECT({ "hostname", take_out(json, "hostname") },
			      { "domainname", take_out(json, "domainname") },
			      { "sysctls", take_out(system, "sysctl") });
	return 0;
}

void spec_free(struct spec *spec)
{
	json_object_put(spec->json);
	json_object_put(spec->annotations);
	json_object_put(spec->hooks);
	json_object_put(spec->set_up);
	free(spec->network);
}

struct json_object *spec_read_exec(const void *text, size_t size, struct chaos_error *error)
{
	cleanup_free char *copy = text_new("%.*s", (int)size, size ? (const char *)text : "");
	cleanup_json struct json_object *process = json_tokener_parse(copy);

	return fit_process(process, error) ? NULL : take_pointer(process);
}
