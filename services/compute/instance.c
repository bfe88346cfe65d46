// SPDX-License-Identifier: BSD-2-Clause
/*
 * What one running service owns on the host: a folder in /run, a pool, and the guests that are
 * named after it. The folder's lock keeps a second service out. A link in the folder stands for
 * the image, because chaosd tells pools apart by their paths: so the pool is nobody else's.
 */
#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "compute.h"

/* An address keeps its MAC address, so that no neighbour's cache goes stale. */
static int add_network(struct chaos_settings *settings, const struct options *options,
		       uint32_t slot, const char *word, struct chaos_error *error)
{
	uint32_t ip = options->first_ip + slot;
	uint8_t a = ip >> 24, b = ip >> 16, c = ip >> 8, d = ip;
	char mac[18], extra[256];
	const char *vif[] = { "bridge", options->bridge, "isolated", "1", "mac", mac, NULL };

	snprintf(mac, sizeof(mac), "02:63:%02x:%02x:%02x:%02x", a, b, c, d);
	snprintf(extra, sizeof(extra), "%s ip=%u.%u.%u.%u/%u%s%s%s%s", word, a, b, c, d,
		 options->prefix, options->gateway ? " gw=" : "", options->gateway ?: "",
		 options->dns ? " dns=" : "", options->dns ?: "");
	return chaos_settings_add_device(settings, "vif", vif, error) ?:
		       chaos_settings_set(settings, "extra", extra, error);
}

struct chaos_config *instance_config(const struct instance *instance, uint32_t slot,
				     const char *word, struct chaos_error *error)
{
	char name[INSTANCE_NAME_SIZE + 12], memory[12];
	/* However it ends, its memory is yet to be read. */
	const char *const values[][2] = {
		{ "name", name },
		{ "type", "pvh" },
		{ "kernel", instance->kernel },
		{ "memory", memory },
		{ "extra", word },
		{ "on_poweroff", "preserve" },
		{ "on_reboot", "preserve" },
		{ "on_crash", "preserve" },
		{ "on_watchdog", "preserve" },
	};
	cleanup_settings struct chaos_settings *settings = chaos_settings_new(error);

	if (!settings)
		return NULL;
	snprintf(name, sizeof(name), "%s.%u", instance->name, slot);
	snprintf(memory, sizeof(memory), "%u", instance->options->memory_mib);
	for (size_t i = 0; i < COUNT_OF(values); i++)
		if (chaos_settings_set(settings, values[i][0], values[i][1], error))
			return NULL;
	if (instance->options->bridge &&
	    add_network(settings, instance->options, slot, word, error))
		return NULL;
	return chaos_config_new(settings, error);
}

int instance_destroy_guest(const struct chaos_guest *guest)
{
	struct chaos_error error;

	if (chaos_guest_destroy(guest, &error) && error.code != CHAOS_ERROR_NOT_FOUND)
		return report("%s", error.message);
	return 0;
}

void instance_evict(const struct instance *instance, const struct chaos_config *config)
{
	cleanup_guest struct chaos_guest *guest = chaos_guest_find(
		instance->host, chaos_config_string(config, CHAOS_CONFIG_NAME, 0), NULL);

	if (guest)
		instance_destroy_guest(guest);
}

static bool owns_guest(const struct instance *instance, const char *name)
{
	size_t length = strlen(instance->name);
	uint32_t slot;

	return name && !strncmp(name, instance->name, length) && name[length] == '.' &&
	       parse_number(name + length + 1, 0, UINT32_MAX, &slot);
}

static int remove_guests(const struct instance *instance)
{
	struct chaos_error error;
	cleanup_guests struct chaos_guest **guests = chaos_guest_list(instance->host, &error);
	int result = guests ? 0 : report("%s", error.message);

	for (size_t i = 0; guests && guests[i]; i++)
		if (owns_guest(instance, chaos_guest_name(guests[i])))
			result |= instance_destroy_guest(guests[i]);
	return result;
}

static int remove_pools(const struct instance *instance)
{
	struct chaos_error error;
	struct chaos_pool **pools;
	int result;

	if (!instance->options->pool && !chaos_host_has_daemon(instance->host))
		return 0;
	pools = chaos_pool_list(instance->host, &error);
	result = pools ? 0 : -1;
	for (size_t i = 0; !result && pools[i]; i++) {
		const struct chaos_config *config = chaos_pool_config(pools[i]);
		const char *kernel = chaos_config_string(config, CHAOS_CONFIG_KERNEL, 0);

		if (kernel && !strcmp(kernel, instance->kernel))
			result = chaos_pool_remove(instance->host, config, &error);
	}
	chaos_pool_list_free(pools);
	return result ? report("cannot remove the pool: %s", error.message) : 0;
}

static int add_pool(const struct instance *instance)
{
	struct chaos_error error;
	cleanup_config struct chaos_config *config = instance_config(instance, 0, "", &error);

	if (!config || chaos_pool_add(instance->host, config, instance->options->pool, &error))
		return report("cannot fill the pool: %s", error.message);
	return 0;
}

static int lock_folder(struct instance *instance)
{
	cleanup_close int fd = -1;
	struct stat status;

	if (mkdir(instance->folder, 0700) && errno != EEXIST)
		return report("cannot make %s: %m", instance->folder);
	fd = open(instance->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		return report("cannot open %s: %m", instance->folder);
	/* A service that is stopping removes the folder before it lets go. */
	if (flock(fd, LOCK_EX | LOCK_NB) || fstat(fd, &status) || !status.st_nlink)
		return report("another %s is running (give this one its own --instance)",
			      instance->name);
	instance->lock = take_fd(&fd);
	return 0;
}

static int link_image(const struct instance *instance)
{
	const char *image = instance->options->image;
	char path[PATH_MAX];

	if (!realpath(image, path))
		return report("cannot find the image \"%s\": %m", image);
	unlink(instance->kernel);
	return symlink(path, instance->kernel) ? report("cannot make %s: %m", instance->kernel) : 0;
}

int instance_open(struct instance *instance, const struct options *options)
{
	struct chaos_error error;

	*instance = (struct instance){ .options = options, .name = PROGRAM, .lock = -1 };
	if (options->instance)
		snprintf(instance->name, sizeof(instance->name), PROGRAM "@%s", options->instance);
	snprintf(instance->folder, sizeof(instance->folder), "/run/%s", instance->name);
	snprintf(instance->kernel, sizeof(instance->kernel), "/run/%s/minipython", instance->name);

	instance->host = chaos_host_open(&error);
	if (!instance->host)
		return report("%s", error.message);
	if (options->pool && !chaos_host_has_daemon(instance->host))
		return report("chaosd is not running (start it, or do without a pool: --pool 0)");
	if (lock_folder(instance) || remove_guests(instance) || remove_pools(instance) ||
	    link_image(instance))
		return -1;
	return options->pool ? add_pool(instance) : 0;
}

int instance_close(struct instance *instance)
{
	int result = 0;

	if (instance->lock >= 0) {
		result = remove_guests(instance);
		result |= remove_pools(instance);
		unlink(instance->kernel);
		rmdir(instance->folder);
		close(instance->lock);
	}
	chaos_host_close(instance->host);
	return result;
}
