// SPDX-License-Identifier: BSD-2-Clause
#include "spec.h"

#define NETWORK_ANNOTATION "chaos.network"

DEFINE_CLEANUP(put_json_at, struct json_object, json_object_put)
#define cleanup_json cleanup(put_json_at)

void command_free(struct command *command)
{
	list_free(&command->arguments);
	list_free(&command->options);
}

static void read_annotations(struct reader *in, struct json_object *annotations)
{
	const char *network = spec_text(in, annotations, NETWORK_ANNOTATION);
	struct chaos_error cause;

	if (*spec_text(in, annotations, "io.kubernetes.cri.container-type") ||
	    *spec_text(in, annotations, "io.kubernetes.cri.sandbox-id"))
		spec_refuse(in, "chaos runs single containers, and this one is part of a "
				"Kubernetes pod");
	if (*network)
		spec_check(in,
			   chaos_settings_add_device(in->settings, "vif",
						     (const char *[]){ "network", network, NULL },
						     &cause),
			   &cause);
}

/* A guest shares none with the host or with another container. */
static void read_namespaces(struct reader *in, struct json_object *system)
{
	static const char *const needed[] = { "pid", "ipc", "uts", "mount", "network" };
	bool is_there[COUNT_OF(needed)] = { false };

	for (size_t i = 0; i < spec_count(in, system, "namespaces"); i++) {
		struct json_object *item = spec_item(in, system, "namespaces", i, json_type_object);
		const char *type = spec_text(in, item, "type");

		if (!is_among(type, "pid ipc uts mount network cgroup time"))
			spec_refuse(in, "chaos cannot honour a %.40s namespace", type);
		if (*spec_text(in, item, "path"))
			spec_refuse(in, "a guest cannot join the %.40s namespace %.200s", type,
				    spec_text(in, item, "path"));
		for (size_t k = 0; k < COUNT_OF(needed); k++)
			is_there[k] |= !strcmp(type, needed[k]);
	}
	for (size_t k = 0; k < COUNT_OF(needed); k++)
		if (!is_there[k])
			spec_refuse(in, "a guest cannot share the host's %s namespace", needed[k]);
}

/* As for sysctl(8), a name whose first separator is a dot has its dots and slashes swapped. */
static void add_sysctl(struct reader *in, const char *name, const char *value)
{
	char *setting = text_new("%s=%s", name, value);

	for (size_t i = 0; name[strcspn(name, "./")] == '.' && name[i]; i++)
		if (name[i] == '.' || name[i] == '/')
			setting[i] = name[i] == '.' ? '/' : '.';
	spec_option(in, "sysctl", setting);
}

static void read_sysctls(struct reader *in, struct json_object *sysctls)
{
	struct json_object_iter member;

	if (!sysctls)
		return;
	json_object_object_foreachC(sysctls, member)
		add_sysctl(in, member.key, spec_text(in, sysctls, member.key));
}

/* Xen, and no cgroup, holds a guest to its limits. */
static void read_linux(struct reader *in, struct json_object *system)
{
	const char *propagation = spec_text(in, system, "rootfsPropagation");

	read_namespaces(in, system);
	spec_only(in, system, "linux.",
		  "namespaces resources cgroupsPath sysctl maskedPaths readonlyPaths "
		  "rootfsPropagation");
	if (*propagation && !is_among(propagation, "private rprivate"))
		spec_refuse(in, "chaos cannot honour linux.rootfsPropagation");
	read_sysctls(in, spec_field(in, system, "sysctl", json_type_object));
	for (size_t i = 0; i < spec_count(in, system, "readonlyPaths"); i++)
		spec_option(in, "restrict",
			    text_new("ro:%s", spec_word(in, system, "readonlyPaths", i)));
	for (size_t i = 0; i < spec_count(in, system, "maskedPaths"); i++)
		spec_option(in, "mask", text_new("%s", spec_word(in, system, "maskedPaths", i)));
	spec_read_resources(in, spec_field(in, system, "resources", json_type_object));
}

static void read_root(struct reader *in, struct json_object *root)
{
	spec_only(in, root, "root.", "path readonly");
	if (spec_flag(in, root, "readonly"))
		spec_option(in, "restrict", text_new("ro:/"));
	/* Through the layer's disk and the agent's device, root could get round its mounts and its
	 * capabilities. */
	spec_option(in, "mask", text_new("/dev/xvdb"));
	spec_option(in, "mask", text_new("/dev/conduit"));
}

int spec_read(const char *bundle, struct command *command, struct chaos_settings *settings,
	      struct chaos_error *error)
{
	cleanup_free char *path = text_new("%s/config.json", bundle);
	cleanup_json struct json_object *spec = json_object_from_file(path);
	struct reader in = { bundle, command, settings, error, false };

	if (!json_object_is_type(spec, json_type_object))
		return error_invalid(error, "%.300s is missing, or is not a JSON object", path);
	read_annotations(&in, spec_field(&in, spec, "annotations", json_type_object));
	spec_only(&in, spec, "", "ociVersion annotations process root hostname mounts linux");
	spec_read_process(&in, spec_field(&in, spec, "process", json_type_object));
	read_root(&in, spec_field(&in, spec, "root", json_type_object));
	if (*spec_text(&in, spec, "hostname"))
		spec_option(&in, "hostname", text_new("%s", spec_text(&in, spec, "hostname")));
	read_linux(&in, spec_field(&in, spec, "linux", json_type_object));
	spec_read_mounts(&in, spec);
	return in.has_failed ? -1 : 0;
}

int spec_read_exec(const void *text, size_t size, struct command *command,
		   struct chaos_error *error)
{
	cleanup_free char *copy = text_new("%.*s", (int)size, size ? (const char *)text : "");
	cleanup_json struct json_object *process = json_tokener_parse(copy);
	struct reader in = { .command = command, .error = error };

	if (!json_object_is_type(process, json_type_object))
		return error_invalid(error, "the process's spec is not a JSON object");
	spec_read_process(&in, process);
	return in.has_failed ? -1 : 0;
}
