/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * libchaos: create and manage Xen guests.
 *
 * These hold for every function, unless its comment says otherwise:
 *
 * - One that can fail returns NULL or -1 and fills in its last argument, which may be NULL.
 *   An int is 0 after a success. "Errors:" lists the codes that a caller may want to tell
 *   apart, without their CHAOS_ERROR_. Any may also give SYSTEM or NO_MEMORY, and INVALID
 *   for an unknown flag.
 * - One that acts on a guest gives NOT_FOUND once the guest is gone, UNSUPPORTED for another
 *   toolstack's guest, and INVALID for Domain-0. One that changes a guest first waits for its
 *   save, restore or migration to end, and gives TIMEOUT after 60 s. A destroy does not wait.
 * - Arguments stay the caller's, and are not needed after the call. A string that is returned
 *   belongs to the handle that it came from. An array ends with NULL.
 * - Each _free and _close takes NULL.
 * - Threads may share every handle but a log, an event stream, a job and settings that one changes.
 * - Nothing exits, prints, calls fork() or handles signals. A call that needs another program, as
 *   for a container image or a hotplug script, starts it with posix_spawn() and waits for it.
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

/* The release of the library that is loaded, such as "0.1.0". */
const char *chaos_version(void);

/* Errors */

/* Later releases may add codes. */
enum chaos_error_code {
	CHAOS_ERROR_SYSTEM = 1, /* Xen or Linux refused a step */
	CHAOS_ERROR_INVALID, /* a bad config, kernel or argument */
	CHAOS_ERROR_UNSUPPORTED, /* valid for xl, but chaos cannot do it */
	CHAOS_ERROR_NOT_FOUND, /* no such guest, pool, baked image, file or bridge */
	CHAOS_ERROR_EXISTS, /* the name, UUID, vifname, disk, conduit or baked image is in use */
	CHAOS_ERROR_NO_MEMORY, /* in Xen or in this process */
	CHAOS_ERROR_UNAVAILABLE, /* the host lacks Xen, noxs, a daemon or permission */
	CHAOS_ERROR_TIMEOUT,
	CHAOS_ERROR_ENDED, /* the guest ended first */
	CHAOS_ERROR_CANCELLED, /* by the progress function, or by a _cancel() */
	CHAOS_ERROR_IN_DOUBT, /* a migration's hand-over broke off. The message says what to do */
	CHAOS_ERROR_NO_COMMAND, /* the guest has no such program */
	CHAOS_ERROR_CANNOT_RUN, /* it has, but cannot run it */
};

/* The code as one word, such as "not-found", or "unknown". */
const char *chaos_error_word(enum chaos_error_code code);

struct chaos_error {
	enum chaos_error_code code;
	char message[1020]; /* one line of UTF-8 with no control characters */
};

/* Configs */

/* A resolved guest config, which never changes. Making one needs no Xen. */
struct chaos_config;

/*
 * Read an xl.cfg file. `overrides` is NULL or a NULL-terminated list of "key=value" settings,
 * which win over the file. Free with chaos_config_free().
 * Errors: NOT_FOUND, INVALID, and UNSUPPORTED for what only xl can do.
 */
struct chaos_config *chaos_config_load(const char *path, const char *const *overrides,
				       struct chaos_error *error);

#define CHAOS_CONFIG_FAULTS_MAX 20

typedef void chaos_config_fault(void *context, const struct chaos_error *fault);

/*
 * The same, and call `report` with each fault, where an error holds only the first. Past
 * CHAOS_CONFIG_FAULTS_MAX, one last call says so. With a NULL path, the overrides are all there is.
 * Free with chaos_config_free().
 */
struct chaos_config *chaos_config_read(const char *path, const char *const *overrides,
				       chaos_config_fault *report, void *context,
				       struct chaos_error *error);

/*
 * One line for each key of the file that was ignored, from index 0, and then NULL. The limit is
 * that of faults. A copy of the config has none.
 */
const char *chaos_config_warning(const struct chaos_config *config, uint32_t index);

/*
 * As chaos_config_load(), for text in memory. `origin` stands for the file's name in messages. Free
 * with chaos_config_free().
 */
struct chaos_config *chaos_config_parse(const char *text, const char *origin,
					const char *const *overrides, struct chaos_error *error);

/*
 * What a config is made from: keys with their values, as a file holds them. Values are literal:
 * they need no quotes or escapes, and none can set another key or option. The order in which keys
 * are set does not matter, since chaos_config_new() checks the values and fills in the defaults.
 * A call that fails changes nothing.
 */
struct chaos_settings;

/* Begin with no key set. Free with chaos_settings_free(). */
struct chaos_settings *chaos_settings_new(struct chaos_error *error);
/* Begin with an xl.cfg file. Free with chaos_settings_free(). Errors: NOT_FOUND, INVALID. */
struct chaos_settings *chaos_settings_load(const char *path, struct chaos_error *error);
/* The same for text, as chaos_config_parse() takes it. Free with chaos_settings_free(). */
struct chaos_settings *chaos_settings_parse(const char *text, const char *origin,
					    struct chaos_error *error);
/* Begin with what other settings hold now. Free with chaos_settings_free(). */
struct chaos_settings *chaos_settings_copy(const struct chaos_settings *settings,
					   struct chaos_error *error);
/* Free the settings. Configs that were made from them are not affected. */
void chaos_settings_free(struct chaos_settings *settings);

/*
 * Give a key a value, such as "memory" and "64", in place of the one that it has. NULL unsets the
 * key. The only other value for a list of devices is "", which makes it empty.
 * Errors: INVALID, and UNSUPPORTED for a key that only xl has.
 */
int chaos_settings_set(struct chaos_settings *settings, const char *key, const char *value,
		       struct chaos_error *error);

/* Add an item to a list such as "labels", but not to a list of devices. Errors: INVALID. */
int chaos_settings_add(struct chaos_settings *settings, const char *key, const char *item,
		       struct chaos_error *error);

/*
 * Add a device to the list "vif" or "disk". `options` is NULL, or has names and values in turn,
 * as in { "vdev", "xvda", "target", path, NULL }.
 * Errors: INVALID, also for a value with a blank at either end, which no file could hold.
 */
int chaos_settings_add_device(struct chaos_settings *settings, const char *key,
			      const char *const *options, struct chaos_error *error);

/*
 * Set one option of the device at `index` in such a list, from 0. NULL or "" means its default.
 * Errors: NOT_FOUND for the index, and as above.
 */
int chaos_settings_set_option(struct chaos_settings *settings, const char *key, uint32_t index,
			      const char *name, const char *value, struct chaos_error *error);

/* Make relative paths start from this directory, or with NULL from the current one again. */
int chaos_settings_set_directory(struct chaos_settings *settings, const char *directory,
				 struct chaos_error *error);

/*
 * The config that a file with these settings gives. Free with chaos_config_free().
 * Errors: INVALID, UNSUPPORTED.
 */
struct chaos_config *chaos_config_new(const struct chaos_settings *settings,
				      struct chaos_error *error);

/* A config that outlasts the handle that this one belongs to. Free with chaos_config_free(). */
struct chaos_config *chaos_config_copy(const struct chaos_config *config,
				       struct chaos_error *error);

/* Free a config. Guests and pools that were made from it are not affected. */
void chaos_config_free(struct chaos_config *config);

/*
 * The config as xl.cfg text that parses back to the same config. Free with free().
 * Errors: INVALID if the text would be longer than 64 KiB.
 */
char *chaos_config_format(const struct chaos_config *config, struct chaos_error *error);

/* The config as the JSON object that "chaos config" prints, on one line. Free with free(). */
char *chaos_config_json(const struct chaos_config *config, struct chaos_error *error);

/*
 * A value by its key, such as "kernel", or "vif.mac" for an option of a device. `index` picks an
 * item of a list, from 0, and is 0 for every other key. So "labels" gives each "KEY=VALUE" in
 * turn. NULL for a value that was not given and has no default, for a number, for an unknown key
 * and for an index out of range.
 */
const char *chaos_config_get_string(const struct chaos_config *config, const char *key,
				    uint32_t index);

/* The same for a number, with 0 in place of NULL. Sizes are in MiB. A list gives its length. */
uint64_t chaos_config_get_number(const struct chaos_config *config, const char *key,
				 uint32_t index);

