/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * chaosd's parts, and the threads that run them:
 *
 *   main      console output and Xen's notices (guests.c)
 *   workers   one request each (server.c, requests.c)
 *   refill    builds shells, at a low priority (refill.c)
 *   reapers   destroy or restart ended guests (reaper.c)
 *
 * Each part has its own lock, and none calls another while holding it.
 */
#ifndef CHAOSD_H
#define CHAOSD_H

#include "daemon/protocol.h"
#include "guest/create.h"

struct chaosd {
	struct chaos_host *host;
	struct guests *guests;
	struct pools *pools;
	struct reaper *reaper;
	struct server *server;
};

/* guests.c: the guests that are being watched, and their consoles */
int guests_open(struct chaosd *daemon, struct chaos_error *error);
/* Start watching a guest. Any thread may, and twice does no harm. */
void guests_watch(struct chaosd *daemon, const struct record_facts *guest);
void guests_adopt(struct chaosd *daemon, const char *folder, const char *key);
/* Serve consoles and notices until `stop` is readable. */
void guests_serve(struct chaosd *daemon, int stop);
void guests_close(struct chaosd *daemon);

/* reaper.c */
int reaper_start(struct chaosd *daemon, struct chaos_error *error);
/* Have a look taken at a guest that may have ended. */
void reaper_submit(struct reaper *reaper, const char *token);
void reaper_stop(struct reaper *reaper);

/* server.c */
int server_start(struct chaosd *daemon, struct chaos_error *error);
/* Refuse new clients, and finish with those that have connected. */
void server_stop(struct server *server);

/* requests.c */
void request_serve(struct chaosd *daemon, int client);

#endif
