/* SPDX-License-Identifier: GPL-2.0-only */
/* A back end on the noxs bus: one device of one guest. */
#ifndef NOXS_BACKEND_H
#define NOXS_BACKEND_H

#include "xenbus_rename.h"

#include <linux/completion.h>
#include <linux/interrupt.h>
#include <linux/mutex.h>
#include <linux/ratelimit.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "noxs_control.h"
#include "noxs_ioctl.h"

/* "b/DOMID/TYPE/ID" is a back end's directory, and "f/DOMID/TYPE/ID" its front end's. */
#define NOXS_PATH_SIZE 32
#define NOXS_PATH_BACK 'b'
#define NOXS_PATH_FRONT 'f'

struct noxs_backend {
	struct xenbus_device xenbus; /* holds the reference count */
	struct noxs_ioc_device name;
	char back_path[NOXS_PATH_SIZE];
	char front_path[NOXS_PATH_SIZE];
	struct hlist_node hashed;
	struct xenbus_driver *driver;

	/* Held around every call into the driver, as xenbus has one thread make them all. */
	struct mutex lock;
	bool probed;
	bool listed; /* in the device page */
	enum xenbus_state front_state;
	struct list_head watches;
	struct page **spare_pages;
	unsigned int spare_count;

	/* Nests inside `lock`. The keys are private: the page is only ever a copy. */
	struct mutex keys_lock;
	struct noxs_keys back;
	struct noxs_keys hidden;
	struct noxs_keys front;
	struct noxs_control_page *page;
	struct list_head rings;
	wait_queue_head_t keys_changed;

	grant_ref_t grant;
	evtchn_port_t port;
	int irq;
	struct ratelimit_state changes;
	unsigned int pause; /* before the next event is handled, in jiffies */
	struct delayed_work event_work;

	atomic_t leaving;
	struct work_struct remove_work;
	struct completion removed;

	char back_text[NOXS_BACK_TEXT];
	char hidden_text[NOXS_PRIVATE_TEXT];
};

static inline struct noxs_backend *to_backend(struct xenbus_device *dev)
{
	return container_of(dev, struct noxs_backend, xenbus);
}

static inline void noxs_backend_put(struct noxs_backend *backend)
{
	put_device(&backend->xenbus.dev);
}

/* backend.c: the bus, and each back end's life */
int noxs_bus_init(void);
void noxs_bus_exit(void);
int noxs_backend_add(const struct noxs_ioc_device *name, const struct noxs_keys *back,
		     const struct noxs_keys *hidden);
/* Returns a reference, or NULL. */
struct noxs_backend *noxs_backend_find(const struct noxs_ioc_device *name);
/* Type 0 stands for all of the domain's devices. */
void noxs_backends_start_removal(const struct noxs_ioc_device *name);
int noxs_backends_wait_removal(const struct noxs_ioc_device *name);
/* Act now on what the guest last wrote, whether or not its event has arrived. */
void noxs_backend_catch_up(const struct noxs_ioc_device *name);

/* control.c: the control page, its event channel and the keys */
int noxs_control_open(struct noxs_backend *backend, irq_handler_t handler);
void noxs_control_close(struct noxs_backend *backend);
/* Take a new copy of the guest's half. True if it was valid and had changed. */
bool noxs_control_receive(struct noxs_backend *backend);
/* Show the back keys to the guest. Needs keys_lock. */
void noxs_control_publish(struct noxs_backend *backend);
/* Set all of these keys, or none. */
int noxs_control_write(struct noxs_backend *backend, const struct noxs_keys *back,
		       const struct noxs_keys *hidden);

/* store.c: xenbus's reads and writes */
/* Returns a reference to the back end that a path is below, or NULL. `key` gets the rest. */
struct noxs_backend *noxs_store_resolve(const char *path, const char **key);

/* watch.c: xenbus's watches. Both need `lock`. */
void noxs_watches_mark(struct noxs_backend *backend, char side);
void noxs_watches_run(struct noxs_backend *backend);

/* grants.c */
/* End the grant and put the page, but only once the guest no longer maps it. */
void noxs_grant_end(grant_ref_t grant, struct page *page);
/* How many still wait for that. */
unsigned int noxs_grants_lingering(void);
void noxs_grants_exit(void);

/* pages.c */
void noxs_pages_release(struct noxs_backend *backend);

/* netdev.c */
int noxs_netdevs_init(void);
void noxs_netdevs_exit(void);

/* sysctl.c */
extern struct xenbus_driver noxs_sysctl_driver;

/* ioctl.c */
extern struct miscdevice noxs_miscdevice;

#endif