/* The value of the label with this key, which may be "", or NULL if there is no such label. */
const char *chaos_config_label(const struct chaos_config *config, const char *key);

/* Constants for some of the keys. Each field is a string unless it says otherwise. */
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
	CHAOS_CONFIG_VIF_DEVID, /* a number */
	CHAOS_CONFIG_VIF_GATEWAYDEV,
	CHAOS_CONFIG_VIF_ISOLATED, /* a number: 0 or 1 */
	CHAOS_CONFIG_CONDUIT_LISTEN, /* one name for each index */
	CHAOS_CONFIG_CONDUIT_CONNECT,
	CHAOS_CONFIG_BAKED, /* with it there is no kernel, and a size that was not given is 0 */
	CHAOS_CONFIG_USERDATA,
};

/*
 * A field as UTF-8. `index` picks a vif, a disk or a conduit, from 0, and is 0 for every other
 * field. NULL for a field that was not given and has no default, is a number or is unknown, and
 * for an index out of range.
 */
const char *chaos_config_string(const struct chaos_config *config, enum chaos_config_field field,
				uint32_t index);

/* The same for a field that is a number, with 0 in place of NULL. */
uint64_t chaos_config_number(const struct chaos_config *config, enum chaos_config_field field,
			     uint32_t index);

/*
 * The lowest host CPU, from `from` on, that this vCPU is pinned to, or -1 if
 * there is none. So -1 from 0 means that the vCPU may use every CPU, or
 * that its set names NUMA nodes, whose CPUs only a host knows.
 */
int chaos_config_next_cpu(const struct chaos_config *config, uint32_t vcpu, uint32_t from);

/* Hosts */

/* This machine's hypervisor. */
struct chaos_host;

/*
 * Reach Xen, and clear up after any operation whose process was killed. Close with
 * chaos_host_close().
 * Errors: UNAVAILABLE without root, or outside a Dom0.
 */
struct chaos_host *chaos_host_open(struct chaos_error *error);

/* Free every handle that came from the host first. Guests and pools stay. */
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

/* What chaos is doing with a guest. Later releases may add values. */
enum chaos_phase {
	CHAOS_PHASE_STARTING, /* its memory is being loaded, from a file or from another host */
	CHAOS_PHASE_RUNNING,
	CHAOS_PHASE_PAUSED,
	CHAOS_PHASE_SAVING,
	CHAOS_PHASE_MIGRATING,
	CHAOS_PHASE_IN_DOUBT, /* a hand-over broke off, and another host may be running it */
	CHAOS_PHASE_RESTARTING, /* it has ended, and waits for chaosd to start it again */
	CHAOS_PHASE_ENDED,
	CHAOS_PHASE_FORKING, /* for a fork, or for a bake of it */
};

/* The phase as one word, such as "in-doubt", or NULL for an unknown one. */
const char *chaos_phase_word(enum chaos_phase phase);

/* What a guest was made from. */
enum chaos_shell {
	CHAOS_SHELL_NONE, /* built cold */
	CHAOS_SHELL_FLAVOUR, /* a pooled domain with its vCPUs and memory */
	CHAOS_SHELL_IMAGE, /* a pooled domain that also held the back ends, and the kernel or the
			      baked guest */
};

/* How a guest and its devices talk to the host. */
enum chaos_store {
	CHAOS_STORE_FOREIGN, /* Domain-0, or a guest of another toolstack */
	CHAOS_STORE_NOXS,
	CHAOS_STORE_XENSTORE,
};

#define CHAOS_CREATE_PAUSED (1U << 0)
/* Refuse a kernel that cannot report ready, and do not restart a guest that never has. */
#define CHAOS_CREATE_NEEDS_READY (1U << 1)
/*
 * Throw its console output away, so that it leaves no log. This outlasts a restart, but not a
 * restore or a migration.
 */
#define CHAOS_CREATE_NO_LOG (1U << 2)

/*
 * Start a guest: through chaosd and its pool if that is running, and in this process if not. It
 * returns once the guest may run, before it has booted. Relative paths start from the current
 * folder. A failure leaves nothing behind. Free with chaos_guest_free().
 * Errors: EXISTS, NOT_FOUND for a file or a bridge, NO_MEMORY, INVALID, UNSUPPORTED, and
 * UNAVAILABLE if it needs xendevd or a store that is not there.
 */
struct chaos_guest *chaos_guest_create(struct chaos_host *host, const struct chaos_config *config,
				       unsigned int flags, struct chaos_error *error);

/*
 * Look a guest up by its name or its decimal id. Free with chaos_guest_free().
 * Errors: NOT_FOUND.
 */
struct chaos_guest *chaos_guest_find(struct chaos_host *host, const char *name_or_id,
				     struct chaos_error *error);

/* The same by its UUID, in either case. Free with chaos_guest_free(). Errors: NOT_FOUND. */
struct chaos_guest *chaos_guest_find_uuid(struct chaos_host *host, const char *uuid,
					  struct chaos_error *error);

/*
 * A new handle on the same guest as it is now, also after a rename or a restart. The old one stays
 * as it is. Free with chaos_guest_free(). Errors: NOT_FOUND.
 */
struct chaos_guest *chaos_guest_refresh(const struct chaos_guest *guest, struct chaos_error *error);

/*
 * Every domain but the pool's shells, by rising id and so with Domain-0 first. Free with
 * chaos_guest_list_free().
 */
struct chaos_guest **chaos_guest_list(struct chaos_host *host, struct chaos_error *error);

/* Free the array and its handles. */
void chaos_guest_list_free(struct chaos_guest **guests);

/* Free the handle. The guest runs on. */
void chaos_guest_free(struct chaos_guest *guest);

/* Its name, or NULL if another toolstack gave it none. */
const char *chaos_guest_name(const struct chaos_guest *guest);
/* Its UUID in lower case, which outlasts a restart and a migration. */
const char *chaos_guest_uuid(const struct chaos_guest *guest);
#define CHAOS_NO_ID 0x7ff4U
/* Its domain's id, or that for a retained guest. Each run has a new one, and Xen reuses them. */
uint32_t chaos_guest_id(const struct chaos_guest *guest);
/* What it was doing. chaos_guest_refresh() gives a later state. */
enum chaos_state chaos_guest_state(const struct chaos_guest *guest);
/* Its phase, which tells why a guest with CHAOS_STATE_PAUSED is not running. */
enum chaos_phase chaos_guest_phase(const struct chaos_guest *guest);
/* Which kind of shell it was made from, if any. */
enum chaos_shell chaos_guest_shell(const struct chaos_guest *guest);
/* Which store it uses. CHAOS_STORE_FOREIGN marks a guest that is not chaos's. */
enum chaos_store chaos_guest_store(const struct chaos_guest *guest);
/* The memory that Xen had given it, with what it shared. */
uint64_t chaos_guest_memory_kib(const struct chaos_guest *guest);
/* The part of that which it had not written to since it was copied or forked within a tenant. */
uint64_t chaos_guest_shared_kib(const struct chaos_guest *guest);
/* How many of its vCPUs were online. */
uint32_t chaos_guest_vcpus(const struct chaos_guest *guest);
/* The CPU time that its vCPUs had used in this run. */
uint64_t chaos_guest_cpu_ns(const struct chaos_guest *guest);

/*
 * Where the time went in the create or restore that returned this handle. Returns the name of a
 * step, such as "kernel", and its nanoseconds, or NULL past the last. Steps that were not needed
 * are left out, and later releases may name others.
 */
const char *chaos_guest_step(const struct chaos_guest *guest, uint32_t index, uint64_t *ns);

/*
 * The guest's config as it now stands: with the UUID and the addresses that were made
 * up, and with each change below. A restart uses it. Free with chaos_config_free().
 */
struct chaos_config *chaos_guest_config(const struct chaos_guest *guest, struct chaos_error *error);

/* Keep the guest from running. Pauses do not nest. Errors: ENDED if it waits to restart. */
int chaos_guest_pause(const struct chaos_guest *guest, struct chaos_error *error);
/*
 * Let a paused guest run, also one that is in doubt. For a running one it does nothing.
 * Errors: as for a pause.
 */
int chaos_guest_unpause(const struct chaos_guest *guest, struct chaos_error *error);

/*
 * Ask the guest to power off, and return at once. One that has ended already is no error.
 * Errors: UNSUPPORTED if its kernel has no store to hear through.
 */
int chaos_guest_shutdown(const struct chaos_guest *guest, struct chaos_error *error);

