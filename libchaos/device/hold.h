/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What only one guest can hold, such as an address or a port. A symbolic link below RUN_FOLDER,
 * named after it, has the token of the holder's record. The record has the last word, so a link
 * that a kill has left behind keeps nobody out.
 */
#ifndef DEVICE_HOLD_H
#define DEVICE_HOLD_H

#include "base/host.h"
#include "state/record.h"

struct hold {
	const char *folder;
	struct short_text name;
	/* Whether a guest with this config has a use for it. */
	bool (*is_used_by)(const struct chaos_config *config, const char *name);
	/* Its routes and rules go with the vif, which a preserved guest still has. */
	bool outlasts_the_end;
	bool has_link; /* after hold_look(), even if that keeps nobody out */
	char holder[CONFIG_NAME_MAX + 1]; /* after HOLD_TAKEN. Empty for a guest that is starting */
};

enum hold_state {
	HOLD_FAILED = -1,
	HOLD_FREE, /* or the asker's own, or its predecessor's */
	HOLD_PARKED, /* by a shell, which gives way to a guest */
	HOLD_TAKEN,
};

/* Making a link needs no lock, as that fails if there is one. This returns -1 with errno. */
int hold_try(struct chaos_host *host, const struct record_facts *guest, const struct hold *hold);
bool hold_is_own(struct chaos_host *host, const struct record_facts *guest,
		 const struct hold *hold);
/* `guest` may be NULL. */
enum hold_state hold_look(struct chaos_host *host, const struct record_facts *guest,
			  struct hold *hold, struct chaos_error *error);
/* Take it unless it is HOLD_TAKEN, and say how it was. This needs the folder's lock. */
enum hold_state hold_take(struct chaos_host *host, const struct record_facts *guest,
			  struct hold *hold, struct chaos_error *error);
/* Refuse `what`, which is HOLD_TAKEN, with its holder's name. */
int hold_refuse(const struct hold *hold, const char *what, struct chaos_error *error);
/* Refuse `what` if it is reserved, unless that is for the guest called `name`, which may be NULL.
 */
int hold_check_unreserved(const struct hold *hold, const char *name, const char *what,
			  struct chaos_error *error);
void hold_release(struct chaos_host *host, const struct record_facts *guest,
		  const struct hold *hold);

/* hold_sweep.c: remove the links in one folder that lead to no record. */
void holds_sweep(int run, const char *folder);

#endif
