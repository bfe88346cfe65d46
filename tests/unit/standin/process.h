/* SPDX-License-Identifier: BSD-2-Clause */
/* The process under test, which is a command or chaosd, and what scenarios have it do. */
#ifndef STANDIN_PROCESS_H
#define STANDIN_PROCESS_H

#include "../../../chaosd/pool.h"
#include "xen.h"

/* Settings, to be joined. A later one wins. */
#define FLAVOUR "type = 'pvh'\nmemory = 8\n"
#define KERNEL FLAVOUR "kernel = 'kernel'\nvif = [ '' ]\n"
#define NAMED "name = 'web'\ncmdline = 'hello'\n"
#define WEB KERNEL NAMED "vif = [ 'mac=02:00:00:00:00:01' ]\ndisk = [ 'disk,,xvda' ]\n"
#define COPY NAMED "baked = 'image'\n"
#define ON_XENSTORE "store = 'xenstore'\n"

/* It has pools while it is chaosd. */
extern struct chaos_host *host;

/* A cmocka fixture: a new host with a bridge and xendevd, and the files "kernel" and "disk". */
int host_setup(void **state);
int host_teardown(void **state);
#define host_test(test) cmocka_unit_test_setup_teardown(test, host_setup, host_teardown)

void process_start(void);
/* Without the thread, a scenario refills at a moment of its own, by refill_pools(). */
void process_become_chaosd(bool has_refill_thread);
/* It requires that no descriptor is left. */
void process_exit(void);
/* Its descriptors close, and nothing else is cleaned up. */
void process_kill(void);

/* These return -1 with the error. */
int create(const char *config, unsigned int flags, struct chaos_error *error);
int add_pool(const char *config, uint32_t count, struct chaos_error *error);
/* What chaosd's refill thread would do next. */
int refill_pools(struct chaos_error *error);
/* Make "image", from WEB. */
int bake(struct chaos_error *error);
/* Call a function of chaos.h on the guest "web". */
int on_web(int (*call)(const struct chaos_guest *guest, struct chaos_error *error),
	   struct chaos_error *error);

/* For what must work. The call names its error `cause`. */
#define must(call)                                                                       \
	({                                                                               \
		struct chaos_error must_error = { .message = "" }, *cause = &must_error; \
		bool must_failed = (call);                                               \
                                                                                         \
		if (must_failed)                                                         \
			fault_report(__FILE__, __LINE__, cause->message);                \
	})

#endif
