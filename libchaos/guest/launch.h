/* SPDX-License-Identifier: BSD-2-Clause */
/* The two steps of a start that change its record. */
#ifndef GUEST_LAUNCH_H
#define GUEST_LAUNCH_H

#include "guest/start.h"

/* Write down who the guest is, and take its name, its UUID, its CPUs and its addresses. */
int launch_claim(struct start *start, struct chaos_error *error);
/* Let it run, announce it, and free the shell. */
int launch(struct start *start, struct chaos_error *error);

/* Copy what the facts repeat of a config, which has its name and its UUID. */
void launch_note_config(struct record_facts *facts, const struct chaos_config *config);

#endif
