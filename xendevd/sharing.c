// SPDX-License-Identifier: BSD-2-Clause
/* Finding out who else uses a file or a block device. */
#include "disk.h"

#define NOBODY (-1)

/* Who uses a file or a block device. Each is a domain id, or NOBODY. */
struct users {
	int reader, writer;
};

int sharing_visit(const struct stat *disk, const char *bus, block_visitor *visit, void *context)
{
	return block_visit_users(
		&(struct block_users){ disk, bus, limits_may_exist(), visit, context });
}

static void note_user(UNUSED const char *bus, uint32_t domid, bool writes, void *context)
{
	struct users *users = context;

	*(writes ? &users->writer : &users->reader) = domid;
}

static int find_users(struct users *users, const char *path, const char *bus,
		      struct chaos_error *error)
{
	struct stat disk;

	*users = (struct users){ NOBODY, NOBODY };
	if (stat(path, &disk) || (sharing_visit(&disk, bus, note_user, users) && errno != ENOENT))
		return error_errno(error, "cannot tell who uses it");
	return 0;
}

static bool has_user_on(const char *bus, dev_t device, const char *backend, bool is_shared)
{
	const struct stat disk = { .st_mode = S_IFBLK, .st_rdev = device };
	struct users users = { NOBODY, NOBODY };

	block_visit_user(backend, &(struct block_users){ &disk, bus, limits_may_exist(), note_user,
							 &users });
	if (is_shared && users.reader == NOBODY && sharing_visit(&disk, bus, note_user, &users))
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

/* Our guests also hold a flock on their files. xl's, and losetup, do not. */
int sharing_check_file(const char *path, bool writable, struct chaos_error *error)
{
	cleanup_close int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	if (fd < 0)
		return 0;
	/* There a lease says only whether the server has delegated the file. */
	if (is_on_network(fd))
		return check_guests(XEN_BACKEND_BUS, path, writable, error);
	if (refuses_lease(fd, F_RDLCK))
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "it is in use for writing, by another guest or a program");
	if (writable && refuses_lease(fd, F_WRLCK))
		return check_guests(XEN_BACKEND_BUS, path, writable, error);
	return 0;
}
