/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * libchaos: create and manage Xen guests.
 *
 * A function that can fail returns NULL or -1 and fills in its last argument,
 * which may be NULL. Nothing here exits, prints, forks or handles signals.
 * Threads may share every handle but a log. Each _free and _close takes NULL.
 */
#ifndef CHAOS_H
#define CHAOS_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/* Errors */

/* Later releases may add codes. */
enum chaos_error_code {
	CHAOS_ERROR_SYSTEM = 1, /* Xen or Linux refused a step */
	CHAOS_ERROR_INVALID, /* a bad config, kernel or argument */
	CHAOS_ERROR_UNSUPPORTED, /* valid for xl, but chaos cannot do it */
	CHAOS_ERROR_NOT_FOUND, /* no such guest, pool, file or bridge */
	CHAOS_ERROR_EXISTS, /* the name, UUID, vifname or disk is in use */
	CHAOS_ERROR_NO_MEMORY, /* in Xen or in this process */
	CHAOS_ERROR_UNAVAILABLE, /* the host lacks Xen, noxs, a daemon or permission */
	CHAOS_ERROR_TIMEOUT,
	CHAOS_ERROR_ENDED, /* the guest ended first */
};

struct chaos_error {
	enum chaos_error_code code;
	char message[1020]; /* one line of UTF-8 with no control characters */
};

/* Configs */

/* A resolved guest config, which never changes. Making one needs no Xen. */
struct chaos_config;

/*
 * Read an xl.cfg file. `overrides` is NULL or a NULL-terminated list of
 * "key=value" settings, which win over the file. Free with chaos_config_free().
 */
struct chaos_config *chaos_config_load(const char *path, const char *const *overrides,
				       struct chaos_error *error);

/* The same for text in memory. `origin` stands for the file's name in messages. */
struct chaos_config *chaos_config_parse(const char *text, const char *origin,
					const char *const *overrides, struct chaos_error *error);

void chaos_config_free(struct chaos_config *config);

/* Each field is a string unless it says otherwise. Later releases may add fields at the end. */
enum chaos_config_field {
	CHAOS_CONFIG_NAME,
	CHAOS_CONFIG_UUID,
	CHAOS_CONFIG_TYPE, /* "pv" or "pvh" */
	CHAOS_CONFIG_STORE, /* "auto", "noxs" or "xenstore" */
	CHAOS_CONFIG_KERNEL,
	CHAOS_CONFIG_RAMDISK,
	CHAOS_CONFIG_CMDLINE, /* made from cmdline, root and extra */
	CHAOS_CONFIG_MEMORY_MIB, /* a number */
	CHAOS_CONFIG_MAXMEM_MIB, /* a number */
	CHAOS_CONFIG_VCPUS, /* a number */
	CHAOS_CONFIG_MAXVCPUS, /* a number */
	CHAOS_CONFIG_ON_POWEROFF, /* an action, such as "destroy" */
	CHAOS_CONFIG_ON_REBOOT,
	CHAOS_CONFIG_ON_CRASH,
	CHAOS_CONFIG_ON_WATCHDOG,
	CHAOS_CONFIG_VIF_COUNT, /* a number */
	CHAOS_CONFIG_VIF_MAC,
	CHAOS_CONFIG_VIF_BRIDGE,
	CHAOS_CONFIG_VIF_IP,
	CHAOS_CONFIG_VIF_VIFNAME,
	CHAOS_CONFIG_VIF_SCRIPT, /* such as "vif-bridge" */
	CHAOS_CONFIG_VIF_RATE,
	CHAOS_CONFIG_VIF_MTU, /* a number */
	CHAOS_CONFIG_DISK_COUNT, /* a number */
	CHAOS_CONFIG_DISK_TARGET,
	CHAOS_CONFIG_DISK_VDEV,
	CHAOS_CONFIG_DISK_ACCESS, /* "rw" or "ro" */
	CHAOS_CONFIG_DISK_DEVTYPE, /* "disk" or "cdrom" */
};

/*
 * `index` picks a vif or a disk, from 0, and is 0 for every other field. The
 * result is NULL or 0 for a field that was not given and has no default, is of
 * the other kind or is unknown, and for an index out of range. Strings are
 * UTF-8 and belong to the config.
 */
const char *chaos_config_string(const struct chaos_config *config, enum chaos_config_field field,
				uint32_t index);
uint64_t chaos_config_number(const struct chaos_config *config, enum chaos_config_field field,
			     uint32_t index);

/*
 * The lowest host CPU, from `from` on, that this vCPU is pinned to, or -1 if
 * there is none. So -1 from 0 means that the vCPU may use every CPU.
 */
int chaos_config_next_cpu(const struct chaos_config *config, uint32_t vcpu, uint32_t from);

/* Hosts */

/* This machine's hypervisor. */
struct chaos_host;

/*
 * Needs root in Dom0. It also clears up after any operation whose process was
 * killed. Free every handle that came from the host before you close it.
 */
struct chaos_host *chaos_host_open(struct chaos_error *error);
void chaos_host_close(struct chaos_host *host);

/* Guests */

/*
 * A guest as it was when the handle was made. The handle never comes to mean
 * another guest, even one with the same name, UUID or id. Acting on it reaches
 * the guest after a restart too; waiting is for the run that it was made in.
 */
struct chaos_guest;

