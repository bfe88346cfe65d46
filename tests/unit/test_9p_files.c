// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if a shared directory did not do what programs expect of a file system. */
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "internal.h"
#include "ninep_client.h"

static struct stat status_of(const char *path)
{
	struct stat status;

	assert_int_equal(lstat(path, &status), 0);
	return status;
}

static void check_node(const char *path, mode_t mode, uid_t uid, gid_t gid)
{
	assert_int_equal(status_of(path).st_mode, mode);
	assert_int_equal(status_of(path).st_uid, uid);
	assert_int_equal(status_of(path).st_gid, gid);
}

static void test_new_files_have_the_guests_owners(UNUSED void **state)
{
	serve("share", true);
	DONE(TATTACH, "44ss4", 100, -1, "", "", 70);
	DONE(TMKDIR, "4s44", 100, "d", 0750, 71);
	DONE(TMKNOD, "4s4444", 100, "fifo", S_IFIFO | 0666, 0, 0, 72);
	DONE(TMKNOD, "4s4444", 100, "socket", S_IFSOCK | 0600, 0, 0, 73);
	DONE(TSYMLINK, "4ss4", 100, "link", "d/there", 74);
	DONE(TLCREATE, "4s444", 100, "f", O_WRONLY, 0444, 75);
	DONE(TWRITE, "48d", 100, 0UL, "text");
	DONE(TFSYNC, "44", 100, 1);
	DONE(TFSYNC, "44", 100, 0);
	check_node("share/d", S_IFDIR | 0750, 70, 71);
	check_node("share/fifo", S_IFIFO | 0666, 70, 72);
	check_node("share/socket", S_IFSOCK | 0600, 70, 73);
	check_node("share/link", S_IFLNK | 0777, 70, 74);
	check_node("share/f", S_IFREG | 0444, 70, 75);
	check_file("share/f", "text");
	DONE(TREADLINK, "4", walk("link"));
	assert_string_equal(wire_take_text(&reply), "d/there");

	assert_int_equal(set_attributes(walk("d"), SET_MODE | SET_GID, 02775, 9, 0), 0);
	DONE(TMKDIR, "4s44", walk("d"), "below", 0700, 0);
	check_node("share/d/below", S_IFDIR | 02700, 0, 9);
	stop_serving();
}

static void test_an_open_file_outlasts_its_names(UNUSED void **state)
{
	int fid;

	make_file("share/a", "first", 0644);
	serve("share", true);
	fid = opened("a", O_RDWR);
	DONE(TLINK, "44s", ROOT, fid, "b");
	DONE(TRENAMEAT, "4s4s", ROOT, "a", ROOT, "c");
	assert_int_equal(status_of("share/c").st_nlink, 2);
	DONE(TUNLINKAT, "4s4", ROOT, "b", 0);
	DONE(TUNLINKAT, "4s4", ROOT, "c", 0);
	assert_int_equal(set_attributes(fid, SET_SIZE | SET_MODE, 0600, 0, 2), 0);
	DONE(TWRITE, "48d", fid, 2UL, "ne");
	DONE(TWALK, "442", fid, 100, 0);
	DONE(TLOPEN, "44", 100, O_RDONLY);
	check_read(100, "fine");
	DONE(TGETATTR, "48", fid, ~0UL);
	wire_skip(&reply, 8 + sizeof(struct wire_qid));
	assert_int_equal(wire_take(&reply, 4), S_IFREG | 0600);
	assert_int_equal(rmdir("share"), 0);
	stop_serving();
}

static void test_appends_times_and_sizes(UNUSED void **state)
{
	const int times = SET_ATIME | SET_MTIME | SET_ATIME_GIVEN | SET_MTIME_GIVEN;
	struct statvfs space;

	make_file("share/log", "host ", 0644);
	serve("share", true);
	DONE(TWRITE, "48d", opened("log", O_WRONLY | O_APPEND), 0UL, "guest");
	check_file("share/log", "host guest");
	REFUSED(EEXIST, TLCREATE, "4s444", walk(NULL), "log", O_WRONLY | O_EXCL, 0644, 0);
	DONE(TLCREATE, "4s444", walk(NULL), "log", O_WRONLY | O_TRUNC, 0644, 0);
	check_file("share/log", "");
	assert_int_equal(set_attributes(walk("log"), times, 0, 0, 0), 0);
	assert_int_equal(status_of("share/log").st_atime, 1);
	assert_int_equal(status_of("share/log").st_mtime, 2);
	DONE(TSTATFS, "4", ROOT);
	wire_skip(&reply, 8);
	assert_int_equal(statvfs("share", &space), 0);
	assert_int_equal(wire_take(&reply, 8), space.f_blocks);
	stop_serving();
}

static void test_a_large_directory_lists_each_name_once(UNUSED void **state)
{
	enum {
		NAMES = 3000
	};
	int fid;

	for (int i = 0; i < NAMES; i++)
		mknod(formatted("share/%0*d", i % 200, i), S_IFREG, 0);
	serve("share", false);
	fid = opened(NULL, O_RDONLY);
	for (int count = 300; count < 1 << 20; count *= 20) {
		uint8_t seen[NAMES] = { 0 };

		for (uint64_t offset = 0;
		     !ask(TREADDIR, "484", fid, offset, count) && wire_take(&reply, 4);) {
			while (reply.left) {
				const char *name;

				wire_skip(&reply, sizeof(struct wire_qid));
				offset = wire_take(&reply, 8);
				wire_skip(&reply, 1);
				name = wire_take_text(&reply);
				seen[strtol(name, NULL, 10)] += *name != '.';
			}
		}
		for (int i = 0; i < NAMES; i++)
			assert_int_equal(seen[i], 1);
	}
	stop_serving();
}

