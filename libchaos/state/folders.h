/* SPDX-License-Identifier: BSD-2-Clause */
/* Where chaos keeps its state, and the locks by which its daemons show that they run. */
#ifndef STATE_FOLDERS_H
#define STATE_FOLDERS_H

#include <stdbool.h>

#include "base/error.h"
#include "base/uuid.h"

#define RUN_FOLDER "/run/chaos"
#define LOG_FOLDER "/var/log/chaos"
#define STATE_FOLDER "/var/lib/chaos"

/* Below RUN_FOLDER. state/record.h says what the first seven hold. */
#define FOLDER_DOMAINS "domains"
#define FOLDER_NAMES "names"
#define FOLDER_UUIDS "uuids"
#define FOLDER_RESTARTING "restarting"
#define FOLDER_RETAINED "retained"
#define FOLDER_PENDING "pending"
#define FOLDER_SHELLS "shells"
#define FOLDER_TEMPLATES "templates" /* see guest/template.h */
#define FOLDER_DYING "dying" /* see xen/dying.h */
#define FOLDER_LOSSES "losses" /* see state/logfile.h */
#define FOLDER_POOLS "pools"
#define FOLDER_VERIFIED "verified" /* see state/verify.c */
/* For the next four, see device/hold.h. */
#define FOLDER_MACS "macs"
#define FOLDER_IPS "ips" /* on bridges */
#define FOLDER_ADDRESSES "addresses"
#define FOLDER_PORTS "ports"
/* In place of a token, in the holds that xendevd makes for the addresses of Dom0's bridges. */
#define HOLDER_DOM0 "Domain-0"
#define FOLDER_RESERVED "reserved" /* see state/reservation.h */

/* Open a folder that only root may enter, making it if need be. */
int folders_open(const char *path, struct chaos_error *error);
/* The same for one in STATE_FOLDER. */
int folders_open_state(const char *path, struct chaos_error *error);
/* The same, with the folders above inside it. */
int folders_open_run(const char *path, struct chaos_error *error);

/* For a moment's work on a folder below `dir`. Returns its descriptor, or -1 with errno. */
int lock_folder(int dir, const char *path);
void unlock_folder(int *folder);

#define INTERIM_PREFIX ".chaos-"
#define INTERIM_SIZE (sizeof(INTERIM_PREFIX) - 1 + UUID_SIZE)

/* Make up a name for a file or a folder that is not yet whole. Returns -1 with errno. */
int folders_interim_name(char name[INTERIM_SIZE]);

/* Become the one running `daemon`, for as long as the returned descriptor is open. */
int daemon_claim(int run, const char *daemon, struct chaos_error *error);
bool daemon_is_running(int run, const char *daemon);

/* duty.c: the daemon that drains the consoles while chaosd does not. */
#define DUTY_STANDBY "chaos-consoled"

/* For as long as the returned descriptor is open. Or -1. */
int duty_take(int run);
/* Not for the process that has taken it, which would lose it. */
bool duty_is_done(int run);

#endif
