// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: a host that one failure leaves blind, or that retries without end. */
#include <errno.h>

#include "unit.h"
#include "xenstore/connection.h"

/* As libxenstore's, which is of no use after a failure of its own. */
struct xs_handle {
	bool is_closed;
};

static int failures_to_come, connections;

int __wrap_connect(int fd, const void *address, unsigned int size);
struct xs_handle *__wrap_xs_open(unsigned long flags);
void __wrap_xs_close(struct xs_handle *xs);
void *__wrap_xs_read(struct xs_handle *xs, xs_transaction_t id, const char *path,
		     unsigned int *length);

int __wrap_connect(int fd UNUSED, const void *address UNUSED, unsigned int size UNUSED)
{
	return 0;
}

struct xs_handle *__wrap_xs_open(unsigned long flags UNUSED)
{
	connections++;
	return calloc(1, sizeof(struct xs_handle));
}

void __wrap_xs_close(struct xs_handle *xs)
{
	free(xs);
}

void *__wrap_xs_read(struct xs_handle *xs, xs_transaction_t id UNUSED, const char *path,
		     unsigned int *length)
{
	errno = xs->is_closed ? EBADF : ENOENT;
	if (failures_to_come) {
		failures_to_come--;
		xs->is_closed = true;
		errno = ENOMEM;
	}
	if (xs->is_closed || strcmp(path, "/key") != 0)
		return NULL;
	*length = strlen("value");
	return strdup("value");
}

static struct chaos_host host = { .xenstore_lock = PTHREAD_MUTEX_INITIALIZER };
static char value[8];

static int disconnect(void **state UNUSED)
{
	free(host.xenstore);
	host.xenstore = NULL;
	failures_to_come = connections = 0;
	value[0] = '\0';
	return 0;
}

static void one_failure_is_not_taken_for_a_missing_key(void **state UNUSED)
{
	failures_to_come = 1;
	assert_true(xenstore_read(&host, "/key", value, sizeof(value)));
	assert_string_equal(value, "value");
}

static void lasting_failure_is_reported_and_then_forgotten(void **state UNUSED)
{
	failures_to_come = 100;
	assert_false(xenstore_read(&host, "/key", value, sizeof(value)));
	assert_int_equal(errno, ENOMEM);
	failures_to_come = 0;
	assert_true(xenstore_read(&host, "/key", value, sizeof(value)));
}

static void missing_key_costs_no_connection(void **state UNUSED)
{
	assert_false(xenstore_read(&host, "/other", value, sizeof(value)));
	assert_int_equal(errno, ENOENT);
	assert_true(xenstore_read(&host, "/key", value, sizeof(value)));
	assert_int_equal(connections, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_teardown(one_failure_is_not_taken_for_a_missing_key, disconnect),
		cmocka_unit_test_teardown(lasting_failure_is_reported_and_then_forgotten,
					  disconnect),
		cmocka_unit_test_teardown(missing_key_costs_no_connection, disconnect),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
