/* SPDX-License-Identifier: BSD-2-Clause */
/*
 * A site's own hotplug scripts, which find a device's keys in XenStore as they do under xl.
 * `chaosd --run-script` runs each, and notes in XENSTORE_SCRIPT_STAGE that it did. So whoever
 * removes the device knows whether a teardown is owed, whichever process was killed and when.
 */
#ifndef DEVICE_SCRIPT_H
#define DEVICE_SCRIPT_H

#include "device/device.h"
#include "format/message.h"
#include "store/keys.h"

#define SCRIPT_SOCKET RUN_FOLDER "/script.sock"
#define SCRIPT_ARGUMENT "--run-script"
#define SCRIPT_TIMEOUT_MAX_S 600

/* The first script of a config's devices, or NULL. */
const char *scripts_first(const struct chaos_config *config);
/* Refuse a config with a script for a guest on noxs. */
int scripts_check_store(const struct chaos_config *config, enum chaos_store store,
			struct chaos_error *error);
/* Refuse one that is not there. */
int script_check(const char *name, struct chaos_error *error);

/* Name it among a back end's keys, where `xl destroy` looks too. */
bool script_set_key(struct noxs_keys *keys, const char *name);
/* Run it, once the keys are in XenStore. After a failure it must still be torn down. */
int script_set_up(struct chaos_host *host, const struct record_facts *guest,
		  struct noxs_ioc_device device, struct chaos_error *error);
/* The same for a vif whose back end has just been added. */
int script_set_up_vif(struct chaos_host *host, const struct record_facts *guest,
		      struct noxs_ioc_device device, struct chaos_error *error);

/* Owe the teardown of a device whose script xl has run. */
void script_adopt(struct chaos_host *host, struct noxs_ioc_device device);

/* Before the store removes a device: stop its back end, and run its script if that is owed. */
int script_tear_down(const struct devices *all, const struct device_class *class, uint32_t index,
		     struct chaos_error *error);
/* The same for all in a guest's record. It goes on after a failure, and reports the first. */
int scripts_tear_down(struct chaos_host *host, const struct record *record,
		      struct chaos_error *error);
/* Only stop all of a guest's back ends, which leaves its scripts for later. -1 with errno. */
int scripts_disconnect(struct chaos_host *host, uint32_t domid, const struct chaos_config *config);

/* script_call.c: have it run, and wait. */
int script_call(enum message_kind kind, struct noxs_ioc_device device, struct chaos_error *error);

/* script_disk.c */

/* Have a disk's script set it up. Returns the block device that it named, open with O_PATH. */
int script_set_up_disk(struct chaos_host *host, const struct record_facts *guest,
		       const struct config_disk *disk, struct chaos_error *error);
/* Once its back end has stopped: wait until the device is idle, and give the script its key back.
 */
void script_release_disk(struct chaos_host *host, struct noxs_ioc_device device);
/* As script_adopt(). */
void script_adopt_disk(struct chaos_host *host, struct noxs_ioc_device device);

#endif
