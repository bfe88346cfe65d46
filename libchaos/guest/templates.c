// SPDX-License-Identifier: BSD-2-Clause
#include "guest/templates.h"

#include <string.h>
#include <sys/stat.h>

#include "guest/reap.h"
#include "xen/control.h"
#include "xen/snapshot.h"

struct sweep {
	struct chaos_host *host;
	/* Called with each that nobody is making or filling a domain from. Or NULL. */
	void (*visit)(struct sweep *sweep, struct record *record, bool is_idle, int64_t idle_ms);
	const char *prefix;
	int64_t idle_ms;
	char oldest[CONFIG_NAME_MAX + 1];
	bool has_destroyed;
	struct template_pages pages;
};

/* An imported image can claim any id, so its folder counts too. */
struct short_text templates_prefix(int image)
{
	struct stat status = { 0 };

	fstat(image, &status);
	return short_text("%llx-", (unsigned long long)status.st_ino);
}

static void look_at(const char *key, void *context)
{
	cleanup_record struct record record = RECORD_CLOSED;
	struct sweep *sweep = context;
	struct domain_info info;
	struct stat status;
	bool is_idle;

	if (strncmp(key, sweep->prefix, strlen(sweep->prefix)) != 0 ||
	    record_open(&record, sweep->host->run, FOLDER_TEMPLATES, key,
			sweep->visit ? RECORD_TRY : RECORD_PEEK) ||
	    (sweep->visit && reap_if_due(sweep->host, &record, NULL) != REAP_STAYS) ||
	    domain_find_alive(sweep->host, &record.facts, &info) <= 0 || fstat(record.fd, &status))
		return;
	is_idle = !snapshot_status(sweep->host, info.id, NULL);
	if (!is_idle)
		futimens(record.fd, NULL);
	sweep->pages.all += info.pages + info.shared_pages;
	sweep->pages.idle += is_idle ? info.pages + info.shared_pages : 0;
	if (sweep->visit)
		sweep->visit(
			sweep, &record, is_idle,
			llabs((int64_t)(realtime_ns() / 1000000) -
			      (status.st_mtim.tv_sec * 1000 + status.st_mtim.tv_nsec / 1000000)));
}

static void run(struct sweep *sweep)
{
	sweep->prefix = sweep->prefix ?: "";
	folder_visit(sweep->host->run, FOLDER_TEMPLATES, look_at, sweep);
}

struct template_pages templates_survey(struct chaos_host *host)
{
	struct sweep sweep = { .host = host };

	run(&sweep);
	return sweep.pages;
}

static void destroy_if_old(struct sweep *sweep, struct record *record, bool is_idle,
			   int64_t idle_ms)
{
	if (is_idle && idle_ms >= sweep->idle_ms)
		sweep->has_destroyed |= !reap_destroy(sweep->host, record, NULL);
}

void templates_expire(struct chaos_host *host, int64_t idle_ms)
{
	run(&(struct sweep){ host, destroy_if_old, .idle_ms = idle_ms });
}

static void note_oldest(struct sweep *sweep, struct record *record, bool is_idle, int64_t idle_ms)
{
	if (is_idle && idle_ms >= sweep->idle_ms) {
		sweep->idle_ms = idle_ms;
		memcpy(sweep->oldest, record->facts.template_key, sizeof(sweep->oldest));
	}
}

bool templates_yield(struct chaos_host *host)
{
	struct sweep search = { host, .visit = note_oldest };
	struct sweep removal = { host, destroy_if_old, .prefix = search.oldest };

	run(&search);
	if (search.oldest[0])
		run(&removal);
	return removal.has_destroyed;
}

static void destroy(struct sweep *sweep, struct record *record, bool is_idle, int64_t idle_ms)
{
	(void)is_idle;
	(void)idle_ms;
	reap_destroy(sweep->host, record, NULL);
}

void templates_drop(struct chaos_host *host, int image)
{
	const struct short_text prefix = templates_prefix(image);

	run(&(struct sweep){ host, destroy, .prefix = prefix.text });
}
