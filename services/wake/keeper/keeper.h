/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * The process that runs the guests. Its main thread hears of demand (keeper.c, demand.c). Each
 * service that is not asleep has a thread, which takes it through one life (life.c).
 */
#ifndef WAKE_KEEPER_H
#define WAKE_KEEPER_H

#include <net/if.h>

#include "../catalog.h"
#include "../link.h"
#include "../options.h"
#include "workers.h"

#define STANDINS_MAX 8

enum phase {
	PHASE_AWAY, /* asleep, or on its way there: frames that would start it are held */
	PHASE_STARTING, /* it may run already, but its vif is not known: all frames are held */
	PHASE_BOOTING, /* frames are held, but for answers */
	PHASE_RESUMING, /* frames are held, though the guest is there */
	PHASE_UP, /* frames that still come here are passed on at once */
};

struct service {
	struct keeper *keeper;
	const struct listing *entry;
	struct chaos_standin *standins[STANDINS_MAX + 1]; /* ends with NULL */
	struct job job; /* one life */

	/* The rest is under the keeper's lock. */
	pthread_cond_t changed;
	enum phase phase;
	unsigned int vif; /* an interface's index, or 0 */
	bool has_thread;
	bool is_admitted; /* its new thread may start a guest */
	bool has_guest; /* it counts towards the limit */
	bool has_moved; /* its guest has migrated to another host */
	bool is_wanted; /* since its thread last looked */
	bool is_asked; /* a query waits for its verdict */
	bool may_have_changed; /* somebody else may have started or ended its guest */
	int64_t not_before_ms; /* after a failure */

	STAILQ_HEAD(, held_frame) held;
	size_t held_count, held_bytes;
	uint16_t held_port; /* of the latest SYN among them, or 0 */
};

struct keeper {
	const struct options *options;
	const struct catalog *catalog;
	struct board *board;
	int front; /* a socket */

	struct chaos_host *host;
	struct service *services;
	struct chaos_events *events;
	int packets; /* a socket for sending to vifs */
	struct workers workers;

	pthread_mutex_t lock;
	bool is_stopping;
	uint32_t guests;
	size_t held_bytes;
	int64_t spent_until_us; /* each start moves this on, and it may be a second ahead */
	int64_t next_complaint_ms;
};

/* keeper.c: fill in the first four fields and zero the rest. */
int keeper_run(struct keeper *keeper);

/* demand.c. All need the lock. */
void demand_take_note(struct service *service, const struct note *note, const void *frame,
		      size_t size);
/* The guest is wanted. If it cannot be started, all who wait for it are refused. */
void demand_guest(struct service *service);
/* Have a look taken at whether it has a guest. */
void demand_look(struct service *service);
void demand_answer_queries(struct service *service, bool has_started);
void demand_refuse(struct service *service);
void demand_count_guest(struct service *service, bool has_guest);

/* held.c. All need the lock. */
/* Pass it to the vif if the phase allows that, and otherwise hold it. */
void held_offer(struct service *service, const struct note *note, const void *frame, size_t size);
/* Pass on, in order, those that the phase now allows. */
void held_deliver(struct service *service);
void held_drop(struct service *service);

/* moved.c. All need the lock. */
void moved_away(struct service *service);
/* It has a guest here again. */
void moved_back(struct service *service);
/* Find out what the last keeper knew. */
void moved_recall(struct service *service);
/* With no guest here: divert its traffic, unless it has moved. */
int moved_steer(struct service *service);

/* life.c: a service's thread. */
void life_run(struct job *job);

#define WITH_LOCK(keeper, statement)                   \
	do {                                           \
		pthread_mutex_lock(&(keeper)->lock);   \
		statement;                             \
		pthread_mutex_unlock(&(keeper)->lock); \
	} while (0)

/* How a service's traffic is led. Any thread may call these, and -1 comes after a message. */
struct steering {
	/* It goes when its descriptor is closed. */
	int (*add_tap)(struct tap *tap);
	/* To the tap, whatever the guest sends meanwhile. */
	int (*divert)(const struct listing *entry);
	/* To the vif with this index. False if that cannot be done, as when the vif has gone. */
	bool (*restore)(const struct listing *entry, unsigned int vif);
	/* Undo a diversion, for a guest that is elsewhere. */
	void (*forget)(const struct listing *entry);
};

extern const struct steering bridge_steering, route_steering;

static inline const struct steering *steering_of(const struct tap *tap)
{
	return tap->bridge ? &bridge_steering : &route_steering;
}

/* bridge.c */
/* Make a tap that is down, with a vif's MAC address. */
int tap_open(struct tap *tap);
/* If its bridge has been made again, join that. Returns whether it did. */
bool bridge_regain_tap(const struct tap *tap);

/* vif.c */
struct vif {
	char name[IF_NAMESIZE];
	unsigned int index; /* 0 if there is no such interface */
};

struct vif vif_find(const struct listing *entry, const struct chaos_guest *guest);

/* Both are 0 once it has gone. */
bool vif_is_forwarding(const struct listing *entry, const struct vif *vif);
uint64_t vif_frames_from_guest(const struct vif *vif);

enum probe {
	PROBE_IMPOSSIBLE, /* Dom0 has no address on the bridge */
	PROBE_SILENT,
	PROBE_CLOSED,
	PROBE_OPEN,
};

/* Connect to the guest's TCP port, in a way that the front lets pass. */
enum probe vif_probe(const struct listing *entry, const struct vif *vif, uint16_t port,
		     int timeout_ms);

/* guest.c: this blocks, and needs no lock. */
const char *guest_save_path(const struct service *service, char path[PATH_MAX]);
bool guest_has_ended(const struct chaos_guest *guest);

/*
 * Get it running, from `found` if that is not NULL, which is freed or returned. `*is_booting`
 * is false for one that goes on where it stopped. NULL after a message.
 */
struct chaos_guest *guest_start(const struct service *service, struct chaos_guest *found,
				bool *is_booting);

/* readiness.c */
/* False, after a message, if it ended first. It gives up waiting after --boot. */
bool readiness_await(struct service *service, const struct chaos_guest *guest,
		     const struct vif *vif, bool is_booting);

/* sleep.c: this blocks, and needs no lock. */
/* Returns the enum sleep_action that it took, or -1 after a message, and then the guest runs on. */
int sleep_guest(const struct service *service, const struct chaos_guest *guest);

/* metrics.c */
/* Replace the file, unless nothing has changed. Only the first of a run of failures is reported. */
int metrics_write(const char *path, const struct board *board, uint32_t guests);

#endif
