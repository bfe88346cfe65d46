/* SPDX-License-Identifier: BSD-2-Clause */
/* Mapping a conduit's pages, for slots.c. */
#ifndef CONDUIT_RINGS_H
#define CONDUIT_RINGS_H

#include "conduit/conduit.h"

/* From conduit->first_grant on, at the slot's own address. */
bool rings_map(struct conduit *conduit, domid_t backend);
/* Does nothing if they are not mapped. */
void rings_unmap(struct conduit *conduit);

#endif /* CONDUIT_RINGS_H */
