/* SPDX-License-Identifier: BSD-2-Clause */
/* What core/ and store/ need from one kind of domain. pvh/ provides it. */
#ifndef CORE_PLATFORM_H
#define CORE_PLATFORM_H

#include "core/base.h"

#include <xen/event_channel.h>

#include "core/span.h"
#include "noxs_domain.h"

/* A ring that the toolstack set up. The port is 0 if it did not. */
struct channel {
	void *page;
	evtchn_port_t port;
};

extern struct shared_info *shared_info;

long hypercall(unsigned int number, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d);

/* The usual shape: an operation and its argument. */
static inline long hypercall_op(unsigned int number, unsigned int op, void *argument)
{
	return hypercall(number, op, (uintptr_t)argument, 0, 0);
}

struct channel platform_console(void);
struct channel platform_xenstore(void);

/* Never NULL. */
const char *platform_cmdline(void);

/* Empty without one. Guests use ramdisk.h. */
struct span platform_ramdisk(void);

/*
 * An address that no RAM is lost at when a page of Xen's or of another domain is mapped there.
 * Under PVH, each follows the last.
 */
void *platform_spare_page(void);

/* The same address each time, or NULL on a hypervisor without noxs. A suspend unmaps it. */
const struct noxs_device_page *platform_map_device_page(void);

/* Stop until the toolstack lets the guest go on. True if that is in a new domain. */
bool platform_suspend(void);

/* The platform calls this once all of the above works. */
_Noreturn void runtime_start(void);

/* Each guest defines this. When it returns, the guest sleeps until it is asked to shut down. */
void guest_main(void);

#endif /* CORE_PLATFORM_H */
