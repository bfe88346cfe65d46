// SPDX-License-Identifier: BSD-2-Clause
/* The keeper's main thread: setting up, and hearing from the front, from callers and of guests. */
#include "keeper.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "bridge.h"
#include "metrics.h"

#define BATCH 64
#define CHORES_MS 1000
/* Frames stay charged to the socket while a guest does not take them, up to 512 KiB for each. */
#define SEND_BUFFER (64 * 1024 * 1024)

/* What epoll reports, beside the number of a service that is called. */
enum source {
	SOURCE_STOP = SERVICES_MAX,
	SOURCE_FRONT,
	SOURCE_EVENTS,
};

static int listen_to(int epoll, int fd, uint32_t source, uint32_t flags)
{
	struct epoll_event event = { EPOLLIN | flags, { .u32 = source } };

	return epoll_ctl(epoll, EPOLL_CTL_ADD, fd, &event) ? report("cannot use epoll: %m") : 0;
}

static int open_service(struct keeper *keeper, uint32_t index, int epoll)
{
	struct service *service = &keeper->services[index];
	const struct listing *entry = &keeper->catalog->entries[index];
	struct chaos_error error;
	const char *name;

	*service = (struct service){ keeper, entry, .changed = PTHREAD_COND_INITIALIZER };
	STAILQ_INIT(&service->held);
	for (uint32_t i = 0; i < STANDINS_MAX; i++) {
		name = chaos_config_string(entry->config, CHAOS_CONFIG_CONDUIT_LISTEN, i);
		if (!name)
			break;
		service->standins[i] = chaos_standin_open(keeper->host, name, &error);
		if (!service->standins[i])
			return report("%s: %s", entry->name, error.message);
		if (listen_to(epoll, chaos_standin_fd(service->standins[i]), index, EPOLLET))
			return -1;
	}
	moved_recall(service);
	return moved_steer(service);
}

static void look_at(struct keeper *keeper, const char *name)
{
	const struct listing *entry = name ? catalog_by_name(keeper->catalog, name) : NULL;

	if (entry)
		WITH_LOCK(keeper, demand_look(&keeper->services[entry - keeper->catalog->entries]));
}

static int look_at_all(struct keeper *keeper)
{
	struct chaos_error error;
	struct chaos_guest **guests = chaos_guest_list(keeper->host, &error);

	if (!guests)
		return report("%s", error.message);
	for (struct chaos_guest **guest = guests; *guest; guest++)
		look_at(keeper, chaos_guest_name(*guest));
	chaos_guest_list_free(guests);
	pthread_mutex_lock(&keeper->lock);
	for (size_t i = 0; i < keeper->catalog->count; i++)
		if (keeper->services[i].has_guest)
			demand_look(&keeper->services[i]);
	pthread_mutex_unlock(&keeper->lock);
	return 0;
}

static void follow_moves(struct keeper *keeper, enum chaos_event_kind kind, const char *name)
{
	const struct listing *entry = name ? catalog_by_name(keeper->catalog, name) : NULL;
	struct service *service;

	if (!entry || strcmp(entry->name, name) != 0)
		return;
	service = &keeper->services[entry - keeper->catalog->entries];
	if (kind == CHAOS_EVENT_MIGRATED)
		WITH_LOCK(keeper, moved_away(service));
	else if (kind == CHAOS_EVENT_CREATED || kind == CHAOS_EVENT_RESTORED)
		WITH_LOCK(keeper, moved_back(service));
}

static int read_events(struct keeper *keeper, struct chaos_events *events)
{
	const struct chaos_event *event;
	struct chaos_error error;
	int result;

	while ((result = chaos_events_next(events, &event, &error)) > 0) {
		enum chaos_event_kind kind = chaos_event_kind(event);

		follow_moves(keeper, kind, chaos_event_guest_name(event));
		/* A rename does not tell the name that was given up. */
		if (kind == CHAOS_EVENT_LOST || kind == CHAOS_EVENT_RENAMED)
			look_at_all(keeper);
		else if (kind != CHAOS_EVENT_READY)
			look_at(keeper, chaos_event_guest_name(event));
	}
	return result ? report("%s", error.message) : 0;
}

static int read_front(struct keeper *keeper)
{
	static struct {
		struct note note;
		uint8_t frame[FRAME_MAX];
	} message;
	const struct note *note = &message.note;

	for (int i = 0; i < BATCH; i++) {
		ssize_t size = recv(keeper->front, &message, sizeof(message), MSG_DONTWAIT);

		if (size < 0 && errno == EAGAIN)
			break;
		if (size < (ssize_t)sizeof(*note) || note->service >= keeper->catalog->count ||
		    note->kind >= NOTE_KINDS || !keeper->services[note->service].entry->tap)
			return report("the process that reads packets has failed");
		WITH_LOCK(keeper, demand_take_note(&keeper->services[note->service], note,
						   message.frame, size - sizeof(*note)));
	}
	return 0;
}

