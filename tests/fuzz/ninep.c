// SPDX-License-Identifier: BSD-2-Clause
/*
 * It would be wrong if a 9P client could touch anything outside its share, leave a device or a
 * setuid file in it, change a read-only one, or get a reply longer than it agreed to. The server is
 * not confined here, so its operations must hold by themselves.
 *
 * An input is a byte that is odd for a read-only share, and then requests after a version and an
 * attach of fid 0. Each is its type, a byte for its length, and its fields.
 */
#include <fcntl.h>
#include <sys/fsuid.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../chaosd/9pd/session.h"
#include "base/cleanup.h"
#include "fuzz.h"

#define NOBODY 65534

static char folder[] = "/tmp/chaos-fuzz-9p-XXXXXX";
static int top, descriptors, home;

/* So that a fault in the server could not harm this machine, it stays nobody. */
int __real_setfsuid(uid_t uid);
STAND_IN(setfsuid);
int __wrap_setfsuid(uid_t uid)
{
	static uid_t current;
	uid_t before = current;

	current = uid == (uid_t)-1 ? current : uid;
	return (int)before;
}

STAND_IN(setfsgid);
int __wrap_setfsgid(gid_t gid)
{
	static gid_t current;
	gid_t before = current;

	current = gid == (gid_t)-1 ? current : gid;
	return (int)before;
}

STAND_IN(fsync);
int __wrap_fsync(UNUSED int fd)
{
	return 0;
}

STAND_IN(fdatasync);
int __wrap_fdatasync(UNUSED int fd)
{
	return 0;
}

static void remove_folder(void)
{
	rmdir(folder);
}

void fuzz_setup(void)
{
	check(mkdtemp(folder) && !chmod(folder, 0777) && !atexit(remove_folder));
	top = open(folder, O_PATH);
	descriptors = open("/proc/self/fd", O_PATH);
	home = open(".", O_PATH);
}

static void check_and_remove(const char *name, void *context)
{
	int parent = *(int *)context;
	cleanup_close int fd = openat(parent, name, O_PATH | O_NOFOLLOW);
	struct stat status;

	check(fd >= 0 && !fstat(fd, &status) && !S_ISCHR(status.st_mode) &&
	      !S_ISBLK(status.st_mode));
	check(!(status.st_mode & (S_ISDIR(status.st_mode) ? S_ISUID : S_ISUID | S_ISGID)));
	if (S_ISDIR(status.st_mode))
		check(!fchmodat(parent, name, 0700, 0) &&
		      !folder_visit(fd, ".", check_and_remove, &fd));
	check(!unlinkat(parent, name, S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0));
}

/* Its times are long past, so any change shows. */
static struct stat aged(const char *path)
{
	struct stat status;

	check(!utimensat(top, path, (struct timespec[2]){ 0 }, 0) || errno == EPERM);
	check(!fstatat(top, path, &status, 0));
	return status;
}

static void check_unchanged(const char *path, const struct stat *before)
{
	struct stat now;

	check(!fstatat(top, path, &now, AT_SYMLINK_NOFOLLOW));
	check(now.st_ino == before->st_ino && now.st_mode == before->st_mode &&
	      now.st_nlink == before->st_nlink && now.st_size == before->st_size &&
	      !memcmp(&now.st_mtim, &before->st_mtim, sizeof(now.st_mtim)));
}

static bool exchange(struct session *session, uint8_t type, struct bytes fields)
{
	static uint8_t reply[WIRE_SIZE_MAX];
	struct wire_header header = { sizeof(header) + fields.size, type, 7 };
	uint8_t *request = malloc(header.size);
	size_t most = session->size ?: WIRE_SIZE_LEAST, size;

	memcpy(mempcpy(request, &header, sizeof(header)), fields.at, fields.size);
	size = session_answer(session, request, reply);
	free(request);
	memcpy(&header, reply, sizeof(header));
	check(size == header.size && size <= most && header.tag == 7);
	check(header.type == RLERROR ? size == sizeof(header) + 4 : header.type == type + 1);
	return header.type != RLERROR;
}

#define LITERAL(text) ((struct bytes){ (const uint8_t *)(text), sizeof(text) - 1 })

static bool converse(struct share *share, struct bytes input)
{
	struct session session = { .share = share };
	bool is_accepted = true;

	check(exchange(&session, TVERSION, LITERAL("\0\x10\0\0\x08\0" WIRE_VERSION)));
	check(exchange(&session, TATTACH, LITERAL("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0")));
	while (input.size) {
		uint8_t type = take_u8(&input), size = take_u8(&input), fields[UINT8_MAX];

		take(&input, fields, size);
		is_accepted &= exchange(&session, type, (struct bytes){ fields, size });
	}
	session_end(&session);
	check(!share->fids && !share->locks && !share->xattr_bytes);
	return is_accepted;
}

bool fuzz_target(struct bytes input)
{
	static const char *const watched[] = { ".", "s", "share", "share/f" };
	uid_t real = __real_setfsuid(NOBODY);
	struct share share = { .file = -1, .writable = !(take_u8(&input) & 1) };
	struct stat before[COUNT_OF(watched)];
	bool is_accepted;

	check(!mkdirat(top, "share", 0755) && !mknodat(top, "s", S_IFREG | 0644, 0) &&
	      !mknodat(top, "share/f", S_IFREG | 0644, 0) && !mkdirat(top, "share/d", 0755) &&
	      !mkfifoat(top, "share/p", 0644) && !symlinkat("../s", top, "share/l") &&
	      !symlinkat("..", top, "share/u"));
	for (size_t i = 0; i < COUNT_OF(watched); i++)
		before[i] = aged(watched[i]);
	share.root = openat(top, "share", O_PATH);
	__wrap_setfsuid(0);
	__wrap_setfsgid(0);
	check(!fchdir(descriptors));
	is_accepted = converse(&share, input);
	close(share.root);
	for (size_t i = 0; i < (share.writable ? 2 : COUNT_OF(watched)); i++)
		check_unchanged(watched[i], &before[i]);
	check(!folder_visit(top, ".", check_and_remove, &top));
	__real_setfsuid(real);
	check(!fchdir(home));
	return is_accepted;
}
