// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: waiting for xenstored without end, or staying blind once it is back. */
#include <sys/socket.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"
#include "unit.h"
#include "store/xenstore/client.h"

#define SERVERS_MAX 4

/* Each new connection takes the next pair, whose replies a test has written ahead. */
static int pairs[SERVERS_MAX][2], connections;
static struct xenstore_link connection;
static char value[8];

int __wrap_connect(int fd, const void *address, unsigned int size);

int __wrap_connect(int fd, const void *address UNUSED, unsigned int size UNUSED)
{
	assert_in_range(connections, 0, SERVERS_MAX - 1);
	return dup2(pairs[connections++][0], fd) < 0 ? -1 : 0;
}

static void reply(int server, uint32_t type, const char *text, size_t size)
{
	const struct xsd_sockmsg header = { .type = type, .len = size };

	assert_int_equal(write_fully(pairs[server][1], &header, sizeof(header)), 0);
	assert_int_equal(write_fully(pairs[server][1], text, size), 0);
}

#define REPLY(server, type, text) reply(server, type, text, sizeof(text) - 1)

static int set_up(void **state UNUSED)
{
	connection = XENSTORE_LINK(20);
	connections = 0;
	for (int i = 0; i < SERVERS_MAX; i++)
		if (socketpair(AF_UNIX, SOCK_STREAM, 0, pairs[i]))
			return -1;
	return 0;
}

static int tear_down(void **state UNUSED)
{
	xenstore_link_close(&connection);
	for (int i = 0; i < SERVERS_MAX; i++) {
		close_fd(&pairs[i][0]);
		close_fd(&pairs[i][1]);
	}
	return 0;
}

static void reads(const char *wanted)
{
	assert_true(xenstore_read(&connection, "/key", value, sizeof(value)));
	assert_string_equal(value, wanted);
}

static void read_fails(int cause)
{
	assert_false(xenstore_read(&connection, "/key", value, sizeof(value)));
	assert_int_equal(errno, cause);
}

static void missing_key_costs_no_connection(void **state UNUSED)
{
	REPLY(0, XS_ERROR, "ENOENT\0");
	REPLY(0, XS_READ, "too long");
	REPLY(0, XS_READ, "value");
	read_fails(ENOENT);
	read_fails(E2BIG);
	reads("value");
	assert_int_equal(connections, 1);
}

static void one_failure_is_not_taken_for_a_missing_key(void **state UNUSED)
{
	shutdown(pairs[0][1], SHUT_WR);
	REPLY(1, XS_READ, "value");
	reads("value");
}

static void lasting_failure_is_reported_and_then_forgotten(void **state UNUSED)
{
	shutdown(pairs[0][1], SHUT_WR);
	shutdown(pairs[1][1], SHUT_WR);
	read_fails(ECONNRESET);
	REPLY(2, XS_READ, "value");
	reads("value");
}

static void restart_fails_no_request(void **state UNUSED)
{
	REPLY(0, XS_READ, "old");
	reads("old");
	close_fd(&pairs[0][1]);
	REPLY(1, XS_RM, "OK\0");
	assert_int_equal(xenstore_call(&connection, XS_RM, (const char *[]){ "/", NULL }), 0);
}

static void late_reply_answers_no_later_request(void **state UNUSED)
{
	char requests[64];

	read_fails(ERRNO_XENSTORED_SILENT);
	read_fails(ERRNO_XENSTORED_SILENT);
	assert_int_equal(read(pairs[0][1], requests, sizeof(requests)),
			 sizeof(struct xsd_sockmsg) + sizeof("/key"));
	REPLY(0, XS_READ, "late");
	REPLY(1, XS_READ, "value");
	reads("value");
}

static void long_folder_is_listed_in_parts_of_one_generation(void **state UNUSED)
{
	unsigned int count = 0;
	char **names;

	REPLY(0, XS_ERROR, "E2BIG\0");
	REPLY(0, XS_DIRECTORY_PART, "7\0gone\0");
	REPLY(0, XS_DIRECTORY_PART, "8\0b\0\0");
	REPLY(0, XS_DIRECTORY_PART, "8\0a\0b\0");
	REPLY(0, XS_DIRECTORY_PART, "8\0c\0\0");
	names = xenstore_list(&connection, "/vm", &count);
	assert_int_equal(count, 3);
	assert_string_equal(names[0], "a");
	assert_string_equal(names[2], "c");
	free(names);
}

#define link_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		link_test(missing_key_costs_no_connection),
		link_test(one_failure_is_not_taken_for_a_missing_key),
		link_test(lasting_failure_is_reported_and_then_forgotten),
		link_test(restart_fails_no_request),
		link_test(late_reply_answers_no_later_request),
		link_test(long_folder_is_listed_in_parts_of_one_generation),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
