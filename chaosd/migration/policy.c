// SPDX-License-Identifier: BSD-2-Clause
#include "policy.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define PLAIN "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-."

/* A kind of file that a config names, and where it may be. */
struct role {
	const char *name;
	const char *key;
	const struct conf_list *allowed;
};

#define KERNEL(conf, name) (&(struct role){ name, "incoming_kernels", &(conf)->kernels })
#define DISK(conf) (&(struct role){ "disk", "incoming_disks", &(conf)->disks })
#define SHARE(conf) (&(struct role){ "shared directory", "incoming_shares", &(conf)->shares })

static int forbid(struct chaos_error *error, const char *what, const char *value, const char *key)
{
	return error_set(error, CHAOS_ERROR_UNAVAILABLE, "%s \"%.400s\" is not in chaosd.conf's %s",
			 what, value, key);
}

/* The longest allowed path that this one is or starts in, by its text alone. */
static const char *find_place(const struct conf_list *allowed, const char *path)
{
	const char *best = NULL;

	for (size_t i = 0; i < allowed->count; i++) {
		const char *place = allowed->items[i];
		size_t length = strlen(place);

		/* For devices that are numbered as they are made, such as DRBD's. */
		if (!strncmp(place, "/dev/", 5) && !fnmatch(place, path, FNM_PATHNAME | FNM_PERIOD))
			return path;
		if (!strncmp(path, place, length) &&
		    (length == 1 || !path[length] || path[length] == '/') &&
		    (!best || length > strlen(best)))
			best = place;
	}
	return best;
}

/* udev and LVM fill folders in /dev with links to the devices, and nobody else can. */
static int open_device_link(int folder, const char *place, const char *name)
{
	struct stat devices, status;
	int fd = -1;

	if (!strncmp(place, "/dev/", 5) && !strchr(name, '/') && !stat("/dev", &devices) &&
	    !fstat(folder, &status) && status.st_dev == devices.st_dev)
		fd = openat(folder, name, O_PATH | O_CLOEXEC);
	if (fd >= 0 && (fstat(fd, &status) || !S_ISBLK(status.st_mode)))
		close_fd(&fd);
	errno = EXDEV;
	return fd;
}

/* With O_PATH. It fails with EXDEV if a link or ".." leads out of the place. */
static int open_in(const char *place, const char *path)
{
	const struct open_how how = { .flags = O_PATH | O_CLOEXEC,
				      .resolve = RESOLVE_BENEATH | RESOLVE_NO_MAGICLINKS };
	const char *rest = path + strlen(place);
	cleanup_close int folder = open(place, O_PATH | O_CLOEXEC);
	int fd;

	rest += strspn(rest, "/");
	if (folder < 0 || !*rest)
		return take_fd(&folder);
	fd = syscall(SYS_openat2, folder, rest, &how, sizeof(how));
	return fd < 0 && errno == EXDEV ? open_device_link(folder, place, rest) : fd;
}

/* Ganeti names each disk by a link. The peer could as well have named a target that is listed. */
static int open_listed_target(const struct conf_list *allowed, const char *path)
{
	char target[PATH_MAX];
	const char *place = realpath(path, target) ? find_place(allowed, target) : NULL;

	errno = EXDEV;
	return place ? open_in(place, target) : -1;
}

static int cannot_open(const struct role *role, const char *place, const char *path,
		       struct chaos_error *error)
{
	if (place && errno == EXDEV)
		return error_set(error, CHAOS_ERROR_UNAVAILABLE,
				 "%s \"%.400s\" leads out of \"%.400s\" in chaosd.conf's %s",
				 role->name, path, place, role->key);
	return error_errno(error, "cannot open %s \"%.400s\"", role->name, path);
}

int policy_open(void *context, enum file_role kind, const char *what, const char *path,
		struct chaos_error *error)
{
	const struct conf *conf = context;
	const struct role *other = kind == FILE_SHARE ? SHARE(conf) : KERNEL(conf, what);
	const struct role *role = kind == FILE_DISK ? DISK(conf) : other;
	const char *place = find_place(role->allowed, path);
	int fd = place ? open_in(place, path) : open(path, O_PATH | O_CLOEXEC);

	if (fd < 0 && errno == EXDEV && kind == FILE_DISK)
		fd = open_listed_target(role->allowed, path);
	return fd < 0 ? cannot_open(role, place, path, error) : fd;
}

