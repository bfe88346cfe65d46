/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * chaosd's parts, and the threads that run them:
 *
 *   main      console output (guests.c) and news of guests (notices.c)
 *   workers   one request each (server.c, requests.c)
 *   refill    builds shells, at a low priority (refill.c)
 *   reapers   destroy or restart ended guests (reaper.c)
 *   metrics   writes the metrics file (metrics.c)
 *   others    the TLS listener, and one or two for each migration (migration/)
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
	struct migrations *migrations;
	struct notices *notices;
	struct pools *pools;
	struct reaper *reaper;
	struct server *server;
};

/* guests.c: the guests that are being watched, and their consoles */
int guests_open(struct chaosd *daemon, struct chaos_error *error);
/* Start watching a guest. Any thread may, and twice does no harm. */
void guests_watch(struct chaosd *daemon, const struct record_facts *guest);
void guests_adopt(struct chaosd *daemon, const char *folder, const char *key);
/* 0 stands for none. */
void guests_adopt_id(struct chaosd *daemon, uint32_t domid);
/* Act on news: of a domain, of the keys that show if one is ready, or of who knows which. */
void guests_look_at(struct chaosd *daemon, uint32_t domid, bool destroyed);
void guests_check_ready(struct chaosd *daemon, uint32_t domid);
void guests_look_at_all(struct chaosd *daemon);
/* Serve consoles and notices until `stop` is readable. */
void guests_serve(struct chaosd *daemon, int stop);
void guests_close(struct chaosd *daemon);

/* notices.c: hearing that guests got ready or ended */
int notices_open(struct chaosd *daemon, struct chaos_error *error);
/* Readable when notices_read() has something to do. */
int notices_fd(const struct notices *notices);
void notices_read(struct chaosd *daemon);
/* Start or stop listening for a XenStore guest to get ready. The caller serialises these. */
void notices_watch_ready(struct notices *notices, const struct record_facts *guest, bool on);
void notices_close(struct notices *notices);

/* pv_helper.c: restoring a PV guest in another process */
#define PV_HELPER_ARGUMENT "--restore-pv"
void pv_helper_run(int fd, struct pv_job *job);
int pv_helper_main(void);

/* reaper.c */
int reaper_start(struct chaosd *daemon, struct chaos_error *error);
/* Have a look taken at a guest that may have got ready or ended. */
void reaper_submit(struct reaper *reaper, const char *token);
void reaper_stop(struct reaper *reaper);

/* server.c */
int server_start(struct chaosd *daemon, struct chaos_error *error);
/* Refuse new clients, and finish with those that have connected. */
void server_stop(struct server *server);

/* requests.c */
void request_serve(struct chaosd *daemon, int client);

#endif
