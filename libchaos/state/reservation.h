/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * An address and ports that are kept for a guest's name while that guest may not exist. It is one
 * file in FOLDER_RESERVED, with a link for each of them, named as in device/hold.h. It is in force
 * while its maker keeps it open. Whoever adds or removes a link holds the folder's lock.
 */
#ifndef STATE_RESERVATION_H
#define STATE_RESERVATION_H

#include "base/prefix.h"
#include "config/config.h"
#include "state/folders.h"

#define RESERVED_FOLDER RUN_FOLDER "/" FOLDER_RESERVED

struct reservation {
	char name[CONFIG_NAME_MAX + 1];
	struct prefix address;
	char ports[CONFIG_PORTS_MAX * CONFIG_PORT_SIZE]; /* with a space between them */
};

/* Those that return an int give -1 with errno. */

/* Make the file, with no link yet, and return its descriptor. */
int reservation_create(const struct reservation *reservation);
/* In the place of one that has lapsed. */
int reservation_link(int fd, const char *link);
/* Whether one is in force. One that has lapsed is read too, and otherwise its name is empty. */
bool reservation_read(struct reservation *reservation, const char *link);
bool address_is_reserved(const struct prefix *address);

/* How xendevd says that the firewall is ready for it. */
int reservation_confirm(const char *link);
bool reservation_is_confirmed(const char *link);

#endif
