// SPDX-License-Identifier: BSD-2-Clause
/*
 * Hearing from xenstored that its guests are ready, and on a stock hypervisor that one has ended.
 * This has a thread of its own, so that no noxs guest waits for xenstored. When the connection is
 * lost, it makes another, watches everything again and looks at every guest.
 */
#include <poll.h>
#include <sys/eventfd.h>

#include "chaosd.h"

#define ANY_ENDED "0" /* as a watch's token. The others are domain ids */
#define FALSE_ALARMS_MAX 1000
#define RETRY_MS 500

struct follower {
	struct record_facts facts;
	bool is_wanted; /* false for an order to forget the guest */
	bool awaits_ready;
	bool is_watched;
	bool is_unknown; /* to a xenstored that has restarted, which will not report its end */
	bool has_fired;
	unsigned int false_alarms;
	TAILQ_ENTRY(follower) link; /* among the orders, and later among those that have fired */
};

TAILQ_HEAD(followers, follower);

static struct {
	struct chaosd *daemon;
	pthread_t thread;
	int wake; /* an eventfd */
	pthread_mutex_t lock; /* for the orders */
	struct followers orders;
	atomic_bool is_stopping;

	/* The rest is the thread's own. */
	struct xenstore_link link;
	bool is_listening;
	bool has_complained;
	uint32_t closings; /* of the link, when it began to listen */
	struct follower *by_domid[DOMID_FIRST_RESERVED];
	size_t count;
	size_t unknown_count;
	struct followers fired;
	bool any_ended;
} notices = { .lock = PTHREAD_MUTEX_INITIALIZER };

static bool reports_endings(void)
{
	return notices.daemon->host->noxs < 0;
}

/* Events about one domain merge, so a guest cannot make them faster than they are taken. */
static void take_event(UNUSED void *context, const char *token)
{
	unsigned long domid = strtoul(token, NULL, 10);
	struct follower *guest = domid < DOMID_FIRST_RESERVED ? notices.by_domid[domid] : NULL;

	notices.any_ended |= !domid;
	if (guest && !guest->has_fired) {
		guest->has_fired = true;
		TAILQ_INSERT_TAIL(&notices.fired, guest, link);
	}
}

/* If this fails, starting over is the cure. */
static void change_watch(enum xsd_sockmsg_type type, const char *path, const char *token)
{
	if (notices.is_listening &&
	    (xenstore_call(&notices.link, type, (const char *[]){ path, token, NULL }) ||
	     notices.link.closings != notices.closings))
		notices.is_listening = false;
}

static void watch_ready(struct follower *guest, bool on)
{
	const struct ready_keys keys = xenstore_ready_keys(&guest->facts);
	char token[16];

	snprintf(token, sizeof(token), "%u", guest->facts.domid);
	for (size_t i = 0; guest->is_watched != on && i < keys.count; i++)
		change_watch(on ? XS_WATCH : XS_UNWATCH, keys.paths[i].text, token);
	guest->is_watched = on;
}

static void set_unknown(struct follower *guest, bool is_unknown)
{
	notices.unknown_count += is_unknown - guest->is_unknown;
	notices.any_ended |= is_unknown;
	guest->is_unknown = is_unknown;
}

static void listen_for(struct follower *guest)
{
	guest->is_watched = false;
	watch_ready(guest, guest->awaits_ready);
	if (notices.is_listening && reports_endings())
		set_unknown(guest,
			    xenstore_has_forgotten(notices.daemon->host, guest->facts.domid));
}

static void forget(struct follower *guest)
{
	notices.by_domid[guest->facts.domid] = NULL;
	notices.count--;
	if (guest->has_fired)
		TAILQ_REMOVE(&notices.fired, guest, link);
	set_unknown(guest, false);
	watch_ready(guest, false);
	free(guest);
}

static void obey(struct follower *order)
{
	struct follower **place = &notices.by_domid[order->facts.domid];

	if (*place)
		forget(*place);
	if (!order->is_wanted) {
		free(order);
		return;
	}
	*place = order;
	notices.count++;
	listen_for(order);
}

/* Returns false when it is time to stop. */
static bool take_orders(void)
{
	struct follower *order, *next;
	bool is_stopping;

	discard_input(notices.wake);
	pthread_mutex_lock(&notices.lock);
	order = TAILQ_FIRST(&notices.orders);
	TAILQ_INIT(&notices.orders);
	is_stopping = notices.is_stopping;
	pthread_mutex_unlock(&notices.lock);
	notices.is_listening &= !is_stopping;
	for (; order; order = next) {
		next = TAILQ_NEXT(order, link);
		obey(order);
	}
	return !is_stopping;
}