/* Ask the guest to reboot, and return at once. Errors: ENDED, and as for a shutdown. */
int chaos_guest_reboot(const struct chaos_guest *guest, struct chaos_error *error);

/*
 * Take over a running guest that xl started, and end xl's process for it. For one of chaos's own,
 * this does nothing. The handle stays that of a foreign guest, so find the guest again. A guest
 * that is refused stays xl's, untouched. If the caller is killed, the guest is either that, or
 * chaos's, and then chaosd or the next chaos_host_open() does the rest.
 * Errors: UNSUPPORTED for what chaos cannot do, EXISTS, ENDED, NOT_FOUND for a missing file.
 */
int chaos_guest_adopt(const struct chaos_guest *guest, struct chaos_error *error);

/*
 * Give the guest another name. Its log moves with it. Handles keep the old name, and still
 * reach the guest.
 * Errors: EXISTS, INVALID.
 */
int chaos_guest_rename(const struct chaos_guest *guest, const char *name,
		       struct chaos_error *error);

/*
 * Ask the guest to use this much memory, rounded up to whole MiB, and return at once.
 * Errors: INVALID for 0 or more than its maxmem, NO_MEMORY if the host cannot give that much,
 * and as for a reboot.
 */
int chaos_guest_set_memory(const struct chaos_guest *guest, uint64_t kib,
			   struct chaos_error *error);

/* The same for its vCPUs, from 1 to its maxvcpus. */
int chaos_guest_set_vcpus(const struct chaos_guest *guest, uint32_t count,
			  struct chaos_error *error);

/*
 * Change its maxmem. A PVH guest can grow past the one that it started with only after a restart.
 * Errors: INVALID for less than its memory, UNSUPPORTED for a copy, and as for a reboot.
 */
int chaos_guest_set_maxmem(const struct chaos_guest *guest, uint64_t kib,
			   struct chaos_error *error);

/*
 * Have the guest's next restart on this host use this config. It keeps its name, its UUID, and the
 * addresses that the config leaves out. A save or a migration does not carry the update.
 * Errors: INVALID for another name or UUID, and those of chaos_dry_run_create().
 */
int chaos_guest_update_config(const struct chaos_guest *guest, const struct chaos_config *config,
			      struct chaos_error *error);

/*
 * Send a key of Linux's magic SysRq, such as 's'. Under noxs it is typed on the console, after a
 * Ctrl-O. Errors: INVALID for the key, ENDED, and UNAVAILABLE if the console's input is full.
 */
int chaos_guest_sysrq(const struct chaos_guest *guest, char key, struct chaos_error *error);

/*
 * Copy from a PVH guest's memory, at a physical address. This also works before a paused
 * guest has first run, and once one has ended if its config says "preserve". After a failure, a
 * part may have been copied. The bytes that are read are the guest's: trust none.
 * Errors: INVALID for a range that is not all the guest's, UNSUPPORTED for a PV guest, ENDED
 * while it waits to restart.
 */
int chaos_guest_read_memory(const struct chaos_guest *guest, uint64_t address, void *buffer,
			    size_t size, struct chaos_error *error);

/* The same the other way. */
int chaos_guest_write_memory(const struct chaos_guest *guest, uint64_t address, const void *bytes,
			     size_t size, struct chaos_error *error);

/*
 * End the guest now. On return its name is free and its devices are gone. A save, restore or
 * migration that is under way fails with ENDED.
 */
int chaos_guest_destroy(const struct chaos_guest *guest, struct chaos_error *error);

/*
 * Make the guest's save or migration fail with CANCELLED, even if its process is stuck. The guest
 * runs on, or is in doubt if its hand-over had begun. One that is still starting is destroyed.
 * With no such work under way it does nothing.
 */
int chaos_guest_cancel(const struct chaos_guest *guest, struct chaos_error *error);

/*
 * Wait until the guest has reported ready, even if it has ended since. A negative timeout means
 * no limit.
 * Errors: TIMEOUT, which leaves it running, and ENDED.
 */
int chaos_guest_wait_ready(const struct chaos_guest *guest, int timeout_ms,
			   struct chaos_error *error);

/*
 * 1 if the guest's kernel speaks noxs, and so says when it is ready. For any other, a wait goes by
 * the state of its drivers, and may time out although the guest is healthy.
 */
int chaos_guest_reports_ready(const struct chaos_guest *guest);

/* Undo CHAOS_CREATE_NEEDS_READY, so that the guest restarts even if it never gets ready. */
int chaos_guest_waive_ready(const struct chaos_guest *guest, struct chaos_error *error);

/*
 * Wait until the guest has ended and, if its config says "destroy", is gone. One that is gone
 * already is no error. A negative timeout means no limit.
 * Errors: TIMEOUT.
 */
int chaos_guest_wait_ended(const struct chaos_guest *guest, int timeout_ms,
			   struct chaos_error *error);

/* Saving and restoring */

/*
 * Called on the caller's thread during a long transfer, and ten times a second while that
 * waits. `done` and `total` are bytes of the guest's memory. Return nonzero to cancel.
 */
typedef int chaos_progress(void *context, uint64_t done, uint64_t total);

/* Let the guest go on afterwards, or keep it paused, rather than destroy it. */
#define CHAOS_SAVE_CONTINUE (1U << 0)
#define CHAOS_SAVE_PAUSED (1U << 1)
/* Ask the guest to suspend even if it has not announced that it can. That may crash it. */
#define CHAOS_SAVE_FORCE (1U << 2)
/* Save a guest that is in doubt, without letting it run, and refuse any other. */
#define CHAOS_SAVE_IN_DOUBT (1U << 3)

/*
 * Suspend the guest, write it with its config to a file, and destroy it. The file gets its name
 * only once it is whole and synced. The guest has `timeout_ms` to obey, or 30 s if that is
 * negative. After any failure it runs on. `progress` may be NULL.
 * Errors: TIMEOUT, CANCELLED, ENDED, INVALID if it is paused, and UNSUPPORTED if it has not
 * announced that it can suspend.
 */
int chaos_guest_save(const struct chaos_guest *guest, const char *path, unsigned int flags,
		     int timeout_ms, chaos_progress *progress, void *context,
		     struct chaos_error *error);

/*
 * Write the guest's memory to a file for a debugger. It is paused meanwhile. The file gets its name
 * only once it is whole and synced. `progress` may be NULL. Errors: CANCELLED, ENDED.
 */
int chaos_guest_dump_core(const struct chaos_guest *guest, const char *path,
			  chaos_progress *progress, void *context, struct chaos_error *error);

/* Restore even onto disks that have changed since the save, which can corrupt them. */
#define CHAOS_RESTORE_FORCE (1U << 16)

/*
 * Start a saved guest, as chaos_guest_create() starts a new one. The file stays. `flags` may
 * have CHAOS_CREATE_PAUSED and CHAOS_RESTORE_FORCE. `overrides` is as for a config, but cannot
 * change what the guest has seen of itself: its type, maxmem, maxvcpus, store, kernel, ramdisk,
 * baked image, user data, command line, devids, vdevs, devtypes, or that a disk is read-only.
 * Free with chaos_guest_free().
 * Errors: as for a create, with INVALID for a damaged file or a disk that has changed.
 */
struct chaos_guest *chaos_guest_restore(struct chaos_host *host, const char *path,
					const char *const *overrides, unsigned int flags,
					struct chaos_error *error);

/* Forking */

#define CHAOS_FORK_CHILDREN_MAX 1024

/*
 * Start a child for each of `names`, with the memory and the disks that the guest has at one
 * moment. The guest runs on. A child has its config but for the name, the UUID, the addresses, the
 * ports and the conduits that it listens on. `overrides` is as for a restore, and may also set
 * "userdata" and add to the command line with "extra". `flags` is as for a create. The guest has
 * `timeout_ms` to obey, or 30 s if that is negative. A failure leaves no child. Returns them in
 * the order of their names. Free with chaos_guest_list_free().
 * Errors: TIMEOUT, ENDED, INVALID if it is paused, UNSUPPORTED if it cannot be forked, and those
 * of a create.
 */
struct chaos_guest **chaos_guest_fork(const struct chaos_guest *guest, const char *const *names,
				      const char *const *overrides, unsigned int flags,
				      int timeout_ms, struct chaos_error *error);

