// SPDX-License-Identifier: BSD-2-Clause
#include "device/script.h"

#include <sys/stat.h>

#include "state/record_config.h"
#include "store/xenstore/xenstore.h"

#define INTERFACE_MS 10000

const char *scripts_first(const struct chaos_config *config)
{
	for (const struct device_class *const *each = device_classes; *each; each++)
		for (uint32_t i = 0; (*each)->script && i < (*each)->count(config); i++)
			if ((*each)->script(config, i))
				return (*each)->script(config, i);
	return NULL;
}

int scripts_check_store(const struct chaos_config *config, enum chaos_store store,
			struct chaos_error *error)
{
	const char *name = store == CHAOS_STORE_NOXS ? scripts_first(config) : NULL;

	if (!name)
		return 0;
	return error_unsupported(
		error,
		"script \"%s\" needs XenStore, and the guest is on noxs (start xenstored if it is "
		"not running, and create or bake the guest with store = \"xenstore\")",
		name);
}

int script_check(const char *name, struct chaos_error *error)
{
	const struct short_text path = script_path(name);
	struct stat status;

	if (stat(path.text, &status))
		return error_errno(error, "cannot find script \"%s\"", path.text);
	if (!S_ISREG(status.st_mode) || !(status.st_mode & (S_IXUSR | S_IXGRP | S_IXOTH)))
		return error_invalid(error, "script \"%s\" is not an executable file", path.text);
	return 0;
}

bool script_set_key(struct noxs_keys *keys, const char *name)
{
	return noxs_keys_set(keys, "script", script_path(name).text);
}

/* Scripts look up the guest's name, which it otherwise gets only as it starts. */
int script_set_up(struct chaos_host *host, const struct record_facts *guest,
		  struct noxs_ioc_device device, struct chaos_error *error)
{
	struct xenstore_writer writer = { .link = host->xenstore,
					  .folder = xenstore_back_path(device) };

	xenstore_put(&writer, XENSTORE_SCRIPT_STAGE, XENSTORE_SCRIPT_DUE);
	if (xenstore_finish(&writer) || xenstore_store.rename(host, guest))
		return error_errno(error, "cannot write its keys");
	return script_call(REQUEST_SET_UP, device, error);
}

/* netback passes no traffic until it reads that status, which a script may leave out. */
int script_set_up_vif(struct chaos_host *host, const struct record_facts *guest,
		      struct noxs_ioc_device device, struct chaos_error *error)
{
	struct device_keys keys;

	if (xenstore_backend_await_interface(device, INTERFACE_MS))
		return errno == ENODEV ?
			       error_unavailable(error, "the xen-netback module is not loaded") :
			       error_errno(error, "netback made no interface");
	if (script_set_up(host, guest, device, error))
		return -1;
	device_keys_init(&keys);
	noxs_keys_set(&keys.hidden, NOXS_HOTPLUG_STATUS, NOXS_HOTPLUG_CONNECTED);
	return xenstore_device_write(host, device, &keys) ?
		       error_errno(error, "cannot write its keys") :
		       0;
}

void script_adopt(struct chaos_host *host, struct noxs_ioc_device device)
{
	struct device_keys keys;

	device_keys_init(&keys);
	noxs_keys_set(&keys.hidden, XENSTORE_SCRIPT_STAGE, XENSTORE_SCRIPT_BEGUN);
	xenstore_device_write(host, device, &keys);
}

static int tear_down(struct chaos_host *host, struct noxs_ioc_device device,
		     struct chaos_error *error)
{
	char stage[16];

	/* `xl destroy` runs the script itself, and then removes the keys. */
	if (!xenstore_read(host->xenstore, xenstore_back_key(device, XENSTORE_SCRIPT_STAGE).text,
			   stage, sizeof(stage)) ||
	    xenstore_backend_disconnect(host, device))
		return errno == ENOENT ? 0 : error_errno(error, "cannot stop it for its script");
	if (device.type == NOXS_DEVICE_VBD)
		script_release_disk(host, device);
	return script_call(REQUEST_TEAR_DOWN, device, error);
}

int script_tear_down(const struct devices *all, const struct device_class *class, uint32_t index,
		     struct chaos_error *error)
{
	const struct chaos_config *config = all->config;

	/* Not only those with one in the config: xl ran a script for each vif of an adopted guest.
	 */
	if (!class->script || !all->guest->has_scripts ||
	    !tear_down(all->host, device_address(class, all->guest->domid, config, index), error))
		return 0;
	if (class->data_name)
		return error_prefix(error, "%s %s", class->key, class->data_name(config, index));
	return error_prefix(error, "%s %u", class->key, class->id(config, index));
}

int scripts_tear_down(struct chaos_host *host, const struct record *record,
		      struct chaos_error *error)
{
	struct record_facts facts = record->facts;
	cleanup_config struct chaos_config *config = NULL;
	struct devices all = { host, .guest = &facts };
	int result = 0;

	if (!facts.has_scripts)
		return 0;
	all.config = config = record_config(record, error);
	if (!config)
		return -1;
	for (const struct device_class *const *each = device_classes; *each; each++)
		for (uint32_t i = 0; i < (*each)->count(config); i++)
			result |= script_tear_down(&all, *each, i, result ? NULL : error);
	return result;
}

int scripts_disconnect(struct chaos_host *host, uint32_t domid, const struct chaos_config *config)
{
	for (const struct device_class *const *each = device_classes; *each; each++)
		for (uint32_t i = 0; (*each)->key && i < (*each)->count(config); i++)
			if (xenstore_backend_disconnect(host,
							device_address(*each, domid, config, i)) &&
			    errno != ENOENT)
				return -1;
	return 0;
}