static int check_path(const struct role *role, const char *path, struct chaos_error *error)
{
	const char *place = path ? find_place(role->allowed, path) : NULL;
	cleanup_close int fd = -1;

	if (!place)
		return path ? forbid(error, role->name, path, role->key) : 0;
	fd = open_in(place, path);
	return fd < 0 && errno != ENOENT ? cannot_open(role, place, path, error) : 0;
}

/* A reboot would start a copy of this host's image, with whatever secrets that holds. */
static int check_baked(const struct conf *conf, const char *name, struct chaos_error *error)
{
	char path[sizeof(BAKED_FOLDER) + CONFIG_BAKED_MAX + 1];

	if (!name)
		return 0;
	snprintf(path, sizeof(path), BAKED_FOLDER "/%s", name);
	return check_path(KERNEL(conf, "baked image"), path, error);
}

/* No patterns, as one could match a path that leads anywhere. */
static int check_bootloader(const struct conf *conf, const char *name, struct chaos_error *error)
{
	for (size_t i = 0; name && i < conf->bootloaders.count; i++)
		if (!strcmp(conf->bootloaders.items[i], name))
			return 0;
	return name ? forbid(error, "bootloader", name, "incoming_bootloaders") : 0;
}

static int check_listed(const struct conf_list *allowed, const char *what, const char *name,
			const char *key, struct chaos_error *error)
{
	for (size_t i = 0; i < allowed->count; i++)
		if (!fnmatch(allowed->items[i], name, 0))
			return 0;
	return *name ? forbid(error, what, name, key) : 0;
}

static bool may_route(const struct conf_list *allowed, const char *address)
{
	struct prefix outer, inner;

	for (size_t i = 0; i < allowed->count; i++)
		if (prefix_parse(&inner, address) && prefix_parse(&outer, allowed->items[i]) &&
		    prefix_contains(&outer, &inner))
			return true;
	return false;
}

static int check_routes(const struct conf *conf, const char *addresses, struct chaos_error *error)
{
	char copy[CONFIG_IP_MAX + 1], *rest = copy, *address;

	/* Even with no route to it, such a vif lets the guest talk to this host. */
	if (!conf->addresses.count)
		return error_set(error, CHAOS_ERROR_UNAVAILABLE,
				 "a routed vif needs incoming_addresses in chaosd.conf");
	snprintf(copy, sizeof(copy), "%s", addresses ? addresses : "");
	while ((address = strsep(&rest, " ")))
		if (*address && !may_route(&conf->addresses, address))
			return forbid(error, "address", address, "incoming_addresses");
	return 0;
}

/* Scripts split and expand a target, so a "*" stands only for a plain word: no option, no "..". */
static bool fits_pattern(const char *pattern, const char *text)
{
	size_t most;

	for (; *pattern != '*'; pattern++, text++)
		if (!*pattern || *pattern != *text)
			return *pattern == *text;
	most = isalnum((unsigned char)*text) ? strspn(text, PLAIN) : 0;
	for (size_t length = 0; length <= most; length++)
		if (fits_pattern(pattern + 1, text + length))
			return true;
	return false;
}

/* `target` is NULL for a vif's. */
static int check_script(const struct conf *conf, const char *name, const char *target,
			struct chaos_error *error)
{
	for (size_t i = 0; i < conf->scripts.count; i++) {
		const char *item = conf->scripts.items[i], *rest = strchrnul(item, ' ');

		if (strlen(name) == (size_t)(rest - item) && !strncmp(item, name, rest - item) &&
		    (target ? *rest && fits_pattern(rest + 1, target) : !*rest))
			return 0;
	}
	return forbid(error, "script", target ? formatted("%s %s", name, target) : name,
		      "incoming_scripts");
}

static int check_disk(const struct conf *conf, const struct config_disk *disk,
		      struct chaos_error *error)
{
	if (*disk->script)
		return check_script(conf, disk->script, disk->target, error);
	return find_place(&conf->disks, disk->target) ?
		       0 :
		       forbid(error, "disk", disk->target, "incoming_disks");
}

static int check_vif(const struct conf *conf, const struct config_vif *vif,
		     struct chaos_error *error)
{
	if (check_listed(&conf->vifnames, "vifname", vif->vifname, "incoming_vifnames", error))
		return -1;
	if (check_listed(&conf->bridges, "gatewaydev", vif->gatewaydev, "incoming_bridges", error))
		return -1;
	if (vif->network[0])
		return check_listed(&conf->networks, "network", vif->network, "incoming_networks",
				    error);
	if (vif->script == CONFIG_VIF_SITE && (check_script(conf, vif->script_name, NULL, error) ||
					       (vif->ip && check_routes(conf, vif->ip, error))))
		return -1;
	if (vif->script == CONFIG_VIF_ROUTE)
		return check_routes(conf, vif->ip, error);
	return check_listed(&conf->bridges, "bridge", vif->bridge, "incoming_bridges", error);
}