/* Baked images. chaos_guest_create() starts a copy of one for a config that has "baked". */

/* While an image is baked, its guest is named this and then the image's name. */
#define CHAOS_BAKING_PREFIX "baking-"

/*
 * Boot a PVH guest on copies of its disks, wait until it is ready, and store it as an image
 * with this name. It has `timeout_ms` to get ready, or 60 s if that is negative. A failure
 * leaves only the guest's log. `progress` may be NULL.
 * Errors: EXISTS, TIMEOUT, ENDED, CANCELLED, those of a create, and UNSUPPORTED for a guest that
 * cannot be copied.
 */
int chaos_baked_create(struct chaos_host *host, const struct chaos_config *config, const char *name,
		       int timeout_ms, chaos_progress *progress, void *context,
		       struct chaos_error *error);

/*
 * Store a running guest, with its disks, as an image with this name. The guest runs on. It has
 * `timeout_ms` to obey, or 30 s if that is negative. `progress` may be NULL.
 * Errors: EXISTS, CANCELLED, and those of chaos_guest_fork().
 */
int chaos_baked_create_from(const struct chaos_guest *guest, const char *name, int timeout_ms,
			    chaos_progress *progress, void *context, struct chaos_error *error);

/* Remove an image, also a damaged one. Errors: NOT_FOUND, and EXISTS while it is in use. */
int chaos_baked_remove(struct chaos_host *host, const char *name, struct chaos_error *error);

/*
 * Write an image to a file, which gets its name only once it is whole and synced. With a NULL
 * `path`, write it to `fd`, which may be a pipe.
 * Errors: NOT_FOUND, CANCELLED, and INVALID for a damaged image.
 */
int chaos_baked_export(struct chaos_host *host, const char *name, const char *path, int fd,
		       chaos_progress *progress, void *context, struct chaos_error *error);

/*
 * Make an image with this name from an export, which is found as above. A failure leaves none.
 * Errors: EXISTS, NOT_FOUND, CANCELLED, and INVALID for a damaged export.
 */
int chaos_baked_import(struct chaos_host *host, const char *name, const char *path, int fd,
		       chaos_progress *progress, void *context, struct chaos_error *error);

/* An image as it was when the handle was made. */
struct chaos_baked;

/* Every image, by name. Only their manifests are read. Free with chaos_baked_list_free(). */
struct chaos_baked **chaos_baked_list(struct chaos_host *host, struct chaos_error *error);
/* Free the array and its handles. The images stay. */
void chaos_baked_list_free(struct chaos_baked **images);

/* What a config's "baked" calls it. */
const char *chaos_baked_name(const struct chaos_baked *baked);
/* Its config, with the store that it was baked on, or NULL. It belongs to the handle. */
const struct chaos_config *chaos_baked_config(const struct chaos_baked *baked);
/* Why its manifest cannot be read and it has no config, or NULL. */
const char *chaos_baked_failure(const struct chaos_baked *baked);
/* When it was baked, since 1970. 0 if it has no config. */
uint64_t chaos_baked_time_ns(const struct chaos_baked *baked);
/* The space that its files take, by their file system's count. */
uint64_t chaos_baked_bytes(const struct chaos_baked *baked);

/* Container images. A name means what it does to Docker, so "python" is "python:latest". */

/*
 * Store the image for linux/amd64 from an OCI archive or directory, or from `docker save`, under
 * this name. With a NULL `path`, read it from `fd`, which may be a pipe. An image that had the name
 * loses it. A failure changes nothing. `progress` may be NULL. It gets the bytes of one stage, such
 * as downloading or unpacking, and a total of 0 while that is not known.
 * Errors: NOT_FOUND, CANCELLED, INVALID for a bad name or image, UNSUPPORTED for another platform,
 * and UNAVAILABLE for a tool that is missing.
 */
int chaos_image_import(struct chaos_host *host, const char *name, const char *path, int fd,
		       chaos_progress *progress, void *context, struct chaos_error *error);

/*
 * The same from the files in a directory, as an image with no command or other settings. With a
 * NULL `path`, `fd` is the directory. Sockets are left out. The same files give the same id.
 */
int chaos_image_import_files(struct chaos_host *host, const char *name, const char *path, int fd,
			     chaos_progress *progress, void *context, struct chaos_error *error);

/*
 * The same from a registry, with the credentials that skopeo or Docker has for the user. With a
 * NULL `name` the image is named `reference`. If it is stored already, no layer is downloaded.
 * Errors: also TIMEOUT, and UNAVAILABLE if the registry cannot be reached or refuses access.
 */
int chaos_image_pull(struct chaos_host *host, const char *reference, const char *name,
		     chaos_progress *progress, void *context, struct chaos_error *error);

/*
 * Remove a name, and with its last name the image. An id will do if it has at most one.
 * Errors: NOT_FOUND, and EXISTS while a guest or a pool uses the image.
 */
int chaos_image_remove(struct chaos_host *host, const char *name, struct chaos_error *error);

/* An image as it was when the handle was made. */
struct chaos_image;

/*
 * By a name, or else by at least four digits from the start of its id. Free with
 * chaos_image_free(). Errors: NOT_FOUND, INVALID, and UNSUPPORTED for a later release's format.
 */
struct chaos_image *chaos_image_find(struct chaos_host *host, const char *name,
				     struct chaos_error *error);
/* Free the handle. The image stays. */
void chaos_image_free(struct chaos_image *image);

/* Every image, also a damaged one. Free with chaos_image_list_free(). */
struct chaos_image **chaos_image_list(struct chaos_host *host, struct chaos_error *error);
/* Free the array and its handles. The images stay. */
void chaos_image_list_free(struct chaos_image **images);

/* The SHA-256 of its config, as 64 hex digits. */
const char *chaos_image_id(const struct chaos_image *image);
/* Its names from index 0, such as "python:latest", and then NULL. It may have none. */
const char *chaos_image_name(const struct chaos_image *image, uint32_t index);
/* The paths that it declares as volumes from index 0, and then NULL. */
const char *chaos_image_volume(const struct chaos_image *image, uint32_t index);
/* Its EROFS file system, which a guest can be given as a read-only disk. */
const char *chaos_image_file(const struct chaos_image *image);
/* The size of its file system. */
uint64_t chaos_image_bytes(const struct chaos_image *image);
/* When it was first stored, since 1970, or 0 if that cannot be read. */
uint64_t chaos_image_time_ns(const struct chaos_image *image);
/* Why an image in a list cannot be used, or NULL. */
const char *chaos_image_failure(const struct chaos_image *image);

/* Containers, and commands in Linux guests. These need noxs. */

/* Later releases may add causes. */
enum chaos_exit_cause {
	CHAOS_EXIT_NONE, /* it has not ended, or has not said how */
	CHAOS_EXIT_ITSELF, /* or by a signal */
	CHAOS_EXIT_OUT_OF_MEMORY,
	CHAOS_EXIT_TIMED_OUT, /* by its config's "timeout" */
	CHAOS_EXIT_KILLED, /* with its guest, which was destroyed or has crashed */
};

/* How a command ended. A guest that is hostile can claim either of the first two causes. */
struct chaos_exit {
	enum chaos_exit_cause cause;
	int status; /* as a shell has it: 128 and its number for a signal. 124 after a timeout */
};

/* The cause as one word, such as "out-of-memory". NULL for none, or for an unknown one. */
const char *chaos_exit_word(enum chaos_exit_cause cause);

/* How the command of a container, or the application of a tinyx guest, had ended. */
struct chaos_exit chaos_guest_exit(const struct chaos_guest *guest);
/* As chaos_guest_wait_ended(), and then that, also if the guest has gone. */
int chaos_guest_wait_exit(const struct chaos_guest *guest, int timeout_ms, struct chaos_exit *exit,
			  struct chaos_error *error);

/* A command that has started. Only one thread at a time may wait for it. */
struct chaos_process;

/*
 * Create a guest from a config with "image", and return once its command has started. A config
 * without a name gets one. `streams` are the command's input, output and error. They stay the
 * caller's, and must be open while it waits. -1 stands for /dev/null, and the input is read only
 * with "interactive". With NULL, the command has the guest's console, as after a create. A failure
 * leaves no guest. Free with chaos_process_free().
 * Errors: NO_COMMAND, CANNOT_RUN, INVALID for a user that the image lacks, and those of a create.
 */
