/* SPDX-License-Identifier: BSD-2-Clause */
/* A front end's view of its device's keys, whether noxs or XenStore carries them. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "core/base.h"
#include "core/hook.h"

#include <xen/event_channel.h>

#include "noxs_control.h"
#include "noxs_domain.h"

#define STORE_MAX_DEVICES 4
#define DEVICE_FRONT_TEXT 256
#define DEVICE_PATH_SIZE 64

struct key_value {
	const char *key;
	const char *value;
};

struct device {
	/* The driver sets these. */
	uint16_t type; /* NOXS_DEVICE_* */
	uint32_t id;
	const char *watched_key;
	/*
	 * Runs from event_dispatch(): once after device_open(), and whenever the
	 * back end may have changed the watched key, or gone.
	 */
	void (*changed)(struct device *device);
	/* Optional: room for its keys under noxs, if they need more than DEVICE_FRONT_TEXT. */
	char *front_text;
	uint32_t front_size;

	/* device_open() sets the rest. */
	domid_t backend;
	unsigned int slot; /* below STORE_MAX_DEVICES, and no other open device's */
	union {
		struct {
			struct noxs_control_page *page; /* NULL if it could not be mapped again */
			uint32_t grant, mapping;
			evtchn_port_t port;
			struct noxs_keys back, front;
			char back_text[NOXS_BACK_TEXT];
			char front_text[DEVICE_FRONT_TEXT];
		} noxs;
		struct {
			char back[DEVICE_PATH_SIZE];
			char front[DEVICE_PATH_SIZE];
		} xenstore;
	};
};

struct store_ops {
	bool (*first)(uint16_t type, uint32_t from, uint32_t *id);
	bool (*open)(struct device *device);
	void (*close)(struct device *device);
	bool (*read)(struct device *device, const char *key, char *value, size_t size);
	void (*write)(struct device *device, const struct key_value *pairs, size_t count);
	/* The rest are optional. */
	void (*acknowledge)(struct device *device, const char *key);
	void (*suspend)(struct device *device);
	void (*cancel_suspend)(struct device *device);
};

/* Each gives NULL unless the guest was started with that store. */
const struct store_ops *noxs_probe(void);
const struct store_ops *xenstore_probe(void);

/* For the two stores: tell every open device, and every hook, to look again. */
void store_changed(void);

/* Once in each domain. No device is open afterwards. */
void store_init(void);
bool store_is_noxs(void);

/* Let go of what Xen cannot save, and take it up again in the same domain. */
void store_suspend(void);
void store_cancel_suspend(void);

/* The hook runs from event_dispatch() whenever the toolstack may have changed something. */
void store_on_change(struct hook *hook);

/* The lowest id of that type, from that one up. From then on, a new one counts as a change. */
bool device_first(uint16_t type, uint32_t from, uint32_t *id);

/* False if there is no such device, or no store. */
bool device_open(struct device *device);
void device_close(struct device *device);

/* Copy one of the back end's values. False if it does not fit, or it or the device is gone. */
bool device_read(struct device *device, const char *key, char *value, size_t size);

/* The same for a decimal number. False also if it is none, or above max. */
bool device_read_number(struct device *device, const char *key, uint32_t max, uint32_t *number);

/* Set the front end's keys, without waiting. The back end never sees a later pair alone. */
void device_write(struct device *device, const struct key_value *pairs, size_t count);

/* Tell the toolstack, if it wants to know, that the request in its key will be obeyed. */
void device_acknowledge(struct device *device, const char *key);

#endif /* STORE_STORE_H */
