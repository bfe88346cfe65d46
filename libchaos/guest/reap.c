// SPDX-License-Identifier: BSD-2-Clause
#include "guest/reap.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/error.h"
#include "base/system.h"
#include "console/ring.h"
#include "noxs/device.h"
#include "domain/domain.h"

struct search {
	const char *token;
	xc_domaininfo_t *found;
};

static int match_token(const xc_domaininfo_t *info, void *context)
{
	struct search *search = context;

	*search->found = *info;
	return domain_has_uuid(info, search->token);
}

int reap_find_domain(struct chaos_host *host, const struct record_facts *facts,
		     xc_domaininfo_t *info)
{
	struct search search = { facts->token, info };

	/* Only after a kill between making a domain and noting its id. */
	if (!facts->domid)
		return domain_visit(host, match_token, &search);
	if (xc_domain_getinfo_single(host->xen, facts->domid, info))
		return errno == ESRCH ? 0 : -1;
	return domain_has_uuid(info, facts->uuid) || domain_has_uuid(info, facts->token);
}

static int destroy_domain(struct chaos_host *host, const struct record_facts *facts,
			  const xc_domaininfo_t *info)
{
	/* Paused, the guest cannot add to its console after the last look at it. */
	if (facts->started_ms && !(info->flags & XEN_DOMINF_dying)) {
		xc_domain_pause(host->xen, info->domain);
		ring_collect(host, facts);
	}
	/* A dying domain gets the call too: it resumes a destroy that was interrupted. */
	return xc_domain_destroy(host->xen, info->domain) && errno != ESRCH ? -1 : 0;
}

/* The module removes them by itself, so this is only to wait for that. */
static void await_devices(struct chaos_host *host, uint32_t domid)
{
	xc_domaininfo_t info;

	if (host->noxs >= 0 && domid &&
	    (xc_domain_getinfo_single(host->xen, domid, &info) || (info.flags & XEN_DOMINF_dying)))
		device_remove_all(host->noxs, domid);
}

static int remove_domain(struct chaos_host *host, const struct record_facts *facts,
			 struct chaos_error *error)
{
	xc_domaininfo_t info;
	int found = reap_find_domain(host, facts, &info);

	if (found < 0 || (found && destroy_domain(host, facts, &info)))
		return error_errno(error, "cannot destroy the domain");
	await_devices(host, found ? info.domain : facts->domid);
	return 0;
}

int reap_destroy(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	/* A full /run must not make a guest immortal, so this may fail. */
	record_begin(record);
	if (remove_domain(host, &record->facts, error))
		return -1;
	record_erase(record);
	return 0;
}

int reap_for_restart(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	if (record_link(record, FOLDER_RESTARTING, record->facts.token) && errno != EEXIST)
		return error_errno(error, "cannot write a record in %s", RUN_FOLDER);
	return remove_domain(host, &record->facts, error);
}

static enum config_action action_for(const struct record_facts *facts, const xc_domaininfo_t *info)
{
	switch (dominfo_shutdown_reason(info)) {
	case SHUTDOWN_poweroff:
		return facts->on[CONFIG_ON_POWEROFF];
	case SHUTDOWN_reboot:
		return facts->on[CONFIG_ON_REBOOT];
	case SHUTDOWN_watchdog:
		return facts->on[CONFIG_ON_WATCHDOG];
	default:
		/* Also a suspend or a soft reset, which nobody asked the guest for. */
		return facts->on[CONFIG_ON_CRASH];
	}
}

/* Whoever waited for a guest that never got ready has been told that its creation failed. */
static bool may_restart(struct chaos_host *host, const struct record_facts *facts)
{
	return !facts->needs_ready ||
	       (device_wait(host->noxs, facts->domid, NOXS_STATUS_READY, 0) & NOXS_STATUS_READY);
}

