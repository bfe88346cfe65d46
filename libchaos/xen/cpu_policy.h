/* SPDX-License-Identifier: BSD-2-Clause */
/* The CPU features that a guest has seen, and may be using. */
#ifndef XEN_CPU_POLICY_H
#define XEN_CPU_POLICY_H

#include "base/host.h"
#include "format/stream.h"

int cpu_policy_write(struct chaos_host *host, uint32_t domid, struct stream *stream,
		     struct chaos_error *error);
/* Read the next record and give it to a domain, or refuse if this host lacks an instruction. */
int cpu_policy_read(struct chaos_host *host, uint32_t domid, struct stream *stream,
		    struct chaos_error *error);

#endif
