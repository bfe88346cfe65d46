/* SPDX-License-Identifier: BSD-2-Clause */
/* Waiting until a guest would take the frames that are held for it. */
#ifndef WAKE_READINESS_H
#define WAKE_READINESS_H

#include "keeper.h"
#include "vif.h"

/* False, after a message, if it ended first. It gives up waiting after --boot. */
bool readiness_await(struct service *service, const struct chaos_guest *guest,
		     const struct vif *vif, bool is_booting);

#endif
