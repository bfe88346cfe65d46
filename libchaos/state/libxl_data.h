/* SPDX-License-Identifier: BSD-2-Clause */
/* The files that libxl keeps for a domain, which go by its id and its UUID. */
#ifndef STATE_LIBXL_DATA_H
#define STATE_LIBXL_DATA_H

#include "base/cleanup.h"

/* What xl lists and restarts the guest from. xendomains passes over a guest that has none. */
#define LIBXL_DATA_CONFIG "libxl-json"

struct libxl_data {
	uint32_t domid;
	const char *uuid;
	int lock; /* or -1 */
};

#define cleanup_libxl_data cleanup(libxl_data_unlock)

/* Meanwhile xl can neither restart the guest nor change its devices. -1 with errno. */
int libxl_data_lock(struct libxl_data *data);
void libxl_data_unlock(struct libxl_data *data);
struct short_text libxl_data_path(const struct libxl_data *data, const char *kind);

#endif
