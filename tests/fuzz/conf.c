// SPDX-License-Identifier: BSD-2-Clause
/*
 * Wrong would be: a chaosd.conf that listens without a private key, allows a path that is not
 * plain, or means something else when it is written out and read again.
 *
 * The input's pieces are chaosd.conf and the key's file. Any path leads to that file, except that
 * "/missing" does not exist, and others may read it as "/open".
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <strings.h>
#include <sys/stat.h>

#include "../../chaosd/conf.h"
#include "fuzz.h"

#define CONF_NAME "chaosd.conf"

static struct bytes conf_file, key_file;
static bool is_under_way, key_is_private;

STAND_IN(open);
int __wrap_open(const char *path, int flags, ...)
{
	int fd;

	if (!is_under_way)
		return openat(AT_FDCWD, path, flags, 0600);
	if (same_text(path, CONF_NAME))
		return file_of(conf_file);
	check(*path == '/');
	if (same_text(path, "/missing")) {
		errno = ENOENT;
		return -1;
	}
	key_is_private = !same_text(path, "/open");
	fd = file_of(key_file);
	check(!fchmod(fd, key_is_private ? 0600 : 0640));
	return fd;
}

static void check_key(const struct conf *conf)
{
	struct bytes file = key_file;
	char digits[2 * CONF_KEY_SIZE + 1], *text = take_text(&file);

	for (size_t i = 0; i < CONF_KEY_SIZE; i++)
		snprintf(digits + 2 * i, 3, "%02x", conf->key[i]);
	check(key_is_private && strcasestr(text, digits));
	free(text);
}

static void check_paths(const struct conf_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		char *path;

		check(asprintf(&path, "%s/", list->items[i]) > 1 && *path == '/');
		check(is_printable(path) && !strstr(path, "/../") && !strstr(path, "/./"));
		check(!strstr(path, "//") || same_text(path, "//"));
		free(path);
	}
}

static void check_meaning(const struct conf *conf)
{
	struct prefix network;

	if (conf->has_key)
		check_key(conf);
	if (*conf->listen.host) {
		long port = strtol(conf->listen.port, NULL, 10);

		check(conf->has_key && port > 0 && port <= UINT16_MAX);
		check(prefix_parse(&network, conf->listen.host));
	}
	check(conf->timeout_s);
	check(!conf->metrics_file || *conf->metrics_file == '/');
	check_paths(&conf->kernels);
	check_paths(&conf->disks);
	for (size_t i = 0; i < conf->addresses.count; i++) {
		check(prefix_parse(&network, conf->addresses.items[i]));
		check(prefix_contains(&network, &network));
	}
}

static void put_string(FILE *out, const char *text)
{
	fputc('"', out);
	for (; *text; text++)
		fprintf(out, "\\x%02x", (unsigned char)*text);
	fputc('"', out);
}

static void put_list(FILE *out, const char *key, const struct conf_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		fprintf(out, "%s %s [", key, i ? "+=" : "=");
		put_string(out, list->items[i]);
		fputs("]\n", out);
	}
}

/* The caller frees it. */
static char *text_of(const struct conf *conf)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	check(out);
	if (conf->has_key)
		fputs("migration_key = '/key'\n", out);
	if (*conf->listen.host)
		fprintf(out, "migration_listen = '[%s]:%s'\n", conf->listen.host,
			conf->listen.port);
	fprintf(out, "migration_timeout = %u\nincoming_max = %u\n", conf->timeout_s,
		conf->incoming_max);
	if (conf->memory_max_mib)
		fprintf(out, "incoming_maxmem = %u\n", conf->memory_max_mib);
	if (conf->disk_max_mib)
		fprintf(out, "incoming_maxdisk = %u\n", conf->disk_max_mib);
	put_list(out, "incoming_kernels", &conf->kernels);
	put_list(out, "incoming_disks", &conf->disks);
	put_list(out, "incoming_bridges", &conf->bridges);
	put_list(out, "incoming_addresses", &conf->addresses);
	put_list(out, "incoming_vifnames", &conf->vifnames);
	if (conf->metrics_file) {
		fputs("metrics_file = ", out);
		put_string(out, conf->metrics_file);
	}
	check(!fclose(out));
	return text;
}

static void check_round_trip(const struct conf *conf)
{
	size_t items = conf->kernels.count + conf->disks.count + conf->bridges.count +
		       conf->addresses.count + conf->vifnames.count;
	char *before, *after;
	struct conf again;

	/* With a line for each, more would pass the limit on settings. */
	if (items > 1000)
		return;
	before = text_of(conf);
	conf_file = (struct bytes){ (uint8_t *)before, strlen(before) };
	check(!conf_load(&again, CONF_NAME, NULL));
	after = text_of(&again);
	check(same_text(before, after));
	conf_release(&again);
	free(after);
	free(before);
}

bool fuzz_target(struct bytes input)
{
	struct chaos_error error = NO_ERROR;
	struct conf conf;
	bool accepted;

	conf_file = take_piece(&input);
	key_file = take_piece(&input);
	is_under_way = true;
	accepted = !conf_load(&conf, CONF_NAME, &error);
	if (accepted) {
		check_meaning(&conf);
		check_round_trip(&conf);
	} else {
		check_error(&error);
		check(starts_with(error.message, CONF_NAME ":"));
	}
	is_under_way = false;
	conf_release(&conf);
	return accepted;
}
