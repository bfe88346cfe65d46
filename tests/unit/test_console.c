// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: trusting a guest's ring indices, losing output, or logs that pile up. */
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "state/logfile.h"
#include "xen/ring.h"
#include "scratch.h"

#include <xen/io/console.h>

static struct record_facts new_guest(const struct chaos_host *host)
{
	struct record record;

	assert_int_equal(record_create(&record, host->run), 0);
	memcpy(record.facts.name, "web", sizeof("web"));
	record.facts.noted = NOTED_NEW_LOG;
	assert_int_equal(record_save(&record, NULL), 0);
	record_close(&record);
	return record.facts;
}

static void begin_log(struct chaos_host *host)
{
	const struct record_facts guest = new_guest(host);

	ring_begin_log(host, &guest);
}

static off_t size_of(const struct chaos_host *host, const char *file)
{
	struct stat status;

	return fstatat(host->logs, file, &status, 0) ? -1 : status.st_size;
}

static void output_that_wraps_around_arrives_in_order(void **state)
{
	struct xencons_interface ring = { .out_cons = UINT32_MAX - 1, .out_prod = 2 };
	struct chaos_host *host = *state;
	struct record_facts guest = new_guest(host);
	char text[8] = "";
	int fd;

	ring.out[2046] = 'a';
	ring.out[2047] = 'b';
	ring.out[0] = 'c';
	ring.out[1] = 'd';
	assert_true(ring_drain(host, &guest, &ring, false));
	assert_true(ring_drain(host, &guest, &ring, false));
	fd = logfile_open(host, "web", false, LOGFILE_CURRENT, O_RDONLY);
	assert_int_equal(read_fully(fd, text, sizeof(text) - 1, 0), 4);
	assert_string_equal(text, "abcd");
	close_fd(&fd);
}

static void impossible_indices_give_no_output(void **state)
{
	static const uint32_t produced[] = { 5 + 2049, 4, 0x80000005 };
	struct chaos_host *host = *state;
	struct record_facts guest = new_guest(host);

	for (size_t i = 0; i < COUNT_OF(produced); i++) {
		struct xencons_interface ring = { .out_cons = 5, .out_prod = produced[i] };

		assert_true(ring_drain(host, &guest, &ring, false));
		assert_int_equal(ring.out_cons, produced[i]);
	}
	assert_int_equal(size_of(host, "web.log"), -1);
}

static void ring_that_another_is_draining_is_left_alone(void **state)
{
	struct xencons_interface ring = { .out_prod = 3 };
	struct chaos_host *host = *state;
	struct record_facts guest = new_guest(host);
	struct record other;

	assert_int_equal(ring_lock(&other, host, guest.token, false), 0);
	assert_false(ring_drain(host, &guest, &ring, false));
	assert_int_equal(ring.out_cons, 0);
	record_close(&other);
	assert_true(ring_drain(host, &guest, &ring, false));
	assert_int_equal(size_of(host, "web.log"), 3);
}

static void input_never_passes_the_ring(void **state)
{
	static const char typed[2000] = "abc";
	struct xencons_interface ring = { .in_cons = UINT32_MAX, .in_prod = UINT32_MAX };

	(void)state;
	assert_int_equal(ring_put_input(&ring, typed, sizeof(typed)), sizeof(ring.in));
	assert_int_equal(ring.in[sizeof(ring.in) - 1], 'a');
	assert_memory_equal(ring.in, "bc", 2);
	assert_int_equal(ring_put_input(&ring, typed, 1), 0);
	/* A guest that claims to have read more than was typed. */
	ring.in_cons = ring.in_prod + 1;
	assert_int_equal(ring_put_input(&ring, typed, 1), 0);
}

