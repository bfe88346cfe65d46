/* SPDX-License-Identifier: BSD-2-Clause */
/* The settings of a host that limit how many guests it holds. */
#ifndef API_DOCTOR_DENSITY_H
#define API_DOCTOR_DENSITY_H

#include "api/doctor/findings.h"
#include "base/host.h"

/* Name each with its limit. It becomes a note once the host is half way there. */
void density_check(struct findings *findings, struct chaos_host *host);

#endif
