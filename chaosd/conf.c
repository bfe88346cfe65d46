// SPDX-License-Identifier: BSD-2-Clause
#include "conf.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_TIMEOUT_S 30
#define TIMEOUT_MAX_S 3600
#define DEFAULT_SCRIPT_TIMEOUT_S 40 /* as in libxl */
#define DEFAULT_INCOMING 4
#define INCOMING_MAX 32
#define KEY_DIGITS (2 * (size_t)CONF_KEY_SIZE)

static int check_absolute(const char *key, const char *path, struct chaos_error *error)
{
	if (*path != '/')
		return error_invalid(error, "%s needs an absolute path, not \"%.200s\"", key, path);
	return value_check_path(key, path, error);
}

static bool decode_key(uint8_t *key, const char *text)
{
	if (strlen(text) != KEY_DIGITS || strspn(text, "0123456789abcdefABCDEF") != KEY_DIGITS)
		return false;
	for (size_t i = 0; i < CONF_KEY_SIZE; i++)
		key[i] = ascii_digit(text[2 * i]) << 4 | ascii_digit(text[2 * i + 1]);
	return true;
}

static int take_key(struct conf *conf, const char *key, char *path, struct chaos_error *error)
{
	char text[2 * KEY_DIGITS] = "";
	struct stat status;
	int fd, result = 0;

	if (check_absolute(key, path, error))
		return -1;
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
	if (fd < 0 || fstat(fd, &status) || read_fully(fd, text, sizeof(text) - 1, 0) < 0)
		result = error_errno(error, "cannot read \"%.400s\"", path);
	else if (status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)))
		result = error_invalid(
			error, "\"%.400s\" is open to others: give it to root, with mode 600",
			path);
	else if (!decode_key(conf->key, value_trim(text)))
		result = error_invalid(
			error, "\"%.400s\" must hold %zu hex digits, as from: openssl rand -hex %d",
			path, KEY_DIGITS, CONF_KEY_SIZE);
	explicit_bzero(text, sizeof(text));
	close_fd(&fd);
	conf->has_key = !result;
	return result;
}

static int take_listen(struct conf *conf, const char *key, char *text, struct chaos_error *error)
{
	struct prefix address;

	if (endpoint_parse(&conf->listen, text, error))
		return error_prefix(error, "%s", key);
	if (strchr(conf->listen.host, '/') || !prefix_parse(&address, conf->listen.host))
		return error_invalid(error,
				     "%s needs an IP address, such as \"0.0.0.0\", not \"%.64s\"",
				     key, conf->listen.host);
	return 0;
}

static int take_timeout(struct conf *conf, const char *key, char *text, struct chaos_error *error)
{
	return value_number(key, text, 1, TIMEOUT_MAX_S, &conf->timeout_s, error);
}

static int take_script_timeout(struct conf *conf, const char *key, char *text,
			       struct chaos_error *error)
{
	uint32_t seconds;

	if (value_number(key, text, 1, SCRIPT_TIMEOUT_MAX_S, &seconds, error))
		return -1;
	conf->script_timeout_s = seconds;
	return 0;
}

static int take_max(struct conf *conf, const char *key, char *text, struct chaos_error *error)
{
	return value_number(key, text, 0, INCOMING_MAX, &conf->incoming_max, error);
}

static int take_memory(struct conf *conf, const char *key, char *text, struct chaos_error *error)
{
	return value_mib(key, text, &conf->memory_max_mib, error);
}

static int take_disk(struct conf *conf, const char *key, char *text, struct chaos_error *error)
{
	return value_mib(key, text, &conf->disk_max_mib, error);
}

static int append(struct conf_list *list, const char *text, struct chaos_error *error)
{
	char **items = reallocarray(list->items, list->count + 1, sizeof(*items));

	if (!items)
		return error_no_memory(error);
	list->items = items;
	return value_copy(&items[list->count++], text, error);
}

static int add_path(struct conf_list *list, const char *key, char *path, struct chaos_error *error)
{
	size_t length = 0;
	char *rest = path, *part;

	if (check_absolute(key, path, error))
		return -1;
	while ((part = strsep(&rest, "/"))) {
		size_t size = strlen(part);

		if (!strcmp(part, ".."))
			return error_invalid(error, "%s needs paths without \"..\"", key);
		if (!size || !strcmp(part, "."))
			continue;
		path[length++] = '/';
		memmove(path + length, part, size);
		length += size;
	}
	path[length] = '\0';
	return append(list, length ? path : "/", error);
}

static int add_pattern(struct conf_list *list, const char *key, char *text,
		       struct chaos_error *error)
{
	if (!*text || strpbrk(text, " ,/"))
		return error_invalid(error, "%s needs one name in each item, not \"%.64s\"", key,
				     text);
	return append(list, text, error);
}

static int add_program(struct conf_list *list, const char *key, char *text,
		       struct chaos_error *error)
{
	if (*text == '/')
		return add_path(list, key, text, error);
	return add_pattern(list, key, text, error);
}

static int add_network(struct conf_list *list, const char *key, char *text,
		       struct chaos_error *error)
{
	struct prefix network;

