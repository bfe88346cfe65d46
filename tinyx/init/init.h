/* SPDX-License-Identifier: BSD-2-Clause */
/* The first process of a tinyx guest. */
#ifndef TINYX_INIT_H
#define TINYX_INIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* tinyx/initramfs.py and application.py know these too. */
#define OWN_FOLDER "/.tinyx"
#define BUSYBOX OWN_FOLDER "/busybox"
#define DHCP_CLIENT OWN_FOLDER "/udhcpc" /* BusyBox goes by the last part */
#define NOXS_FOLDER "/sys/hypervisor/noxs"
#define COPY_FOLDER NOXS_FOLDER "/copy"
#define FORK_FOLDER NOXS_FOLDER "/fork"
#define FORK_SIGNAL SIGPWR
#define INTERFACE "eth0"
#define MAX_WORDS 1024
#define MAX_GROUPS 64

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define US_PER_SECOND 1000000L
#define FOREVER (-1)
#define STOP_SECONDS 10 /* from the signal to stop until the kill */
#define OUT_OF_MEMORY "too little memory: the kernel killed the application (raise \"memory\")"
#define SILENCE_US (US_PER_SECOND / 2) /* the log names a wait that takes longer */

enum readiness {
	READY_AUTO,
	READY_LISTEN,
	READY_START
};

struct settings {
	char *argv[MAX_WORDS + 1]; /* empty if there is no application */
	char *env[MAX_WORDS + 1];
	gid_t groups[MAX_GROUPS];
	size_t group_count;
	uid_t uid;
	gid_t gid;
	const char *workdir;
	char *hostname, *ip, *gateway, *ip6, *gateway6, *dns; /* allocated, or NULL if not given */
	char *run_command, *copy_command, *ready_word; /* the same */
	enum readiness ready;
	unsigned int port; /* with READY_LISTEN; 0 for any */
	int stop_signal;
	bool is_container;
	pid_t container; /* the process that watches over it, once there is one */
};

/* system.c */
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);
/* Say something, and power off. A child exits instead, after a byte to `die_notifies`. */
__attribute__((format(printf, 1, 2), noreturn)) void die(const char *format, ...);
extern int die_notifies;
int64_t now_us(void);
/* Read what fits, and end it with NUL. Returns the length, or -1. */
ssize_t read_file(const char *path, char *buffer, size_t size);
bool write_file(const char *path, const char *text);
bool parse_number(const char *text, unsigned long most, unsigned long *number);
/* As mkdir -p of all but the last part. */
void make_parents(const char *path);
void mount_file_systems(void);
void load_modules(void);
/* Unmount the disks. `how` is RB_POWER_OFF or RB_AUTOBOOT. */
__attribute__((noreturn)) void stop_machine(int how);

/* idle.c */
void idle_quieten(void);

/* power.c */
void power_take_signals(void);
/* Returns a signal's number, or -1 once the time is up. It obeys one that asks for an end. */
int power_await_signal(const struct settings *settings, int64_t timeout_us);
/* Whether the kernel has said, since the last call, that this is a new child of a fork. */
bool power_take_fork(void);
/* Stop the application, and then the machine. */
__attribute__((noreturn)) void power_shut_down(const struct settings *settings, int how);

/* child.c */
struct child {
	const char *path;
	const char *const *argv;
	char *const *env;
	const char *awaited; /* completes "waiting for" */
};

/* In a child: take a session of its own, and the signals that init blocks. */
void child_detach(void);
void child_set_limits(void);
/* Returns the wait status. */
int child_run(const struct child *child, const struct settings *settings);
/* Run a program as root, and power off if it fails. */
void child_run_hook(const struct settings *settings, const char *name, const char *const *argv);

/* identity.c: take the host name, and make the keys that no two guests may share. */
void identity_take(const struct settings *settings);

/* capabilities.c */
void capabilities_restore(void);
__attribute__((noreturn)) void capabilities_run_ping(const char *name, char **argv);

/* words.c: cut the next word out of the line. As for the kernel, double quotes hold blanks. */
char *words_next(char **line, bool *is_misquoted);
/* Whether a word is KEY=VALUE with this key. */
bool has_key(char *word, const char *key, char **value);

/* settings.c: the image's settings, then the kernel's command line. */
void settings_load(struct settings *settings);
/* Then, in each copy or child, its name and its own words. */
void settings_load_copy(struct settings *settings, const char *name_path, const char *words_path);

/* copy.c */
bool copy_is_due(void);
/* Have the guest baked. This returns in each copy. */
void copy_become(struct settings *settings);
/* Let the guest be forked from now on. */
void copy_offer_forks(void);
/* In a new child, do what a copy does. */
void copy_become_child(struct settings *settings);
/* Let the application go on, which in a copy or a child waits for the hooks. */
void copy_release(void);

/* network.c */
void network_start(const struct settings *settings);
void network_stop(const struct settings *settings);
/* In a new child, whose links the kernel has taken down. */
void network_disown(const struct settings *settings);
void network_announce(void);

/* network6.c. The first comes before the interface is up. */
void network6_prepare(const struct settings *settings);
void network6_start(const struct settings *settings);
int network_dhcp_event(const char *event);

/* lease.c */
void lease_take(const struct settings *settings);
/* After a SIGIO. */
void lease_check(void);

/* application.c */
pid_t application_start(const struct settings *settings);
/* Signal each of its processes, and say whether there are any. */
bool application_signal(int number);
void application_signal_dhcp(int number);
void application_report(pid_t pid, int status);
/* Tell the host. `status` is as in NOXS_FRAME_EXIT. */
void application_note_exit(uint32_t status);

/* agent.c */
void agent_offer(void);
/* Serve the calls that have come. */
void agent_check(const struct settings *settings);
/* In a child that is not to hold the next call up. */
void agent_forget(void);

/* container.c. The first comes before the bake, and the second in each copy. */
void container_prepare(void);
pid_t container_start(const struct settings *settings);
bool container_has_started(void);
/* After what may have been a restore or a fork. */
void container_mend_shares(void);

/* readiness.c */
enum listener {
	LISTENER_NONE,
	LISTENER_LOOPBACK,
	LISTENER_OPEN
};

struct ready_wait {
	int64_t started_us, busy_us;
	bool has_spoken;
	enum listener spoken_of;
};

/* Returns 0 if the guest is ready, or else the microseconds until the next look. */
int64_t readiness_check(const struct settings *settings, struct ready_wait *wait);
/* Return once the guest is idle, or has had time to be. */
void readiness_await_idle(void);
void readiness_report(const struct settings *settings);

#endif