static int write_metrics(struct keeper *keeper)
{
	uint32_t guests;

	WITH_LOCK(keeper, guests = keeper->guests);
	return keeper->options->metrics ?
		       metrics_write(keeper->options->metrics, keeper->board, guests) :
		       0;
}

/* A new bridge knows nothing of the sleepers. */
static void regain_bridges(struct keeper *keeper)
{
	const struct catalog *catalog = keeper->catalog;

	for (const struct tap *tap = catalog->taps; tap < catalog->taps + catalog->tap_count;
	     tap++) {
		if (!bridge_regain_tap(tap))
			continue;
		pthread_mutex_lock(&keeper->lock);
		for (size_t i = 0; i < catalog->count; i++)
			if (catalog->entries[i].tap == tap && keeper->services[i].phase != PHASE_UP)
				moved_steer(&keeper->services[i]);
		pthread_mutex_unlock(&keeper->lock);
		log_line(LOG_INFO, "back on bridge %s", tap->bridge);
	}
}

static int serve(struct keeper *keeper, int epoll, struct chaos_events *events)
{
	int64_t chores_due = 0;
	int result = 0;

	while (!result) {
		struct epoll_event ready[BATCH];
		int count = epoll_wait(epoll, ready, BATCH, CHORES_MS);

		for (int i = 0; i < count && !result; i++) {
			uint32_t source = ready[i].data.u32;

			if (source == SOURCE_STOP)
				return 0;
			if (source == SOURCE_FRONT)
				result = read_front(keeper);
			else if (source == SOURCE_EVENTS)
				result = read_events(keeper, events);
			else
				WITH_LOCK(keeper, demand_guest(&keeper->services[source]));
		}
		if (now_ms() >= chores_due) {
			chores_due = now_ms() + CHORES_MS;
			regain_bridges(keeper);
			write_metrics(keeper);
		}
	}
	return result;
}

static int set_up(struct keeper *keeper, int epoll, int stop, struct chaos_events *events)
{
	int size = SEND_BUFFER;

	keeper->packets = socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0);
	if (epoll < 0 || keeper->packets < 0 ||
	    setsockopt(keeper->packets, SOL_SOCKET, SO_SNDBUFFORCE, &size, sizeof(size)))
		return report("cannot make a packet socket: %m");
	keeper->services = calloc(keeper->catalog->count, sizeof(*keeper->services));
	if (!keeper->services)
		return report("out of memory");
	for (uint32_t i = 0; i < keeper->catalog->count; i++)
		if (open_service(keeper, i, epoll))
			return -1;
	if (listen_to(epoll, stop, SOURCE_STOP, 0) ||
	    listen_to(epoll, keeper->front, SOURCE_FRONT, 0) ||
	    listen_to(epoll, chaos_events_fd(events), SOURCE_EVENTS, 0) || write_metrics(keeper))
		return -1;
	return look_at_all(keeper);
}

/* The guests stay as they are, for the next keeper to find. */
static void tear_down(struct keeper *keeper)
{
	struct service *services = keeper->services;
	size_t count = services ? keeper->catalog->count : 0;

	pthread_mutex_lock(&keeper->lock);
	keeper->is_stopping = true;
	for (size_t i = 0; i < count; i++)
		pthread_cond_signal(&services[i].changed);
	while (keeper->threads)
		pthread_cond_wait(&keeper->thread_ended, &keeper->lock);
	pthread_mutex_unlock(&keeper->lock);
	for (size_t i = 0; i < count && services[i].keeper; i++) {
		held_drop(&services[i]);
		for (struct chaos_standin **standin = services[i].standins; *standin; standin++)
			chaos_standin_close(*standin);
	}
	free(services);
}

int keeper_run(struct keeper *keeper, int stop)
{
	int epoll = epoll_create1(EPOLL_CLOEXEC), result;
	struct chaos_events *events = NULL;
	struct chaos_error error;

	pthread_mutex_init(&keeper->lock, NULL);
	pthread_cond_init(&keeper->thread_ended, NULL);
	keeper->host = chaos_host_open(&error);
	if (keeper->host)
		events = chaos_events_open(keeper->host, &error);
	result = events ? set_up(keeper, epoll, stop, events) : report("%s", error.message);
	if (!result) {
		log_line(LOG_INFO, "serving %s on %s", keeper->options->zone,
			 keeper->options->listen);
		sd_notify(0, "READY=1");
		result = serve(keeper, epoll, events);
		sd_notify(0, "STOPPING=1");
	}
	tear_down(keeper);
	if (!result)
		write_metrics(keeper);
	chaos_events_close(events);
	chaos_host_close(keeper->host);
	return result;
}
