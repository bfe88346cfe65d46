// SPDX-License-Identifier: BSD-2-Clause
#include "base/block.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/system.h"

#define FOLDER "/sys/dev/block/%u:%u"
#define MAPPER_NAME_SIZE 130
#define REMOVAL_MS 10000

dev_t block_parse_number(const char *text, int base)
{
	char *end;
	unsigned int high = strtoul(text, &end, base);

	return *end == ':' ? makedev(high, strtoul(end + 1, NULL, base)) : 0;
}

int block_name(dev_t device, char name[NAME_MAX + 1])
{
	char link[PATH_MAX] = "";

	if (readlink(formatted(FOLDER, major(device), minor(device)), link, sizeof(link) - 1) < 0)
		return -1;
	snprintf(name, NAME_MAX + 1, "%s", basename(link));
	return 0;
}

int block_open(dev_t device, int flags)
{
	char name[NAME_MAX + 1];

	if (block_name(device, name))
		return -1;
	/* As in "etherd!e0.0". */
	for (char *at = name; (at = strchr(at, '!'));)
		*at = '/';
	return open(formatted("/dev/%s", name), flags | O_CLOEXEC);
}

bool block_is_being_written(dev_t device)
{
	char counts[64], *writes;

	if (!read_line(counts, sizeof(counts), FOLDER "/inflight", major(device), minor(device)))
		return false;
	writes = strrchr(counts, ' ');
	return writes && strtoul(writes, NULL, 10);
}

static struct short_text mapper_name(dev_t device)
{
	struct short_text name;

	read_line(name.text, sizeof(name.text), FOLDER "/dm/name", major(device), minor(device));
	return name;
}

bool block_is_mapped_as(dev_t device, const char *start)
{
	return !strncmp(mapper_name(device).text, start, strlen(start));
}

dev_t block_past_limit(dev_t device)
{
	char number[24];

	if (sscanf(mapper_name(device).text, LIMIT_PREFIX "%*[0-9]-%*[0-9]-%23[0-9:]", number) != 1)
		return device;
	return block_parse_number(number, 10);
}

struct search {
	const char *start;
	bool is_found;
};

/* One that is being removed loses its name before it closes the device below. */
static void look_at(const char *device, void *context)
{
	struct search *search = context;
	char name[MAPPER_NAME_SIZE];

	if (!strncmp(device, "dm-", strlen("dm-")) &&
	    (!read_line(name, sizeof(name), "/sys/block/%s/dm/name", device) ||
	     !strncmp(name, search->start, strlen(search->start))))
		search->is_found = true;
}

void block_await_limits(const char *start)
{
	struct patience patience = { .limit_ms = REMOVAL_MS };
	struct search search;

	do {
		search = (struct search){ .start = start };
		folder_visit(AT_FDCWD, "/sys/block", look_at, &search);
	} while (search.is_found && !patience_nap(&patience));
}

int block_refuse_limits(struct chaos_error *error)
{
	return error_unavailable(error, "iops= and bps= need the module " LIMIT_MODULE
					" (install chaos-dkms)");
}

/* A partition's folder lies in its disk's. */
static bool is_part_of(dev_t part, dev_t whole)
{
	char line[PATH_MAX];

	return read_line(line, sizeof(line), "/sys/dev/block/%u:%u/../dev", major(part),
			 minor(part)) &&
	       block_parse_number(line, 10) == whole;
}

bool block_overlap(dev_t one, dev_t other)
{
	return one == other || is_part_of(one, other) || is_part_of(other, one);
}

bool block_serves(dev_t device, const struct stat *disk)
{
	char path[PATH_MAX];
	struct stat file;

	if (S_ISBLK(disk->st_mode))
		return block_overlap(device, disk->st_rdev);
	return read_line(path, sizeof(path), "/sys/dev/block/%u:%u/loop/backing_file",
			 major(device), minor(device)) &&
	       !stat(path, &file) && file.st_dev == disk->st_dev && file.st_ino == disk->st_ino;
}

/* Whoever opens the file breaks the lease, and the usual signal for that would end this process. */
bool refuses_lease(int fd, int lease)
{
	return !fcntl(fd, F_SETSIG, SIGURG) && fcntl(fd, F_SETLEASE, lease) && errno == EAGAIN;
}

void block_visit_user(const char *backend, void *users)
{
	const struct block_users *search = users;
	char line[32];
	dev_t device;

	if (strncmp(backend, "vbd-", 4) != 0 ||
	    !read_line(line, sizeof(line), "/sys/bus/%s/devices/%s/physical_device", search->bus,
		       backend))
		return;
	device = block_parse_number(line, 16);
	if (block_serves(search->past_limits ? block_past_limit(device) : device, search->disk) &&
	    read_line(line, sizeof(line), "/sys/bus/%s/devices/%s/mode", search->bus, backend))
		search->visit(search->bus, strtoul(backend + 4, NULL, 10), strchr(line, 'w'),
			      search->context);
}

int block_visit_users(struct block_users *users)
{
	return folder_visit(AT_FDCWD, formatted("/sys/bus/%s/devices", users->bus),
			    block_visit_user, users);
}
