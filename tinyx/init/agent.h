/* SPDX-License-Identifier: BSD-2-Clause */
/* The agent: a process for each command that the host asks for, which relays its streams. */
#ifndef TINYX_AGENT_H
#define TINYX_AGENT_H

#include "init.h"
#include "noxs_agent.h"

#define CONTAINER_ROOT OWN_FOLDER "/root"
#define MAX_VOLUMES 32

/* Docker's exit statuses. */
#define CANNOT_START 125
#define CANNOT_RUN 126
#define NOT_FOUND 127

/* A list that ends with NULL once it has an item. It borrows its strings. */
struct words {
	char **items;
	size_t count;
};

enum volume_kind {
	VOLUME_DISK,
	VOLUME_SHARE,
	VOLUME_OWN, /* the container's own directory, which a volume above it would hide */
};

struct volume {
	const char *source; /* a disk's name, or a shared directory's tag */
	const char *path;
	enum volume_kind kind;
	bool is_writable;
};

/* What to run, and how. Zero it to start. */
struct command {
	struct words entrypoint, arguments, env;
	const char *user; /* as Docker takes it, or NULL for the application's */
	const char *workdir;
	const char *layer; /* the disk that has what it wrote in earlier runs, or NULL */
	const char *old_layer; /* the disk of an ended container, whose files are to be shown */
	int stop_signal;
	struct volume volumes[MAX_VOLUMES];
	size_t volume_count;
	unsigned long memory_mib;
	uint32_t window; /* as in NOXS_FRAME_RESIZE */
	bool is_awaited; /* a container's, which starts only once the host has called */
	bool has_input, has_terminal;
	bool is_detached; /* its streams are the console's */
	bool is_bound; /* it is killed when the host hangs up */
	bool is_tool; /* a command of the agent's own BusyBox */
	bool keeps_layer; /* the host does, so that must be written out */
	bool is_flush, is_last_flush; /* no command, but a request to write out the volumes */
};

/* A command that has started. With a terminal, `input` and `output` are both its master. */
struct process {
	pid_t pid;
	int pidfd, input, output, error; /* the last three may be -1 */
	int status; /* CANNOT_START and so on if it has not started, and then `why` says why */
	char why[512];
};

/* Where a command runs. */
struct place {
	const struct settings *settings;
	/* In the new process. It returns, or fails with process_give_up(). NULL for right here. */
	void (*enter)(const struct command *command);
	int clone_flags;
};

/* command.c */
void words_add(struct words *words, char *word);
/* Add records to a command, whose earlier ones they override. It borrows the text. */
void command_take(struct command *command, char *text, size_t size);
void command_take_file(struct command *command, const char *path);
/* A variable of its environment is set, in place of any earlier one or unless there is one. */
void command_set(struct command *command, char *variable, bool overrides);

/* user.c. In the new process, inside its root. */
struct account {
	uid_t uid;
	gid_t gid;
	gid_t groups[MAX_GROUPS];
	size_t group_count;
	char *home;
};

void user_find(struct account *account, const char *user);

/* process.c */
/* Returns whether it has started. */
bool process_start(struct process *process, struct command *command, const struct place *place);
__attribute__((format(printf, 2, 3), noreturn)) void process_give_up(int status, const char *format,
								     ...);
void process_resize(const struct process *process, uint32_t window);
/* Returns false if the process is the first of its namespace, and Linux would drop the signal. */
bool process_heeds(pid_t pid, int number);

/* relay.c */
struct session {
	int link; /* or -1 */
	struct noxs_inbox *inbox;
	struct command command;
	struct process process;
	bool is_main;
};

/* Add the host's first frame to the command. False if there is none. */
bool relay_take_start(struct session *session, int timeout_ms);
void relay_send(const struct session *session, uint32_t type, uint32_t value, const char *text);
/* Until the process has ended. Returns its status, perhaps with NOXS_EXIT_OOM. */
uint32_t relay_run(struct session *session);

/* agent.c. Wait for a call, but not in this function. Returns a descriptor, or -1. */
int agent_await_call(const char *name);

/* container.c */
/* For one more command in the container: its defaults and its place. */
bool container_admit(struct session *session, struct place *place);
/* Carry out such a request. It is a process's whole job. */
void container_flush(const struct command *request);
/* Become a process of the container's mount namespace. */
bool container_enter_mounts(void);

/* root.c: the image under its layer, and what else a container finds there. */
void root_mount(struct command *command);
/* Write to this disk, in place of the layer that it was baked with. */
bool root_take_layer(const char *disk);
/* From now on, what is synced reaches the host's disk. */
bool root_heed_flushes(void);
/* A frozen layer is clean, and takes no more writes. */
void root_flush(bool freezes);
bool root_mount_disk(const char *disk, const char *path, unsigned long flags);
/* Cover it with the files of an ended container, read-only. */
bool root_show_old(const char *disk);
/* In the container's first process. */
void root_enter(void);

/* volumes.c. Each is first opened outside the container, and then placed inside. */
int volume_open(const struct volume *volume);
bool volume_place(const struct volume *volume, int mount);
/* Inside. After the last flush, a disk is clean and takes no more writes. */
void volume_flush(const struct volume *volume, bool is_last);
/* Mount again the shared directories whose servers have gone. It is a process's whole job. */
void volumes_mend(const struct command *command);

#endif