static void start_listening(void)
{
	xenstore_link_close(&notices.link);
	notices.is_listening = !xenstore_link_open(&notices.link);
	notices.closings = notices.link.closings;
	if (reports_endings())
		change_watch(XS_WATCH, XENSTORE_ENDINGS_WATCH, ANY_ENDED);
	for (size_t domid = 0; notices.is_listening && domid < DOMID_FIRST_RESERVED; domid++)
		if (notices.by_domid[domid])
			listen_for(notices.by_domid[domid]);

	if (notices.is_listening && notices.has_complained)
		log_line(LOG_INFO, "xenstored answers again");
	else if (!notices.is_listening && !notices.has_complained)
		service_log("xenstored does not answer; waiting for it");
	notices.has_complained = !notices.is_listening;
}

static void check_ready(struct follower *guest)
{
	int status = xenstore_wait(notices.daemon->host, &guest->facts, NOXS_STATUS_READY, 0);
	bool is_ready = status >= 0 && (status & NOXS_STATUS_READY);

	/* Past that, only whoever waits for it or next acts on it finds that it is ready. */
	if (is_ready || ++guest->false_alarms > FALSE_ALARMS_MAX) {
		guest->awaits_ready = false;
		watch_ready(guest, false);
	}
	if (is_ready)
		guests_look_at(notices.daemon, guest->facts.domid, false);
}

static void act_on_events(void)
{
	struct follower *guest = TAILQ_FIRST(&notices.fired);

	if (notices.any_ended) {
		notices.any_ended = false;
		guests_look_at_all(notices.daemon);
	}
	if (!guest)
		return;
	TAILQ_REMOVE(&notices.fired, guest, link);
	guest->has_fired = false;
	if (guest->awaits_ready)
		check_ready(guest);
}

static bool should_listen(void)
{
	return !notices.is_listening && (notices.count || reports_endings());
}

static void await_news(void)
{
	struct pollfd sources[] = { { .fd = notices.wake, .events = POLLIN },
				    { .fd = -1, .events = POLLIN } };
	bool must_poll;

	xenstore_link_take_events(&notices.link);
	notices.is_listening &= notices.link.fd >= 0;
	if (notices.any_ended || !TAILQ_EMPTY(&notices.fired))
		return;
	if (notices.is_listening)
		sources[1].fd = notices.link.fd;
	must_poll = should_listen() || notices.unknown_count;
	if (!poll(sources, COUNT_OF(sources), must_poll ? RETRY_MS : -1))
		notices.any_ended = reports_endings();
}

static void *serve(UNUSED void *context)
{
	while (take_orders()) {
		if (should_listen())
			start_listening();
		act_on_events();
		await_news();
	}
	return NULL;
}

int xenstore_notices_start(struct chaosd *daemon, struct chaos_error *error)
{
	notices.daemon = daemon;
	notices.link = XENSTORE_LINK(XENSTORE_LIMIT_MS);
	notices.link.on_event = take_event;
	TAILQ_INIT(&notices.orders);
	TAILQ_INIT(&notices.fired);
	notices.wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
	if (notices.wake < 0)
		return error_errno(error, "cannot make an eventfd");
	return thread_start(&notices.thread, serve, NULL, error);
}

void xenstore_notices_follow(const struct record_facts *guest, bool on)
{
	struct follower *order = malloc(sizeof(*order));

	if (!order) {
		service_log("%s: cannot follow the guest in XenStore: out of memory", guest->name);
		return;
	}
	*order = (struct follower){ .facts = *guest,
				    .is_wanted = on,
				    .awaits_ready = !(guest->noted & NOTED_READY) };
	pthread_mutex_lock(&notices.lock);
	TAILQ_INSERT_TAIL(&notices.orders, order, link);
	pthread_mutex_unlock(&notices.lock);
	eventfd_write(notices.wake, 1);
}

void xenstore_notices_stop(void)
{
	notices.is_stopping = true;
	eventfd_write(notices.wake, 1);
	pthread_join(notices.thread, NULL);
}

void xenstore_notices_close(void)
{
	take_orders();
	for (size_t domid = 0; domid < DOMID_FIRST_RESERVED; domid++)
		free(notices.by_domid[domid]);
	xenstore_link_close(&notices.link);
	close_fd(&notices.wake);
}
