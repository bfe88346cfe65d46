// SPDX-License-Identifier: BSD-2-Clause
#include "state/network.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FORMAT "chaos-network-1"
#define FILE_SIZE 160

static int write_in(int folder, const struct network *network)
{
	struct short_text line =
		short_text(FORMAT " %s %s %s\n", network->is_internal ? "internal" : "nat",
			   prefix_text(&network->subnet).text, prefix_text(&network->subnet6).text);
	cleanup_close int fd =
		openat(folder, ".new", O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);

	if (fd < 0 || write_fully(fd, line.text, strlen(line.text)) || fsync(fd) ||
	    renameat(folder, ".new", folder, network->name))
		return -1;
	return fsync(folder);
}

/* By then the host has its routes, which it may not have while it boots. */
static int make_folder(struct chaos_error *error)
{
	static const char interim[] = NETWORKS_FOLDER ".new";
	struct network network = { .name = NETWORK_DEFAULT };
	cleanup_close int folder = folders_open_state(interim, error);
	cleanup(unlock_folder) int lock = folder < 0 ? -1 : lock_folder(folder, ".");

	if (folder < 0)
		return -1;
	if (lock >= 0 && !access(NETWORKS_FOLDER, F_OK)) {
		rmdir(interim);
		return 0;
	}
	if (lock < 0 || (!subnet_choose(&network.subnet, NULL) && write_in(folder, &network)) ||
	    rename(interim, NETWORKS_FOLDER))
		return error_errno(error, "cannot make " NETWORKS_FOLDER);
	return 0;
}

int networks_open(struct chaos_error *error)
{
	if (access(NETWORKS_FOLDER, F_OK) && make_folder(error))
		return -1;
	return folders_open(NETWORKS_FOLDER, error);
}

static bool parse(struct network *network, char *line)
{
	const char *format = strsep(&line, " "), *kind = strsep(&line, " ");

	if (strcmp(format, FORMAT) != 0 || !line)
		return false;
	network->is_internal = strcmp(kind, "nat") != 0;
	for (const char *word; (word = strsep(&line, " "));)
		if (*word && subnet_parse(network, word, NULL))
			return false;
	return network->subnet.family;
}

static int read_file(struct network *network, const char *name, struct chaos_error *error)
{
	char line[FILE_SIZE];

	/* With its padding, so that two can be compared. */
	memset(network, 0, sizeof(*network));
	snprintf(network->name, sizeof(network->name), "%.*s", CONFIG_NETWORK_MAX, name);
	errno = 0;
	if (read_line(line, sizeof(line), NETWORKS_FOLDER "/%s", name) && parse(network, line))
		return 0;
	if (errno == ENOENT)
		return error_set(error, CHAOS_ERROR_NOT_FOUND,
				 "network \"%s\" does not exist (see \"chaos net list\")", name);
	if (errno)
		return error_errno(error, "cannot read " NETWORKS_FOLDER "/%s", name);
	return error_invalid(error, NETWORKS_FOLDER "/%s is damaged: remove it and add it again",
			     name);
}

int network_read(struct network *network, const char *name, struct chaos_error *error)
{
	cleanup_close int folder = -1;

	if (!read_file(network, name, error))
		return 0;
	folder = networks_open(error);
	return folder < 0 ? -1 : read_file(network, name, error);
}

static int is_network(const struct dirent *entry)
{
	return !config_check_network(entry->d_name, NULL);
}

int networks_list(struct vector *networks, struct chaos_error *error)
{
	struct dirent **entries = NULL;
	int count = scandir(NETWORKS_FOLDER, &entries, is_network, alphasort), result = 0;

	if (count < 0)
		return errno == ENOENT ? 0 : error_errno(error, "cannot list " NETWORKS_FOLDER);
	for (int i = 0; i < count; i++) {
		struct network network;
		struct chaos_error cause;

		if (!read_file(&network, entries[i]->d_name, &cause)) {
			if (vector_add(networks, &network, sizeof(network)))
				result = error_no_memory(error);
		} else if (cause.code != CHAOS_ERROR_NOT_FOUND) {
			result = error_set(error, cause.code, "%s", cause.message);
		}
		free(entries[i]);
	}
	free(entries);
	return result;
}

int network_write(const struct network *network, struct chaos_error *error)
{
	cleanup_close int folder = networks_open(error);

	if (folder < 0)
		return -1;
	if (write_in(folder, network))
		return error_errno(error, "cannot write " NETWORKS_FOLDER "/%s", network->name);
	return 0;
}

static struct short_text aside_folder(const char *network)
{
	return short_text(NETWORKS_FOLDER "/%s.saved", network);
}

static void remove_aside(const char *address, void *folder)
{
	unlink(formatted("%s/%s", (const char *)folder, address));
}

int network_erase(const struct network *network, struct chaos_error *error)
{
	struct short_text aside = aside_folder(network->name);
	cleanup_close int folder = networks_open(error);

	if (folder < 0)
		return -1;
	folder_visit(AT_FDCWD, aside.text, remove_aside, aside.text);
	rmdir(aside.text);
	if (unlinkat(folder, network->name, 0) || fsync(folder))
		return error_errno(error, "cannot remove " NETWORKS_FOLDER "/%s", network->name);
	return 0;
}

static struct short_text aside_path(const char *network, const struct prefix *address)
{
	return short_text("%s/%s", aside_folder(network).text, prefix_address(address).text);
}

void address_set_aside(const char *network, const struct prefix *address)
{
	mkdir(aside_folder(network).text, 0700);
	mknod(aside_path(network, address).text, S_IFREG | 0600, 0);
}

bool address_is_aside(const char *network, const struct prefix *address)
{
	return !access(aside_path(network, address).text, F_OK);
}

void address_take_back(const char *network, const struct prefix *address)
{
	unlink(aside_path(network, address).text);
}

static struct short_text memory_path(const char *network, const char *name)
{
	struct short_text path = short_text("%s/@%s", aside_folder(network).text, name);

	for (char *at = strchr(path.text, '@'); at && *at; at++)
		*at = (char)tolower((unsigned char)*at);
	return path;
}

int address_remember(const char *network, const char *name, const struct prefix *address)
{
	struct short_text path = memory_path(network, name);
	struct prefix before;

	if (address_recall(network, name, &before)) {
		address_take_back(network, &before);
		unlink(path.text);
	}
	address_set_aside(network, address);
	return symlink(prefix_address(address).text, path.text);
}

bool address_recall(const char *network, const char *name, struct prefix *address)
{
	char text[INET_ADDRSTRLEN];
	ssize_t length = readlink(memory_path(network, name).text, text, sizeof(text));

	return length > 0 && prefix_parse_part(address, text, length);
}
