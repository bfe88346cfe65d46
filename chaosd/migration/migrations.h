/* SPDX-License-Identifier: BSD-2-Clause */
/* chaosd's part in migrations: receiving guests, and TLS for those that leave. */
#ifndef CHAOSD_MIGRATIONS_H
#define CHAOSD_MIGRATIONS_H

#include "../chaosd.h"
#include "../setup.h"

int migrations_start(struct chaosd *daemon, struct chaos_error *error);
/* Listen as this setup says. After a failure there is no listener. Transfers go on. */
int migrations_listen(struct migrations *migrations, struct setup *setup,
		      struct chaos_error *error);
/* Have the transfers give up, before the workers are stopped. Then wait for the rest. */
void migrations_interrupt(struct migrations *migrations);
void migrations_stop(struct migrations *migrations);

/* Join a socket to the destination's listener. After a success it is taken, and `*plain` is -1. */
int migrations_tunnel(struct migrations *migrations, const char *destination, int *plain,
		      struct chaos_error *error);
/* Take a guest from a sender that `peer` names, and log how that went. */
int migrations_receive(struct migrations *migrations, int in, int out, const char *peer,
		       struct chaos_error *error);

#endif
