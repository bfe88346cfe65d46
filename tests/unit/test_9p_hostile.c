// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if a client got out of its share, left privilege in it, or took without end. */
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "internal.h"
#include "ninep_client.h"

#define ALL_CHANGES (SET_UID | SET_GID | SET_MTIME | SET_MTIME_GIVEN)

static mode_t mode_of(const char *path)
{
	struct stat status;

	assert_int_equal(lstat(path, &status), 0);
	return status.st_mode & ALLPERMS;
}

static void check_secret(void)
{
	struct stat status;

	check_file("secret", "secret");
	assert_int_equal(stat("secret", &status), 0);
	assert_int_equal(status.st_mode, S_IFREG | 0600);
	assert_int_equal(status.st_nlink, 1);
	assert_int_equal(status.st_uid, 0);
	assert_true(status.st_mtime > 2);
}

static void test_a_name_is_one_entry(UNUSED void **state)
{
	static const char *const names[] = { "..", ".", "", "../secret", "/secret", "f/" };

	make_file("share/f", "", 0644);
	serve("share", true);
	for (const char *const *name = names; name < names + COUNT_OF(names); name++) {
		REFUSED(EINVAL, TWALK, "442s", ROOT, 100, 1, *name);
		REFUSED(EINVAL, TLCREATE, "4s444", walk(NULL), *name, O_WRONLY | O_TRUNC, 0644, 0);
		REFUSED(EINVAL, TMKDIR, "4s44", ROOT, *name, 0755, 0);
		REFUSED(EINVAL, TMKNOD, "4s4444", ROOT, *name, S_IFIFO, 0, 0, 0);
		REFUSED(EINVAL, TSYMLINK, "4ss4", ROOT, *name, "x", 0);
		REFUSED(EINVAL, TLINK, "44s", ROOT, walk("f"), *name);
		REFUSED(EINVAL, TRENAMEAT, "4s4s", ROOT, *name, ROOT, "g");
		REFUSED(EINVAL, TRENAMEAT, "4s4s", ROOT, "f", ROOT, *name);
		REFUSED(EINVAL, TUNLINKAT, "4s4", ROOT, *name, 0);
	}
	/* The name is "..", a NUL and "x". */
	REFUSED(EPROTO, TWALK, "44224", ROOT, 100, 1, 4, 0x78002e2e);
	check_secret();
	stop_serving();
}

/* The last target is inside, where no mount would stop a link that was followed. */
static void test_links_are_never_followed(UNUSED void **state)
{
	cleanup_free char *absolute = realpath("secret", NULL);
	const char *const targets[] = { absolute, "../secret", "..", "/", "inside" };

	make_file("share/inside", "inside", 0600);
	serve("share", true);
	for (size_t i = 0; i < COUNT_OF(targets); i++) {
		DONE(TSYMLINK, "4ss4", ROOT, "l", targets[i], 0);
		REFUSED(ELOOP, TLOPEN, "44", walk("l"), O_RDWR);
		REFUSED(ELOOP, TLCREATE, "4s444", walk(NULL), "l", O_WRONLY | O_TRUNC, 0644, 0);
		REFUSED(ENOTDIR, TWALK, "442s", walk("l"), 1000, 1, "secret");
		REFUSED(ENOTDIR, TMKDIR, "4s44", walk("l"), "made", 0755, 0);
		assert_int_equal(set_attributes(walk("l"), SET_MODE, 0666, 0, 0), EOPNOTSUPP);
		assert_int_equal(set_attributes(walk("l"), SET_SIZE, 0, 0, 0), EINVAL);
		assert_int_equal(set_attributes(walk("l"), ALL_CHANGES, 0, 7, 0), 0);
		DONE(TLINK, "44s", ROOT, walk("l"), "hard");
		REFUSED(ELOOP, TLOPEN, "44", walk("hard"), O_RDONLY);
		DONE(TUNLINKAT, "4s4", ROOT, "l", 0);
		DONE(TUNLINKAT, "4s4", ROOT, "hard", 0);
	}
	check_file("share/inside", "inside");
	check_secret();
	stop_serving();
}

static void test_a_fid_keeps_its_file_when_the_name_is_replaced(UNUSED void **state)
{
	int file, directory;

	make_file("share/f", "own", 0644);
	mkdir("share/d", 0755);
	serve("share", true);
	file = walk("f");
	directory = walk("d");
	assert_false(rename("share/f", "share/g") || mkfifo("share/f", 0666) ||
		     rename("share/d", "share/e") || symlink("..", "share/d"));
	DONE(TLOPEN, "44", file, O_RDONLY);
	check_read(file, "own");
	REFUSED(ENOENT, TWALK, "442s", directory, 100, 1, "secret");
	stop_serving();
}

