// SPDX-License-Identifier: BSD-2-Clause
/* Wrong would be: an event that is missed in silence, or a journal that grows without bound. */
#include <poll.h>
#include <sys/stat.h>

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

int main(void)
{
	const struct CMUnitTest tests[] = {
		scratch_test(a_reader_gets_what_happens_from_then_on),
		scratch_test(a_slow_reader_is_told_once_and_gets_the_rest),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