static void log_is_capped(void **state)
{
	static const char chunk[2048];
	struct chaos_host *host = *state;

	for (size_t i = 0; i < 3 * (LOGFILE_PART_MAX / sizeof(chunk)) + 1; i++)
		assert_int_equal(logfile_append(host, "web", chunk, sizeof(chunk)), 0);
	assert_int_equal(count_files(host->logs, "."), 2);
	assert_int_equal(size_of(host, "web.old"), LOGFILE_PART_MAX);
	assert_int_equal(size_of(host, "web.log"), sizeof(chunk));
}

static void pruning_spares_live_guests_and_the_latest(void **state)
{
	static const char *const oldest_first[] = { "live", "a.log", "b", "c" };
	struct chaos_host *host = *state;

	assert_int_equal(mknodat(host->run, FOLDER_NAMES "/live", S_IFREG | 0600, 0), 0);
	for (size_t i = 0; i < COUNT_OF(oldest_first); i++) {
		const struct timespec times[2] = { { i, 0 }, { i, 0 } };
		int fd = logfile_open(host, oldest_first[i], false, LOGFILE_CURRENT, O_CREAT);

		assert_int_equal(futimens(fd, times), 0);
		close_fd(&fd);
	}
	logfile_prune(host, 1);
	assert_int_equal(count_files(host->logs, "."), 2);
	assert_int_equal(size_of(host, "live.log"), 0);
	assert_int_equal(size_of(host, "c.log"), 0);
}

static void previous_log_is_never_a_mix_of_two(void **state)
{
	static const char chunk[LOGFILE_PART_MAX];
	struct chaos_host *host = *state;

	logfile_append(host, "web", chunk, sizeof(chunk));
	logfile_append(host, "web", "a", 1);
	begin_log(host);
	assert_int_equal(size_of(host, "web.old.1"), sizeof(chunk));
	logfile_append(host, "web", "bb", 2);
	begin_log(host);
	/* A guest that left no log pushes none out. */
	begin_log(host);
	assert_int_equal(count_files(host->logs, "."), 1);
	assert_int_equal(size_of(host, "web.log.1"), 2);
	logfile_prune(host, 0);
	assert_int_equal(count_files(host->logs, "."), 0);
}

static void guest_moves_the_earlier_log_aside_once(void **state)
{
	struct xencons_interface ring = { 0 };
	struct chaos_host *host = *state;
	struct record_facts guest = new_guest(host);

	logfile_append(host, "web", "a", 1);
	for (ring.out_prod = 0; ring.out_prod < 4; ring.out_prod++) {
		assert_true(ring_drain(host, &guest, &ring, false));
		assert_int_equal(size_of(host, "web.log.1"), 1);
	}
	assert_int_equal(size_of(host, "web.log"), 3);
}

static void loss_stays_with_the_guest_that_had_it(void **state)
{
	struct chaos_host *host = *state;
	char note[LOGFILE_NOTE_SIZE];

	assert_int_equal(mkdirat(host->logs, "web.log", 0700), 0);
	assert_int_equal(logfile_append(host, "web", "abc", 3), -1);
	assert_int_equal(logfile_append(host, "web", "de", 2), -1);
	assert_int_equal(unlinkat(host->logs, "web.log", AT_REMOVEDIR), 0);
	begin_log(host);
	assert_int_equal(logfile_loss_note(host, "web", false, note), 0);
	assert_true(logfile_loss_note(host, "web", true, note));
	assert_string_equal(note, "\nchaos: 5 bytes of output were lost here: Is a directory\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(output_that_wraps_around_arrives_in_order),
		scratch_test(impossible_indices_give_no_output),
		scratch_test(ring_that_another_is_draining_is_left_alone),
		scratch_test(input_never_passes_the_ring),
		scratch_test(log_is_capped),
		scratch_test(pruning_spares_live_guests_and_the_latest),
		scratch_test(previous_log_is_never_a_mix_of_two),
		scratch_test(guest_moves_the_earlier_log_aside_once),
		scratch_test(loss_stays_with_the_guest_that_had_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