static void test_devices_and_fifos_are_never_opened_or_made(UNUSED void **state)
{
	static const char *const names[] = { "null", "fifo" };
	cleanup_close int opens = inotify_init1(IN_NONBLOCK);
	char event[256];

	serve("share", true);
	assert_false(mknod("share/null", S_IFCHR | 0600, makedev(1, 3)) ||
		     mkfifo("share/fifo", 0666));
	inotify_add_watch(opens, "share", IN_CLOSE);
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		REFUSED(EACCES, TLOPEN, "44", walk(names[i]), O_RDWR);
		REFUSED(EACCES, TLCREATE, "4s444", walk(NULL), names[i], O_RDWR, 0644, 0);
		REFUSED(EBADF, TLOCK, "414884s", walk(names[i]), 1, 0, 0UL, 0UL, 1, "");
		REFUSED(EBADF, TGETLOCK, "41884s", walk(names[i]), 1, 0UL, 0UL, 1, "");
		REFUSED(EBADF, TREAD, "484", walk(names[i]), 0UL, 1);
		assert_int_equal(set_attributes(walk(names[i]), SET_SIZE, 0, 0, 0),
				 i ? EINVAL : EPERM);
	}
	assert_int_equal(read(opens, event, sizeof(event)), -1);
	REFUSED(EPERM, TMKNOD, "4s4444", ROOT, "new", S_IFBLK | 0666, 8, 0, 0);
	/* The kernel lets anyone make this one. */
	REFUSED(EPERM, TMKNOD, "4s4444", ROOT, "new", S_IFCHR | 0666, 0, 0, 0);
	REFUSED(EPERM, TLINK, "44s", ROOT, walk("null"), "new");
	assert_int_equal(set_attributes(walk("null"), SET_MODE, 0666, 0, 0), EPERM);
	assert_int_equal(set_attributes(walk("null"), SET_UID, 0, 7, 0), EPERM);
	stop_serving();
}

static void make_privileged(mode_t mode)
{
	const struct vfs_cap_data powers = { VFS_CAP_REVISION_2, { { 1 << CAP_SETUID, 0 } } };

	make_file("share/tool", "program", mode);
	if (!(mode & 06000))
		assert_int_equal(
			setxattr("share/tool", "security.capability", &powers, sizeof(powers), 0),
			0);
}

static void check_plain(const char *path)
{
	assert_int_equal(mode_of(path), 0755);
	assert_int_equal(getxattr(path, "security.capability", NULL, 0), -1);
}

static void test_no_file_gets_or_keeps_privilege(UNUSED void **state)
{
	static const mode_t modes[] = { 04755, 02755, 0755 };
	int fid;

	serve("share", true);
	DONE(TLCREATE, "4s444", fid = walk(NULL), "made", O_WRONLY, 06755, 0);
	DONE(TMKNOD, "4s4444", ROOT, "node", S_IFREG | 06755, 0, 0, 0);
	assert_int_equal(set_attributes(fid, SET_MODE, 04755, 0, 0), EPERM);
	assert_int_equal(set_attributes(fid, SET_MODE, 02755, 0, 0), EPERM);
	REFUSED(EOPNOTSUPP, TXATTRCREATE, "4s84", walk("made"), "security.capability", 20UL, 0);
	check_plain("share/made");
	check_plain("share/node");
	for (size_t i = 0; i < COUNT_OF(modes); i++) {
		make_privileged(0644 | 06000);
		fid = opened("tool", O_RDWR);
		make_privileged(modes[i]);
		REFUSED(EPERM, TLINK, "44s", ROOT, fid, "kept");
		DONE(TWRITE, "48d", fid, 0UL, "evil");
		check_plain("share/tool");
		make_privileged(modes[i]);
		assert_int_equal(set_attributes(fid, SET_SIZE, 0, 0, 1), 0);
		check_plain("share/tool");
		make_privileged(modes[i]);
		opened("tool", O_WRONLY | O_TRUNC);
		check_plain("share/tool");
		make_privileged(modes[i]);
		assert_int_equal(set_attributes(fid, SET_UID, 0, 0, 0), 0);
		check_plain("share/tool");
	}
	/* Without the right to run it, a write leaves this bit. */
	make_privileged(02644);
	assert_int_equal(set_attributes(fid, SET_MODE, 02755, 0, 0), 0);
	check_plain("share/tool");
	stop_serving();
}

