// SPDX-License-Identifier: BSD-2-Clause
/* Finding out who else uses a file or a block device. */
#include "disk.h"

#define LINE_SIZE PATH_MAX
#define NOBODY (-1)

/* Who uses a file or a block device. Each is a domain id, or NOBODY. */
struct users {
	struct stat disk;
	const char *bus;
	int reader, writer;
};

/* A partition's folder lies in its disk's. */
static bool is_part_of(dev_t part, dev_t whole)
{
	char line[LINE_SIZE];

	return read_line(line, sizeof(line), "/sys/dev/block/%u:%u/../dev", major(part),
			 minor(part)) &&
	       block_parse_number(line, 10) == whole;
}

bool sharing_overlap(dev_t one, dev_t other)
{
	return one == other || is_part_of(one, other) || is_part_of(other, one);
}

bool sharing_is_served_by(const struct stat *disk, dev_t device)
{
	char path[LINE_SIZE];
	struct stat file;

	if (S_ISBLK(disk->st_mode))
		return sharing_overlap(device, disk->st_rdev);
	return read_line(path, sizeof(path), "/sys/dev/block/%u:%u/loop/backing_file",
			 major(device), minor(device)) &&
	       !stat(path, &file) && file.st_dev == disk->st_dev && file.st_ino == disk->st_ino;
}

static dev_t past_limit(dev_t device)
{
	return limits_may_exist() ? block_past_limit(device) : device;
}

static void note_user(const char *sysname, void *context)
{
	struct users *users = context;
	char line[LINE_SIZE];

	if (strncmp(sysname, "vbd-", 4) != 0 ||
	    !read_line(line, sizeof(line), "/sys/bus/%s/devices/%s/physical_device", users->bus,
		       sysname) ||
	    !sharing_is_served_by(&users->disk, past_limit(block_parse_number(line, 16))) ||
	    !read_line(line, sizeof(line), "/sys/bus/%s/devices/%s/mode", users->bus, sysname))
		return;
	*(strchr(line, 'w') ? &users->writer : &users->reader) = strtoul(sysname + 4, NULL, 10);
}

static int find_users(struct users *users, const char *path, const char *bus,
		      struct chaos_error *error)
{
	char folder[HOTPLUG_PATH_SIZE];

	*users = (struct users){ .bus = bus, .reader = NOBODY, .writer = NOBODY };
	snprintf(folder, sizeof(folder), "/sys/bus/%s/devices", bus);
	if (stat(path, &users->disk) ||
	    (folder_visit(AT_FDCWD, folder, note_user, users) && errno != ENOENT))
		return error_errno(error, "cannot tell who uses it");
	return 0;
}

static bool has_user_on(const char *bus, dev_t device, const char *backend, bool is_shared)
{
	struct users users = { { .st_mode = S_IFBLK, .st_rdev = device }, bus, NOBODY, NOBODY };

	note_user(backend, &users);
	if (is_shared && users.reader == NOBODY &&
	    folder_visit(AT_FDCWD, formatted("/sys/bus/%s/devices", bus), note_user, &users))
		return errno != ENOENT;
	return users.reader != NOBODY || users.writer != NOBODY;
}

/* Under noxs, only a reader with a limit has a claim of ours. */
bool sharing_has_user(dev_t device, const char *backend, bool is_shared)
{
	return has_user_on(XEN_BACKEND_BUS, device, backend, is_shared) ||
	       (is_shared && limits_may_exist() && has_user_on(NOXS_BUS, device, backend, true));
}

static int check_guests(const char *bus, const char *path, bool writable, struct chaos_error *error)
{
	struct users users;

	if (find_users(&users, path, bus, error))
		return -1;
	if (users.writer == NOBODY && (!writable || users.reader == NOBODY))
		return 0;
	return error_set(error, CHAOS_ERROR_EXISTS, "it is in use by domain %d",
			 users.writer == NOBODY ? users.reader : users.writer);
}

int sharing_check_device(const char *path, bool writable, struct chaos_error *error)
{
	int probe = open(path, O_RDONLY | O_EXCL | O_CLOEXEC);
	bool claimed = probe < 0 && errno == EBUSY;
	struct users users = { 0 };

	close_fd(&probe);
	/* noxs guests do claim. If one of them reads it, the claim is the readers'. */
	if (claimed && find_users(&users, path, NOXS_BUS, error))
		return -1;
	if (claimed && (writable || users.writer != NOBODY || users.reader == NOBODY))
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "it is in use: another guest has it, or it is mounted");
	/* A reader with a limit loses its claim to any other reader, who may have gone since. */
	if (writable && limits_may_exist() && check_guests(NOXS_BUS, path, true, error))
		return -1;
	return check_guests(XEN_BACKEND_BUS, path, writable, error);
}

/*
 * Linux refuses a read lease on a file that is open for writing, and a write lease on any.
 * A network file system also refuses one that its server has not delegated.
 */
static bool refuses_lease(const char *path, int lease)
{
	cleanup_close int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	return fd >= 0 && fcntl(fd, F_SETLEASE, lease) && errno == EAGAIN && !is_on_network(fd);
}

/* Our guests also hold a flock on their files. xl's, and losetup, do not. */
int sharing_check_file(const char *path, bool writable, struct chaos_error *error)
{
	if (refuses_lease(path, F_RDLCK))
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "it is in use for writing, by another guest or a program");
	if (writable && refuses_lease(path, F_WRLCK))
		return check_guests(XEN_BACKEND_BUS, path, writable, error);
	return 0;
}