	if (!prefix_parse(&network, text))
		return error_invalid(error,
				     "%s needs networks such as \"192.0.2.0/24\", not \"%.64s\"",
				     key, text);
	return append(list, text, error);
}

/* "SCRIPT" or "SCRIPT TARGET". The script is kept as a config keeps it. */
static int add_script(struct conf_list *list, const char *key, char *text,
		      struct chaos_error *error)
{
	char name[CONFIG_SCRIPT_MAX + 1], *target = text;

	if (script_parse(name, key, strsep(&target, " "), error))
		return -1;
	/* The name is no longer than it was. */
	memcpy(text, name, strlen(name) + 1);
	if (target) {
		text[strlen(name)] = ' ';
		memmove(text + strlen(name) + 1, target, strlen(target) + 1);
	}
	return append(list, text, error);
}

static int take_metrics(struct conf *conf, const char *key, char *path, struct chaos_error *error)
{
	const char *suffix = strrchr(path, '.');

	if (check_absolute(key, path, error))
		return -1;
	if (!suffix || strcmp(suffix, ".prom") != 0)
		return error_invalid(error, "%s needs a name that ends in .prom, not \"%.200s\"",
				     key, path);
	return value_copy(&conf->metrics_file, path, error);
}

#define LIST(field, function) .add = (function), .list = offsetof(struct conf, field)

static const struct key {
	const char *name;
	int (*take)(struct conf *conf, const char *key, char *text, struct chaos_error *error);
	/* Or, for a list, this for each item. A string stands for a list of one. */
	int (*add)(struct conf_list *list, const char *key, char *text, struct chaos_error *error);
	size_t list;
} keys[] = {
	{ "migration_key", .take = take_key },
	{ "migration_listen", .take = take_listen },
	{ "migration_timeout", .take = take_timeout },
	{ "incoming_max", .take = take_max },
	{ "incoming_maxmem", .take = take_memory },
	{ "incoming_maxdisk", .take = take_disk },
	{ "incoming_kernels", LIST(kernels, add_path) },
	{ "incoming_images", LIST(images, add_pattern) },
	{ "incoming_bootloaders", LIST(bootloaders, add_program) },
	{ "incoming_disks", LIST(disks, add_path) },
	{ "incoming_shares", LIST(shares, add_path) },
	{ "incoming_bridges", LIST(bridges, add_pattern) },
	{ "incoming_networks", LIST(networks, add_pattern) },
	{ "incoming_ports", LIST(ports, add_pattern) },
	{ "incoming_addresses", LIST(addresses, add_network) },
	{ "incoming_vifnames", LIST(vifnames, add_pattern) },
	{ "incoming_conduits", LIST(conduits, add_pattern) },
	{ "incoming_cpupools", LIST(cpupools, add_pattern) },
	{ "incoming_scripts", LIST(scripts, add_script) },
	{ "script_timeout", .take = take_script_timeout },
	{ "metrics_file", .take = take_metrics },
};

static struct conf_list *list_of(struct conf *conf, const struct key *key)
{
	return (void *)((char *)conf + key->list);
}

static int take(struct conf *conf, const struct key *key, const struct setting *setting,
		struct chaos_error *error)
{
	cleanup_free char *text = NULL;

	if (key->add) {
		for (struct setting_value *item = setting->values; item; item = item->next)
			if (key->add(list_of(conf, key), key->name, item->text, error))
				return place_prefix(error, item->place);
		return 0;
	}
	text = setting_string(setting, error);
	if (!text)
		return -1;
	return key->take(conf, key->name, text, error) ? place_prefix(error, setting->place) : 0;
}

static int resolve(struct conf *conf, const struct setting *setting, struct chaos_error *error)
{
	struct suggestion suggestion = { .typo = setting->key };

	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		if (!strcmp(keys[i].name, setting->key))
			return take(conf, &keys[i], setting, error);
		suggestion_offer(&suggestion, keys[i].name);
	}
	return error_invalid_at(error, setting->place, "unknown key \"%.64s\"%s", setting->key,
				suggestion.hint);
}

int conf_load(struct conf *conf, const char *path, struct chaos_error *error)
{
	struct settings settings = { 0 };
	int result;

	*conf = (struct conf){ .timeout_s = DEFAULT_TIMEOUT_S,
			       .script_timeout_s = DEFAULT_SCRIPT_TIMEOUT_S,
			       .incoming_max = DEFAULT_INCOMING };
	if (!path && access(CONF_PATH, F_OK) && errno == ENOENT)
		return 0;
	result = syntax_read_file(&settings, path ? path : CONF_PATH, error);
	for (const struct setting *at = settings.first; at && !result; at = at->next)
		result = resolve(conf, at, error);
	if (!result && conf->listen.host[0] && !conf->has_key)
		result =
			error_invalid_at(error, settings_find(&settings, "migration_listen")->place,
					 "migration_listen needs a migration_key");
	settings_free(&settings);
	return result;
}

void conf_release(struct conf *conf)
{
	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		struct conf_list *list = list_of(conf, &keys[i]);

		if (!keys[i].add)
			continue;
		while (list->count)
			free(list->items[--list->count]);
		free(list->items);
	}
	free(conf->metrics_file);
	explicit_bzero(conf, sizeof(*conf));
}