static void test_a_read_only_share_takes_no_change(UNUSED void **state)
{
	make_file("share/f", "kept", 0666);
	serve("share", false);
	REFUSED(EROFS, TLOPEN, "44", walk("f"), O_RDWR);
	REFUSED(EROFS, TLOPEN, "44", walk("f"), O_RDONLY | O_TRUNC);
	REFUSED(EROFS, TWRITE, "48d", opened("f", O_RDONLY), 0UL, "x");
	REFUSED(EROFS, TLCREATE, "4s444", walk(NULL), "new", O_RDONLY, 0644, 0);
	REFUSED(EROFS, TUNLINKAT, "4s4", ROOT, "f", 0);
	assert_int_equal(set_attributes(walk("f"), SET_SIZE, 0, 0, 0), EROFS);
	check_read(opened("f", O_RDONLY), "kept");
	/* Nor would it if the server were taken over. */
	assert_int_equal(open(formatted("/proc/%d/root/f", server_pid()), O_WRONLY), -1);
	assert_int_equal(errno, EROFS);
	stop_serving();
}

static void test_the_server_is_confined(UNUSED void **state)
{
	cleanup_close int fd = -1;
	char status[4096] = "";

	serve("share", true);
	assert_int_equal(mknod("share/null", S_IFCHR | 0666, makedev(1, 3)), 0);
	fd = open(formatted("/proc/%d/status", server_pid()), O_RDONLY);
	assert_true(read(fd, status, sizeof(status) - 1) > 0);
	assert_non_null(strstr(status, "CapPrm:\t00000000000000cb\n"));
	assert_non_null(strstr(status, "Seccomp:\t2\n"));
	assert_int_equal(access(formatted("/proc/%d/root/../null", server_pid()), F_OK), 0);
	assert_int_equal(access(formatted("/proc/%d/cwd/../status", server_pid()), F_OK), -1);
	assert_int_equal(open(formatted("/proc/%d/root/null", server_pid()), O_RDONLY), -1);
	stop_serving();
}

static void test_what_a_client_holds_is_limited(UNUSED void **state)
{
	uint64_t count = 0;
	int fid, refusal;

	make_file("share/f", "", 0644);
	serve("share", true);
	fid = opened("f", O_RDWR);
	while (!(refusal = ask(TLOCK, "414884s", fid, 1, 0, 2 * count, 1UL, 1, "")))
		assert_in_range(++count, 1, LOCKS_MAX);
	assert_int_equal(refusal, ENOLCK);
	REFUSED(E2BIG, TXATTRCREATE, "4s84", walk("f"), "user.a", 1UL << 40, 0);
	for (count = 0; !(refusal = ask(TXATTRCREATE, "4s84", walk("f"), "user.a", 65536UL, 0));)
		assert_in_range(++count, 1, XATTR_BYTES_MAX / 65536);
	assert_int_equal(refusal, ENOMEM);
	for (count = 0; !(refusal = ask(TWALK, "442", ROOT, 1000 + (int)count, 0));)
		assert_in_range(++count, 1, FIDS_MAX);
	assert_true(refusal == ENFILE || refusal == EMFILE);
	DONE(TVERSION, "4s", 8192, WIRE_VERSION);
	DONE(TATTACH, "44ss4", ROOT, -1, "", "", 0);
	stop_serving();
}

static void test_broken_messages_are_refused(UNUSED void **state)
{
	static const uint32_t sizes[] = { 0, 6, WIRE_SIZE_MAX + 1, UINT32_MAX };
	char byte;

	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		serve("share", true);
		REFUSED(EOPNOTSUPP, 255, "");
		REFUSED(EBADF, TGETATTR, "48", 99, 0UL);
		REFUSED(EBADF, TWALK, "442", walk(NULL), ROOT, 0);
		REFUSED(EPROTO, TMKDIR, "4s4", ROOT, "short", 0755);
		REFUSED(EPROTO, TWRITE, "484", ROOT, 0UL, 100);
		REFUSED(E2BIG, TWALK, "442", ROOT, 100, 17);
		REFUSED(EMSGSIZE, TVERSION, "4s", 7, WIRE_VERSION);
		REFUSED(EPROTO, TATTACH, "44ss4", ROOT, -1, "", "", 0);
		assert_int_equal(write_fully(client_socket, &sizes[i], sizeof(sizes[i])), 0);
		assert_int_equal(recv(client_socket, &byte, 1, 0), 0);
		stop_serving();
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		ninep_test(test_a_name_is_one_entry),
		ninep_test(test_links_are_never_followed),
		ninep_test(test_a_fid_keeps_its_file_when_the_name_is_replaced),
		ninep_test(test_devices_and_fifos_are_never_opened_or_made),
		ninep_test(test_no_file_gets_or_keeps_privilege),
		ninep_test(test_a_read_only_share_takes_no_change),
		ninep_test(test_the_server_is_confined),
		ninep_test(test_what_a_client_holds_is_limited),
		ninep_test(test_broken_messages_are_refused),
	};

	return cmocka_run_group_tests_name("9p hostile", tests, NULL, NULL);
}
