// SPDX-License-Identifier: BSD-2-Clause
/* chaos events */
#include <poll.h>
#include <time.h>

#include "cli.h"

DEFINE_CLEANUP(close_events_at, struct chaos_events, chaos_events_close)

/* One argument. The UUID of the guest that it last meant follows that guest through a rename. */
struct subject {
	const char *word;
	char uuid[40];
};

/* A name need not be in use yet, but an id must. */
static int find_subjects(const struct command *command, struct subject *subjects,
			 struct chaos_error *error)
{
	for (int i = 0; i < command->count; i++) {
		cleanup_guest struct chaos_guest *guest =
			chaos_guest_find(need_host(), command->words[i], error);
		uint32_t id;

		if (!guest &&
		    (error->code != CHAOS_ERROR_NOT_FOUND || read_number(command->words[i], &id)))
			return -1;
		subjects[i].word = command->words[i];
		if (guest)
			strlcpy(subjects[i].uuid, chaos_guest_uuid(guest),
				sizeof(subjects[i].uuid));
	}
	return 0;
}

static bool is_wanted(struct subject *subjects, const struct chaos_event *event)
{
	const char *name = chaos_event_guest_name(event), *uuid = chaos_event_guest_uuid(event);
	bool wanted = !subjects->word;

	if (chaos_event_kind(event) == CHAOS_EVENT_LOST)
		return true;
	for (struct subject *subject = subjects; subject->word; subject++) {
		if (!strcmp(subject->word, name))
			strlcpy(subject->uuid, uuid, sizeof(subject->uuid));
		wanted |= !strcmp(subject->uuid, uuid);
	}
	return wanted;
}

/* The name comes last, since it may hold spaces. */
static void print_line(const struct chaos_event *event)
{
	uint64_t ns = chaos_event_time_ns(event);
	time_t seconds = ns / NS_PER_S;
	char clock[32];

	strftime(clock, sizeof(clock), "%FT%T", gmtime(&seconds));
	printf("%s.%03dZ %s", clock, (int)(ns % NS_PER_S / 1000000), chaos_event_word(event));
	if (chaos_event_kind(event) != CHAOS_EVENT_LOST)
		printf(" %" PRIu32 " %s", chaos_event_guest_id(event),
		       chaos_event_guest_name(event));
	putchar('\n');
}

static void print_object(const struct chaos_event *event, const char *cursor)
{
	bool has_guest = chaos_event_kind(event) != CHAOS_EVENT_LOST;
	struct json_object *object = new_object();

	put_number(object, "time_ms", chaos_event_time_ns(event) / 1000000);
	put_string(object, "event", chaos_event_word(event));
	put_string(object, "name", has_guest ? chaos_event_guest_name(event) : NULL);
	put_known(object, "id", has_guest ? (int64_t)chaos_event_guest_id(event) : -1);
	put_string(object, "uuid", has_guest ? chaos_event_guest_uuid(event) : NULL);
	put_exit(object, chaos_event_exit(event));
	put_string(object, "cursor", cursor);
	print_json_line(object);
}

/* It ends when its reader does, without waiting for one more event to find that out. */
static int follow(struct chaos_events *events, struct subject *subjects, bool json)
{
	struct pollfd waits[] = { { chaos_events_fd(events), POLLIN, 0 }, { STDOUT_FILENO, 0, 0 } };
	const struct chaos_event *event;
	struct chaos_error error;
	int found;

	while (!waits[1].revents) {
		while ((found = chaos_events_next(events, &event, &error)) > 0) {
			if (!is_wanted(subjects, event))
				continue;
			if (json)
				print_object(event, chaos_events_cursor(events));
			else
				print_line(event);
			if (fflush(stdout))
				return EXIT_FAILURE;
		}
		if (found < 0)
			return fail(&error);
		if (poll(waits, COUNT_OF(waits), -1) < 0 && errno != EINTR)
			return fail_with("cannot wait for events: %m");
	}
	return EXIT_SUCCESS;
}

static int run_events(const struct command *command)
{
	cleanup_free struct subject *subjects =
		need_memory(calloc(command->count + 1, sizeof(*subjects)));
	const char *cursor = option_value(command, "--after");
	struct chaos_error error;
	cleanup(close_events_at) struct chaos_events *events =
		cursor ? chaos_events_resume(need_host(), cursor, &error) :
			 chaos_events_open(need_host(), &error);

	if (!events || find_subjects(command, subjects, &error))
		return fail(&error);
	return follow(events, subjects, given(command, "--json"));
}

const struct verb verb_events = {
	.name = "events",
	.usage = "[GUEST...]",
	.purpose = "Print what happens to the guests from now on, one event a line",
	.most = ANY,
	.run = run_events,
	OPTIONS(OPTION(NULL, "--after", "CURSOR",
		       "Begin after the event whose JSON had this cursor"),
		OPTION(NULL, "--json", NULL, "Print one JSON object a line")),
};
