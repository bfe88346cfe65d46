// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: an event that is missed in silence, or a journal that grows without bound. */
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include "state/journal.h"
#include "scratch.h"

static bool is_readable(const struct chaos_events *events)
{
	return poll(&(struct pollfd){ .fd = chaos_events_fd(events), .events = POLLIN }, 1, 0) == 1;
}

static void a_reader_gets_what_happens_from_then_on(void **state)
{
	struct record_facts guest = { .domid = 7, .name = "web" };
	struct chaos_host *host = *state;
	const struct chaos_event *event;
	struct chaos_events *events;

	journal_add(host->run, CHAOS_EVENT_CREATED, &guest);
	events = chaos_events_open(host, NULL);
	assert_false(is_readable(events));
	journal_add(host->run, CHAOS_EVENT_POWERED_OFF, &guest);
	assert_true(is_readable(events));
	assert_int_equal(chaos_events_next(events, &event, NULL), 1);
	assert_string_equal(chaos_event_word(event), "powered-off");
	assert_string_equal(chaos_event_guest_name(event), "web");
	assert_int_equal(chaos_events_next(events, &event, NULL), 0);
	assert_false(is_readable(events));
	chaos_events_close(events);
}

static void a_slow_reader_is_told_once_and_gets_the_rest(void **state)
{
	struct chaos_host *host = *state;
	struct chaos_events *events = chaos_events_open(host, NULL);
	struct record_facts guest = { .name = "web" };
	const struct chaos_event *event;
	uint32_t count = 0, last = 0;
	struct stat status;

	while (guest.domid++ < 2 * JOURNAL_KEPT)
		journal_add(host->run, CHAOS_EVENT_READY, &guest);
	assert_int_equal(chaos_events_next(events, &event, NULL), 1);
	assert_int_equal(chaos_event_kind(event), CHAOS_EVENT_LOST);
	for (; chaos_events_next(events, &event, NULL) == 1; count++) {
		assert_true(!last || chaos_event_guest_id(event) == last + 1);
		last = chaos_event_guest_id(event);
	}
	assert_int_equal(last, 2 * JOURNAL_KEPT);
	assert_true(count >= JOURNAL_KEPT);
	assert_int_equal(fstatat(host->run, JOURNAL_FILE, &status, 0), 0);
	assert_true(status.st_blocks * 512 < status.st_size * 2 / 3);
	chaos_events_close(events);
}

static void add_events(const struct chaos_host *host, uint32_t first, uint32_t last)
{
	for (struct record_facts guest = { .domid = first }; guest.domid <= last; guest.domid++)
		journal_add(host->run, CHAOS_EVENT_READY, &guest);
}

/* The next event's guest, or 0 for a loss and -1 for no event. */
static int next_id(struct chaos_events *events)
{
	const struct chaos_event *event;
	int count = chaos_events_next(events, &event, NULL);

	assert_in_range(count, 0, 1);
	if (!count)
		return -1;
	assert_int_equal(chaos_event_kind(event) == CHAOS_EVENT_LOST, !chaos_event_guest_id(event));
	return chaos_event_guest_id(event);
}

/* As a reader that starts again. */
static struct chaos_events *resume(struct chaos_host *host, struct chaos_events *earlier)
{
	struct chaos_events *events = chaos_events_resume(host, chaos_events_cursor(earlier), NULL);

	assert_non_null(events);
	chaos_events_close(earlier);
	return events;
}

static void a_reader_resumes_just_after_its_last_event(void **state)
{
	struct chaos_host *host = *state;
	struct chaos_events *events;

	add_events(host, 1, 1);
	events = chaos_events_open(host, NULL);
	add_events(host, 2, 4);
	for (int id = 2; id <= 4; id++) {
		events = resume(host, events);
		assert_true(is_readable(events));
		assert_int_equal(next_id(events), id);
	}
	events = resume(host, events);
	assert_int_equal(next_id(events), -1);
	assert_false(is_readable(events));
	add_events(host, 5, 5);
	assert_true(is_readable(events));
	assert_int_equal(next_id(events), 5);
	chaos_events_close(events);
}

static void a_cursor_in_the_trimmed_part_tells_of_the_loss_once(void **state)
{
	struct chaos_host *host = *state;
	struct chaos_events *events = chaos_events_open(host, NULL);
	const int last = JOURNAL_KEPT + JOURNAL_KEPT / 16;

	add_events(host, 1, last);
	events = resume(host, events);
	assert_int_equal(next_id(events), 0);
	events = resume(host, events);
	for (int id = last - JOURNAL_KEPT + 1; id <= last; id++)
		assert_int_equal(next_id(events), id);
	assert_int_equal(next_id(events), -1);
	chaos_events_close(events);
}

static uint64_t birth_ns(const struct chaos_host *host)
{
	struct statx status;

	assert_int_equal(statx(host->run, JOURNAL_FILE, 0, STATX_BTIME, &status), 0);
	assert_true(status.stx_mask & STATX_BTIME);
	return status.stx_btime.tv_sec * 1000000000ULL + status.stx_btime.tv_nsec;
}

static void a_cursor_of_another_boot_tells_of_a_loss_and_starts_over(void **state)
{
	struct chaos_host *host = *state;
	struct chaos_events *events = chaos_events_open(host, NULL);
	uint64_t first_boot = birth_ns(host);

	add_events(host, 1, 1);
	assert_int_equal(next_id(events), 1);
	/* A file's times move only with the kernel's tick. */
	do {
		assert_int_equal(unlinkat(host->run, JOURNAL_FILE, 0), 0);
		add_events(host, 11, 12);
	} while (birth_ns(host) == first_boot);

	/* A reader that stops before it has heard of the loss hears of it the next time. */
	events = resume(host, resume(host, events));
	assert_true(is_readable(events));
	assert_int_equal(next_id(events), 0);
	events = resume(host, events);
	assert_int_equal(next_id(events), 11);
	assert_int_equal(next_id(events), 12);
	assert_int_equal(next_id(events), -1);
	chaos_events_close(events);
}

static void text_that_is_no_cursor_is_refused(void **state)
{
	static const char *const cases[] = { "", "now", "12", "12-", "-", "12-3x", "12-3-4" };
	struct chaos_error error;

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_null(chaos_events_resume(*state, cases[i], &error));
		assert_int_equal(error.code, CHAOS_ERROR_INVALID);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(a_reader_gets_what_happens_from_then_on),
		scratch_test(a_slow_reader_is_told_once_and_gets_the_rest),
		scratch_test(a_reader_resumes_just_after_its_last_event),
		scratch_test(a_cursor_in_the_trimmed_part_tells_of_the_loss_once),
		scratch_test(a_cursor_of_another_boot_tells_of_a_loss_and_starts_over),
		scratch_test(text_that_is_no_cursor_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
