/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * chaosd's parts, and the threads that run them:
 *
 *   main      news of guests from the noxs module (notices.c)
 *   xenstore  the same from xenstored (xenstore_notices.c)
 *   mirror    shows noxs guests to xl (mirror.c)
 *   consoles  console output (consoles.c)
 *   workers   one request each (server.c, requests.c)
 *   refill    build shells, at a low priority, one for each CPU (refill.c)
 *   reapers   destroy or restart ended guests (reaper.c)
 *   releasers free the pages of large guests that were destroyed (release.c)
 *   metrics   writes the metrics file (metrics.c)
 *   others    the TLS listener, and one or two for each migration (migration/)
 *
 * Each part has its own lock, and only guests.c calls others while holding it.
 */
#ifndef CHAOSD_H
#define CHAOSD_H

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "internal.h"
#include "service.h"
#include "workers.h"

struct chaosd {
	struct chaos_host *host;
	struct migrations *migrations;
	int notices; /* the noxs module's, or -1 */
	struct pools *pools;
};

/* consoles.c. Attaching and detaching never wait for a log. */
int consoles_start(struct chaos_host *host, struct chaos_error *error);
/* Tell chaos-consoled that every guest's console is attached. */
void consoles_take_duty(void);
/* NULL if the guest has given up its console's page. It then has no log. */
struct console *consoles_attach(const struct record_facts *guest);
void consoles_detach(struct console *console);
/* After all have been detached. */
void consoles_stop(void);

/* guests.c: the guests that are being watched */
/* Start watching a guest. Any thread may, and twice does no harm. */
void guests_watch(struct chaosd *daemon, const struct record_facts *guest);
void guests_adopt(struct chaosd *daemon, const char *folder, const char *key);
/* 0 stands for none. */
void guests_adopt_id(struct chaosd *daemon, uint32_t domid);
/* For one that another process has started, or is taking from xl. */
void guests_announced(struct chaosd *daemon, const char *folder, const char *key);
/* Act on news: of a domain, or of who knows which. */
void guests_look_at(struct chaosd *daemon, uint32_t domid, bool destroyed);
void guests_look_at_all(struct chaosd *daemon);
void guests_close(void);

/* notices.c: hearing that guests got ready or ended */
int notices_open(struct chaosd *daemon, struct chaos_error *error);
/* Until `stop` is readable. */
void notices_serve(struct chaosd *daemon, int stop);

/* xenstore_notices.c: the same from xenstored */
int xenstore_notices_start(struct chaosd *daemon, struct chaos_error *error);
/* Start or stop listening for news of a XenStore guest. It does not wait. */
void xenstore_notices_follow(const struct record_facts *guest, bool on);
/* After the first it calls no other part. */
void xenstore_notices_stop(void);
void xenstore_notices_close(void);

/* mirror.c: the names of noxs guests in XenStore */
int mirror_start(struct chaos_host *host, struct chaos_error *error);
/* A guest has come, changed or gone. It does not wait, and wakes no thread. */
void mirror_note(const struct record_facts *guest, bool exists);
/* Once nothing else calls mirror_note(). */
void mirror_stop(void);

/* pv_helper.c: restoring a PV guest in another process */
#define PV_HELPER_ARGUMENT "--restore-pv"
void pv_helper_run(int fd, struct pv_job *job);
int pv_helper_main(void);

/* script.c: running a hotplug script in another process */
int script_main(void);

/* reaper.c */
int reaper_start(struct chaosd *daemon, struct chaos_error *error);
/* Have a look taken at a guest that may have got ready or ended. */
void reaper_submit(const char *token, enum chaos_store store);
void reaper_stop(void);

/* release.c */
int release_start(struct chaos_host *host, struct chaos_error *error);
/* Returns false if the caller must do it. */
bool release_later(const char *key);
void release_stop(void);

/* server.c */
int server_start(struct chaosd *daemon, struct chaos_error *error);
/* Refuse new clients, and finish with those that have connected. */
void server_stop(void);

/* requests.c */
void request_serve(struct chaosd *daemon, int client);

/* templates.c */
int templates_start_sweeping(struct chaos_host *host, struct chaos_error *error);
/* For a new template, or a guest that shares memory. */
void templates_sweep_later(void);
void templates_stop_sweeping(void);

#endif