static void test_users_attributes_pass(UNUSED void **state)
{
	char value[8] = "";
	int fid;

	make_file("share/f", "", 0644);
	serve("share", true);
	if (setxattr("share/f", "trusted.hidden", "x", 1, 0) ||
	    setxattr("share/f", "user.a", "", 0, 0))
		skip();
	DONE(TXATTRCREATE, "4s84", fid = walk("f"), "user.a", 3UL, 0);
	DONE(TWRITE, "48d", fid, 0UL, "abc");
	DONE(TCLUNK, "4", fid);
	assert_int_equal(getxattr("share/f", "user.a", value, sizeof(value)), 3);
	DONE(TXATTRWALK, "44s", walk("f"), 100, "user.a");
	check_read(100, "abc");
	DONE(TXATTRWALK, "44s", walk("f"), 101, "");
	assert_int_equal(wire_take(&reply, 8), sizeof("user.a"));
	REFUSED(EOPNOTSUPP, TXATTRWALK, "44s", walk("f"), 102, "trusted.hidden");
	DONE(TXATTRCREATE, "4s84", fid = walk("f"), "user.a", 0UL, XATTR_REPLACE);
	DONE(TCLUNK, "4", fid);
	REFUSED(ENODATA, TXATTRWALK, "44s", walk("f"), 102, "user.a");
	stop_serving();
}

static uint8_t lock(int fid, int type, uint64_t start, uint64_t length, int process)
{
	DONE(TLOCK, "414884s", fid, type, 0, start, length, process, "guest");
	return wire_take(&reply, 1);
}

static bool is_locked(int fd, off_t byte)
{
	struct flock trial = { F_WRLCK, .l_start = byte, .l_len = 1 };

	assert_int_equal(fcntl(fd, F_OFD_GETLK, &trial), 0);
	return trial.l_type != F_UNLCK;
}

/* Each process has a descriptor of its own, and the last shares one with the first. */
static void test_the_host_sees_the_union_of_a_guests_locks(UNUSED void **state)
{
	enum {
		BYTES = 24,
		PROCESSES = 3
	};
	bool held[PROCESSES][BYTES] = { 0 };
	unsigned int seed = 1;
	cleanup_close int fd = -1;
	int fids[2];

	serve("share", true);
	fd = open("share/db", O_RDWR | O_CREAT, 0600);
	for (size_t i = 0; i < COUNT_OF(fids); i++)
		fids[i] = opened("db", O_RDONLY);
	for (int round = 0; round < 500; round++) {
		int process = rand_r(&seed) % PROCESSES, type = rand_r(&seed) % 4;
		int start = rand_r(&seed) % BYTES, length = rand_r(&seed) % (BYTES - start);

		type = type > 2 ? 2 : type;
		assert_int_equal(lock(fids[round % 2], type, start, length, process), 0);
		memset(&held[process][start], type != 2, length ?: BYTES - start);
		for (int i = 0; i < BYTES; i++)
			assert_int_equal(is_locked(fd, i), held[0][i] || held[1][i] || held[2][i]);
	}
	assert_int_equal(lock(fids[0], 1, 0, 0, 0), 0);
	DONE(TCLUNK, "4", fids[0]);
	DONE(TCLUNK, "4", fids[1]);
	assert_int_equal(fcntl(fd, F_OFD_SETLK, &(struct flock){ .l_type = F_RDLCK }), 0);
	fids[0] = opened("db", O_RDWR);
	assert_int_equal(lock(fids[0], 1, 5, 1, 0), 1);
	assert_int_equal(lock(fids[0], 0, 5, 1, 0), 0);
	DONE(TGETLOCK, "41884s", fids[0], 2, 0UL, 0UL, 1, "guest");
	assert_int_equal(wire_take(&reply, 1), 0);
	stop_serving();
}

static void test_one_file_is_shown_alone(UNUSED void **state)
{
	make_file("app.conf", "old", 0644);
	serve("app.conf", true);
	DONE(TWRITE, "48d", opened(SHARE_FILE_NAME, O_WRONLY), 0UL, "new");
	check_file("app.conf", "new");
	REFUSED(ENOENT, TWALK, "442s", ROOT, 100, 1, "secret");
	REFUSED(EROFS, TLCREATE, "4s444", walk(NULL), "other", O_WRONLY, 0644, 0);
	REFUSED(EROFS, TUNLINKAT, "4s4", ROOT, SHARE_FILE_NAME, 0);
	REFUSED(EROFS, TRENAMEAT, "4s4s", ROOT, SHARE_FILE_NAME, ROOT, "other");
	assert_int_equal(set_attributes(ROOT, SET_MODE, 0777, 0, 0), EROFS);
	DONE(TREADDIR, "484", opened(NULL, O_RDONLY), 0UL, 4096);
	assert_int_equal(wire_take(&reply, 4), 3UL * 24 + strlen("..." SHARE_FILE_NAME));
	stop_serving();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		ninep_test(test_new_files_have_the_guests_owners),
		ninep_test(test_an_open_file_outlasts_its_names),
		ninep_test(test_appends_times_and_sizes),
		ninep_test(test_a_large_directory_lists_each_name_once),
		ninep_test(test_users_attributes_pass),
		ninep_test(test_the_host_sees_the_union_of_a_guests_locks),
		ninep_test(test_one_file_is_shown_alone),
	};

	return cmocka_run_group_tests_name("9p files", tests, NULL, NULL);
}