/* Later releases may add values to this and to enum chaos_shell. */
enum chaos_state {
	CHAOS_STATE_RUNNING,
	CHAOS_STATE_BLOCKED, /* idle, or waiting for a CPU */
	CHAOS_STATE_PAUSED,
	CHAOS_STATE_SHUTDOWN,
	CHAOS_STATE_CRASHED,
};

/* What a guest was made from. */
enum chaos_shell {
	CHAOS_SHELL_NONE, /* built cold */
	CHAOS_SHELL_FLAVOUR, /* a pooled domain with its vCPUs and memory */
	CHAOS_SHELL_IMAGE, /* a pooled domain that also held the kernel and the back ends */
};

#define CHAOS_CREATE_PAUSED (1U << 0)
/* Refuse a kernel that cannot report ready, and do not restart a guest that never has. */
#define CHAOS_CREATE_NEEDS_READY (1U << 1)

/*
 * Start a guest: through chaosd and its pool if that is running, and in this
 * process if not. A failure leaves nothing behind. Free with chaos_guest_free().
 */
struct chaos_guest *chaos_guest_create(struct chaos_host *host, const struct chaos_config *config,
				       unsigned int flags, struct chaos_error *error);

/* Look a guest up by its name or its decimal id. Free with chaos_guest_free(). */
struct chaos_guest *chaos_guest_find(struct chaos_host *host, const char *name_or_id,
				     struct chaos_error *error);

/*
 * Every domain but the pool's shells, by rising id and so with Domain-0 first.
 * The array ends with NULL. Free it and its guests with chaos_guest_list_free().
 */
struct chaos_guest **chaos_guest_list(struct chaos_host *host, struct chaos_error *error);
void chaos_guest_list_free(struct chaos_guest **guests);

/* Free the handle. The guest runs on. */
void chaos_guest_free(struct chaos_guest *guest);

/* Strings belong to the handle. The name is NULL for a guest of another toolstack. */
const char *chaos_guest_name(const struct chaos_guest *guest);
const char *chaos_guest_uuid(const struct chaos_guest *guest);
uint32_t chaos_guest_id(const struct chaos_guest *guest);
enum chaos_state chaos_guest_state(const struct chaos_guest *guest);
enum chaos_shell chaos_guest_shell(const struct chaos_guest *guest);
uint64_t chaos_guest_memory_kib(const struct chaos_guest *guest);
uint32_t chaos_guest_vcpus(const struct chaos_guest *guest);
uint64_t chaos_guest_cpu_ns(const struct chaos_guest *guest);

/* Pausing a paused guest, or unpausing a running one, does nothing. */
int chaos_guest_pause(const struct chaos_guest *guest, struct chaos_error *error);
int chaos_guest_unpause(const struct chaos_guest *guest, struct chaos_error *error);

/* Ask the guest to power off, and return at once. */
int chaos_guest_shutdown(const struct chaos_guest *guest, struct chaos_error *error);

/* End the guest now. On return its name is free and its devices are gone. */
int chaos_guest_destroy(const struct chaos_guest *guest, struct chaos_error *error);

/*
 * Wait until the guest has reported ready, even if it has ended since. A
 * negative timeout means no limit.
 */
int chaos_guest_wait_ready(const struct chaos_guest *guest, int timeout_ms,
			   struct chaos_error *error);

/* Wait until the guest has ended and, if its config says "destroy", is gone. */
int chaos_guest_wait_ended(const struct chaos_guest *guest, int timeout_ms,
			   struct chaos_error *error);

/* Console logs */

struct chaos_log;

/* Make chaos_log_read() wait for more until the guest ends. */
#define CHAOS_LOG_FOLLOW (1U << 0)

/* Open a guest's console output. One that has ended is found by its name. */
struct chaos_log *chaos_log_open(struct chaos_host *host, const char *name_or_id,
				 unsigned int flags, struct chaos_error *error);

/* Return the number of bytes read, or 0 at the end. The bytes are the guest's: trust none. */
ssize_t chaos_log_read(struct chaos_log *log, void *buffer, size_t size, struct chaos_error *error);
void chaos_log_close(struct chaos_log *log);

/* Pools. These need chaosd. */

struct chaos_pool;

/*
 * Keep `count` shells ready for configs like this one, and return when they
 * are. With a kernel in the config they are image shells, and without one
 * flavour shells. Adding a pool again changes its count.
 */
int chaos_pool_add(struct chaos_host *host, const struct chaos_config *config, uint32_t count,
		   struct chaos_error *error);

/* Stop keeping that pool, and return when its shells are gone. */
int chaos_pool_remove(struct chaos_host *host, const struct chaos_config *config,
		      struct chaos_error *error);

/* The array ends with NULL. Free it and its pools with chaos_pool_list_free(). */
struct chaos_pool **chaos_pool_list(struct chaos_host *host, struct chaos_error *error);
void chaos_pool_list_free(struct chaos_pool **pools);

/* These belong to the pool. The failure says why it cannot be refilled, or is NULL. */
const struct chaos_config *chaos_pool_config(const struct chaos_pool *pool);
const char *chaos_pool_failure(const struct chaos_pool *pool);
uint32_t chaos_pool_target(const struct chaos_pool *pool);
uint32_t chaos_pool_ready(const struct chaos_pool *pool);
/* How many guests were made from its shells. */
uint64_t chaos_pool_hits(const struct chaos_pool *pool);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif /* CHAOS_H */
