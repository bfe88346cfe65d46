// SPDX-License-Identifier: BSD-2-Clause
/* It would be wrong if a value could change a transaction, or a broken server hang xendevd. */
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "../../xendevd/ovsdb.h"
#include "unit.h"

#define PATIENCE_MS 60000

static struct ovsdb db;
static struct chaos_error error;
static int server = -1;

static void connect_to_mock(int timeout_ms)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int listener = socket(AF_UNIX, SOCK_STREAM, 0);
	char folder[] = "/tmp/chaos-ovsdb.XXXXXX";

	assert_non_null(mkdtemp(folder));
	setenv("OVS_RUNDIR", folder, 1);
	snprintf(address.sun_path, sizeof(address.sun_path), "%s/db.sock", folder);
	if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof(address)) ||
	    listen(listener, 1))
		abort();
	assert_int_equal(ovsdb_open(&db, timeout_ms, &error), 0);
	server = accept(listener, NULL, NULL);
	close_fd(&listener);
	unlink(address.sun_path);
	rmdir(folder);
}

static int disconnect(void **state UNUSED)
{
	ovsdb_close(&db);
	close_fd(&server);
	return 0;
}

static void reply_with(const char *text)
{
	assert_int_equal(write_fully(server, text, strlen(text)), 0);
}

static void assert_fails_with(const char *cause)
{
	assert_int_equal(ovsdb_transact(&db, "[{'op': 'comment'}]", &error), -1);
	if (!strstr(error.message, cause))
		fail_msg("\"%s\" is not in: %s", cause, error.message);
}

static void values_stay_text(void **state UNUSED)
{
	char request[256] = "";

	connect_to_mock(PATIENCE_MS);
	ovsdb_bind_text(&db, "a", "$b");
	ovsdb_bind_text(&db, "b", "\"}],'");
	reply_with("{\"result\": [{\"rows\": [{\"name\": \"x\"}]}], \"error\": null}");
	assert_int_equal(ovsdb_transact(&db, "[{'row': ['$a', {'b': '$b'}]}]", &error), 0);
	assert_true(read(server, request, sizeof(request) - 1) > 0);
	assert_string_equal(request, "{\"id\":1,\"method\":\"transact\",\"params\":"
				     "[\"Open_vSwitch\",{\"row\":[\"$b\",{\"b\":\"\\\"}],'\"}]}]}");
	assert_string_equal(ovsdb_text(ovsdb_cell(&db, 0, 0, "name")), "x");
	assert_null(ovsdb_cell(&db, 0, 1, "name"));
	assert_null(ovsdb_map_text(ovsdb_cell(&db, 0, 0, "name"), "key"));
	assert_int_equal(ovsdb_rows(&db, 1), 0);
}

static void bad_replies(void **state UNUSED)
{
	static const char *const cases[][2] = {
		{ "hello\n", "bad or overlong reply" },
		{ "[1]", "bad or overlong reply" },
		{ "{\"result\": 7}", "bad or overlong reply" },
		{ "{\"error\": \"unknown database\"}", "refused: unknown database" },
		{ "{\"result\": [{}, {\"error\": \"e\", \"details\": \"why\"}]}", "refused: why" },
	};

	connect_to_mock(PATIENCE_MS);
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		reply_with(cases[i][0]);
		assert_fails_with(cases[i][1]);
	}
	shutdown(server, SHUT_WR);
	assert_fails_with("lost Open vSwitch's ovsdb-server");
}

static void silent_server(void **state UNUSED)
{
	connect_to_mock(20);
	reply_with("{\"result\": [");
	assert_fails_with("does not answer");
}

static void *send_blanks(void *context)
{
	char blanks[4096];

	memset(blanks, ' ', sizeof(blanks));
	while (!write_fully(server, blanks, sizeof(blanks)))
		continue;
	return context;
}

static void endless_reply(void **state UNUSED)
{
	pthread_t thread;

	connect_to_mock(PATIENCE_MS);
	assert_int_equal(pthread_create(&thread, NULL, send_blanks, NULL), 0);
	assert_fails_with("bad or overlong reply");
	close_fd(&db.fd);
	pthread_join(thread, NULL);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(values_stay_text, disconnect),
		cmocka_unit_test_teardown(bad_replies, disconnect),
		cmocka_unit_test_teardown(silent_server, disconnect),
		cmocka_unit_test_teardown(endless_reply, disconnect),
	};

	signal(SIGPIPE, SIG_IGN);
	return cmocka_run_group_tests(tests, NULL, NULL);
}
