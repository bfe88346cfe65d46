/* SPDX-License-Identifier: BSD-2-Clause */
/* A front end's view of its device's keys, whether noxs or XenStore carries them. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "core/base.h"

#include <xen/event_channel.h>

#include "noxs_control.h"
#include "noxs_domain.h"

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
	 * back end may have changed the watched key.
	 */
	void (*changed)(struct device *device);

	/* device_open() sets the rest. */
	domid_t backend;
	union {
		struct {
			struct noxs_control_page *page;
			evtchn_port_t port;
			struct noxs_keys back, front;
			char back_text[NOXS_BACK_TEXT];
			char front_text[DEVICE_FRONT_TEXT];
		} noxs;
		struct {
			struct device *next;
			char back[DEVICE_PATH_SIZE];
			char front[DEVICE_PATH_SIZE];
		} xenstore;
	};
};

struct store_ops {
	bool (*open)(struct device *device);
	bool (*read)(struct device *device, const char *key, char *value, size_t size);
	void (*write)(struct device *device, const struct key_value *pairs, size_t count);
	void (*acknowledge)(struct device *device, const char *key); /* optional */
};

/* Each gives NULL unless the guest was started with that store. */
const struct store_ops *noxs_probe(void);
const struct store_ops *xenstore_probe(void);

void store_init(void);
bool store_is_noxs(void);

/* False if there is no such device, or no store. */
bool device_open(struct device *device);

/* Copy one of the back end's values. False if it is missing or does not fit. */
bool device_read(struct device *device, const char *key, char *value, size_t size);

/* The same for a decimal number. False also if it is none, or above max. */
bool device_read_number(struct device *device, const char *key, uint32_t max, uint32_t *number);

/* Set the front end's keys, without waiting. The back end never sees a later pair alone. */
void device_write(struct device *device, const struct key_value *pairs, size_t count);

/* Tell the toolstack, if it wants to know, that the request in its key will be obeyed. */
void device_acknowledge(struct device *device, const char *key);

#endif /* STORE_STORE_H */
