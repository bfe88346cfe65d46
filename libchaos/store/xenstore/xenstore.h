/* SPDX-License-Identifier: BSD-2-Clause */
/* What the files behind xenstore_store share. store/store.h says what each function does. */
#ifndef STORE_XENSTORE_XENSTORE_H
#define STORE_XENSTORE_XENSTORE_H

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/cleanup.h"
#include "base/error.h"
#include "base/host.h"
#include "store/store.h"
#include "store/xenstore/writer.h"

#define XENSTORE_HOME "/local/domain/%u"
/* With the type's name and the domain's id. */
#define XENSTORE_BACKENDS "/local/domain/0/backend/%s/%u"
#define XENSTORE_LIBXL "/libxl/%u"
/* In place of /vm/UUID, so that /vm lists only the guests of other toolstacks. */
#define XENSTORE_VM "/chaos/%u"
/* Fires when any domain shuts down or is destroyed, and does not say which. */
#define XENSTORE_ENDINGS_WATCH "@releaseDomain"
/* Dom0's kernel writes this when it sets its watches, which nothing can make it do again. */
#define XENSTORE_KERNEL_GREETING "/local/domain/0/control/feature-poweroff"
/* In a back end's folder. xendevd leaves alone a device that lacks the first. */
#define XENSTORE_PLUG_STATUS "chaos-plug"
#define XENSTORE_PLUG_ERROR "chaos-plug-error"
/* There too: how far a device's hotplug script has come. After its teardown, the key is gone. */
#define XENSTORE_SCRIPT_STAGE "chaos-script"
#define XENSTORE_SCRIPT_DUE "due"
#define XENSTORE_SCRIPT_BEGUN "begun"

/* store.c */
bool xenstore_has_forgotten(struct chaos_host *host, uint32_t domid);

/* device.c */
int xenstore_device_add(struct chaos_host *host, struct noxs_ioc_device device,
			const struct device_keys *keys);
int xenstore_device_write(struct chaos_host *host, struct noxs_ioc_device device,
			  const struct device_keys *keys);
int xenstore_device_read(struct chaos_host *host, struct noxs_ioc_device device,
			 struct noxs_keys *back, struct noxs_keys *front);
int xenstore_device_ask_to_close(struct chaos_host *host, struct noxs_ioc_device device);
/* Remove all three of its folders, without waiting for the back end to go. */
int xenstore_device_clear(struct chaos_host *host, struct noxs_ioc_device device);

/* paths.c */
struct xenstore_path xenstore_back_path(struct noxs_ioc_device device);
struct xenstore_path xenstore_back_key(struct noxs_ioc_device device, const char *key);
struct xenstore_path xenstore_front_path(struct noxs_ioc_device device);
void xenstore_device_path(struct noxs_ioc_device device, char path[STORE_PATH_SIZE]);

/* backend.c */
int xenstore_backend_plug(struct chaos_host *host, struct noxs_ioc_device device, int timeout_ms,
			  struct device_keys *answer);
int xenstore_backend_add_plugged(struct chaos_host *host, struct noxs_ioc_device device,
				 struct device_keys *keys, int timeout_ms,
				 struct device_keys *answer);
/* Wait until netback has made the interface. */
int xenstore_backend_await_interface(struct noxs_ioc_device device, int timeout_ms);
/* Have the kernel let go of it, but keep its keys. ENOENT if it has none. */
int xenstore_backend_disconnect(struct chaos_host *host, struct noxs_ioc_device device);
int xenstore_backend_remove(struct chaos_host *host, struct noxs_ioc_device device);
int xenstore_backend_remove_all(struct chaos_host *host, uint32_t domid);

/* loop.c: have the loop device that xl's script made go with its back end, as ours do. */
void xenstore_let_loop_go(struct xenstore_link *link, struct noxs_ioc_device disk);

/* queues.c */
/* For a writer in a new front end's folder. */
void xenstore_hide_front(struct xenstore_writer *writer);
int xenstore_limit_queues(struct chaos_host *host, struct noxs_ioc_device device, const char *count,
			  int timeout_ms);

/* status.c */
int xenstore_wait(struct chaos_host *host, const struct record_facts *facts, uint16_t mask,
		  int timeout_ms);
void xenstore_remember(struct chaos_host *host, const struct record_facts *facts, int status);

#define READY_KEYS_MAX 4

/* The keys to watch, which show whether a guest is ready. */
struct ready_keys {
	size_t count;
	struct xenstore_path paths[READY_KEYS_MAX];
};

struct ready_keys xenstore_ready_keys(const struct record_facts *facts);

#endif