struct chaos_process *chaos_run(struct chaos_host *host, const struct chaos_config *config,
				const int streams[3], struct chaos_error *error);

/* Give the command a terminal, whose output goes to the second stream. */
#define CHAOS_EXEC_TERMINAL (1U << 0)
/* Kill it if the handle is freed first, or the caller ends. */
#define CHAOS_EXEC_BOUND (1U << 1)

/*
 * Start one more command in a container or a tinyx guest. `options` is NULL, or has names and
 * values in turn: "env" with NAME=VALUE, any number of times, "user" and "workdir". They default to
 * those of the guest's own command. `streams` is as above, and NULL is three times -1. Free with
 * chaos_process_free().
 * Errors: NO_COMMAND, CANNOT_RUN, ENDED, TIMEOUT, INVALID if the guest is paused, and UNSUPPORTED
 * if it has no agent.
 */
struct chaos_process *chaos_guest_exec(const struct chaos_guest *guest,
				       const char *const *arguments, const char *const *options,
				       unsigned int flags, const int streams[3],
				       struct chaos_error *error);

/*
 * Pass the command's streams on until it has ended and all its output is written. They move only
 * during this call. A write to a pipe with no reader raises SIGPIPE here, and if that is ignored,
 * in the command. After a container's own command, its guest has ended too. A negative timeout
 * means no limit. Errors: TIMEOUT, after which it can be called again, and ENDED if the guest has
 * been saved or has migrated.
 */
int chaos_process_wait(struct chaos_process *process, int timeout_ms, struct chaos_exit *exit,
		       struct chaos_error *error);
/* Have the wait send the command a signal. Any thread may call this, and so may a signal handler.
 */
void chaos_process_signal(struct chaos_process *process, int number);
/* The same for the size of its terminal, which starts as that of the first stream that has one. */
void chaos_process_resize(struct chaos_process *process, uint16_t rows, uint16_t columns);
/* Its guest, which belongs to the handle. */
const struct chaos_guest *chaos_process_guest(const struct chaos_process *process);
/*
 * A command that still runs gets the end of its input, and runs on. A container's own then writes
 * to the console, or its guest is destroyed here if its config's "on_poweroff" is "destroy".
 */
void chaos_process_free(struct chaos_process *process);

/*
 * Copy a file or a directory into a running guest, by the rules of `docker cp`. With a NULL `from`,
 * unpack the tar archive in `fd` into the directory `to`. `progress` may be NULL, and gets no
 * sizes. After a failure, a part may have been copied. Errors: NOT_FOUND, CANCELLED, and those of
 * chaos_guest_exec().
 */
int chaos_guest_copy_to(const struct chaos_guest *guest, const char *from, int fd, const char *to,
			chaos_progress *progress, void *context, struct chaos_error *error);
/*
 * The same the other way, also from a container that is retained. The copies belong to the caller,
 * and none is a device or is setuid. With a NULL `to`, write a tar archive to `fd`. That is the
 * guest's own: trust none of it.
 */
int chaos_guest_copy_from(const struct chaos_guest *guest, const char *from, const char *to, int fd,
			  chaos_progress *progress, void *context, struct chaos_error *error);

/* A named volume as it was when it was listed. The first guest that names one makes it. */
struct chaos_volume;

/* By name. Free with chaos_volume_list_free(). */
struct chaos_volume **chaos_volume_list(struct chaos_host *host, struct chaos_error *error);
/* Free the array and its handles. The volumes stay. */
void chaos_volume_list_free(struct chaos_volume **volumes);
/* What a config's "volumes" calls it. */
const char *chaos_volume_name(const struct chaos_volume *volume);
/* The space that its file takes. */
uint64_t chaos_volume_bytes(const struct chaos_volume *volume);
/* Remove it with all its data. Errors: NOT_FOUND, and EXISTS while a guest has it. */
int chaos_volume_remove(struct chaos_host *host, const char *name, struct chaos_error *error);

/* Migrating */

/* Copy the guest's memory while it runs. */
#define CHAOS_MIGRATE_LIVE (1U << 0)
/* Leave it paused at the destination. */
#define CHAOS_MIGRATE_PAUSED (1U << 1)
/* As CHAOS_SAVE_FORCE. */
#define CHAOS_MIGRATE_FORCE (1U << 2)

/*
 * Move the guest to another host's chaosd. With a `link` of -1, this host's chaosd reaches
 * `destination`, which is HOST or HOST:PORT, over TLS. Otherwise `link` is a stream socket that
 * leads to chaos_migration_receive() there, and is left open and non-blocking. The rest is as
 * for a save. After any failure but IN_DOUBT the guest runs on here.
 * Errors: IN_DOUBT, UNAVAILABLE for a cut link, those of a save, and those of the destination.
 */
int chaos_guest_migrate(const struct chaos_guest *guest, const char *destination, int link,
			unsigned int flags, int timeout_ms, chaos_progress *progress, void *context,
			struct chaos_error *error);

/*
 * The same, and unless `config` is NULL the guest has that there. It keeps what an update keeps.
 * Its kernel, ramdisk, command line and store may differ, and count from its next restart.
 * Errors: also INVALID for any other change that a restore refuses.
 */
int chaos_guest_migrate_with(const struct chaos_guest *guest, const struct chaos_config *config,
			     const char *destination, int link, unsigned int flags, int timeout_ms,
			     chaos_progress *progress, void *context, struct chaos_error *error);

/*
 * Have this host's chaosd take one guest from a sender that the caller has authenticated, as
 * far as chaosd.conf allows, and return when that is over. The descriptors may be the same, and
 * are left open and non-blocking.
 * Errors: UNAVAILABLE without chaosd, or if chaosd.conf refuses the guest.
 */
int chaos_migration_receive(int in, int out, struct chaos_error *error);

/* Devices */

enum chaos_device_type {
	CHAOS_DEVICE_VIF,
	CHAOS_DEVICE_DISK,
};

/*
 * Give a running guest one more device. `spec` is an item of a config's vif or disk list.
 * Returns the device's id once its back end is plugged in.
 * Errors: INVALID, ENDED, EXISTS for a disk or a vifname in use, NOT_FOUND for a file or a
 * bridge, and UNAVAILABLE without xendevd.
 */
int chaos_device_attach(const struct chaos_guest *guest, enum chaos_device_type type,
			const char *spec, struct chaos_error *error);

/* Take the device away at once, whether or not the guest lets go of it. */
#define CHAOS_DETACH_FORCE (1U << 0)

/*
 * Ask the guest to let go of a device, and return when it is gone. `which` is a vif's id or MAC
 * address, or a disk's vdev. After 10 s a vif goes anyway.
 * Errors: NOT_FOUND, and TIMEOUT for a disk that the guest still holds then.
 */
int chaos_device_detach(const struct chaos_guest *guest, enum chaos_device_type type,
			const char *which, unsigned int flags, struct chaos_error *error);

/* Let the guest write there. */
#define CHAOS_DIRECTORY_WRITABLE (1U << 0)

/*
 * Share one more directory or file with a running guest, as an item of its config's "p9" would. It
 * has that until it ends. Errors: INVALID, ENDED, NOT_FOUND, and UNSUPPORTED for a guest that is no
 * container.
 */
int chaos_guest_add_directory(const struct chaos_guest *guest, const char *tag, const char *path,
			      unsigned int flags, struct chaos_error *error);

/* A device as it was when the handle was made. */
struct chaos_device;

/* The guest's devices of one type, in its config's order. Free with chaos_device_list_free(). */
struct chaos_device **chaos_device_list(const struct chaos_guest *guest,
					enum chaos_device_type type, struct chaos_error *error);
/* Free the array and its handles. The devices stay. */
void chaos_device_list_free(struct chaos_device **devices);

/* A vif's devid, or a disk's number, such as 51712 for xvda. */
uint32_t chaos_device_id(const struct chaos_device *device);
/* Where its back end is: a folder of XenStore, or of sysfs under noxs. */
const char *chaos_device_path(const struct chaos_device *device);
/* A key of Xen's netif or blkif protocol, such as "state", as printable ASCII, or NULL. */
const char *chaos_device_back_key(const struct chaos_device *device, const char *key);
/* The same for the front end. Its values are the guest's: trust none. */
const char *chaos_device_front_key(const struct chaos_device *device, const char *key);

/* Managed networks, which a vif joins with "network=NAME" */

