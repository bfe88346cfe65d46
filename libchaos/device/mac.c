// SPDX-License-Identifier: BSD-2-Clause
/*
 * One guest for each MAC address on a bridge. A symbolic link in FOLDER_MACS, named after both,
 * has the token of the record that claimed it. The record has the last word, so a link that a
 * kill has left behind keeps nobody out.
 */
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "device/device.h"
#include "state/record_config.h"
#include "store/xenstore/foreign.h"
#include "xen/control.h"

/* Its holder needs only a moment, unless it has been stopped. */
#define LOCK_PATIENCE_MS 10000

static struct short_text path_of(const struct config_vif *vif)
{
	return short_text(FOLDER_MACS "/%s-%s", vif->mac, vif->bridge);
}

/* Making a link needs no lock, as that fails if there is one. Removing one does. */
static int lock_links(int run)
{
	int folder = openat(run, FOLDER_MACS, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct patience patience = { .limit_ms = LOCK_PATIENCE_MS };

	while (folder >= 0 && flock(folder, LOCK_EX | LOCK_NB))
		if (errno != EWOULDBLOCK || patience_nap(&patience))
			close_fd(&folder);
	return folder;
}

static void unlock_links(int *folder)
{
	/* A process that the caller forked meanwhile would keep the lock alive past close(). */
	if (*folder >= 0)
		flock(*folder, LOCK_UN);
	close_fd(folder);
}

static int read_holder(int run, const struct config_vif *vif, char token[UUID_SIZE])
{
	memset(token, 0, UUID_SIZE);
	return readlinkat(run, path_of(vif).text, token, UUID_SIZE - 1) < 0 ? -1 : 0;
}

static bool has_vif(const struct chaos_config *config, const struct config_vif *vif)
{
	for (uint32_t i = 0; i < config->vif_count; i++)
		if (!strcmp(config->vifs[i].mac, vif->mac) &&
		    !strcmp(config->vifs[i].bridge, vif->bridge))
			return true;
	return false;
}

/* A guest that has ended keeps its addresses only to restart. If Xen cannot say, it has not. */
static bool may_run(struct chaos_host *host, const struct record *record)
{
	struct domain_info info;
	int found;

	if (record_has_link(record, FOLDER_RESTARTING, record->facts.token))
		return true;
	found = domain_find_alive(host, &record->facts, &info);
	return found < 0 || (found && !domain_has_ended(&record->facts, &info));
}

static int check_given_up(struct chaos_host *host, const char *token, const struct config_vif *vif,
			  struct chaos_error *error)
{
	cleanup_record struct record holder = RECORD_CLOSED;
	cleanup_config struct chaos_config *config = NULL;

	if (record_open(&holder, host->run, FOLDER_DOMAINS, token, RECORD_PEEK))
		return errno == ENOENT ? 0 : error_errno(error, "cannot read a guest's record");
	config = record_config(&holder, error);
	if (!config)
		return -1;
	if (!has_vif(config, vif) || !may_run(host, &holder))
		return 0;
	return error_exists(error, "MAC address %s is in use on %s by guest \"%s\"", vif->mac,
			    vif->bridge, holder.facts.name);
}

/* Needs the lock. */
static int clear_if_free(struct chaos_host *host, const struct record_facts *guest,
			 const struct config_vif *vif, struct chaos_error *error)
{
	char token[UUID_SIZE];

	if (read_holder(host->run, vif, token))
		return errno == ENOENT ? 0 : record_failed(error);
	if (strcmp(token, guest->token) != 0 && strcmp(token, guest->predecessor) != 0 &&
	    check_given_up(host, token, vif, error))
		return -1;
	return unlinkat(host->run, path_of(vif).text, 0) ? record_failed(error) : 0;
}

int mac_check_foreign(struct chaos_host *host, const struct config_vif *vif,
		      struct chaos_error *error)
{
	bool is_given = vif->mac[0] && vif->script != CONFIG_VIF_ROUTE;
	uint32_t domid = is_given ? foreign_find_mac(host, vif->mac, vif->bridge) : 0;

	if (!domid)
		return 0;
	return error_exists(error,
			    "MAC address %s is in use on %s by domain %u, under another toolstack",
			    vif->mac, vif->bridge, domid);
}

int mac_probe(struct chaos_host *host, const struct config_vif *vif, struct chaos_error *error)
{
	char token[UUID_SIZE];

	if (!vif->mac[0] || read_holder(host->run, vif, token))
		return 0;
	return check_given_up(host, token, vif, error);
}

int mac_claim(struct chaos_host *host, const struct record_facts *guest,
	      const struct config_vif *vif, struct chaos_error *error)
{
	/* A routed vif shares its link with nobody. */
	while (vif->script != CONFIG_VIF_ROUTE &&
	       symlinkat(guest->token, host->run, path_of(vif).text)) {
		cleanup(unlock_links) int lock = errno == EEXIST ? lock_links(host->run) : -1;

		if (lock < 0)
			return record_failed(error);
		if (clear_if_free(host, guest, vif, error))
			return -1;
	}
	return 0;
}

void mac_release(struct chaos_host *host, const struct record_facts *guest,
		 const struct config_vif *vif)
{
	cleanup(unlock_links) int lock = lock_links(host->run);
	char token[UUID_SIZE];

	if (lock >= 0 && !read_holder(host->run, vif, token) && !strcmp(token, guest->token))
		unlinkat(host->run, path_of(vif).text, 0);
}
