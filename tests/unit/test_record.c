// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: two guests with one name, a loser that erases the winner, or debris. */
#include <errno.h>
#include <sys/uio.h>

#include "scratch.h"
#include "state/record.h"

/* The write or link that fails as on a full /run, counting from 1. */
static int calls_until_failure;

ssize_t __real_pwritev(int fd, const struct iovec *parts, int count, off_t offset);
ssize_t __wrap_pwritev(int fd, const struct iovec *parts, int count, off_t offset);
int __real_linkat(int from_dir, const char *from, int to_dir, const char *to, int flags);
int __wrap_linkat(int from_dir, const char *from, int to_dir, const char *to, int flags);

static bool is_full(void)
{
	if (--calls_until_failure)
		return false;
	errno = ENOSPC;
	return true;
}

ssize_t __wrap_pwritev(int fd, const struct iovec *parts, int count, off_t offset)
{
	return is_full() ? -1 : __real_pwritev(fd, parts, count, offset);
}

int __wrap_linkat(int from_dir, const char *from, int to_dir, const char *to, int flags)
{
	return is_full() ? -1 : __real_linkat(from_dir, from, to_dir, to, flags);
}

static int files_in_all_folders(int run)
{
	return count_files(run, FOLDER_DOMAINS) + count_files(run, FOLDER_NAMES) +
	       count_files(run, FOLDER_PENDING) + count_files(run, FOLDER_SHELLS);
}

static int make_guest(struct record *record, int run, uint32_t domid)
{
	assert_int_equal(record_create(record, run), 0);
	record->facts.domid = domid;
	memcpy(record->facts.name, "web", 4);
	assert_int_equal(record_save(record, "memory = 2\n"), 0);
	return record_link(record, FOLDER_NAMES, "web");
}

static void name_has_one_owner_that_outlives_a_loser(void **state)
{
	int run = ((struct chaos_host *)*state)->run;
	struct record winner, loser, found;
	char *config;

	assert_int_equal(make_guest(&winner, run, 1), 0);
	assert_int_equal(make_guest(&loser, run, 2), -1);
	assert_int_equal(errno, EEXIST);
	record_erase(&loser);
	record_close(&loser);

	assert_int_equal(record_open(&found, run, FOLDER_NAMES, "web", RECORD_PEEK), 0);
	assert_int_equal(found.facts.domid, 1);
	config = record_read_config(&found);
	assert_string_equal(config, "memory = 2\n");
	free(config);
	record_close(&found);

	record_erase(&winner);
	record_close(&winner);
	assert_int_equal(files_in_all_folders(run), 0);
}

static void pending_record_is_up_for_grabs_only_once_its_owner_is_gone(void **state)
{
	int run = ((struct chaos_host *)*state)->run;
	struct record owner, sweeper;

	assert_int_equal(record_create(&owner, run), 0);
	assert_int_equal(record_open(&sweeper, run, FOLDER_PENDING, owner.facts.token, RECORD_TRY),
			 -1);
	assert_int_equal(errno, EWOULDBLOCK);
	close_fd(&owner.fd);
	assert_int_equal(record_open(&sweeper, run, FOLDER_PENDING, owner.facts.token, RECORD_TRY),
			 0);
	assert_true(record_is_pending(&sweeper));
	assert_int_equal(record_commit(&sweeper), 0);
	assert_false(record_is_pending(&sweeper));
	record_close(&sweeper);
}

static void failure_at_any_step_of_creation_leaves_nothing(void **state)
{
	int run = ((struct chaos_host *)*state)->run, step = 0;
	struct record record;

	for (calls_until_failure = ++step; record_create(&record, run);
	     calls_until_failure = ++step) {
		assert_int_equal(errno, ENOSPC);
		assert_int_equal(files_in_all_folders(run), 0);
	}
	calls_until_failure = 0;
	assert_true(step > 3);
	record_close(&record);
}

static void damaged_record_is_refused(void **state)
{
	int run = ((struct chaos_host *)*state)->run;
	struct record record, found;

	assert_int_equal(make_guest(&record, run, 1), 0);
	memset(record.facts.name, 'x', sizeof(record.facts.name));
	assert_int_equal(record_save(&record, NULL), 0);
	assert_int_equal(record_open(&found, run, FOLDER_NAMES, "web", RECORD_PEEK), -1);
	assert_int_equal(errno, EBADMSG);
	record_close(&record);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(name_has_one_owner_that_outlives_a_loser),
		scratch_test(pending_record_is_up_for_grabs_only_once_its_owner_is_gone),
		scratch_test(failure_at_any_step_of_creation_leaves_nothing),
		scratch_test(damaged_record_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