#define CHAOS_NETWORK_INTERNAL (1U << 0) /* no NAT, and so no way out */

/*
 * `subnets` has one of IPv4, such as "10.7.0.0/16", may have one of IPv6, and ends with NULL.
 * Errors: EXISTS for the name, or for an overlap with another network or a route of this host.
 */
int chaos_network_add(struct chaos_host *host, const char *name, const char *const *subnets,
		      unsigned int flags, struct chaos_error *error);
/* Errors: NOT_FOUND, and EXISTS while a guest, a pool's shell or a reservation is on it. */
int chaos_network_remove(struct chaos_host *host, const char *name, struct chaos_error *error);

/* A network as it was when it was listed. */
struct chaos_network;

/* By name. Free with chaos_network_list_free(). */
struct chaos_network **chaos_network_list(struct chaos_host *host, struct chaos_error *error);
/* Free the array and its handles. The networks stay. */
void chaos_network_list_free(struct chaos_network **networks);

/* Its name. */
const char *chaos_network_name(const struct chaos_network *network);
/* Its IPv4 subnet, with the prefix length. */
const char *chaos_network_subnet(const struct chaos_network *network);
/* The same for IPv6, or NULL. */
const char *chaos_network_subnet6(const struct chaos_network *network);
/* The IPv4 address of its guests' router and resolver. */
const char *chaos_network_gateway(const struct chaos_network *network);
/* Those of chaos_network_add(). */
unsigned int chaos_network_flags(const struct chaos_network *network);
/* How many of its addresses guests have. */
uint32_t chaos_network_guests(const struct chaos_network *network);

/* Whether the guest has been given a vif on a managed network: 1 or 0. It reads nothing. */
int chaos_guest_has_network(const struct chaos_guest *guest);
/*
 * The addresses in each vif's "ip" and in the command line's ip= and ip6=, without prefix lengths,
 * IPv4 first, with a space between them. Free it with free().
 */
char *chaos_guest_addresses(const struct chaos_guest *guest, struct chaos_error *error);

/*
 * A reservation keeps a vif's address on a managed network, and its guest's ports, for the name in
 * a config. No guest of another name gets them, the name resolves, and the ports lead to the
 * address, whether or not the guest exists. Give the guest that address as its "ip".
 */
struct chaos_reservation;

/*
 * To get the packets for a guest that is not there, put an interface of your own in this group, so
 * that the firewall takes it for a vif, and route the address to it. A vif's route has this metric.
 */
#define CHAOS_NETWORK_GROUP 25448
#define CHAOS_NETWORK_METRIC 1

/*
 * Reserve the "ip" of the config's vif with this index. Without one it is the address that the name
 * had last, if that is free. It lasts until each process that has inherited it has ended or called
 * chaos_reservation_close(). Errors: NOT_FOUND for the network, EXISTS if taken, and INVALID.
 */
struct chaos_reservation *chaos_reservation_open(struct chaos_host *host,
						 const struct chaos_config *config, uint32_t vif,
						 struct chaos_error *error);
/* Its IPv4 address, with the subnet's prefix length. */
const char *chaos_reservation_address(const struct chaos_reservation *reservation);
/* Wait until its network's firewall and its ports are in place. Errors: UNAVAILABLE, TIMEOUT. */
int chaos_reservation_wait(struct chaos_host *host, const struct chaos_reservation *reservation,
			   struct chaos_error *error);
/* Give it up. The address is then the last that another guest is given. */
void chaos_reservation_close(struct chaos_reservation *reservation);

/* Conduits: byte streams through shared memory, to a guest that listens on a name */

/*
 * Call that guest, and wait until it accepts. A negative timeout means no limit. Returns a
 * descriptor to read, write, poll and close. Once the guest has closed the stream or ended, a
 * read gives the last bytes and then 0, and a write fails with EPIPE, but raises no signal. Both
 * fail with EPROTO if the guest has broken the rings. Its bytes are its own: trust none.
 * Errors: NOT_FOUND, TIMEOUT, INVALID for the name, and UNAVAILABLE without noxs.
 */
int chaos_conduit_connect(struct chaos_host *host, const char *name, int timeout_ms,
			  struct chaos_error *error);

/* While a name has one of these, its callers wait for a listener, and are not refused. */
struct chaos_standin;

/*
 * Stand in for a guest that can be started when it is called. Callers are held from the start.
 * Close with chaos_standin_close().
 * Errors: EXISTS, INVALID for the name, and UNAVAILABLE without noxs.
 */
struct chaos_standin *chaos_standin_open(struct chaos_host *host, const char *name,
					 struct chaos_error *error);
/* Step down. Callers go on to the listener, or are refused if there is none. */
void chaos_standin_close(struct chaos_standin *standin);
/*
 * Its own descriptor, for poll(): neither read nor close it. It is readable while a caller is
 * held, or waits with no listener.
 */
int chaos_standin_fd(const struct chaos_standin *standin);
/* With 1, keep new callers from the listener. With 0, let them through. */
void chaos_standin_hold(struct chaos_standin *standin, int hold);
/* Refuse the callers that wait now. */
void chaos_standin_refuse(struct chaos_standin *standin);
/*
 * Take the first caller that waits, and so listen in Dom0. Returns a descriptor as
 * chaos_conduit_connect() does. Errors: TIMEOUT, at once, if none waits.
 */
int chaos_standin_accept(struct chaos_standin *standin, struct chaos_error *error);
/* The time since the last call ended, or 0 while one waits or is open. */
int chaos_standin_idle_ms(const struct chaos_standin *standin);

/* Events */

/* Later releases may add kinds. */
enum chaos_event_kind {
	CHAOS_EVENT_LOST, /* the reader fell too far behind. It names no guest */
	CHAOS_EVENT_CREATED,
	CHAOS_EVENT_READY,
	CHAOS_EVENT_PAUSED,
	CHAOS_EVENT_UNPAUSED,
	CHAOS_EVENT_RENAMED, /* it has the new name */
	CHAOS_EVENT_POWERED_OFF,
	CHAOS_EVENT_REBOOTED,
	CHAOS_EVENT_CRASHED,
	CHAOS_EVENT_WATCHDOG,
	CHAOS_EVENT_RESTARTED, /* it has the new id */
	CHAOS_EVENT_DESTROYED, /* always a guest's last */
	CHAOS_EVENT_SAVED,
	CHAOS_EVENT_RESTORED, /* in place of CHAOS_EVENT_CREATED */
	CHAOS_EVENT_MIGRATED, /* away from this host. Where it arrives, it is restored */
	CHAOS_EVENT_OUT_OF_MEMORY, /* it wrote more than its private_memory, and so crashes next */
};

/* What happens to chaos's guests from now on, whoever causes it, in order. */
struct chaos_events;
struct chaos_event;

/*
 * Start a stream. It needs no chaosd, but without one a guest's readiness and its end are
 * reported only when something next acts on the guest. Close with chaos_events_close().
 */
struct chaos_events *chaos_events_open(struct chaos_host *host, struct chaos_error *error);

/*
 * The same from a cursor on, also in another process. The host keeps at least the last 16,384
 * events, and none across a reboot. If some have gone, the first is CHAOS_EVENT_LOST. Close with
 * chaos_events_close(). Errors: INVALID for text that is no cursor.
 */
struct chaos_events *chaos_events_resume(struct chaos_host *host, const char *cursor,
					 struct chaos_error *error);
/* The stream's place, after the last event that it gave. The text lasts until the next event. */
const char *chaos_events_cursor(const struct chaos_events *events);

/* Close the stream, with its descriptor and its last event. */
void chaos_events_close(struct chaos_events *events);

/*
 * The stream's own descriptor, for poll(): neither read nor close it. Once it is readable, call
 * chaos_events_next() until that gives 0.
 */
int chaos_events_fd(const struct chaos_events *events);

/*
 * Take the next event, and never wait. Returns 1 with an event, which lasts until the next
 * call, or 0 if there is none yet.
 */
int chaos_events_next(struct chaos_events *events, const struct chaos_event **event,
		      struct chaos_error *error);

