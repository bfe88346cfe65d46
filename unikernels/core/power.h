/* SPDX-License-Identifier: BSD-2-Clause */
/* The ways in which a guest ends. */
#ifndef CORE_POWER_H
#define CORE_POWER_H

#include "core/base.h"

#include <xen/sched.h>

/* The reason is one of Xen's SHUTDOWN_*. */
_Noreturn void power_down(unsigned int reason);

/* Print one line, and end as crashed. */
__printf_like(1, 2) _Noreturn void panic(const char *format, ...);

#endif /* CORE_POWER_H */
