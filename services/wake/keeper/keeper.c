// SPDX-License-Identifier: BSD-2-Clause
/* The keeper's main thread: setting up, and hearing from the front, from callers and of guests. */
#include <systemd/sd-daemon.h>

#include "event_loop.h"
#include "keeper.h"

#define BATCH 64
#define CHORES_MS 1000
#define STACK_SIZE MIB
/* Frames stay charged to the socket while a guest does not take them, up to 512 KiB for each. */
#define SEND_BUFFER (64 * 1024 * 1024)

static int on_call(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		   void *context)
{
	struct service *service = context;

	guard(&service->keeper->lock);
	demand_guest(service);
	return 0;
}

static int open_service(struct keeper *keeper, uint32_t index, sd_event *loop)
{
	struct service *service = &keeper->services[index];
	const struct listing *entry = &keeper->catalog->entries[index];
	struct chaos_error error;
	sd_event_source *calls;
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
		calls = event_loop_watch(loop, chaos_standin_fd(service->standins[i]), on_call,
					 service, &error);
		if (!calls)
			return report("%s", error.message);
		sd_event_source_set_io_events(calls, EPOLLIN | EPOLLET);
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
	cleanup_guests struct chaos_guest **guests = chaos_guest_list(keeper->host, &error);

	if (!guests)
		return report("%s", error.message);
	for (struct chaos_guest **guest = guests; *guest; guest++)
		look_at(keeper, chaos_guest_name(*guest));

	guard(&keeper->lock);
	for (size_t i = 0; i < keeper->catalog->count; i++)
		if (keeper->services[i].has_guest)
			demand_look(&keeper->services[i]);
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

static int read_events(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		       void *context)
{
	struct keeper *keeper = context;
	const struct chaos_event *event;
	struct chaos_error error;
	int result;

	while ((result = chaos_events_next(keeper->events, &event, &error)) > 0) {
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

static int read_front(UNUSED sd_event_source *source, UNUSED int fd, UNUSED uint32_t events,
		      void *context)
{
	struct keeper *keeper = context;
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
		guard(&keeper->lock);
		for (size_t i = 0; i < catalog->count; i++)
			if (catalog->entries[i].tap == tap && keeper->services[i].phase != PHASE_UP)
				moved_steer(&keeper->services[i]);
		log_line(LOG_INFO, "back on bridge %s", tap->bridge);
	}
}

static int do_chores(sd_event_source *timer, UNUSED uint64_t time, void *keeper)
{
	regain_bridges(keeper);
	write_metrics(keeper);
	timer_start(timer, CHORES_MS);
	return 0;
}

static int open_sources(struct keeper *keeper, sd_event *loop, struct chaos_error *error)
{
	sd_event_source *chores = event_loop_add_timer(loop, do_chores, keeper, error);

	if (!chores)
		return -1;
	timer_start(chores, CHORES_MS);
	keeper->host = chaos_host_open(error);
	keeper->events = keeper->host ? chaos_events_open(keeper->host, error) : NULL;
	if (!keeper->events || !event_loop_watch(loop, keeper->front, read_front, keeper, error) ||
	    !event_loop_watch(loop, chaos_events_fd(keeper->events), read_events, keeper, error))
		return -1;
	keeper->services = allocate(keeper->catalog->count * sizeof(*keeper->services), error);
	return keeper->services ? 0 : -1;
}

static int serve(struct keeper *keeper)
{
	struct chaos_error error;
	cleanup_loop sd_event *loop = event_loop_open_main(NULL, NULL, &error);
	int size = SEND_BUFFER, result;

	if (!loop || open_sources(keeper, loop, &error))
		return report("%s", error.message);
	keeper->packets = socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0);
	if (keeper->packets < 0 ||
	    setsockopt(keeper->packets, SOL_SOCKET, SO_SNDBUFFORCE, &size, sizeof(size)))
		return report("cannot make a packet socket: %m");
	for (uint32_t i = 0; i < keeper->catalog->count; i++)
		if (open_service(keeper, i, loop))
			return -1;
	if (write_metrics(keeper) || look_at_all(keeper))
		return -1;
	log_line(LOG_INFO, "serving %s on %s", keeper->options->zone, keeper->options->listen);
	sd_notify(0, "READY=1");
	result = sd_event_loop(loop);
	sd_notify(0, "STOPPING=1");
	return result;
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
	pthread_mutex_unlock(&keeper->lock);
	workers_stop(&keeper->workers, NEVER);
	for (size_t i = 0; i < count && services[i].keeper; i++) {
		held_drop(&services[i]);
		for (struct chaos_standin **standin = services[i].standins; *standin; standin++)
			chaos_standin_close(*standin);
	}
	free(services);
}

int keeper_run(struct keeper *keeper)
{
	int result;

	pthread_mutex_init(&keeper->lock, NULL);
	keeper->workers =
		(struct workers){ .run = life_run, .most = UINT_MAX, .stack_size = STACK_SIZE };
	workers_start(&keeper->workers, NULL);
	result = serve(keeper);
	tear_down(keeper);
	if (!result)
		write_metrics(keeper);
	chaos_events_close(keeper->events);
	chaos_host_close(keeper->host);
	return result;
}