/* What happened. Pass over a kind that you do not know. */
enum chaos_event_kind chaos_event_kind(const struct chaos_event *event);
/* The kind as one word, such as "powered-off". */
const char *chaos_event_word(const struct chaos_event *event);
/* When it happened, since 1970. */
uint64_t chaos_event_time_ns(const struct chaos_event *event);
/* The guest's name at that time. NULL for CHAOS_EVENT_LOST. */
const char *chaos_event_guest_name(const struct chaos_event *event);
/* The guest's UUID. NULL for CHAOS_EVENT_LOST. */
const char *chaos_event_guest_uuid(const struct chaos_event *event);
/* The guest's id at that time. 0 for CHAOS_EVENT_LOST. */
uint32_t chaos_event_guest_id(const struct chaos_event *event);
/* How the guest's command had ended by then. */
struct chaos_exit chaos_event_exit(const struct chaos_event *event);

/* Consoles */

/*
 * Type on the guest's console. Returns how many bytes it had room for, which may be 0.
 * Errors: ENDED.
 */
ssize_t chaos_guest_type(const struct chaos_guest *guest, const void *bytes, size_t size,
			 struct chaos_error *error);

struct chaos_log;

/* Make chaos_log_read() wait for more until the guest ends. */
#define CHAOS_LOG_FOLLOW (1U << 0)
/* Leave out all but the lines in the last 4 KiB of what the guest has written so far. */
#define CHAOS_LOG_RECENT (1U << 1)
/* Read the log of the guest that had the name before. It has ended, so there is none to follow. */
#define CHAOS_LOG_PREVIOUS (1U << 2)
/* Follow it, but where chaos_log_read() would wait, have it give TIMEOUT at once. */
#define CHAOS_LOG_POLL (1U << 3)

/*
 * Open a guest's console output. One that has ended is found by its name. Close with
 * chaos_log_close(). Where output could not be written, the log has a line that says how much.
 * Errors: NOT_FOUND.
 */
struct chaos_log *chaos_log_open(struct chaos_host *host, const char *name_or_id,
				 unsigned int flags, struct chaos_error *error);

/* Read up to `size` bytes. Returns how many, or 0 at the end. They are the guest's: trust none. */
ssize_t chaos_log_read(struct chaos_log *log, void *buffer, size_t size, struct chaos_error *error);
/*
 * With CHAOS_LOG_POLL, the log's own descriptor, for poll(): neither read nor close it. Once it is
 * readable, call chaos_log_read() until that gives 0 or TIMEOUT. Without that flag it is -1.
 */
int chaos_log_fd(const struct chaos_log *log);

/* Close the handle. The log stays. */
void chaos_log_close(struct chaos_log *log);

/* Pools. Without chaosd, these give UNAVAILABLE. */

struct chaos_pool;

/*
 * Keep `count` shells ready for configs like this one, and return when they are. With a kernel
 * or a baked image in the config they are image shells, and else flavour shells. Adding a pool
 * again changes its count. A failure changes nothing. Errors: NO_MEMORY, NOT_FOUND for a file or a
 * bridge, and INVALID for a count of 0 or past the limits.
 */
int chaos_pool_add(struct chaos_host *host, const struct chaos_config *config, uint32_t count,
		   struct chaos_error *error);

/* Stop keeping that pool, and return when its shells are gone. Errors: NOT_FOUND. */
int chaos_pool_remove(struct chaos_host *host, const struct chaos_config *config,
		      struct chaos_error *error);

/* Every pool, as it is now. Free with chaos_pool_list_free(). */
struct chaos_pool **chaos_pool_list(struct chaos_host *host, struct chaos_error *error);
/* Free the array and its handles. The pools stay. */
void chaos_pool_list_free(struct chaos_pool **pools);

/* The config that it was added with, which belongs to the handle. */
const struct chaos_config *chaos_pool_config(const struct chaos_pool *pool);
/* Why it cannot be refilled, or NULL. */
const char *chaos_pool_failure(const struct chaos_pool *pool);
/* How many shells it is to hold. */
uint32_t chaos_pool_target(const struct chaos_pool *pool);
/* How many shells it held. */
uint32_t chaos_pool_ready(const struct chaos_pool *pool);
/* How many guests were made from its shells since chaosd started. */
uint64_t chaos_pool_hits(const struct chaos_pool *pool);

/* Jobs */

/*
 * A long call that goes on in the background, on a thread of the library's. Each function that
 * starts one copies its arguments, and means by them what the call that its comment names does.
 * That call's errors come from chaos_job_finish(). A descriptor must stay open until then.
 */
struct chaos_job;

/* As chaos_guest_create(). Free with chaos_job_free(). */
struct chaos_job *chaos_job_create(struct chaos_host *host, const struct chaos_config *config,
				   unsigned int flags, struct chaos_error *error);
/* As chaos_guest_restore(). Free with chaos_job_free(). */
struct chaos_job *chaos_job_restore(struct chaos_host *host, const char *path,
				    const char *const *overrides, unsigned int flags,
				    struct chaos_error *error);
/* As chaos_guest_save(). Free with chaos_job_free(). */
struct chaos_job *chaos_job_save(const struct chaos_guest *guest, const char *path,
				 unsigned int flags, int timeout_ms, struct chaos_error *error);
/* As chaos_guest_migrate(). Free with chaos_job_free(). */
struct chaos_job *chaos_job_migrate(const struct chaos_guest *guest, const char *destination,
				    int link, unsigned int flags, int timeout_ms,
				    struct chaos_error *error);
/* As chaos_guest_wait_ready(). Free with chaos_job_free(). */
struct chaos_job *chaos_job_wait_ready(const struct chaos_guest *guest, int timeout_ms,
				       struct chaos_error *error);
/* As chaos_guest_wait_ended(). Free with chaos_job_free(). */
struct chaos_job *chaos_job_wait_ended(const struct chaos_guest *guest, int timeout_ms,
				       struct chaos_error *error);
/* As chaos_baked_create(). Free with chaos_job_free(). */
struct chaos_job *chaos_job_bake(struct chaos_host *host, const struct chaos_config *config,
				 const char *name, int timeout_ms, struct chaos_error *error);
/* As chaos_baked_export(). Free with chaos_job_free(). */
struct chaos_job *chaos_job_export(struct chaos_host *host, const char *name, const char *path,
				   int fd, struct chaos_error *error);
/* As chaos_baked_import(). Free with chaos_job_free(). */
struct chaos_job *chaos_job_import(struct chaos_host *host, const char *name, const char *path,
				   int fd, struct chaos_error *error);
/* As chaos_pool_add(). Free with chaos_job_free(). */
struct chaos_job *chaos_job_pool_add(struct chaos_host *host, const struct chaos_config *config,
				     uint32_t count, struct chaos_error *error);

/* The job's own descriptor, for poll(): neither read nor close it. It is readable once the job is
 * over. */
int chaos_job_fd(const struct chaos_job *job);
/* How many bytes it has moved, of how many. Both are 0 before a transfer, and while chaosd does it.
 */
void chaos_job_progress(const struct chaos_job *job, uint64_t *done, uint64_t *total);
/*
 * Ask it to stop, and return at once. Any thread may. It then fails with CANCELLED and undoes its
 * work, unless it is too far on and succeeds.
 */
void chaos_job_cancel(struct chaos_job *job);
/*
 * Wait until it is over, and give its result. Unless `guest` is NULL, that gets the guest that a
 * create or a restore has started, or else NULL. Free that with chaos_guest_free().
 */
int chaos_job_finish(struct chaos_job *job, struct chaos_guest **guest, struct chaos_error *error);
/* Cancel it if it is not over, wait for that, and free it. A guest that it has started runs on. */
void chaos_job_free(struct chaos_job *job);

/* vCPUs and other facts of a domain. These take Domain-0 and other toolstacks' guests too. */

/* The time since it last started. Errors: NOT_FOUND if another toolstack did not note that. */
int64_t chaos_guest_uptime_ms(const struct chaos_guest *guest, struct chaos_error *error);
/* Why it has shut down, as one of Xen's SHUTDOWN_ codes. -1 if it has not, or is gone. */
int chaos_guest_shutdown_code(const struct chaos_guest *guest);

/* A vCPU as it was when the handle was made. */
struct chaos_vcpu;

enum chaos_vcpu_state {
	CHAOS_VCPU_OFFLINE,
	CHAOS_VCPU_RUNNING,
	CHAOS_VCPU_RUNNABLE, /* waiting for a CPU, or paused */
	CHAOS_VCPU_BLOCKED,
};

