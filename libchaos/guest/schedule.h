/* SPDX-License-Identifier: BSD-2-Clause */
/* A guest's CPU pool, weight, cap and affinities: from its config to Xen, and back. */
#ifndef GUEST_SCHEDULE_H
#define GUEST_SCHEDULE_H

#include "guest/start.h"
#include "xen/affinity.h"
#include "xen/control.h"
#include "xen/scheduler.h"

/* Refuse what this host cannot give, or else put the CPU pool in the plan. */
int schedule_check(struct start *start, struct chaos_error *error);
/* To the start's shell, wherever that was built. */
int schedule_apply(struct start *start, struct chaos_error *error);

/* What Xen gives a domain now. */
int schedule_read(struct chaos_host *host, const struct domain_info *info, struct cpupool *pool,
		  struct share *share, struct chaos_error *error);

/*
 * The config of a locked record, with what has been changed in Xen since the guest's start, also by
 * xl. The record gets the changes too. `chosen` is as for affinity_recall(). The caller frees it.
 */
struct chaos_config *schedule_recall(struct chaos_host *host, struct record *record,
				     uint32_t chosen, struct chaos_error *error);

#endif
