/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * What chaos knows of a domain that Xen does not: one file, with hard links.
 *
 *   domains/TOKEN      from before the domain exists until it is gone, or in FOLDER_DYING
 *   names/NAME         once it is a guest. Making this link is what claims the name
 *   uuids/UUID         the same for its UUID
 *   shells/TOKEN       while it waits in chaosd's pool
 *   templates/KEY      while it is a baked image's template
 *   pending/TOKEN      while it is being made or destroyed
 *   restarting/TOKEN   from before its domain goes until another has taken its place
 *   retained/TOKEN     once it has ended and only its name and its status are to stay
 *   pending/TOKEN.suspend   while a process keeps it from running
 *
 * The token is the random UUID that the domain is created with, so a domain can
 * be found even if its id was never written down. Whoever changes a domain holds
 * the flock on its record. A pending record that is not locked has lost its
 * process, and the cure is the same at every step: destroy the domain. A lease
 * (state/lease.h) counts as a lock here.
 */
#ifndef STATE_RECORD_H
#define STATE_RECORD_H

#include "config/config.h"
#include "state/folders.h"

#define RECORD_MAGIC 0x31636863 /* "chc1" */
/* The longest wait for a record's lock, or for another's lease to end. */
#define RECORD_PATIENCE_MS 60000
/* Byte-range locks from here on are leases. The console's lock has the bytes before. */
#define RECORD_LEASE_BYTES 1024

/* A template has the state of its vCPUs from here on. */
#define RECORD_STATE_OFFSET (1024L * 1024)

/* What has been announced, or done once, for a guest. */
#define NOTED_READY (1U << 0)
#define NOTED_ENDED (1U << 1)
#define NOTED_DUMPED (1U << 2)
#define NOTED_RETIRED (1U << 5) /* it has ended, is no longer shown, and chaosd destroys it */
/* What its creator asked for. */
#define NOTED_NO_LOG (1U << 3)
#define NOTED_NEW_LOG (1U << 4) /* see logfile_begin() */

enum {
	RETAINING = 1, /* its domain and its devices are being let go */
	RETAINED
};

/* The start of the file. A guest's config follows as text. Records outlive an upgrade. */
struct record_facts {
	uint32_t magic;
	uint32_t config_offset; /* so that later releases can add fields */
	uint32_t domid; /* 0 until it is known */
	uint32_t console_port;
	uint64_t console_gfn;
	int64_t started_ms; /* on the monotonic clock; 0 until the guest may have run */
	int64_t ended_ms; /* when its end was first seen, or 0 */
	uint64_t deferred_identity; /* these two are for device/deferred.c */
	uint32_t deferred_disks;
	uint32_t restarts; /* in quick succession, before this start */
	uint32_t store_port; /* 0 under noxs */
	uint32_t kept_domid; /* of the run that rename-restart kept, or 0 */
	uint8_t shell; /* enum chaos_shell */
	uint8_t store; /* enum chaos_store; foreign until it has one */
	uint8_t speaks_noxs;
	uint8_t needs_ready; /* so that it is not restarted unless it has been */
	uint8_t is_kept;
	uint8_t was_restored;
	uint8_t is_from_peer; /* so that a restart opens its files as warily as its arrival did */
	uint8_t noted;
	uint8_t phase; /* enum chaos_phase. Change it with phase_enter() */
	uint8_t on[CONFIG_EVENTS]; /* enum config_action */
	char token[UUID_SIZE];
	char uuid[UUID_SIZE];
	char predecessor[UUID_SIZE]; /* the token of the run that it took over from, or empty */
	char lineage[UUID_SIZE]; /* chosen by the creator, and the same after a restart */
	char name[CONFIG_NAME_MAX + 1]; /* empty for a shell */
	char spare_name[CONFIG_NAME_MAX + 1]; /* which a rename may have left linked */
	uint8_t is_owed_resume; /* it was asked to suspend, and may yet obey */
	uint32_t lease; /* the number of the latest, or 0 */
	uint32_t config_serial; /* counts the changes to the config */
	uint8_t max_queues; /* see device/queues.c */
	uint8_t has_network; /* it has been given a vif on a managed one */
	uint8_t has_scripts; /* or once had. See device/script.h */
	uint8_t has_update; /* see record_save_update() */
	uint8_t has_limits; /* on a disk, or once had */
	uint8_t is_adopting; /* see guest/adoption.h */
	uint32_t monitor_pid; /* these two are for guest/xl_monitor.c */
	uint64_t monitor_start;
	uint32_t shared_pages; /* when it was last given a reserve */
	uint8_t shares; /* it may have a reserve. See guest/sharing.h */
	char lender[UUID_SIZE]; /* the token of the guest whose snapshot it holds for a fork */
	char template_key[CONFIG_NAME_MAX + 1]; /* or empty */
	uint8_t is_container;
	uint8_t is_retained; /* 0, RETAINING or RETAINED */
	uint8_t exit_cause, exit_status; /* as in struct chaos_exit */
	uint32_t timeout_s; /* from its start until it is stopped, or 0 */
	uint8_t has_volumes; /* as a container */
	int64_t timed_from_ms; /* the start of an earlier run whose timeout goes on, or 0 */
	uint8_t has_layer_folder; /* see state/layer_folder.h */
};

