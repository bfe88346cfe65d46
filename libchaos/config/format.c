// SPDX-License-Identifier: BSD-2-Clause
/* Writing a config as xl.cfg text. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/resolve.h"

#define FIRST_SIZE 1024

/* Once it has run out of memory, its text is NULL and writing to it does nothing. */
struct output {
	char *text;
	size_t length, size;
};

static void put_bytes(struct output *out, const char *bytes, size_t length)
{
	if (out->text && out->length + length >= out->size) {
		char *larger;

		out->size = (out->length + length) * 2;
		larger = realloc(out->text, out->size);
		if (!larger)
			free(out->text);
		out->text = larger;
	}
	if (!out->text)
		return;
	memcpy(out->text + out->length, bytes, length);
	out->length += length;
	out->text[out->length] = '\0';
}

static void put(struct output *out, const char *text)
{
	put_bytes(out, text, strlen(text));
}

/* For short pieces only. */
__attribute__((format(printf, 2, 3))) static void put_format(struct output *out, const char *format,
							     ...)
{
	va_list arguments;
	char piece[128];

	va_start(arguments, format);
	vsnprintf(piece, sizeof(piece), format, arguments);
	va_end(arguments);
	put(out, piece);
}

static bool needs_escape(unsigned char c)
{
	return c < ' ' || c == 0x7f || c == '"' || c == '\\';
}

static void put_escaped(struct output *out, const char *text)
{
	static const char named[] = "\"\\\a\b\f\n\r\t\v", letters[] = "\"\\abfnrtv";

	while (*text) {
		const char *name = strchr(named, *text);
		size_t plain = 0;

		while (!needs_escape(text[plain]))
			plain++;
		if (plain)
			put_bytes(out, text, plain);
		else if (name)
			put_format(out, "\\%c", letters[name - named]);
		else
			put_format(out, "\\x%02x", *text);
		text += plain ? plain : 1;
	}
}

static void put_string(struct output *out, const char *key, const char *value)
{
	if (!value || !*value)
		return;
	put(out, key);
	put(out, " = \"");
	put_escaped(out, value);
	put(out, "\"\n");
}

static void put_size(struct output *out, const char *key, uint32_t size)
{
	if (size)
		put_format(out, "%s = %u\n", key, size);
}

static void put_cpu_terms(struct output *out, const struct config_cpus *cpus)
{
	for (uint32_t i = 0; i < cpus->term_count; i++) {
		const struct config_cpu_term *term = &cpus->terms[i];

		put_format(out, "%s%s%s%u", i ? "," : "\"", term->removes ? "^" : "",
			   term->is_nodes ? "node:" : "", term->first);
		if (term->last > term->first)
			put_format(out, "-%u", term->last);
	}
}

static void put_cpu_set(struct output *out, const struct config_cpus *cpus)
{
	const char *joint = "\"";
	uint32_t end;

	if (cpus->all) {
		put(out, "\"all\"");
		return;
	}
	put_cpu_terms(out, cpus);
	for (uint32_t cpu = cpus_find(cpus, 0, true); cpu < CONFIG_CPUS_MAX;
	     cpu = cpus_find(cpus, end, true)) {
		end = cpus_find(cpus, cpu, false);
		put_format(out, "%s%u", joint, cpu);
		if (end - cpu > 1)
			put_format(out, "-%u", end - 1);
		joint = ",";
	}
	put(out, "\"");
}

static void put_cpus(struct output *out, const struct chaos_config *config)
{
	if (!config->cpus_count)
		return;
	put(out, config->cpus_shared ? "cpus = " : "cpus = [ ");
	for (uint32_t i = 0; i < config->cpus_count; i++) {
		put(out, i ? ", " : "");
		put_cpu_set(out, &config->cpus[i]);
	}
	put(out, config->cpus_shared ? "\n" : " ]\n");
}

static void put_option(struct output *out, const char *prefix, const char *value)
{
	if (!value || !*value)
		return;
	put(out, prefix);
	put_escaped(out, value);
}

static void put_vif(struct output *out, const struct config_vif *vif)
{
	put_option(out, "\t\"script=", config_script_names[vif->script]);
	put_option(out, ",mac=", vif->mac);
	put_option(out, ",bridge=", vif->bridge);
	put_option(out, ",vifname=", vif->vifname);
	put_option(out, ",ip=", vif->ip);
	put_option(out, ",rate=", vif->rate);
	put_option(out, ",gatewaydev=", vif->gatewaydev);
	put_format(out, ",devid=%u", vif->devid);
	if (vif->mtu)
		put_format(out, ",mtu=%u", vif->mtu);
	if (vif->isolated)
		put(out, ",isolated=1");
	put(out, "\",\n");
}

static void put_disk(struct output *out, const struct config_disk *disk)
{
	put_format(out, "\t\"vdev=%s,access=%s,%starget=", disk->vdev, disk->writable ? "rw" : "ro",
		   disk->cdrom ? "devtype=cdrom," : "");
	put_escaped(out, disk->target);
	/* Reading drops one last comma. */
	if (disk->target[strlen(disk->target) - 1] == ',')
		put(out, ",");
	put(out, "\",\n");
}

static void put_conduits(struct output *out, const char *key, const struct config_conduits *list)
{
	if (!list->count)
		return;
	put_format(out, "%s = [", key);
	for (uint32_t i = 0; i < list->count; i++)
		put_format(out, " \"%s\",", list->names[i]);
	put(out, " ]\n");
}

static void put_config(struct output *out, const struct chaos_config *config)
{
	put_string(out, "name", config->name);
	put_string(out, "uuid", config->uuid);
	put_string(out, "type", config_type_names[config->type]);
	if (config->store != CONFIG_STORE_AUTO)
		put_string(out, "store", config_store_names[config->store]);
	put_string(out, "kernel", config->kernel);
	put_string(out, "ramdisk", config->ramdisk);
	put_string(out, "baked", config->baked);
	put_string(out, "userdata", config->userdata);
	put_string(out, "cmdline", config->cmdline);
	put_size(out, "memory", config->memory_mib);
	put_size(out, "maxmem", config->maxmem_mib);
	put_size(out, "vcpus", config->vcpus);
	put_size(out, "maxvcpus", config->maxvcpus);
	put_cpus(out, config);
	for (int event = 0; event < CONFIG_EVENTS; event++)
		put_string(out, config_event_key(event), config_action_name(config->on[event]));
	put_conduits(out, "conduit_listen", &config->listens);
	put_conduits(out, "conduit_connect", &config->connects);
	if (config->vif_count) {
		put(out, "vif = [\n");
		for (uint32_t i = 0; i < config->vif_count; i++)
			put_vif(out, &config->vifs[i]);
		put(out, "]\n");
	}
	if (config->disk_count) {
		put(out, "disk = [\n");
		for (uint32_t i = 0; i < config->disk_count; i++)
			put_disk(out, &config->disks[i]);
		put(out, "]\n");
	}
}

char *config_format(const struct chaos_config *config, struct chaos_error *error)
{
	struct output out = { .size = FIRST_SIZE };

	if ((config->kernel && value_check_path("kernel", config->kernel, error)) ||
	    (config->ramdisk && value_check_path("ramdisk", config->ramdisk, error)) ||
	    (config->userdata && value_check_path("userdata", config->userdata, error)))
		return NULL;
	out.text = malloc(out.size);
	put_config(&out, config);
	if (!out.text)
		error_no_memory(error);
	return out.text;
}
