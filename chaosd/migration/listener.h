/* SPDX-License-Identifier: BSD-2-Clause */
/* The TCP port that peers and strangers reach. */
#ifndef CHAOSD_LISTENER_H
#define CHAOSD_LISTENER_H

#include "tls.h"

/* Takes over a session that has shaken hands. It must not wait. */
typedef void listener_admit(void *context, SSL *tls, const char *address);

/* It serves until `stop` is readable. */
struct listener *listener_start(const struct conf *conf, SSL_CTX *tls, int stop,
				listener_admit *admit, void *context, struct chaos_error *error);
/* Call this once `stop` is readable. It takes NULL. */
void listener_join(struct listener *listener);

#endif