/* A restart that was cut short may have moved the name. If a successor has it, all is done. */
static bool regain_identity(const struct record *record)
{
	const struct record_facts *facts = &record->facts;

	record_link(record, FOLDER_NAMES, facts->name);
	record_link(record, FOLDER_UUIDS, facts->uuid);
	return record_has_link(record, FOLDER_NAMES, facts->name);
}

/* FATE_GONE here means that it is yet to be made so. */
static enum fate fate_of(struct chaos_host *host, const struct record *record)
{
	const struct record_facts *facts = &record->facts;
	xc_domaininfo_t info;
	int found;

	if (record_is_pending(record))
		return FATE_GONE;
	if (record_has_link(record, FOLDER_RESTARTING, facts->token))
		return regain_identity(record) ? FATE_RESTART : FATE_GONE;
	found = reap_find_domain(host, facts, &info);
	if (found < 0)
		return FATE_FAILED;
	if (!found || (info.flags & XEN_DOMINF_dying))
		return FATE_GONE;
	if (!(info.flags & XEN_DOMINF_shutdown) || action_for(facts, &info) == CONFIG_PRESERVE)
		return FATE_STAYS;
	return action_for(facts, &info) == CONFIG_RESTART && may_restart(host, facts) ?
		       FATE_RESTART :
		       FATE_GONE;
}

enum fate reap_if_due(struct chaos_host *host, struct record *record, struct chaos_error *error)
{
	enum fate fate = fate_of(host, record);

	if (fate == FATE_FAILED)
		return error_errno(error, "cannot ask Xen about domain %u", record->facts.domid);
	return fate == FATE_GONE && reap_destroy(host, record, error) ? FATE_FAILED : fate;
}

enum fate reap_key(struct chaos_host *host, const char *folder, const char *key,
		   struct chaos_error *error)
{
	struct record record;
	enum fate fate;

	if (record_open(&record, host->run, folder, key, RECORD_WAIT)) {
		if (errno == ENOENT)
			return FATE_GONE;
		return error_errno(error, "cannot read %s/%s/%s", RUN_FOLDER, folder, key);
	}
	fate = reap_if_due(host, &record, error);
	record_close(&record);
	return fate;
}

static void reap_pending(const char *token, void *context)
{
	struct chaos_host *host = context;
	struct record record;

	if (record_open(&record, host->run, FOLDER_PENDING, token, RECORD_TRY))
		return;
	/* Its owner may have finished between the open and the lock. */
	if (record_is_pending(&record))
		reap_destroy(host, &record, NULL);
	record_close(&record);
}

static void reap_shell(const char *token, void *context)
{
	struct chaos_host *host = context;
	struct record record;

	if (record_open(&record, host->run, FOLDER_SHELLS, token, RECORD_WAIT))
		return;
	reap_destroy(host, &record, NULL);
	record_close(&record);
}

/* Destroying all before waiting for any lets the back ends go in parallel. */
static void kill_shell(const char *token, void *context)
{
	struct chaos_host *host = context;
	struct record record;
	xc_domaininfo_t info;

	if (record_open(&record, host->run, FOLDER_SHELLS, token, RECORD_PEEK))
		return;
	if (reap_find_domain(host, &record.facts, &info) > 0)
		destroy_domain(host, &record.facts, &info);
	record_close(&record);
}

int reap_claim_shells(struct chaos_host *host, bool wait)
{
	int fd = openat(host->run, FOLDER_SHELLS, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0 || TEMP_FAILURE_RETRY(flock(fd, LOCK_EX | (wait ? 0 : LOCK_NB)))) {
		close_fd(&fd);
		return -1;
	}
	folder_visit(fd, ".", kill_shell, host);
	folder_visit(fd, ".", reap_shell, host);
	return fd;
}

void reap_abandoned(struct chaos_host *host)
{
	int shells = reap_claim_shells(host, false);

	close_fd(&shells);
	folder_visit(host->run, FOLDER_PENDING, reap_pending, host);
}
