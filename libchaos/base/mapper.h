/* SPDX-License-Identifier: BSD-2-Clause */
/* Devices of the device mapper that have one target each. These return -1 and set errno. */
#ifndef BASE_MAPPER_H
#define BASE_MAPPER_H

#include <linux/dm-ioctl.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

#define MAPPER_CONTROL "/dev/mapper/control"

struct mapper_target {
	const char *type;
	uint64_t size; /* in bytes */
	char text[160]; /* its parameters, or its status */
	bool is_read_only;
};

/* Open MAPPER_CONTROL, which loads its module. */
int mapper_open(struct chaos_error *error);

/* Return a new device, open. The kernel removes it at its last close. */
int mapper_create(int control, const char *name, const struct mapper_target *target);
/* While it is held, neither its number nor that of a device below it can come to mean another. */
int mapper_hold(int control, const char *name);
int mapper_remove_at_last_close(int control, const char *name);
int mapper_cancel_removal(int control, const char *name);
int mapper_rename(int control, const char *name, const char *new_name);

/* Replace its target. I/O waits meanwhile. */
int mapper_load(int control, const char *name, const struct mapper_target *target);
int mapper_read_table(int control, const char *name, struct mapper_target *target);
int mapper_read_status(int control, const char *name, struct mapper_target *target);
int mapper_send(int control, const char *name, const char *message);

/* Call `function` for each device. From then on, `control` is readable after any device's event. */
int mapper_list(int control, void (*function)(const char *name, bool has_had_event, void *context),
		void *context);

#endif
