// SPDX-License-Identifier: BSD-2-Clause
#include "device/hold.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "state/record_config.h"
#include "state/reservation.h"
#include "xen/control.h"

static struct short_text path_of(const struct hold *hold)
{
	return short_text("%s/%s", hold->folder, hold->name.text);
}

static int read_token(int dir, const char *path, char token[UUID_SIZE])
{
	memset(token, 0, UUID_SIZE);
	return readlinkat(dir, path, token, UUID_SIZE - 1) < 0 ? -1 : 0;
}

int hold_try(struct chaos_host *host, const struct record_facts *guest, const struct hold *hold)
{
	return symlinkat(guest->token, host->run, path_of(hold).text);
}

bool hold_is_own(struct chaos_host *host, const struct record_facts *guest, const struct hold *hold)
{
	char token[UUID_SIZE];

	return !read_token(host->run, path_of(hold).text, token) && !strcmp(token, guest->token);
}

/* A guest that has ended keeps what it holds only to restart. If Xen cannot say, it has not. */
static bool may_run(struct chaos_host *host, const struct record *record)
{
	struct domain_info info;
	int found;

	if (record_has_link(record, FOLDER_RESTARTING, record->facts.token))
		return true;
	found = domain_find_alive(host, &record->facts, &info);
	return found < 0 || (found && !domain_has_ended(&record->facts, &info));
}

static enum hold_state look_at_holder(struct chaos_host *host, const char *token, struct hold *hold,
				      struct chaos_error *error)
{
	cleanup_record struct record holder = RECORD_CLOSED;
	cleanup_config struct chaos_config *config = NULL;

	if (!strcmp(token, HOLDER_DOM0)) {
		memcpy(hold->holder, HOLDER_DOM0, sizeof(HOLDER_DOM0));
		return HOLD_TAKEN;
	}
	if (record_open(&holder, host->run, FOLDER_DOMAINS, token, RECORD_PEEK))
		return errno == ENOENT ? HOLD_FREE :
					 error_errno(error, "cannot read a guest's record");
	memcpy(hold->holder, holder.facts.name, sizeof(hold->holder));
	if (!holder.facts.name[0])
		return record_has_link(&holder, FOLDER_SHELLS, token) ? HOLD_PARKED : HOLD_TAKEN;
	config = record_config(&holder, error);
	if (!config)
		return HOLD_FAILED;
	if (!hold->is_used_by(config, hold->name.text))
		return HOLD_FREE;
	return hold->outlasts_the_end || may_run(host, &holder) ? HOLD_TAKEN : HOLD_FREE;
}

enum hold_state hold_look(struct chaos_host *host, const struct record_facts *guest,
			  struct hold *hold, struct chaos_error *error)
{
	char token[UUID_SIZE];

	hold->has_link = !read_token(host->run, path_of(hold).text, token);
	if (!hold->has_link)
		return errno == ENOENT ? HOLD_FREE : record_failed(error);
	if (guest && (!strcmp(token, guest->token) || !strcmp(token, guest->predecessor)))
		return HOLD_FREE;
	return look_at_holder(host, token, hold, error);
}

enum hold_state hold_take(struct chaos_host *host, const struct record_facts *guest,
			  struct hold *hold, struct chaos_error *error)
{
	enum hold_state state = HOLD_FREE;

	while (hold_try(host, guest, hold)) {
		if (errno != EEXIST)
			return record_failed(error);
		state = hold_look(host, guest, hold, error);
		if (state == HOLD_FAILED || state == HOLD_TAKEN)
			break;
		if (unlinkat(host->run, path_of(hold).text, 0) && errno != ENOENT)
			return record_failed(error);
	}
	return state;
}

int hold_refuse(const struct hold *hold, const char *what, struct chaos_error *error)
{
	if (!hold->holder[0])
		return error_exists(error, "%s is in use by a guest that is starting", what);
	return error_exists(error, "%s is in use by guest \"%s\"", what, hold->holder);
}

int hold_check_unreserved(const struct hold *hold, const char *name, const char *what,
			  struct chaos_error *error)
{
	struct reservation reservation;

	if (!reservation_read(&reservation, hold->name.text) ||
	    (name && !strcmp(name, reservation.name)))
		return 0;
	return error_exists(error, "%s is reserved for guest \"%s\"", what, reservation.name);
}

void hold_release(struct chaos_host *host, const struct record_facts *guest,
		  const struct hold *hold)
{
	cleanup(unlock_folder) int lock = lock_folder(host->run, hold->folder);

	if (lock >= 0 && hold_is_own(host, guest, hold))
		unlinkat(host->run, path_of(hold).text, 0);
}