static int check_conduits(const struct conf *conf, const struct config_conduits *list,
			  struct chaos_error *error)
{
	for (uint32_t i = 0; i < list->count; i++)
		if (check_listed(&conf->conduits, "conduit", list->names[i], "incoming_conduits",
				 error))
			return -1;
	return 0;
}

static int check_ports(const struct conf *conf, const struct chaos_config *config,
		       struct chaos_error *error)
{
	struct published_port port;

	for (uint32_t i = 0; i < config->port_count; i++)
		if (port_parse(&port, config->ports[i]) &&
		    check_listed(&conf->ports, "port",
				 formatted("%s:%u", prefix_address(&port.host.address).text,
					   port.host.port),
				 "incoming_ports", error))
			return -1;
	return 0;
}

static int check_cpupool(const struct conf *conf, const char *name, struct chaos_error *error)
{
	if (!strcmp(name, "Pool-0") || !strcmp(name, "0"))
		return 0;
	return check_listed(&conf->cpupools, "CPU pool", name, "incoming_cpupools", error);
}

/* A restart makes their devices from these, whatever the guest came with. */
static int check_volumes(const struct conf *conf, const struct config_words *volumes,
			 struct chaos_error *error)
{
	struct config_volume volume;

	for (uint32_t i = 0; i < volumes->count; i++) {
		config_split_volume(&volume, volumes->items[i]);
		if (*volume.source &&
		    (volume.is_named ?
			     check_path(DISK(conf), volume_file(volume.source).text, error) :
			     check_path(SHARE(conf), volume.source, error)))
			return -1;
	}
	return 0;
}

/* A restart runs this host's base of that name, or else this host's image of that name. */
static int check_container(const struct conf *conf, const struct chaos_config *config,
			   struct chaos_error *error)
{
	const struct short_text base_id = container_base_image(config->baked);
	char id[IMAGE_ID_SIZE];

	if (check_listed(&conf->images, "image", config->image, "incoming_images", error))
		return -1;
	if (*base_id.text &&
	    (!container_base_exists(config->baked) ||
	     (!image_store_find(config->image, id, NULL) && starts_with(id, base_id.text))))
		return 0;
	return check_baked(conf, config->baked, error);
}

int policy_admit_size(const struct conf *conf, const struct chaos_config *config,
		      struct chaos_error *error)
{
	uint32_t most = MAX(config->maxmem_mib, config->next_maxmem_mib);

	if (conf->memory_max_mib && most > conf->memory_max_mib)
		return error_set(error, CHAOS_ERROR_UNAVAILABLE,
				 "its %u MiB are more than chaosd.conf's incoming_maxmem of %u",
				 most, conf->memory_max_mib);
	for (uint32_t i = 0; i < config->vif_count; i++)
		if (check_vif(conf, &config->vifs[i], error))
			return -1;
	return config->image ? check_container(conf, config, error) : 0;
}

int policy_admit(const struct conf *conf, const struct chaos_config *config,
		 struct chaos_error *error)
{
	if (policy_admit_size(conf, config, error) || check_ports(conf, config, error) ||
	    check_cpupool(conf, config->cpupool, error) ||
	    check_conduits(conf, &config->listens, error) ||
	    check_conduits(conf, &config->connects, error) ||
	    check_path(KERNEL(conf, "kernel"), config->kernel, error) ||
	    check_path(KERNEL(conf, "ramdisk"), config->ramdisk, error) ||
	    check_path(KERNEL(conf, "userdata"), config->userdata, error) ||
	    check_bootloader(conf, config->bootloader, error) ||
	    check_volumes(conf, &config->container.volumes, error) ||
	    (!config->image && check_baked(conf, config->baked, error)))
		return -1;
	for (uint32_t i = 0; i < config->share_count; i++)
		if (check_path(SHARE(conf), config->shares[i].path, error))
			return -1;
	for (uint32_t i = 0; i < config->disk_count; i++)
		if (!disk_is_private(config, &config->disks[i]) &&
		    check_disk(conf, &config->disks[i], error))
			return -1;
	return 0;
}
