/* SPDX-License-Identifier: BSD-2-Clause */
/* A command that a guest's agent runs. */
#ifndef API_PROCESS_H
#define API_PROCESS_H

#include "api/guest.h"
#include "format/records.h"
#include "format/relay.h"

struct chaos_process {
	struct chaos_guest guest;
	struct relay relay;
	/* For a container's own command: what to do once that has ended. Or NULL. */
	int (*finish)(struct chaos_process *process, struct chaos_error *error);
	void (*abandon)(struct chaos_process *process); /* and if nobody waits for that */
	bool goes_unseen; /* nothing that its guest holds can be wanted by another */
	pid_t owner;
	bool is_finished;
	struct chaos_exit exit;
};

DEFINE_CLEANUP(process_free_at, struct chaos_process, chaos_process_free)
#define cleanup_process cleanup(process_free_at)

struct chaos_process *process_new(const int streams[3], struct chaos_error *error);
/* Call the guest's agent by this name, send it the records, and wait for the command to start. */
int process_start(struct chaos_process *process, const char *name, struct output *records,
		  bool has_terminal, struct chaos_error *error);

/* run.c. A guest with this config, in which these records replace the command. */
struct chaos_process *run_with(struct chaos_host *host, const struct chaos_config *config,
			       const int streams[3], const struct output *records,
			       struct chaos_error *error);
/*
 * old_layer.c. A guest that shows the files of an ended container, and goes when this is freed.
 * It refuses a path in a volume.
 */
struct chaos_process *old_layer_show(const struct chaos_guest *ended, const char *path,
				     struct chaos_error *error);

/* exec.c. As chaos_guest_exec(), for a command of the agent's own BusyBox, as root. */
struct chaos_process *exec_tool(const struct chaos_guest *guest, const char *const *arguments,
				const int streams[3], struct chaos_error *error);

#endif
