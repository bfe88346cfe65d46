// SPDX-License-Identifier: BSD-2-Clause
/*
 * The thread that keeps the bridges' rules as the holds and Dom0's addresses are. It gives an
 * address up at once, as the next guest may have it. All else waits until a new guest has booted.
 */
#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/param.h>

#include "bridge.h"
#include "device/hold.h"
#include "thread.h"

#define BATCH_MS 10
#define RETRY_MS 5000

EMBED(bridge_rules, "xendevd/bridge/rules.nft");

enum source {
	RELEASES,
	CLAIMS,
	DOM0,
	NUDGES,
	SOURCES
};

struct waiting {
	char hold[SOURCE_SIZE];
	bool is_new;
};

static struct pollfd sources[SOURCES];
static int run_folder;
static struct vector waiting;
static atomic_bool is_outdated, may_wait;
static bool has_rules;

static void await_vif(const char *hold, void *is_new)
{
	struct waiting item = { .is_new = is_new };

	snprintf(item.hold, sizeof(item.hold), "%s", hold);
	if (has_rules && vector_add(&waiting, &item, sizeof(item)))
		is_outdated = true;
}

static void admit_waiting(void)
{
	cleanup_vector struct vector all = waiting;

	waiting = (struct vector){ 0 };
	may_wait = true;
	for (struct waiting *each = all.items; each && each->hold[0]; each++)
		if (!guests_admit(run_folder, each->hold, each->is_new))
			await_vif(each->hold, each->is_new ? each : NULL);
	may_wait = waiting.count;
}

/* Events of the two sources come in no order, so either has the hold looked at again. */
static void read_holds(enum source source)
{
	_Alignas(struct inotify_event) char buffer[4096];
	ssize_t length;

	while ((length = read(sources[source].fd, buffer, sizeof(buffer))) > 0) {
		for (char *at = buffer; at < buffer + length;) {
			struct inotify_event *event = (struct inotify_event *)at;

			at += sizeof(*event) + event->len;
			if (event->mask & IN_Q_OVERFLOW)
				is_outdated = true;
			if (!event->len)
				continue;
			if (source == RELEASES)
				owners_remove(event->name, NULL);
			await_vif(event->name, event);
		}
	}
}

static void note_bridge(const char *name, void *bridges)
{
	int index = is_bridge(name) ? link_index(name) : -1;

	if (index > 0)
		vector_add(bridges, &index, sizeof(index));
}

/* A host gets no rule until it has a bridge. */
static int load_all(struct chaos_error *error)
{
	cleanup_vector struct vector bridges = { 0 };
	struct nft_script script = { 0 };

	/* Dom0's own, and those of guests that went while xendevd was stopped. */
	holds_sweep(run_folder, FOLDER_MACS);
	holds_sweep(run_folder, FOLDER_IPS);
	folder_visit(AT_FDCWD, "/sys/class/net", note_bridge, &bridges);
	if (!bridges.count && !has_rules)
		return 0;
	nft_add(&script, "define GROUP = %d\n%s", BRIDGED_GROUP, bridge_rules);
	if (nft_run(&script, error))
		return -1;
	has_rules = true;
	owners_forget();
	for (const int *each = bridges.items; each && *each; each++)
		dom0_look(*each);
	folder_visit(run_folder, FOLDER_MACS, await_vif, NULL);
	folder_visit(run_folder, FOLDER_IPS, await_vif, NULL);
	return 0;
}

static void look_at_link(int index)
{
	char name[IFNAMSIZ];

	if (has_rules)
		dom0_look(index);
	else if (if_indextoname(index, name) && is_bridge(name))
		is_outdated = true;
}

/* Returns when it must run again. */
static int64_t run_batch(void)
{
	struct chaos_error error;

	discard_input(sources[NUDGES].fd);
	if (dom0_read_news(sources[DOM0].fd, look_at_link))
		is_outdated = true;
	read_holds(CLAIMS);
	if (atomic_exchange(&is_outdated, false) && load_all(&error)) {
		service_log("the bridges' rules: %s", error.message);
		is_outdated = true;
		return monotonic_ms() + RETRY_MS;
	}
	admit_waiting();
	return is_outdated ? monotonic_ms() + BATCH_MS : NEVER;
}

static void *watch(UNUSED void *context)
{
	for (int64_t due_ms = NEVER;;) {
		int64_t left_ms = due_ms == NEVER ? -1 : MAX(due_ms - monotonic_ms(), 0);

		poll(sources, due_ms == NEVER ? SOURCES : RELEASES + 1, (int)left_ms);
		if (sources[RELEASES].revents)
			read_holds(RELEASES);
		if (due_ms == NEVER)
			due_ms = monotonic_ms() + BATCH_MS;
		else if (monotonic_ms() >= due_ms)
			due_ms = run_batch();
	}
	return NULL;
}

void bridges_note_vif(void)
{
	if (may_wait)
		eventfd_write(sources[NUDGES].fd, 1);
}

void bridges_check_all(void)
{
	is_outdated = true;
	eventfd_write(sources[NUDGES].fd, 1);
}

static int watch_holds(uint32_t mask)
{
	cleanup_close int fd = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);

	if (fd < 0 || inotify_add_watch(fd, RUN_FOLDER "/" FOLDER_MACS, mask) < 0 ||
	    inotify_add_watch(fd, RUN_FOLDER "/" FOLDER_IPS, mask) < 0)
		return -1;
	return take_fd(&fd);
}

int bridges_start(int run, struct chaos_error *error)
{
	static struct nft_watcher watcher = { .on_loss = bridges_check_all };
	pthread_t thread;

	run_folder = run;
	sources[RELEASES].fd = watch_holds(IN_DELETE);
	sources[CLAIMS].fd = watch_holds(IN_CREATE);
	sources[DOM0].fd = dom0_watch();
	sources[NUDGES].fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	for (enum source source = 0; source < SOURCES; source++) {
		if (sources[source].fd < 0)
			return error_errno(error, "cannot watch the bridges' addresses");
		sources[source].events = POLLIN;
	}
	/* Without nftables, a bridge still does what it does under xl. */
	if (nft_watch(&watcher, error) || undo_start(error))
		service_log("%s", error->message);
	return thread_start(&thread, watch, NULL, error);
}
