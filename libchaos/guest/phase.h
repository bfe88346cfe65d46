/* SPDX-License-Identifier: BSD-2-Clause */
/* A guest's phase: what chaos is doing with it. Its state, in contrast, is what Xen reports. */
#ifndef GUEST_PHASE_H
#define GUEST_PHASE_H

#include "xen/control.h"

/* Change the phase, and write the record's facts. A failure leaves the phase as it was. */
int phase_enter(struct record *record, enum chaos_phase phase, struct chaos_error *error);
/*
 * The phase to show. A record lags behind a guest that has just ended, that another toolstack
 * has paused, or whose save was killed.
 */
enum chaos_phase phase_now(const struct record *record, const struct domain_info *info);
/* The same for a domain that has no record. */
enum chaos_phase phase_of_domain(const struct domain_info *info);

/* NULL for an unknown one. */
const char *phase_word(enum chaos_phase phase);
/* Whether it is one in which a process has the guest suspend. */
bool phase_is_captured(enum chaos_phase phase);

#endif
