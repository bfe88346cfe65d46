/* SPDX-License-Identifier: BSD-2-Clause */
/* What chaosd.conf said when it was last read. Work under way keeps the setup it began with. */
#ifndef CHAOSD_SETUP_H
#define CHAOSD_SETUP_H

#include <openssl/types.h>

#include "conf.h"

struct chaosd;

/* It never changes. */
struct setup {
	struct conf conf;
	SSL_CTX *tls; /* NULL without a key */
	_Atomic unsigned int holders;
};

/* Read the first. `path` is as for conf_load(), and is kept for reloads. */
int setup_open(const char *path, struct chaos_error *error);
void setup_close(void);

/* The present setup. Any thread may call these, and setup_drop() takes NULL. */
struct setup *setup_hold(void);
void setup_drop(struct setup *setup);
DEFINE_CLEANUP(drop_setup_at, struct setup, setup_drop)
#define cleanup_setup cleanup(drop_setup_at)

/* Read the file again. After a failure the old setup still holds, whole. */
int setup_reload(struct chaosd *daemon, struct chaos_error *error);

/* migration/policy.h, with the settings of the moment. */
extern const struct opener setup_opener;
int setup_admit_size(const struct chaos_config *config, struct chaos_error *error);

#endif
