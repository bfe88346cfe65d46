/* SPDX-License-Identifier: BSD-2-Clause */
/* The shim's one guest, which belongs to a sandbox or to a container that is alone. */
#ifndef SHIM_VM_H
#define SHIM_VM_H

#include "network.h"
#include "spec.h"

#define NETWORK_ANNOTATION "chaos.network"

/* The host, which is opened at the first call. */
struct chaos_host *vm_host(struct chaos_error *error);

/* Create it, and give it the network of the namespace. A failure leaves no guest. */
int vm_start(const char *id, const char *bundle, const struct spec *spec,
	     struct chaos_error *error);
/* These are for one that has started. */
const struct chaos_guest *vm_guest(void);
/* What a container asks of the whole guest. */
int vm_set_up(const struct spec *spec, struct chaos_error *error);
/* Whether or not the guest agrees, or exists. It logs a failure too. */
int vm_destroy(struct chaos_error *error);
bool vm_was_destroyed(void);

/* Destroy the guest that a shim which has died may have left for this bundle. */
int vm_clear_bundle(const char *bundle, struct chaos_error *error);

/* vm_config.c. Free the result. */
struct chaos_config *vm_config_new(const char *id, const struct spec *spec,
				   const struct network *network, struct chaos_error *error);
/* How much of its memory its containers may take. */
uint64_t vm_config_workload_bytes(const struct chaos_config *config);

#endif
