// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: two guests with one name, a loser that erases the winner, or debris. */
#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

#include "guest/phase.h"
#include "scratch.h"
#include "state/lease.h"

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

/* A writer on another CPU, which renames the guest when the next read is half done. */
static struct record *overtaker;
static int64_t clock_ms, clock_step_ms;

ssize_t __real_pread(int fd, void *buffer, size_t size, off_t offset);
ssize_t __wrap_pread(int fd, void *buffer, size_t size, off_t offset);
int64_t __wrap_monotonic_ms(void);

ssize_t __wrap_pread(int fd, void *buffer, size_t size, off_t offset)
{
	const size_t half = offsetof(struct record_facts, name) + 1;
	struct record *writer = overtaker;

	if (!writer)
		return __real_pread(fd, buffer, size, offset);
	overtaker = NULL;
	assert_int_equal(__real_pread(fd, buffer, half, offset), half);
	memcpy(writer->facts.name, "dns", 4);
	assert_int_equal(record_save(writer, NULL), 0);
	return half + __real_pread(fd, (char *)buffer + half, size - half, offset + half);
}

int64_t __wrap_monotonic_ms(void)
{
	return clock_ms += clock_step_ms;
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

static void reader_never_sees_half_a_write(void **state)
{
	int run = ((struct chaos_host *)*state)->run;
	struct record record, found;

	assert_int_equal(make_guest(&record, run, 1), 0);
	overtaker = &record;
	assert_int_equal(record_open(&found, run, FOLDER_NAMES, "web", RECORD_PEEK), 0);
	assert_null(overtaker);
	assert_string_equal(found.facts.name, "dns");
	record_close(&found);
	record_close(&record);
}

static void reader_never_sees_a_config_that_is_being_replaced(void **state)
{
	int run = ((struct chaos_host *)*state)->run;
	struct record record, found;
	char *config;

	assert_int_equal(make_guest(&record, run, 1), 0);
	assert_int_equal(record_open(&found, run, FOLDER_NAMES, "web", RECORD_PEEK), 0);
	assert_int_equal(record_save(&record, "memory = 4\n"), 0);
	/* The next text goes where the reader's facts point, and its own facts never follow. */
	calls_until_failure = 2;
	assert_int_equal(record_save(&record, "memory = 8\n"), -1);
	config = record_read_config(&found);
	assert_string_equal(config, "memory = 4\n");
	free(config);
	record_close(&found);
	record_close(&record);
}

static void record_of_the_first_release_keeps_its_meaning(void **state)
{
	static const enum chaos_phase phases[] = { CHAOS_PHASE_RUNNING, CHAOS_PHASE_RUNNING,
						   CHAOS_PHASE_IN_DOUBT };
	int run = ((struct chaos_host *)*state)->run;
	struct record record, found;

	assert_int_equal(make_guest(&record, run, 1), 0);
	record.facts.started_ms = 1;
	for (uint8_t suspension = 0; suspension < 3; suspension++) {
		const size_t size = offsetof(struct record_facts, is_owed_resume);

		record.facts.phase = suspension;
		assert_int_equal(ftruncate(record.fd, 0), 0);
		assert_int_equal(pwrite(record.fd, &record.facts, size, 0), size);
		assert_int_equal(record_open(&found, run, FOLDER_NAMES, "web", RECORD_PEEK), 0);
		assert_int_equal(found.facts.phase, phases[suspension]);
		assert_int_equal(found.facts.is_owed_resume, !!suspension);
		record_close(&found);
	}
	record_close(&record);
}

static void lease_keeps_others_out_until_it_is_revoked(void **state)
{
	int run = ((struct chaos_host *)*state)->run;
	struct record holder, other;

	assert_int_equal(make_guest(&holder, run, 1), 0);
	assert_int_equal(lease_begin(&holder), 0);
	lease_unlock(&holder);
	assert_int_equal(record_save(&holder, NULL), 0);
	assert_int_equal(record_open(&other, run, FOLDER_NAMES, "web", RECORD_TRY), -1);
	assert_int_equal(errno, EWOULDBLOCK);

	assert_int_equal(record_open(&other, run, FOLDER_NAMES, "web", RECORD_SEIZE), 0);
	assert_true(lease_is_held(&other));
	assert_int_equal(lease_revoke(&other), 0);
	record_close(&other);
	assert_int_equal(record_save(&holder, NULL), -1);
	assert_int_equal(errno, ECANCELED);

	/* The first holder may be stuck for good. */
	assert_int_equal(record_open(&other, run, FOLDER_NAMES, "web", RECORD_TRY), 0);
	assert_int_equal(lease_begin(&other), 0);
	record_erase(&other);
	record_close(&other);
	assert_int_equal(lease_end(&holder), -1);
	assert_int_equal(errno, ESRCH);
	record_close(&holder);
}

static void waits_for_a_lock_and_for_a_lease_have_a_limit(void **state)
{
	int run = ((struct chaos_host *)*state)->run;
	struct record holder, other;

	clock_step_ms = RECORD_PATIENCE_MS / 10;
	assert_int_equal(make_guest(&holder, run, 1), 0);
	assert_int_equal(record_open(&other, run, FOLDER_NAMES, "web", RECORD_SEIZE), -1);
	assert_int_equal(errno, ETIMEDOUT);
	assert_int_equal(lease_begin(&holder), 0);
	lease_unlock(&holder);
	assert_int_equal(record_open(&other, run, FOLDER_NAMES, "web", RECORD_WAIT), -1);
	assert_int_equal(errno, ETIMEDOUT);
	record_close(&holder);
	assert_int_equal(record_open(&other, run, FOLDER_NAMES, "web", RECORD_WAIT), 0);
	record_close(&other);
}

static void guest_in_doubt_cannot_migrate_again(void **state)
{
	struct record record;

	assert_int_equal(make_guest(&record, ((struct chaos_host *)*state)->run, 1), 0);
	assert_int_equal(phase_enter(&record, CHAOS_PHASE_IN_DOUBT, NULL), 0);
	assert_int_equal(phase_enter(&record, CHAOS_PHASE_MIGRATING, NULL), -1);
	assert_int_equal(record_load(&record), 0);
	assert_int_equal(record.facts.phase, CHAOS_PHASE_IN_DOUBT);
	record_close(&record);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(name_has_one_owner_that_outlives_a_loser),
		scratch_test(pending_record_is_up_for_grabs_only_once_its_owner_is_gone),
		scratch_test(failure_at_any_step_of_creation_leaves_nothing),
		scratch_test(damaged_record_is_refused),
		scratch_test(reader_never_sees_half_a_write),
		scratch_test(reader_never_sees_a_config_that_is_being_replaced),
		scratch_test(record_of_the_first_release_keeps_its_meaning),
		scratch_test(lease_keeps_others_out_until_it_is_revoked),
		scratch_test(waits_for_a_lock_and_for_a_lease_have_a_limit),
		scratch_test(guest_in_doubt_cannot_migrate_again),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
