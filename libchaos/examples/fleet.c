// SPDX-License-Identifier: BSD-2-Clause
/*
 * Create guests from several threads, and hear in a poll loop that each is ready. Then
 * destroy them. Run it as root in Dom0, with chaosd running:
 *
 *     cc -o fleet fleet.c $(pkg-config --cflags --libs chaos)
 *     ./fleet /usr/share/chaos/examples/noop.cfg
 */
#include <chaos.h>
#include <err.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>

#define GUESTS 8
#define PATIENCE_MS 60000

static struct member {
	char name[16];
	pthread_t thread;
	struct chaos_guest *guest;
} fleet[GUESTS];

/* The threads share these. */
static struct chaos_host *host;
static const char *path;
static int failures;

static void *create(void *context)
{
	struct member *member = context;
	struct chaos_config *config;
	struct chaos_error error;
	char setting[32];

	snprintf(setting, sizeof(setting), "name=%s", member->name);
	config = chaos_config_load(path, (const char *[]){ setting, NULL }, &error);
	if (config)
		member->guest = chaos_guest_create(host, config, CHAOS_CREATE_NEEDS_READY, &error);
	chaos_config_free(config);
	if (!member->guest) {
		warnx("%s", error.message);
		eventfd_write(failures, 1);
	}
	return NULL;
}

/* The stream has the events of every guest. CHAOS_EVENT_LOST names none. */
static int is_ours(const struct chaos_event *event)
{
	const char *name = chaos_event_guest_name(event);

	for (int i = 0; name && i < GUESTS; i++)
		if (!strcmp(name, fleet[i].name))
			return 1;
	return 0;
}

/* Returns how many guests got ready. A real program would poll its own sockets here too. */
static int await_ready(struct chaos_events *events)
{
	struct pollfd sources[] = { { .fd = chaos_events_fd(events), .events = POLLIN },
				    { .fd = failures, .events = POLLIN } };
	const struct chaos_event *event;
	int ready = 0;

	while (ready < GUESTS && poll(sources, 2, PATIENCE_MS) > 0 && !sources[1].revents) {
		while (chaos_events_next(events, &event, NULL) > 0) {
			if (!is_ours(event))
				continue;
			printf("%s %s\n", chaos_event_guest_name(event), chaos_event_word(event));
			if (chaos_event_kind(event) == CHAOS_EVENT_DESTROYED)
				return ready;
			ready += chaos_event_kind(event) == CHAOS_EVENT_READY;
		}
	}
	return ready;
}

int main(int argc, char **argv)
{
	struct chaos_events *events;
	struct chaos_error error;
	int ready;

	if (argc != 2)
		errx(2, "usage: fleet CONFIG");
	path = argv[1];
	failures = eventfd(0, 0);
	if (failures < 0)
		err(1, "cannot make an eventfd");
	host = chaos_host_open(&error);
	/* Before the first create, so that no event is missed. */
	events = host ? chaos_events_open(host, &error) : NULL;
	if (!events)
		errx(1, "%s", error.message);
	if (!chaos_host_has_daemon(host))
		errx(1, "chaosd is not running, so nothing would report a guest as ready");

	for (int i = 0; i < GUESTS; i++) {
		snprintf(fleet[i].name, sizeof(fleet[i].name), "fleet-%d", i);
		if (pthread_create(&fleet[i].thread, NULL, create, &fleet[i]))
			errx(1, "cannot start a thread");
	}
	ready = await_ready(events);
	printf("%d of %d guests got ready\n", ready, GUESTS);

	for (int i = 0; i < GUESTS; i++) {
		pthread_join(fleet[i].thread, NULL);
		if (fleet[i].guest && chaos_guest_destroy(fleet[i].guest, &error) &&
		    error.code != CHAOS_ERROR_NOT_FOUND)
			warnx("%s", error.message);
		chaos_guest_free(fleet[i].guest);
	}
	chaos_events_close(events);
	chaos_host_close(host);
	return ready == GUESTS ? 0 : 1;
}
