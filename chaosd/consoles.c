// SPDX-License-Identifier: BSD-2-Clause
/*
 * Guests' consoles: one descriptor for all of them, so that an event costs the same however many
 * guests there are, and one thread, which holds no lock while it writes a log.
 *
 * A console is drained at once only while it is busy and within its budget.
 * Otherwise its channel stays masked until the next tick. That gathers small
 * writes, keeps a guest's first line out of the way of its boot, and bounds
 * what a flood can cost.
 */
#include <poll.h>
#include <sys/eventfd.h>
#include <xenevtchn.h>

#include "chaosd.h"

#define TICK_MS 20
#define DRAINS_PER_TICK 16
#define PORTS_MAX (1 << 17) /* the FIFO event channel ABI's limit */

struct console {
	struct record_facts facts;
	struct xencons_interface *ring;
	int port; /* or -1 */
	int64_t tick;
	unsigned int drains; /* in that tick */
	bool is_deferred;
	bool is_being_drained;
	bool is_detached; /* and left to the thread to free */
	TAILQ_ENTRY(console) link;
};

static struct {
	struct chaos_host *host;
	xenevtchn_handle *channels;
	int wake; /* an eventfd */
	int duty; /* or -1 */
	pthread_t thread;
	pthread_mutex_t lock; /* for what follows, and for each console */
	struct console *by_port[PORTS_MAX];
	TAILQ_HEAD(, console) deferred;
	size_t deferred_count;
	int64_t next_tick_ms;
	atomic_bool is_stopping;
} consoles = { .lock = PTHREAD_MUTEX_INITIALIZER };

static void bind_port(struct console *console)
{
	console->port = xenevtchn_bind_interdomain(consoles.channels, console->facts.domid,
						   console->facts.console_port);
	if (console->port >= 0)
		consoles.by_port[console->port] = console;
}

/*
 * Another process may have had the channel for a moment, under the console's lock. Returns false
 * to ask for another try. If it fails under that lock, the guest has closed its channel.
 */
static bool bind_again(struct console *console)
{
	struct record record;

	if (ring_lock(&record, consoles.host, console->facts.token, false))
		return errno != EAGAIN;
	bind_port(console);
	record_close(&record);
	return true;
}

static void defer(struct console *console)
{
	console->is_deferred = true;
	TAILQ_INSERT_TAIL(&consoles.deferred, console, link);
	consoles.deferred_count++;
	if (consoles.next_tick_ms == NEVER)
		consoles.next_tick_ms = monotonic_ms() + TICK_MS;
}

static void undefer(struct console *console)
{
	console->is_deferred = false;
	TAILQ_REMOVE(&consoles.deferred, console, link);
	consoles.deferred_count--;
}

static void release(struct console *console)
{
	ring_unmap(consoles.host, console->ring);
	free(console);
}

/* It lets go of the lock meanwhile. */
static void drain(struct console *console)
{
	bool is_last = console->is_detached, is_done;

	console->is_being_drained = true;
	pthread_mutex_unlock(&consoles.lock);
	is_done = ring_drain(consoles.host, &console->facts, console->ring, false);
	pthread_mutex_lock(&consoles.lock);
	console->is_being_drained = false;
	if (is_done)
		console->facts.noted &= ~NOTED_NEW_LOG;

	if (is_last) {
		release(console);
	} else if (!is_done || console->is_detached ||
		   (console->port < 0 && !bind_again(console))) {
		defer(console);
	} else if (console->port >= 0) {
		xenevtchn_unmask(consoles.channels, console->port);
		xenevtchn_notify(consoles.channels, console->port);
	}
}

static void take_event(void)
{
	int port = xenevtchn_pending(consoles.channels);
	struct console *console = port >= 0 ? consoles.by_port[port] : NULL;
	int64_t tick = monotonic_ms() / TICK_MS;

	if (!console || console->is_deferred)
		return;
	console->drains = console->tick == tick ? console->drains + 1 : 1;
	console->tick = tick;
	if (console->drains <= DRAINS_PER_TICK && ring_is_half_full(console->ring))
		drain(console);
	else
		defer(console);
}

static void run_tick(void)
{
	consoles.next_tick_ms = NEVER;
	for (size_t left = consoles.deferred_count; left && consoles.deferred_count; left--) {
		struct console *console = TAILQ_FIRST(&consoles.deferred);

		undefer(console);
		drain(console);
	}
}

static void await_event(int64_t wait_ms)
{
	struct pollfd sources[] = { { .fd = consoles.wake, .events = POLLIN },
				    { .fd = xenevtchn_fd(consoles.channels), .events = POLLIN } };

	pthread_mutex_unlock(&consoles.lock);
	poll(sources, COUNT_OF(sources), wait_ms > TICK_MS ? -1 : wait_ms);
	if (sources[0].revents)
		discard_input(consoles.wake);
	pthread_mutex_lock(&consoles.lock);
	if (sources[1].revents)
		take_event();
}

static void *serve(UNUSED void *context)
{
	guard(&consoles.lock);
	while (!consoles.is_stopping || consoles.deferred_count) {
		int64_t wait_ms = consoles.next_tick_ms - monotonic_ms();

		if (wait_ms <= 0)
			run_tick();
		else
			await_event(wait_ms);
	}
	return NULL;
}

int consoles_start(struct chaos_host *host, struct chaos_error *error)
{
	host->on_output_lost = log_lost_output;
	consoles.host = host;
	consoles.duty = -1;
	consoles.next_tick_ms = NEVER;
	TAILQ_INIT(&consoles.deferred);

	consoles.wake = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
	if (consoles.wake < 0)
		return error_errno(error, "cannot make an eventfd");
	consoles.channels = xenevtchn_open(&xen_logger, 0);
	if (!consoles.channels || fcntl(xenevtchn_fd(consoles.channels), F_SETFL, O_NONBLOCK))
		return error_errno(error, "cannot open /dev/xen/evtchn");
	return thread_start(&consoles.thread, serve, NULL, error);
}

void consoles_take_duty(void)
{
	consoles.duty = duty_take(consoles.host->run);
}

struct console *consoles_attach(const struct record_facts *guest)
{
	struct console *console = calloc(1, sizeof(*console));

	if (console)
		console->ring = ring_map(consoles.host, guest);
	if (!console || !console->ring) {
		free(console);
		return NULL;
	}
	console->facts = *guest;
	guard(&consoles.lock);
	bind_port(console);
	if (console->port < 0) {
		defer(console);
		eventfd_write(consoles.wake, 1);
	}
	return console;
}

void consoles_detach(struct console *console)
{
	guard(&consoles.lock);
	console->is_detached = true;
	if (console->port >= 0) {
		consoles.by_port[console->port] = NULL;
		xenevtchn_unbind(consoles.channels, console->port);
	}
	if (console->is_deferred)
		undefer(console);
	if (!console->is_being_drained && ring_is_empty(console->ring)) {
		release(console);
	} else if (!console->is_being_drained) {
		defer(console);
		eventfd_write(consoles.wake, 1);
	}
}

void consoles_stop(void)
{
	close_fd(&consoles.duty);
	consoles.is_stopping = true;
	eventfd_write(consoles.wake, 1);
	pthread_join(consoles.thread, NULL);
	xenevtchn_close(consoles.channels);
	close_fd(&consoles.wake);
}
