/* SPDX-License-Identifier: BSD-2-Clause */
/* A directory of this host that a guest may mount. chaos-9pd gives each a server of its own. */
#ifndef DEVICE_SHARE_H
#define DEVICE_SHARE_H

#include "device/device.h"
#include "format/message.h"

#define SHARE_SOCKET RUN_FOLDER "/9pd.sock"
/* In the flags of a REQUEST_SHARE. */
#define SHARE_WRITABLE 1

extern const struct device_class share_class;

/* Refuse to suspend a guest that would not get its shares back. */
int shares_check_suspend(const struct chaos_config *config, enum chaos_store store,
			 struct chaos_error *error);

/*
 * share_path.c. A guest can put a link wherever it may write, and then reboot to have it followed.
 */

/* With O_PATH, and through no such link. If a peer chose the path, through no link at all. */
int share_open(const struct chaos_config *config, const char *path, bool is_from_peer,
	       struct chaos_error *error);
/* Refuse a config whose kernel, disk or the like lies in one of its writable shares. */
int shares_check_others(struct chaos_config *config, struct chaos_error *error);

#endif