/* Its vCPUs from 0 on, online or not. Free with chaos_vcpu_list_free(). Errors: ENDED. */
struct chaos_vcpu **chaos_vcpu_list(const struct chaos_guest *guest, struct chaos_error *error);
/* Free the array and its handles. */
void chaos_vcpu_list_free(struct chaos_vcpu **vcpus);

/* What it was doing. */
enum chaos_vcpu_state chaos_vcpu_state(const struct chaos_vcpu *vcpu);
/* The host CPU that it last ran on. */
uint32_t chaos_vcpu_cpu(const struct chaos_vcpu *vcpu);
/* The CPU time that it had used. */
uint64_t chaos_vcpu_cpu_ns(const struct chaos_vcpu *vcpu);
/* The host CPUs that it may use: "0-2,5", "all" or "none". */
const char *chaos_vcpu_hard_affinity(const struct chaos_vcpu *vcpu);
/* The host CPUs that it prefers, written in the same way. */
const char *chaos_vcpu_soft_affinity(const struct chaos_vcpu *vcpu);

#define CHAOS_ALL_VCPUS UINT32_MAX

/*
 * Set the affinity of a vCPU, or of CHAOS_ALL_VCPUS, of any domain. Each set is written as in a
 * config's "cpus", or is NULL to stay as it is. A guest of chaos's keeps it in its config.
 * Errors: INVALID, and NOT_FOUND for the vCPU.
 */
int chaos_vcpu_pin(const struct chaos_guest *guest, uint32_t vcpu, const char *hard,
		   const char *soft, struct chaos_error *error);

/* Scheduling */

#define CHAOS_UNCHANGED UINT32_MAX

/*
 * What Xen gives any domain now: the id of its CPU pool, its weight, and its cap in hundredths of a
 * CPU. The cap is 0 if there is none, and so is the weight under a scheduler that has neither.
 */
int chaos_guest_share(const struct chaos_guest *guest, uint32_t *cpupool, uint32_t *weight,
		      uint32_t *cap, struct chaos_error *error);

/*
 * Set any domain's weight and cap. Either may be CHAOS_UNCHANGED. A guest of chaos's keeps them in
 * its config. Errors: INVALID, and UNSUPPORTED for the scheduler.
 */
int chaos_guest_set_share(const struct chaos_guest *guest, uint32_t weight, uint32_t cap,
			  struct chaos_error *error);

/* One of Xen's CPU pools, as it was when it was listed. */
struct chaos_cpupool;

/* By rising id. Free with chaos_cpupool_list_free(). */
struct chaos_cpupool **chaos_cpupool_list(struct chaos_host *host, struct chaos_error *error);
/* Free the array and its pools. */
void chaos_cpupool_list_free(struct chaos_cpupool **pools);

/* Xen's number for it. */
uint32_t chaos_cpupool_id(const struct chaos_cpupool *pool);
/* xl's name for it, or without one its number. */
const char *chaos_cpupool_name(const struct chaos_cpupool *pool);
/* Such as "credit2". */
const char *chaos_cpupool_scheduler(const struct chaos_cpupool *pool);

/* Credit2 has only the first. */
enum chaos_cpupool_parameter {
	CHAOS_CPUPOOL_RATELIMIT_US,
	CHAOS_CPUPOOL_TIMESLICE_MS,
	CHAOS_CPUPOOL_MIGRATION_DELAY_US,
};

/* -1 for one that its scheduler lacks. */
int64_t chaos_cpupool_parameter(const struct chaos_cpupool *pool,
				enum chaos_cpupool_parameter parameter);

/*
 * Set them at once. Each may be CHAOS_UNCHANGED.
 * Errors: INVALID, and UNSUPPORTED for one that its scheduler lacks.
 */
int chaos_cpupool_tune(const struct chaos_cpupool *pool, uint32_t ratelimit_us,
		       uint32_t timeslice_ms, uint32_t migration_delay_us,
		       struct chaos_error *error);

/* Usage */

/* Every domain's counters, read in one pass. */
struct chaos_usage;

/* Each is summed over the devices that the domain has now. Later releases may add counters. */
enum chaos_counter {
	CHAOS_COUNTER_MAXMEM_KIB, /* Xen's limit, or 0 if there is none */
	CHAOS_COUNTER_VIFS,
	CHAOS_COUNTER_BYTES_TO_GUEST,
	CHAOS_COUNTER_BYTES_FROM_GUEST,
	CHAOS_COUNTER_DISKS,
	CHAOS_COUNTER_DISK_STALLS, /* times that a back end ran out of requests */
	CHAOS_COUNTER_DISK_READS,
	CHAOS_COUNTER_DISK_WRITES,
	CHAOS_COUNTER_SECTORS_READ, /* of 512 bytes */
	CHAOS_COUNTER_SECTORS_WRITTEN,
};

/* Read the counters as they are now. Free with chaos_usage_free(). */
struct chaos_usage *chaos_usage_read(struct chaos_host *host, struct chaos_error *error);
/* Free one reading. */
void chaos_usage_free(struct chaos_usage *usage);
/* One counter of the domain with this id. 0 for an unknown id or counter. */
uint64_t chaos_usage_get(const struct chaos_usage *usage, uint32_t id, enum chaos_counter counter);

/* Whether chaosd is running: 1 or 0. */
int chaos_host_has_daemon(const struct chaos_host *host);
/* Whether chaosd or chaos-consoled is. Without both, a guest can stall on a full console. */
int chaos_host_drains_consoles(const struct chaos_host *host);

/* The host's facts, with the names and the values that "xl info" prints. */

struct chaos_info;

/* Read the facts as they are now. Free with chaos_info_free(). */
struct chaos_info *chaos_info_read(struct chaos_host *host, struct chaos_error *error);
/* Free one reading, with its strings. */
void chaos_info_free(struct chaos_info *info);

/* The name of each fact, from index 0 on, and NULL past the last. */
const char *chaos_info_name(const struct chaos_info *info, uint32_t index);
/* A fact as text, or NULL for an unknown name. */
const char *chaos_info_text(const struct chaos_info *info, const char *name);
/* A fact as a number. -1 unless it is a whole number, as "free_memory" is. */
int64_t chaos_info_number(const struct chaos_info *info, const char *name);

/* Dry runs */

/*
 * Guests that are only checked: whether they could start together, now and after a reboot. For
 * one thread at a time.
 */
struct chaos_dry_run;

/* Begin with no guests. Close with chaos_dry_run_close(). */
struct chaos_dry_run *chaos_dry_run_open(struct chaos_host *host, struct chaos_error *error);
/* Free the handle. It has changed nothing on the host. */
void chaos_dry_run_close(struct chaos_dry_run *run);

/*
 * Add a guest, with the checks that a create makes before it builds anything. A guest of that
 * name that runs now is taken to be this one. Later messages call the config `origin`.
 * Errors: as for a create, with EXISTS and NO_MEMORY for what the earlier guests have taken.
 */
int chaos_dry_run_create(struct chaos_dry_run *run, const struct chaos_config *config,
			 const char *origin, struct chaos_error *error);
/* The same for a saved guest. Its memory is not read. */
int chaos_dry_run_restore(struct chaos_dry_run *run, const char *path, struct chaos_error *error);
/* Add the guest that xl will start at boot from this config file, as far as chaos can read it. */
void chaos_dry_run_reserve(struct chaos_dry_run *run, const char *path);

/* What this machine lacks. This needs no Xen and no root. */

struct chaos_finding;

enum chaos_verdict {
	CHAOS_VERDICT_OK,
	CHAOS_VERDICT_NOTE, /* guests run, with a limit */
	CHAOS_VERDICT_FAULT,
};

/*
 * Run the checks, but for those that an earlier fault rules out. A fault is a finding, not a
 * failure. "chaos doctor" adds the checks that need other programs: of packages, units and
 * settings. Free with chaos_finding_list_free().
 */
struct chaos_finding **chaos_finding_list(struct chaos_error *error);

/* Free the array and its handles. */
void chaos_finding_list_free(struct chaos_finding **findings);

/* How much it matters. */
enum chaos_verdict chaos_finding_verdict(const struct chaos_finding *finding);
/* What was checked, as one word, such as "xenstored". */
const char *chaos_finding_subject(const struct chaos_finding *finding);
/* What was found, as one line. */
const char *chaos_finding_text(const struct chaos_finding *finding);
/* What mends it, a command where there is one. NULL if the verdict is OK. */
const char *chaos_finding_remedy(const struct chaos_finding *finding);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif /* CHAOS_H */
