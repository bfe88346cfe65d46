// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: files that arrive in the wrong roles, or a bad packet that is read or leaks. */
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "format/message.h"
#include "unit.h"

static int ends[2];

static int connect_ends(void **state UNUSED)
{
	return socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends);
}

static int close_ends(void **state UNUSED)
{
	close_fd(&ends[0]);
	close_fd(&ends[1]);
	return 0;
}

/* A file is told from the others by its size. */
static int file_of_size(off_t size)
{
	int fd = memfd_create("test", 0);

	assert_int_equal(ftruncate(fd, size), 0);
	return fd;
}

static void files_keep_their_roles(void **state UNUSED)
{
	for (int with_ramdisk = 0; with_ramdisk < 2; with_ramdisk++) {
		struct guest_files files = { .image = { file_of_size(100), -1 } };
		struct message_header header = { .kind = REQUEST_CREATE };
		struct message got;

		if (with_ramdisk)
			files.image.ramdisk = file_of_size(200);
		for (; files.disk_count < CONFIG_DISKS_MAX; files.disk_count++)
			files.disks[files.disk_count] = file_of_size(files.disk_count);
		assert_int_equal(message_send(ends[0], &header, "text", &files), 0);
		guest_files_close(&files);

		assert_int_equal(message_receive(ends[1], &got), 0);
		assert_string_equal(got.text, "text");
		assert_int_equal(lseek(got.files.image.kernel, 0, SEEK_END), 100);
		assert_int_equal(lseek(got.files.image.ramdisk, 0, SEEK_END),
				 with_ramdisk ? 200 : -1);
		assert_int_equal(got.files.disk_count, CONFIG_DISKS_MAX);
		for (int i = 0; i < CONFIG_DISKS_MAX; i++)
			assert_int_equal(lseek(got.files.disks[i], 0, SEEK_END), i);
		message_release(&got);
	}
}

static void check_refused(int cause)
{
	struct message got;

	assert_int_equal(message_receive(ends[1], &got), -1);
	assert_int_equal(errno, cause);
}

static void bad_packets_are_refused_and_their_files_closed(void **state UNUSED)
{
	static char text[CONFIG_TEXT_MAX + 2];
	struct message_header header = { .version = PROTOCOL_VERSION + 1 };
	struct guest_files files = { .image = { file_of_size(1), -1 } };
	int lowest_free = files.image.kernel;

	assert_int_equal(write(ends[0], &header, sizeof(header)), sizeof(header));
	check_refused(EPROTO);
	assert_int_equal(write(ends[0], "short", 5), 5);
	check_refused(EPROTO);

	memset(text, 'x', CONFIG_TEXT_MAX + 1);
	assert_int_equal(message_send(ends[0], &header, text, &files), 0);
	guest_files_close(&files);
	check_refused(EMSGSIZE);
	assert_int_equal(fcntl(lowest_free, F_GETFD), -1);

	close_fd(&ends[0]);
	check_refused(ECONNRESET);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(files_keep_their_roles, connect_ends, close_ends),
		cmocka_unit_test_setup_teardown(bad_packets_are_refused_and_their_files_closed,
						connect_ends, close_ends),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
