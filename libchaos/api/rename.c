// SPDX-License-Identifier: BSD-2-Clause
/* Renaming a guest. The record lists both names while both are linked, so a kill strands neither.
 */
#include <errno.h>
#include <string.h>

#include "api/client.h"
#include "api/guest.h"
#include "base/error.h"
#include "base/host.h"
#include "guest/act.h"
#include "guest/check.h"
#include "state/folders.h"
#include "state/journal.h"
#include "state/layer_folder.h"
#include "state/logfile.h"
#include "state/record_config.h"
#include "store/store.h"
#include "xen/ring.h"

static void set_name(char field[CONFIG_NAME_MAX + 1], const char *name)
{
	memset(field, 0, CONFIG_NAME_MAX + 1);
	memcpy(field, name, strlen(name) + 1);
}

static int claim(struct record *record, const char *name, struct chaos_error *error)
{
	record_unlink(record, FOLDER_NAMES, record->facts.spare_name);
	set_name(record->facts.spare_name, name);
	if (record_save(record, NULL))
		return record_failed(error);
	if (!record_link(record, FOLDER_NAMES, name))
		return 0;
	if (errno == EEXIST)
		return error_set(error, CHAOS_ERROR_EXISTS, "a guest named \"%s\" already exists",
				 name);
	return record_failed(error);
}

/* The console's lock keeps output from going to the old log after it has moved. */
static int switch_over(struct chaos_host *host, struct record *record, struct chaos_config *config,
		       const char *name, struct chaos_error *error)
{
	struct record_facts *facts = &record->facts;
	struct chaos_config renamed = *config;
	struct record console;
	int result;

	renamed.name = (char *)name;
	set_name(facts->spare_name, facts->name);
	set_name(facts->name, name);
	ring_lock(&console, host, facts->token, true);
	result = record_set_config(record, &renamed, error);
	if (!result)
		logfile_rename(host, facts->spare_name, name);
	record_close(&console);
	record_unlink(record, FOLDER_NAMES, result ? name : facts->spare_name);
	return result;
}

static int rename_to(struct chaos_host *host, struct record *record, const char *name,
		     struct chaos_error *error)
{
	const struct store *store = store_of(&record->facts);
	cleanup_config struct chaos_config *config = NULL;
	struct domain_info info;

	if (act_check_present(host, record, &info, error))
		return -1;
	if (!strcmp(name, record->facts.name))
		return 0;
	config = record_config(record, error);
	if (!config || claim(record, name, error) || switch_over(host, record, config, name, error))
		return -1;
	journal_add(host->run, CHAOS_EVENT_RENAMED, &record->facts);
	client_announce(host, &record->facts);
	if (store->rename && store->rename(host, &record->facts))
		return error_errno(error, "it is renamed, but XenStore still has its old name");
	if (layer_folder_note(record))
		return error_errno(error, "it is renamed, but only until the host reboots");
	return 0;
}

int chaos_guest_rename(const struct chaos_guest *guest, const char *name, struct chaos_error *error)
{
	cleanup_record struct record record = RECORD_CLOSED;

	if (guest_check_ours(guest, error) || config_check_name(name, error))
		return -1;
	/* Before the lock, as this may wait for the lock of the name's holder. */
	if (strcmp(name, guest->status.facts.name) != 0 && check_name(guest->host, name, error))
		return error_prefix(error, "%s", name);
	if (guest_open(guest, &record, RECORD_WAIT, error))
		return -1;
	return guest_blame(guest, rename_to(guest->host, &record, name, error), error);
}
