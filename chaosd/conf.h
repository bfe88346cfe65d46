/* SPDX-License-Identifier: BSD-2-Clause */
/* chaosd.conf. chaosd.conf(5) describes its keys. */
#ifndef CHAOSD_CONF_H
#define CHAOSD_CONF_H

#include <stdbool.h>
#include <stdint.h>

#include "migration/address.h"

#define CONF_PATH "/etc/chaos/chaosd.conf"
#define CONF_KEY_SIZE 32

struct conf_list {
	char **items;
	size_t count;
};

struct conf {
	bool has_key;
	uint8_t key[CONF_KEY_SIZE];
	struct endpoint listen; /* its host is empty if there is no listener */
	uint32_t timeout_s;

	uint32_t incoming_max;
	uint32_t memory_max_mib, disk_max_mib; /* or 0 */
	/* Paths are absolute, and have no "." or ".." and no slash to spare. */
	struct conf_list kernels, images, disks, shares;
	struct conf_list bootloaders;
	struct conf_list bridges, networks, ports, addresses, vifnames, conduits, cpupools;
	struct conf_list scripts; /* a name, and for a disk's a space and a pattern of targets */

	uint32_t script_timeout_s;

	char *metrics_file; /* or NULL */
};

/* NULL stands for CONF_PATH, which need not exist. Release the conf even after a failure. */
int conf_load(struct conf *conf, const char *path, struct chaos_error *error);
void conf_release(struct conf *conf);

#endif