struct record {
	int run; /* borrowed */
	int fd;
	bool is_locked;
	bool has_lease;
	struct record_facts facts;
};

enum record_lock {
	RECORD_PEEK, /* take no lock */
	RECORD_TRY, /* fail with EWOULDBLOCK if another holds the lock or a lease */
	RECORD_WAIT, /* wait for both, and fail with ETIMEDOUT after RECORD_PATIENCE_MS */
	RECORD_SEIZE, /* wait only for the lock. The caller must respect or revoke a lease */
};

/* These return -1 and set errno. */

/* Make a record that is locked and pending. */
int record_create(struct record *record, int run);
/* If the record is erased while this waits for its lock, the key is looked up again. */
int record_open(struct record *record, int run, const char *folder, const char *key,
		enum record_lock lock);
void record_close(struct record *record);

/* For a record that starts as RECORD_CLOSED. */
#define cleanup_record cleanup(record_close)
#define RECORD_CLOSED { .fd = -1 }
/* For state/lease.c. The wait is that of RECORD_SEIZE. */
int record_lock(struct record *record);
void record_unlock(struct record *record);

/* Read the facts again. They are never half of one write and half of another. */
int record_load(struct record *record);
int record_read_facts(const struct record *record, struct record_facts *facts);
/* Whether facts that came from elsewhere have a known phase, and an end to each string. */
bool record_facts_are_sound(const struct record_facts *facts);
/* Write the facts and, unless it is NULL, the config's text: both or neither. */
int record_save(struct record *record, const char *config);
/* The caller frees the text. NULL on failure. */
char *record_read_config(const struct record *record);
/* The same two for the config that a restart is to use instead. They need the lock. */
int record_save_update(struct record *record, const char *config);
char *record_read_update(const struct record *record);

/* EEXIST if the key is taken. */
int record_link(const struct record *record, const char *folder, const char *key);
/* Take a key over from the record that has it, in one step. */
int record_take_over(const struct record *record, const char *folder, const char *key);
bool record_has_link(const struct record *record, const char *folder, const char *key);
/* Move the link under the token from one folder to another. */
int record_move(const struct record *record, const char *from, const char *to);
/* Mark the start and the end of a change. */
int record_begin(const struct record *record);
int record_commit(const struct record *record);
bool record_is_pending(const struct record *record);
/* The same for a suspend, whose cure is to let the guest run. It must have been leased. */
int record_begin_suspend(const struct record *record);
int record_end_suspend(const struct record *record);
bool record_is_suspending(const struct record *record);
/* Remove a link, unless it is another record's. */
int record_unlink(const struct record *record, const char *folder, const char *key);
/* Remove every link to it, and its layer's folder. */
int record_erase(const struct record *record);

#endif
